"""How some documents' words differ from those that a classifier learnt from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

import numpy as np

from workbench.commands.about import About, given
from workbench.commands.call import Call
from workbench.commands.options import CorpusName, Where
from workbench.commands.parser import call_named
from workbench.corpus.document_blocks import blocks_among
from workbench.corpus.passages import place_documents
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import model_notices
from workbench.features.classify.explanations import explaining
from workbench.features.classify.options import RunName
from workbench.models.run import Run
from workbench.models.run_training import MOST_TOKENS_KEPT, training_usage
from workbench.models.run_words import preprocessed, tokens_among
from workbench.results.columns import DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT, ResultColumn
from workbench.results.keys import Key
from workbench.results.marks import Marked, Span
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent, quantity
from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import interruptibly
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Stage

if TYPE_CHECKING:
    from workbench_analysis.classify.drift import Drifted, Usage

_CONTEXT = 15
_DOCUMENTS_SAMPLED = 200
COLUMNS = (
    "word",
    "change",
    ResultColumn("trained_share", float, ".1%", caption="trained"),
    ResultColumn("share", float, ".1%", caption="now"),
    ResultColumn("documents", int, caption="texts"),
    ResultColumn("towards", str, caption="speaks for"),
    ResultColumn("weight", float, ".3f"),
    ResultColumn("impact", float, ".1%"),
)


@dataclass(frozen=True)
class _NewText:
    """The documents that are compared with a run's training."""

    run: Run
    selection: Selection
    rows: Ints

    def blocks(self) -> Iterator[tuple[Ints, TokenStream, TokenStream, Ints]]:
        """Some rows, with their tokens, their words, and how many words each token became."""
        run, selection = self.run, self.selection
        stage = Stage(run.study.progress, "Reading the documents")
        is_kept = tokens_among(selection, self.rows) <= MOST_TOKENS_KEPT
        for block in blocks_among(selection, self.rows):
            stage.reach(block.start, len(self.rows))
            rows = self.rows[block]
            read = partial(preprocessed, selection, rows, run.recipe, run.tokenisation, stage)
            key = "new text", run.model.record.id, rows.tobytes()
            yield rows, *(selection.cached(key, read) if is_kept else read())

    def compared_with(self, trained: "Usage") -> tuple[list["Drifted"], float]:
        """The words that have drifted, and the share of the text that the classifier lacks."""
        from workbench_analysis.classify.drift import Usage, drifted, knows

        run, occurrences = self.run, Counter[str]()

        def counted() -> Iterator[TokenStream]:
            for _, _, words, _ in self.blocks():
                occurrences.update(dict(zip(words.words, words.counts().tolist(), strict=True)))
                yield words

        new, classifier = Usage.of(counted()), run.classifier()
        some, progress = self.rows[:: len(self.rows) // _DOCUMENTS_SAMPLED + 1], run.study.progress
        sample = preprocessed(self.selection, some, run.recipe, run.tokenisation, progress)[1]

        def compare() -> tuple[list["Drifted"], float]:
            counts = np.array(list(occurrences.values()), np.int64)
            unknown = counts[~knows(classifier, list(occurrences))].sum() / max(counts.sum(), 1)
            return drifted(classifier, trained, new, sample), float(unknown)

        return interruptibly(compare, partial(progress, "Comparing words", 0, None))


def drift(
    study: Study,
    run: RunName,
    corpus: Annotated[CorpusName | None, About(unset="those that it was tested on")] = None,
    *,
    where: Annotated[Where, About(applies=given("corpus"))] = None,
    word: Annotated[str | None, About(label="Lines of the word", unset="list the words")] = None,
) -> Result:
    """The words that are much commoner or rarer than in a run's training, or unknown to it.

    The documents need no labels. Those that sway the classifier most come first.

    Args:
        corpus: The documents to compare with its training. Default: those that it was tested on.
        word: Show the lines of this word, as it is listed.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench drift nb movie-sentences
    """
    opened = Run.open(study, run).whole
    opened.require_classifier()
    if "trained" not in opened.details.facts:
        raise WorkbenchError(
            f"Nothing is known of the text that {opened.name!r} was trained on.",
            "`keywords` compares two corpora.",
        )
    if corpus:
        selection = study.select_documents(corpus, where)
        text = _NewText(opened, selection, np.arange(len(selection)))
    else:
        text = _tested(opened, where)
    return _words(text, study.current) if word is None else _lines(text, word)


def _tested(run: Run, where: str | None) -> _NewText:
    if where or not len(run.documents):
        raise WorkbenchError(
            "There are no documents to compare with the run's training.", "Give a CORPUS."
        )
    tested = run.documents[run.roles >= 0]
    if not len(rows := run.rows_of(tested)[1]):
        raise run.all_gone(len(tested), "was tested on")
    return _NewText(run, run.selection, rows)


def _words(text: _NewText, here: Call) -> Result:
    from workbench_analysis.classify import drift as analysis

    run = text.run
    trained, notices = _training_usage(run)
    key = "drift", run.model.record.id, text.rows.tobytes(), trained.documents, trained.is_whole
    found, unknown = text.selection.cached(key, partial(text.compared_with, trained))

    def in_training(word: str) -> Call | None:
        return call_named("usage", run=run.name, word=word) if trained.is_whole else None

    def lines(call: Call) -> list[Panel]:
        found = run.study.run(call)
        place = "in training" if call.function is not drift else "now"
        return [Panel.of(f"{place}: {found.headline}", found, "left", "match", "right")]

    def mistakes(row: Row) -> Call:
        return call_named("errors", run=run.name, word=row["word"])

    def row(each: "Drifted") -> Row:
        towards = None if each.towards is None else run.classes[each.towards]
        values = each._asdict() | {"towards": towards}
        opens = here.changed(word=each.word) if each.documents else in_training(each.word)
        preview = partial(lines, opens) if opens else None
        return Row({str(name): values[name] for name in COLUMNS}, opens=opens, preview=preview)

    actions = [] if here.value("corpus") else [Action(Key.MISTAKES, "mistakes with it", mistakes)]
    if trained.is_whole:
        actions.append(Action(Key.WORD, "find in training", lambda row: in_training(row["word"])))
    notices += model_notices(run.name, run.tokenisation.rules, text.selection.language)
    return Result(
        {"run": run.name, "documents": len(text.rows), "unknown_share": unknown},
        COLUMNS,
        Rows.each(len(found), lambda index: row(found[index])),
        definition=(
            "A share is of the documents that hold the word. A word is listed if its odds are "
            f"{analysis.LEAST_ODDS_RATIO} times higher or lower than in training, even allowing "
            f"for the documents' length, with G² ≥ {analysis.LEAST_G2}; or if it is new and in "
            f"{percent(analysis.LEAST_UNKNOWN_SHARE)} of the documents. weight is what it adds to "
            "a class's lead. impact is weight · the change in share, out of the list's total, "
            "with the median weight for an unknown word."
        ),
        notices=notices + run.model.notices,
        headline=f"{quantity(len(found), 'word')} drifted · {percent(unknown)} of the text unknown",
        empty="No word has drifted.",
        formats={"unknown_share": ".1%"},
        bar="impact",
        actions=actions,
    )


def _training_usage(run: Run) -> tuple["Usage", list[str]]:
    """From its training documents or, if those cannot be had, from what the classifier shows."""
    from workbench_analysis.classify.census import word_holders
    from workbench_analysis.classify.drift import Usage

    with suppress(WorkbenchError):
        return training_usage(run.trainer), []
    trained = run.details.facts["trained"]
    if (holders := word_holders(run.classifier(), trained)) is not None:
        return Usage(trained, holders, is_whole=False), []
    return Usage(trained, {}, is_whole=False), [
        "Its training documents are not in this store, and its classifier does not show how "
        "common its words were. So only unknown words are listed."
    ]


def _lines(text: _NewText, word: str) -> Result:
    run, selection, found = text.run, text.selection, []
    for rows, tokens, words, lengths in text.blocks():
        number = words.words.index(word) if word in words.words else -1
        positions = np.flatnonzero(words.ids == number)
        holders = words.document_of(positions)
        starts = tokens.document_bounds[holders]
        found.append((rows[holders], lengths.cumsum().searchsorted(positions, "right") - starts))
    holders, places = map(np.concatenate, zip(*found, strict=True))
    documents = selection.document_ids[holders]
    cut_by = None if run.tokenisation.is_stored_in(selection) else run.tokenisation.cutter

    def fetch(indices: Sequence[int]) -> list[Row]:
        ids, firsts = documents[list(indices)].tolist(), places[list(indices)].tolist()
        placed, rows = place_documents(selection, ids, cut_by), []
        for document, token in zip(ids, firsts, strict=True):
            left, match, right = placed[document].line(token, token + 1, _CONTEXT)
            hit = Marked(match, [Span(0, len(match), "hit")])
            values = {"document": document, "left": left, "match": hit, "right": right}
            rows.append(Row(values, opens=explaining(run, document)))
        return rows

    holding = len(np.unique(holders))
    return Result(
        {"run": run.name, "word": word, "documents": holding},
        [DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT],
        Rows(len(places), fetch),
        definition="Every occurrence in the documents that were compared with the run's training.",
        notices=run.model.notices,
        headline=f"{word} {quantity(len(places), 'time')}, in {quantity(holding, 'text')}",
        empty=f"None of these documents holds {word!r}. Give it as `drift` lists it.",
    )
