"""A typed query as a corpus takes it: its steps, the layers that it reads, and its regions."""

import shlex
from functools import partial

import numpy as np

from workbench.corpus.fields import Column
from workbench.corpus.parts_of_speech import layer_meant
from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import Tokenisation
from workbench_analysis.arrays import Bools
from workbench_analysis.query.explanations import unknown_name, unknown_value
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.parser import parse_query
from workbench_analysis.query.steps import SENTENCE, Query, Region, Value, Word, layers_needed
from workbench_analysis.query.word_sets import meeting, values_taken
from workbench_analysis.stream import DEP, ENT, HEAD, LEMMA, POS, TAG
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import plain_value

_USUAL_LAYERS = (LEMMA, POS, TAG, DEP, ENT)
_NAMES_FOR_A_DOCUMENT = ("doc", "text")


def compiled(selection: Selection, query: str, *, case: bool = False) -> Query:
    """It names no attribute or region that is unknown."""
    tokenisation, words = Tokenisation.of_corpus(selection, case=case), selection.vocabulary.words
    kinds = [*selection.corpus.regions, *_NAMES_FOR_A_DOCUMENT]
    parsed = parse_query(
        query,
        partial(tokenisation.typed_word, vocabulary=words),
        tokenisation.form,
        selection.language.conventions.ending,
        vocabulary=words,
        kinds=kinds,
        tag_layer=partial(layer_meant, selection),
    )
    layers = list(dict.fromkeys([*_USUAL_LAYERS, *selection.corpus.layers]))
    if strange := layers_needed(parsed).difference(layers):
        raise _unknown_attribute(selection, min(strange), layers)
    if strange := frozenset(r.kind for r in parsed.regions).difference([SENTENCE.kind, *kinds]):
        raise unknown_name("region", min(strange), [SENTENCE.kind, *kinds])
    for part in parsed.parts():
        if isinstance(part, Word) and part.tag in selection.corpus.regions:
            raise WorkbenchError(
                f"<{part.tag}> is the start of a region, which only CQL can search for.",
                f'Put each word in quotes, as in <{part.tag}> "oh".',
            )
    return parsed


def _unknown_attribute(selection: Selection, name: str, layers: list[str]) -> WorkbenchError:
    fault = unknown_name("attribute", name, ["word", *layers, "lc", "lemma_lc"])
    kinds = [kind for kind, keys in selection.corpus.regions.items() if name in keys]
    if name.startswith("lempos"):
        fault.hint = 'For "go-v", write [lemma="go" & pos="VERB"].'
    elif kinds or name in selection.corpus.fields:
        kind = kinds[0] if kinds else "doc"
        fault.hint = f'That is a field: end the query with within <{kind} {name}="X"/>.'
    return fault


def query_layers(selection: Selection, query: str) -> frozenset[str]:
    """The layers that a token must have for the query to tell whether it matches."""
    return layers_needed(compiled(selection, query))


def relation_layers(selection: Selection) -> frozenset[str]:
    """Those that grammatical relations are found by."""
    if {DEP, HEAD} <= set(selection.corpus.layers):
        return frozenset((POS, DEP, HEAD))
    if not selection.language.is_english:
        raise WorkbenchError(
            f"In {selection.language.name}, grammatical relations need dependencies.",
            f"`annotate {shlex.quote(selection.corpus.name)} --spacy MODEL` adds them. "
            "`collocates` needs none.",
        )
    return frozenset((POS,))


def region_spans(selection: Selection, region: Region, *, case: bool) -> Hits:
    """As much of each as the selection keeps, by positions in that."""
    whole, kind = selection.whole, region.kind
    if kind in selection.corpus.regions:
        regions = selection.regions(kind)
        spans, keys = Hits(regions.starts, regions.ends), list(selection.corpus.regions[kind])
        if np.array_equal(spans.starts, spans.ends):
            raise WorkbenchError(
                f"No {kind} has any text that is counted, so none can be searched.",
                "Notes and stage directions are set aside when a corpus is loaded.",
            )
    else:
        spans = Hits(whole.document_bounds[:-1], whole.document_bounds[1:])
        keys = [] if kind == SENTENCE.kind else whole.field_names

    def taken(value: Word | Value) -> Bools:
        assert isinstance(value, Value)
        if (key := value.attribute) not in keys:
            raise unknown_name(f"field of <{kind}>", key, keys)
        if kind in selection.corpus.regions:
            column = Column.of(plain_value(fields.get(key)) for fields in regions.fields)
        else:
            column = whole.field(key)
        names = ["" if each is None else str(each) for each in column.values]
        if not (met := values_taken(value, names, selection.language, case=case)).any():
            raise unknown_value(value, names)
        return met[column.codes]

    if region.condition:
        spans = spans.take(meeting(region.condition, taken, len(spans)))
    if not selection.tokens:
        return spans.take(slice(0))
    if selection != whole:
        kept_before = selection.stretches.kept_before
        spans = Hits(kept_before(spans.starts), kept_before(spans.ends))
    return spans.take(spans.ends > spans.starts)
