"""What lies behind a topic's figures: its passages, and its words' lines in them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.options import Positive, Where
from workbench.corpus.search import search
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.explore.concordance import kwic
from workbench.features.explore.reading import facts_of, read
from workbench.features.topics.options import ModelName, TopicName
from workbench.features.topics.tally import Tally
from workbench.models.stored_model import GONE
from workbench.models.topics import NO_TOPIC, TopicModel
from workbench.results.columns import DOCUMENT, UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.marks import Marked, Span
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity, shown
from workbench_analysis.arrays import Ints, is_among
from workbench_analysis.query.parser import exact_query
from workbench_analysis.text.offsets import token_offsets
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument, read_documents

_CHARACTERS_SHOWN = 2_000
_CHARACTERS_OF_A_TITLE = 40

Numbered = Annotated[Positive | None, About(fold=MORE)]


def topic_passages(
    study: Study,
    model: ModelName,
    topic: TopicName,
    *,
    where: Where = None,
    first: Annotated[Numbered, About(label="From passage", unset="the first")] = None,
    last: Annotated[Numbered, About(label="To passage", unset="the last")] = None,
) -> Result:
    """List a topic's documents or passages, the most typical first.

    Args:
        topic: A topic's number or name; or 0, for those that have no topic.
        first: Only from this passage on, counting all the model's from 1 in reading order.
        last: Only up to this passage.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
        workbench topic-passages tweet-topics 1 --where label=pos
    """
    tally = Tally.open(study, model, where)
    opened = tally.model
    number = NO_TOPIC if topic.strip() == str(NO_TOPIC) else opened.find(topic)
    passages = typical_first(tally, number)
    passages = passages[(passages >= (first or 1) - 1) & (passages < (last or len(opened.places)))]
    documents = len(np.unique(opened.places.documents[passages]))
    within = f" in {quantity(documents, 'document')}" if opened.unit == "passage" else ""
    places = [ResultColumn(name, int, UNGROUPED, is_for_export=True) for name in ("start", "end")]
    typicality = ResultColumn("typicality", float, ".2f", is_for_export=study.interactive)
    title = ResultColumn("title", str, is_for_export=opened.unit != "passage")
    return Result(
        {"topic": number, "passages": len(passages), "documents": documents},
        (DOCUMENT, title, *places, typicality, "text"),
        passage_rows(tally, number, passages),
        "Typicality is nearness to the topic's centre, less for a short text, and 0 for one that "
        "repeats another. `start` and `end` count the document's characters, and each text is cut "
        f"at {_CHARACTERS_SHOWN:,}.",
        opened.model.notices,
        headline=f"{quantity(len(passages), opened.unit)}{within}, the most typical first",
        empty=f"No {opened.unit} here has this topic.",
    )


def typical_first(tally: Tally, topic: int) -> Ints:
    passages = tally.passages[tally.topics == topic]
    return np.asarray(passages[np.argsort(-tally.model.typicality[passages], kind="stable")])


def passage_rows(tally: Tally, topic: int, passages: Ints) -> Rows:
    model, corpus = tally.model, tally.selection.corpus.name
    places, marked = model.places, marking(model, topic)

    def row(passage: int, document: StoredDocument | None) -> Row:
        start, stop = places.span(passage)
        values = {"document": int(places.documents[passage]), "start": start, "end": stop}
        typicality = {"typicality": float(model.typicality[passage])}
        if document is None:
            return Row(values | typicality | {"text": GONE, "title": None})
        end = len(document.text) if stop is None else stop
        text = " ".join(document.text[start:end][:_CHARACTERS_SHOWN].split())
        is_part = start > 0 or stop is not None
        reading = Call(read, corpus=corpus, document=document.id)
        title = document.title[:_CHARACTERS_OF_A_TITLE] if is_part else None
        return Row(
            values | {"end": end} | typicality | {"text": text, "title": title},
            opens=reading.changed(at=start, until=end) if is_part else reading,
            detail=lambda: [shown(facts_of(document), "", {"": ".15g"}), marked(text)],
        )

    def fetch(indices: Sequence[int]) -> list[Row]:
        some = passages[list(indices)]
        ids = places.documents[some].tolist()
        documents = read_documents(model.study.store, sorted(set(ids)))
        return list(map(row, some.tolist(), map(documents.get, ids)))

    return Rows(len(passages), fetch, {"document": lambda: places.documents[passages]})


def marking(model: TopicModel, topic: int) -> Callable[[str], Marked]:
    """What marks a topic's words in a text. It needs no store, so a screen may call it."""
    words, tokenisation = frozenset(model.words(topic)), model.details.tokenisation
    cutter = tokenisation.cutter

    def marked(text: str) -> Marked:
        tokens = cutter.words(text)
        starts, ends = token_offsets(text, tokens)
        each = zip(map(tokenisation.form, tokens), starts.tolist(), ends.tolist(), strict=True)
        return Marked(text, [Span(start, end, "hit") for word, start, end in each if word in words])

    return marked


def topic_lines(
    study: Study, model: ModelName, topic: TopicName, word: str, *, where: Where = None
) -> Result:
    """Show a word in its contexts, within one topic.

    Args:
        word: One word.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
        workbench topic-lines tweet-topics 1 good
    """
    tally = Tally.open(study, model, where)
    number, selection = tally.model.find(topic), tally.selection
    if not has_its_tokens(tally):
        raise WorkbenchError(
            f"The corpus of {model!r} has been cut into other tokens since.", "`refresh` it."
        )
    query = _query(tally, word)
    every = study.run(Call(kwic, corpus=selection.corpus.name, query=query, where=where))
    own = hits_in_topic(tally, number, word)
    return replace(
        every,
        summary={"topic": number, "hits": len(own), "hits_in_all": len(every)},
        rows=every.rows.at(own),
        definition="The lines of `kwic` that lie in this topic's documents or passages.",
        notices=tally.model.model.notices,
        headline=f"{len(own):,} of its {quantity(len(every), 'hit')} are in this topic",
        empty="The word does not occur in this topic.",
        view=None,
        actions=[Action(Key.ALL, "all its lines", every.call)] if every.call else [],
        call=None,
    )


def _query(tally: Tally, word: str) -> str:
    language = tally.selection.language
    return exact_query(list(map(language.fold, word.split())), language)


def has_its_tokens(tally: Tally) -> bool:
    """Whether the corpus is still cut as it was, so that the model's token offsets hold."""
    if tally.corpus is None:
        return False
    then, now = tally.model.details.tokenisation, Tokenisation.of_corpus(tally.corpus)
    return (then.tokenizer, then.rules) == (now.tokenizer, now.rules)


def hits_in_topic(tally: Tally, topic: int, word: str) -> Ints:
    """Which of the word's hits in the selection lie in the topic."""
    selection = tally.selection
    starts = search(selection, _query(tally, word)).starts
    passages = tally.model.places.at_tokens(*selection.in_documents(starts))
    return np.flatnonzero(is_among(passages, tally.passages[tally.topics == topic]))
