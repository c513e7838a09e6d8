"""What annotated a corpus at the user's wish, and so is to annotate the text that it gains."""

import shlex
from dataclasses import dataclass
from functools import partial

from workbench.corpus.selection import Selection
from workbench_analysis.stream import TAG
from workbench_data.settings import restored
from workbench_storage.layers import Maker, read_makers
from workbench_storage.revisions import LAYERS
from workbench_storage.schema import READ_BY_SPACY


@dataclass(frozen=True)
class SpacyMaker:
    spacy: str = ""
    """A package's name, or a folder's whole path."""
    version: str = ""


@dataclass(frozen=True)
class TaggerMaker:
    tagger: str = ""
    model_id: int = 0
    """Another tagger may come to have the name."""
    has_grown: bool = False
    """Whether it has tagged text unasked since `tag-corpus` last ran."""


def _makers(selection: Selection) -> dict[str, Maker]:
    read = partial(read_makers, selection.store, selection.corpus.id)
    return selection.whole.cached("makers", read, LAYERS)


def spacy_maker(selection: Selection) -> SpacyMaker | None:
    maker = _makers(selection).get(READ_BY_SPACY)
    return restored(SpacyMaker, maker) if maker else None


def spacy_layers(selection: Selection) -> set[str]:
    """Those that the corpus has only from its pipeline."""
    return {name for name, maker in _makers(selection).items() if "spacy" in maker}


def tagger_maker(selection: Selection) -> TaggerMaker | None:
    maker = _makers(selection).get(TAG, {})
    return restored(TaggerMaker, maker) if "tagger" in maker else None


def annotating_command(selection: Selection, layer: str) -> str:
    """What would give this layer to text that lacks it."""
    corpus = shlex.quote(selection.corpus.name)
    if layer == TAG and TAG in selection.corpus.layers and TAG not in spacy_layers(selection):
        return f"`tag-corpus TAGGER {corpus}`"
    maker = spacy_maker(selection)
    return f"`annotate {corpus} --spacy {shlex.quote(maker.spacy) if maker else 'MODEL'}`"
