"""What a run says of new texts, as rows: for a few at once, or for a file page by page."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.fields import label_text
from workbench.corpus.pieces import PIECE
from workbench.corpus.selection import Selection
from workbench.features.classify.delta_explanations import ranking, too_short
from workbench.features.classify.explanations import explain
from workbench.features.classify.mistakes import confidence_meaning
from workbench.features.classify.prediction_lists import probability_column
from workbench.models.run import Run
from workbench.models.run_words import tokens_of
from workbench.results.columns import DOCUMENT, ResultColumn
from workbench.results.flow import Flow
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints
from workbench_data.labels import each_label
from workbench_data.origins import Giver, Origin, origin_field
from workbench_storage.documents import StoredDocument, read_documents

if TYPE_CHECKING:
    from workbench_analysis.classify.classifier import Classified
    from workbench_storage.formats.row_streams import PassingRow, RowStream

_MOST_CLASSES_SHOWN = 20
"""The probabilities of more are in files and JSON, but not on a screen."""
_GIVEN_BY = origin_field("predicted")
"""With this column, a store that is given the rows does not take them for true labels."""
_OPENING = 60


class Tally:
    """Makes the rows for some texts, and counts what has been said."""

    def __init__(self, run: Run, document: int | None = None) -> None:
        """After cross-validation, a `document` has the classifier that tested it."""
        self._run, self._document = run, document
        self._reader = run.reader(run.fit_for(document))
        self._said: Counter[str] = Counter()
        self._blind = 0
        self._lengths: list[int] = []
        chances: list[str] = list(map(probability_column, run.classes))
        if len(chances) <= _MOST_CLASSES_SHOWN and not run.is_delta:
            chances = list(map(str, chances))
        self.columns = ["predicted", "confidence", "text", *chances]
        if run.is_delta:  # Its texts are too long to print, and its ranking needs the screen.
            self.columns[0] = ResultColumn("predicted", str, is_for_export=run.study.interactive)
            self.columns[2] = ResultColumn("text", str, is_for_export=True)
            deltas = (ResultColumn(f"delta({c})", float, is_for_export=True) for c in run.classes)
            self.columns += [ResultColumn("ranking", str, caption="Delta"), "words", *deltas]
        self._keys = list(map(str, self.columns))

    def rows(self, texts: Sequence[str], stored: StoredDocument | None = None) -> Rows:
        """`stored` is the document that the only text stands for."""
        if stored:
            tokens = tokens_of(self._run, texts[0], stored)
            found = self._reader.classify_tokens(texts[0], tokens, stored.fields)
        else:
            found = self._reader.classify(texts, [{}] * len(texts), self._run.study.progress)
        return Rows.each(len(texts), self._row_maker(texts, found))

    def stored_rows(self, selection: Selection, ids: Ints) -> Rows:
        """For documents of the run's corpus, each of which then opens as a document."""
        run, numbers = self._run, ids.tolist()
        stored, titles = read_documents(run.study.store, numbers), titles_of(selection, ids)
        texts, fields = ([getattr(stored[n], part) for n in numbers] for part in ("text", "fields"))
        answer = self._row_maker(texts, self._reader.classify(texts, fields, run.study.progress))
        self.columns[:0] = [DOCUMENT, "title"] if titles else [DOCUMENT]

        def row(index: int) -> Row:
            number = numbers[index]
            known = {"document": number, **({"title": titles.get(number)} if titles else {})}
            return Row(known | answer(index), opens=Call(explain, run=run.name, document=number))

        return Rows.each(len(numbers), row)

    def classify(
        self, texts: Sequence[str], fields: Sequence[Mapping[str, Any]]
    ) -> Callable[[int], Row]:
        """What makes each text's row, given its index."""
        return self._row_maker(texts, self._reader.classify(texts, fields))

    def result(self, rows: Rows, empty: str) -> Result:
        run, labels = self._run, Counter[str]()
        for said, count in self._said.items():
            labels.update(dict.fromkeys(each_label(said) if run.details.several else [said], count))
        notices = [*too_short(np.array(self._lengths)), *run.cautions(self._document)]
        definition = f"Confidence is {confidence_meaning(run)}."
        if self._blind:
            notices.append(
                f"Texts with no feature that the model knows, so a mere guess: {self._blind:,}."
            )
        if run.is_uncalibrated and (run.is_delta or not run.recipe.calibrated):
            notices.append(definition)
        return Result(
            {
                "run": run.name,
                "labels": {name: labels[name] for name in run.classes if labels[name]},
            },
            self.columns,
            rows,
            definition=definition,
            headline="   ".join(f"{name} {count:,}" for name, count in labels.most_common()),
            notices=notices + run.model.notices,
            empty=empty,
        )

    def _row_maker(self, texts: Sequence[str], found: "Classified") -> Callable[[int], Row]:
        said, confidence = self._reader.classifier.answers(found.probabilities)
        self._said.update(said)
        self._blind += found.blind
        numbers, run = np.column_stack([confidence, found.probabilities]), self._run.name
        if is_delta := self._run.is_delta:
            self._lengths += found.lengths.tolist()

        def row(index: int) -> Row:
            sureness, *chances = numbers[index].tolist()
            cells = [said[index], sureness, texts[index], *chances]
            if is_delta:
                deltas, length = -found.scores[index], int(found.lengths[index])
                cells += [ranking(self._run.classes, deltas), length, *deltas.tolist()]
            values = zip(self._keys, cells, strict=True)
            return Row(values, opens=Call(explain, run=run, text=texts[index]))

        return row


