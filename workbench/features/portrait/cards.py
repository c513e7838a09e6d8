"""What the home page says of a corpus or model. None of it reads a large corpus's tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from workbench.corpus.editions import is_outdated
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.contents import Item, Stage, model_figures, plain_kind
from workbench.features.portrait.parts import divide
from workbench.features.portrait.timeline import Timeline, timeline
from workbench.features.portrait.words import typical_words
from workbench.models.kinds import Tool
from workbench.results.tables import quantity, to_the_minute
from workbench_data.corpora import BROUGHT, BUNDLED
from workbench_data.origins import is_origin_field
from workbench_storage.corpora import Corpus
from workbench_storage.documents import read_texts
from workbench_storage.models import ModelRecord
from workbench_storage.sources import read_sources

_WORDS, _PERIODS, _SAMPLES, _SAMPLE_CHARACTERS = 24, 30, 8, 600


@dataclass(frozen=True)
class Card:
    lead: str
    notes: Sequence[str] = ()
    facts: Sequence[tuple[str, str]] = ()
    labels: Sequence[tuple[str, int]] = ()
    dates: Timeline | None = None
    words: Sequence[str] = ()
    tools: Sequence[Tool] = ()
    samples: Sequence[str] = ()
    small_print: str = ""


def card_of(study: Study, item: Item, up_to: Stage = "dates") -> Card:
    if isinstance(item.stored, ModelRecord):
        return _of_model(item.stored)
    if item.stored and item.stored.documents:
        return _of_corpus(study, item.stored, item.class_field or "label", up_to)
    if bundled := BUNDLED.get(item.name):
        notes = [bundled.description, "It comes with the workbench, and loads when first opened."]
        return Card(quantity(bundled.size, bundled.noun), notes, small_print=bundled.credit)
    if item.stored:
        return Card("It has no documents yet.")
    return Card("Its terms keep it from being bundled.", [BROUGHT[item.name]])


def _of_corpus(study: Study, corpus: Corpus, field: str, up_to: Stage) -> Card:
    selection = Selection(study.store, study.cache, corpus, progress=study.progress)
    sizes = [quantity(corpus.documents, "document"), _rounded(corpus.tokens, "token")]
    ids = selection.document_ids
    texts = read_texts(study.store, ids[:: len(ids) // _SAMPLES + 1])
    known = {"fields": list(filterfalse(is_origin_field, corpus.fields)), "regions": corpus.regions}
    card = Card(
        " · ".join([*sizes, selection.language.name]),
        [
            f"{source.path} is only partly loaded. Add it again to carry on."
            for source in read_sources(study.store, corpus.id)
            if not source.state.finished
        ],
        [(name, ", ".join(listed)) for name, listed in known.items() if listed],
        samples=[" ".join(text[:_SAMPLE_CHARACTERS].split()) for text in texts],
        small_print=BUNDLED[corpus.name].credit if corpus.name in BUNDLED else "",
    )
    if is_outdated(study.store, corpus):
        offer = f"This earlier text {BUNDLED[corpus.name].earlier_fault}. U brings the new one."
        card = replace(card, notes=[offer])
    if up_to == "size":
        return card
    labels = [(part.name, part.documents) for part in divide(selection, field).parts]
    study.progress("Finding words", 0, None)  # Here it stops, if the cursor has moved on.
    words = [word for word, _ in typical_words(selection, _WORDS).counts]
    card = replace(card, labels=labels, words=words)
    return card if up_to == "labels" else replace(card, dates=timeline(selection, _PERIODS))


def _rounded(count: int, noun: str) -> str:
    if count >= 10**6:
        return f"{count / 10**6:,.1f}M {noun}s"
    return f"{count // 1000}k {noun}s" if count >= 10**5 else quantity(count, noun)


def _of_model(model: ModelRecord) -> Card:
    from workbench.models.calls import stored_call

    return Card(
        plain_kind(model).capitalize() + (f", from {model.corpus}" if model.corpus else ""),
        ["Its corpus has changed since. U makes it again."] if model.stale else [],
        [*model_figures(model), ("made", f"{to_the_minute(model.created)} UTC")],
        small_print=str(stored_call(model)) if model.call else "",
    )
