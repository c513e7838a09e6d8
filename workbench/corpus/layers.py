"""A selection's tokens with their lemmas, tags and other layers."""

from collections.abc import Collection

from workbench.corpus.lemmas import lemma_source
from workbench.corpus.makers import annotating_command
from workbench.corpus.parts_of_speech import has_own_tags, has_pos, pos_source, tag_source
from workbench.corpus.selection import LayerSource, Selection
from workbench_analysis.chunks import Chunks
from workbench_analysis.stream import DEP, ENT, HEAD, LEMMA, POS, TAG
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.progress import Progress, silent

CALLED = {
    LEMMA: "lemmas",
    POS: "parts of speech",
    TAG: "tags",
    DEP: "dependencies",
    HEAD: "dependencies",
    ENT: "entities",
}


def layered_chunks(
    selection: Selection,
    layers: Collection[str],
    *,
    case: bool = False,
    progress: Progress = silent,
) -> Chunks:
    """Chunks whose streams have these layers, each with the same names in every chunk.

    English is tagged first if it has to be. A preview, which runs on a store that is only for
    reading, gets ChangeRefused if that would take long. `Coverage` tells which text lacks a layer.
    """
    for layer in sorted(layers):
        check_layer(selection, layer)
    sources = [layer_source(selection, layer, case, progress) for layer in sorted(layers)]
    return selection.chunks(case=case, layers=sources)


def layer_source(
    selection: Selection, layer: str, case: bool = False, progress: Progress = silent
) -> LayerSource:
    if layer == LEMMA:
        return lemma_source(selection, case=case, progress=progress)
    if layer == POS:
        return pos_source(selection, progress)
    if layer == TAG:
        return tag_source(selection, progress)
    return selection.stored_layer(layer)


def has_layer(selection: Selection, layer: str) -> bool:
    """Whether `layered_chunks` can give it. Asking sets off no work."""
    if layer == POS:
        return has_pos(selection)
    if layer == TAG:
        return selection.language.is_english or has_own_tags(selection)
    return layer == LEMMA or layer in selection.corpus.layers


def check_layer(selection: Selection, layer: str) -> None:
    if has_layer(selection, layer):
        return
    if layer not in CALLED:
        raise unknown("layer", layer, dict.fromkeys([*CALLED, *selection.corpus.layers]))
    lack = f"The corpus {selection.corpus.name!r} has no {CALLED[layer]}"
    remedy = f"{annotating_command(selection, DEP)} adds those of a spaCy pipeline"
    if layer not in (POS, TAG):
        raise WorkbenchError(f"{lack}.", f"{remedy}.")
    if has_own_tags(selection):
        raise WorkbenchError(
            f"{lack}, only tags of a set that has no map to them.", f"Use `tag`, or {remedy}."
        )
    raise WorkbenchError(
        f"{lack}, and the built-in tagger knows only English.",
        f"{remedy} for {selection.language.name}.",
    )