def titles_of(selection: Selection, documents: Ints) -> dict[int, str]:
    """By number, for those of some documents that are there and have one. A piece has its place."""
    if not (names := [name for name in ("title", PIECE) if name in selection.field_names]):
        return {}
    rows = np.flatnonzero(np.isin(selection.document_ids, documents))
    parts = zip(*(selection.field(name).take(rows).map(label_text) for name in names), strict=True)
    titles = (" · ".join(filter(None, own)) for own in parts)
    each = zip(selection.document_ids[rows].tolist(), titles, strict=True)
    return {number: title for number, title in each if title}


def opening_of(text: str) -> str:
    return text if len(text) <= _OPENING else " ".join(text[:_OPENING].split()) + "…"


class _FilePages:
    """A file's rows, each with what a run says of it before the file's other columns."""

    def __init__(self, run: Run, stream: "RowStream") -> None:
        self._run, self._stream, self._tally = run, stream, Tally(run)
        self._giver = str(Origin(Giver.MODEL, run.name))
        self._unsaid = dict.fromkeys(map(str, self._tally.columns))
        self._own = {"row", *self._tally.columns, _GIVEN_BY}
        self._others: dict[str, Any] = {}
        self._is_labelled, self._empty = False, 0

    def pages(self, stack: ExitStack) -> Iterator[Rows]:
        with stack:
            for page in self._stream.pages():
                self._run.study.progress("Predicting", *self._stream.progress)
                yield self._rows(page)

    def columns_ahead(self) -> list[str]:
        is_labelled, others = self._stream.columns()
        return self._columns(is_labelled, self._renamed(dict.fromkeys(others), is_labelled))

    def ending(self, rows: Rows) -> Result:
        result = self._tally.result(rows, "The file holds no text.")
        result.columns = self._columns(self._is_labelled, self._others)
        if self._empty:
            result.summary["empty"] = self._empty
            notice = f"With no text, and so no prediction: {quantity(self._empty, 'row')}."
            result.notices = [notice, *result.notices]
        return result

    def _rows(self, page: Sequence["PassingRow"]) -> Rows:
        filled = [at for at, row in enumerate(page) if row.document.text.strip()]
        documents = [page[at].document for at in filled]
        answer = self._tally.classify([d.text for d in documents], [d.fields for d in documents])
        places = {at: place for place, at in enumerate(filled)}
        others = [self._renamed(row.others, row.is_labelled) for row in page]
        for cells in others:
            self._others |= cells
        self._is_labelled |= any(row.is_labelled for row in page)
        self._empty += len(page) - len(filled)

        def row(index: int) -> Row:
            number, document, is_labelled, _ = page[index]
            made = Row({"row": number, "label": document.label} if is_labelled else {"row": number})
            if index in places:
                made.update(said := answer(places[index]))
                made.opens = said.opens
            else:
                made.update(self._unsaid, text=document.text)
            made.update(others[index])
            made[_GIVEN_BY] = self._giver if index in places else None
            return made

        return Rows.each(len(page), row)

    def _columns(self, is_labelled: bool, others: Mapping[str, Any]) -> list[str]:
        label = ["label"] if is_labelled else []
        return [
            "row",
            *label,
            *self._tally.columns,
            *others,
            ResultColumn(_GIVEN_BY, str, is_for_export=True),
        ]

    def _renamed(self, cells: dict[str, Any], is_labelled: bool) -> dict[str, Any]:
        """A cell that has the name of one of our own is given column_ before it."""
        if self._own.isdisjoint(cells) and not (is_labelled and "label" in cells):
            return cells

        def unused(name: str) -> str:
            if name in self._own or (is_labelled and name == "label"):
                while name in cells:
                    name = f"column_{name}"
            return name

        return {unused(name): cell for name, cell in cells.items()}


def flow_of(run: Run, stream: "RowStream", stack: ExitStack) -> Flow:
    """`stack` holds the stream's files open, and is closed after the last page."""
    pages = _FilePages(run, stream)
    return Flow(pages.pages(stack), pages.columns_ahead, pages.ending)
