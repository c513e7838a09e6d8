"""`annotate`: giving a corpus its layers now, by the shipped tagger or by a spaCy pipeline."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated

import numpy as np

from workbench.commands.about import Choice
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, Changes, Destroys, effects
from workbench.commands.options import CorpusName
from workbench.commands.signature import About
from workbench.corpus.built_in_tags import store_labels
from workbench.corpus.coverage import Coverage
from workbench.corpus.layers import check_layer, has_layer, layer_source, layered_chunks
from workbench.corpus.makers import spacy_layers, spacy_maker, tagger_maker
from workbench.corpus.parts_of_speech import has_own_tags, needs_built_in_tags
from workbench.corpus.pipelines import check_language, read_with
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench.features.tagging.growing import annotate_new_text, version_notices
from workbench.pretrained.pipelines import Pipeline, installed_pipelines, named_pipeline
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench_analysis.query.parser import attribute_query
from workbench_analysis.sequence.pipelines import PIPELINE_LAYERS
from workbench_analysis.stream import DEP, ENT, LEMMA, POS, TAG, TokenStream
from workbench_data.errors import WorkbenchError
from workbench_storage.layers import drop_layers
from workbench_storage.schema import READ_BY_SPACY

_LISTED_LAYERS = (POS, TAG, DEP, ENT)
_EXAMPLES = 4
_TOKENS_FOR_EXAMPLES = 1_000_000


def _pipelines(study: Study, call: Call) -> list[Choice]:
    return [Choice(name, meaning="installed") for name in installed_pipelines()]


@effects(
    Changes(CORPUS, "corpus"),
    Destroys(CORPUS, "corpus", when="replace", loss="replaces the tags of the corpus {corpus!r}"),
)
def annotate(
    study: Study,
    corpus: CorpusName,
    *,
    spacy: Annotated[
        str | None,
        About(
            "A spaCy pipeline, such as en_core_web_sm, or its folder. It needs the extra [spacy].",
            label="spaCy pipeline",
            unset="none: the built-in tagger",
            offers=_pipelines,
        ),
    ] = None,
    replace: Annotated[
        bool,
        About(
            "First drop the lemmas, tags, dependencies and entities that it has.",
            consent="replacing",
        ),
    ] = False,
) -> Result:
    """Give a corpus's words their lemmas and parts of speech, and list its tags.

    English is tagged on first use anyway. A spaCy pipeline can tag other languages, and adds
    dependencies and entities. Text that is added later is annotated the same way. If this is
    interrupted, the same command without --replace carries on.

    Example:
        workbench annotate tweets
    """
    if replace and corpus == "brown":
        raise WorkbenchError("brown keeps the tags that it came with.", "Leave out --replace.")
    whole = study.select(corpus)
    study.store.check_writable()
    pipeline = None if spacy is None else named_pipeline(spacy, study.progress)
    if pipeline:
        check_language(whole, pipeline)
    with study.store.sole_writer(study.progress):
        if replace:
            _drop_annotation(study.select(corpus), pipeline)
        if pipeline:
            annotated, notices = _with_pipeline(study, study.select(corpus), pipeline)
        else:
            annotated, notices = annotate_new_text(study, corpus)
        whole = study.select(corpus)
        layers = [layer for layer in _LISTED_LAYERS if has_layer(whole, layer)]
        if not (layers or pipeline):
            check_layer(whole, POS)
        if needs_built_in_tags(whole):
            annotated = max(annotated, store_labels(whole, study.progress))
    layer_source(whole, LEMMA, progress=study.progress)  # So that no query has to wait for it.
    summary = {"corpus": corpus, "tokens": whole.tokens, "annotated": annotated}
    return Result(
        summary | _origins(whole, layers),
        ("layer", "tag", "count", "examples"),
        Rows.of(_tag_rows(study, whole, layers)),
        'A query asks for one as [pos="ADJ"] or [tag="VBD"], and for a lemma as [lemma="go"].',
        notices or Coverage.of(whole, layers=[LEMMA, *layers]).notices(),
    )


def _drop_annotation(whole: Selection, pipeline: Pipeline | None) -> None:
    if not (pipeline or whole.language.is_english):
        raise WorkbenchError(
            "The built-in tagger knows only English, so nothing would take the place of its tags.",
            f"Add --spacy with a pipeline for {whole.language.name}.",
        )
    drop_layers(whole.store, whole.corpus.id, [*PIPELINE_LAYERS, READ_BY_SPACY])


def _with_pipeline(study: Study, whole: Selection, pipeline: Pipeline) -> tuple[int, list[str]]:
    name, earlier = whole.corpus.name, spacy_maker(whole)
    if earlier and earlier.spacy != pipeline.name:
        raise WorkbenchError(
            f"{name!r} was annotated by {earlier.spacy!r}, and the two would be mixed.",
            f"Add --replace to start afresh, or give --spacy {shlex.quote(earlier.spacy)}.",
        )
    notices = version_notices(whole, pipeline)
    brought = set(whole.corpus.layers).intersection(PIPELINE_LAYERS) - spacy_layers(whole)
    if kept := sorted(brought if has_own_tags(whole) else brought - {TAG}):
        remedy = "" if name == "brown" else " --replace takes the pipeline's in their place."
        notices.append(f"It keeps the values that it had for {', '.join(kept)}.{remedy}")
    return read_with(whole, pipeline, study.progress), notices


def _origins(whole: Selection, layers: list[str]) -> dict[str, str]:
    """What gave each layer."""
    pipeline, tagger = spacy_maker(whole), tagger_maker(whole)

    def origin(layer: str) -> str:
        if pipeline and layer in spacy_layers(whole):
            return pipeline.spacy
        if layer == TAG and tagger:
            return tagger.tagger
        if has_own_tags(whole) if layer == TAG else layer in whole.corpus.layers:
            return "its files" if whole.corpus.given_documents else "tag-corpus"
        if layer == LEMMA:
            return "dictionary"
        return "its tags" if has_own_tags(whole) else "built-in tagger"

    return {f"{layer}_from": origin(layer) for layer in (LEMMA, *layers)}


def _tag_rows(study: Study, whole: Selection, layers: list[str]) -> Iterator[Row]:
    for layer in layers:
        chunks = layered_chunks(whole, [layer], progress=study.progress)
        opening = chunks.read(0).until(_TOKENS_FOR_EXAMPLES)
        names, examples = opening.layers[layer].names, _examples(opening, layer)
        counts = np.zeros(len(names), np.int64)
        for _, stream in chunks.each("Counting tags", study.progress):
            counts += np.bincount(stream.layers[layer].ids, minlength=len(names))
        for tag in np.argsort(-counts, kind="stable").tolist():
            if tag and counts[tag]:
                values = {"layer": layer, "tag": names[tag], "count": int(counts[tag])}
                query = attribute_query([{layer: names[tag]}])
                yield Row(
                    values | {"examples": " ".join(examples[tag])},
                    opens=Call(kwic, corpus=whole.corpus.name, query=query),
                )


def _examples(stream: TokenStream, layer: str) -> dict[int, list[str]]:
    """The commonest words with each tag."""
    size = len(stream.words)
    keys = stream.layers[layer].ids.astype(np.int64) * size + stream.ids
    pairs, counts = np.unique(keys, return_counts=True)
    examples: dict[int, list[str]] = defaultdict(list)
    for pair in pairs[np.argsort(-counts, kind="stable")].tolist():
        if len(words := examples[pair // size]) < _EXAMPLES:
            words.append(stream.words[pair % size])
    return examples
