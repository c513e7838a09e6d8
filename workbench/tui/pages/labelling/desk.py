"""What the labelling screen shows: a document, its possible classes, and the progress so far."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.timer import Timer

from workbench.corpus.schemes import Scheme
from workbench.features.labels.backlog import Score
from workbench.features.labels.questions import Question
from workbench.features.labels.sitting import Outlook, Sitting, Turn
from workbench.results.charts import sparkline
from workbench.results.columns import DOCUMENT
from workbench.results.marks import Marked
from workbench.results.plot import Plot, Series
from workbench.results.rows import Rows
from workbench.results.tables import percent, quantity, shown
from workbench.tui import styles
from workbench.tui.widgets.bars import Line
from workbench.tui.widgets.class_board import DIGITS, ClassBoard
from workbench.tui.widgets.frames import Frame, Overflows
from workbench.tui.widgets.plots import PlotView
from workbench.tui.widgets.table import RowTable
from workbench.tui.widgets.text_view import TextView
from workbench_analysis.classify.meaning_pool import MeaningPool
from workbench_data.labels import each_label

_PROGRESS_LINES, _AROUND_A_TEXT, _LOWEST_PANES = 4, 5, 10
_CELLS_FOR_A_TOKEN, _WIDEST_TEXT, _WIDEST_BOARD = 6, 100, 50
_RECENT, _OPENING_CHARACTERS = 12, 120
_SECONDS_BEFORE_THE_PANES = 0.05


class Desk(Vertical):
    DEFAULT_CSS = """
    Desk #choice { height: auto; layout: vertical; }
    Desk #choice.beside { layout: horizontal; }
    Desk #progress { height: 4; width: 1fr; }
    """

    def __init__(self, board: ClassBoard) -> None:
        super().__init__()
        self.usual_length = 0
        """In tokens. A text has the room that most need, so that nothing jumps about."""
        self._board, self._text, self._progress = (
            board,
            TextView(is_centred=False),
            Line(id="progress"),
        )
        self._document, self._choice = Frame(self._text), Container(id="choice")
        self._recent, self._curve, self._panes = RowTable(), PlotView(), Horizontal()
        self._recent.can_focus, self._recent.is_one_of_several = False, True
        self._pause: Timer | None = None
        self._turns: list[Turn] | None = None
        self._plot: Plot | None = None
        self._shown: tuple[Sitting, Counter[str]] | None = None

    def compose(self) -> ComposeResult:
        yield self._document
        with self._choice:
            yield self._board
            yield self._progress
        with self._panes:
            yield Frame(self._recent, title="labelled just now")
            yield Frame(self._curve, title="learning curve")

    def ask(self, question: Question, scheme: Scheme) -> None:
        kind = ", drawn at random to test the model, so with no hint" * question.is_test
        self._document.name_as(f"document {question.document}{kind}")
        text = question.text
        self._text.show(text, text.spans if isinstance(text, Marked) else ())
        self._board.offer(scheme, question.suggested, question.chances)
        self._lay_out()

    def tell(self, message: str, scheme: Scheme) -> None:
        """In place of a document."""
        self._document.name_as("")
        self._text.show(message)
        self._board.offer(scheme, None)
        self._lay_out()

    def show_progress(self, sitting: Sitting, sizes: Counter[str]) -> None:
        self._shown = sitting, sizes
        turns = () if self._panes.display else sitting.turns
        lines = _progress_lines(sitting.outlook, dict(sizes.most_common()), turns)
        for line in lines:
            line.truncate(self.size.width - self._board_cells, overflow="ellipsis")
        self._progress.show(Text("\n", no_wrap=True).join(lines))
        if self._panes.display and self._pause is None:
            self._pause = self.set_timer(
                _SECONDS_BEFORE_THE_PANES, partial(self._fill_panes, sitting)
            )

    def _fill_panes(self, sitting: Sitting) -> None:
        """After the document has been painted, and only with what has changed."""
        turns, plot = sitting.turns[-_RECENT:], _learning_curve(sitting.outlook)
        if turns != self._turns:
            self._recent.show(
                (DOCUMENT, "label", "text"), _recent_rows(turns), empty="Nothing yet."
            )
        if plot != self._plot:
            self._curve.show(plot)
        self._turns, self._plot, self._pause = turns, plot, None

    @property
    def _board_cells(self) -> int:
        """0 if the classes need the whole width, with the progress below them."""
        is_beside = len(self._board.scheme.classes) <= self._board.most_lines
        return min(self.size.width * 2 // 5, _WIDEST_BOARD) * is_beside

    def _lay_out(self) -> None:
        (width, height), board = self.size, self._board
        if not width:
            return
        board.most_lines = min(DIGITS, height // 2 - 1 or 1)
        self._choice.set_class(bool(cells := self._board_cells), "beside")
        board.styles.width = cells or width
        board.lay_out(cells or width)
        lines = board.natural_height, _PROGRESS_LINES
        wanted = self.usual_length * _CELLS_FOR_A_TOKEN // min(width, _WIDEST_TEXT) + _AROUND_A_TEXT
        wanted = max(wanted, height // 4)
        spare = height - wanted - (max(lines) if cells else sum(lines))
        self._panes.display = spare >= _LOWEST_PANES
        self._document.styles.height = wanted if self._panes.display else "1fr"

    def on_resize(self) -> None:
        self._lay_out()
        if self._shown:
            self.show_progress(*self._shown)

    def on_text_view_scrolled(self) -> None:
        self._text.post_message(Overflows(above=self._text.top > 0, below=self._text.goes_on))


def _scores(outlook: Outlook) -> list[Score]:
    if (now := outlook.score) is None:
        return []
    return [*(score for score in outlook.curve if score.learnt < now.learnt), now]


def _progress_lines(
    outlook: Outlook, sizes: Mapping[str, int], turns: Sequence[Turn]
) -> list[Text]:
    scores, tested = _scores(outlook), "on every fifth document"
    if score := outlook.score:
        low, high = (percent(bound, 0) for bound in score.interval)
        tested = f"{score.correct:,} of {score.tested:,} right, so {low} to {high}"
    # The last value only makes the full height stand for 100%.
    learning = sparkline([*(each.accuracy for each in scores), 1])[:-1] if len(scores) > 1 else ""
    if outlook.plan.classifier:
        labels = len(outlook.plan.examples)
        source = quantity(labels, "label") if labels else "the classes' names"
        method = ", by meaning" * isinstance(outlook.backlog.pool, MeaningPool)
        learning = f"{learning} from {source}{method}".lstrip()
    elif len(sizes) < 2:
        learning = "begins when there are two classes"
    lines = {
        "learning": learning,
        "tested": tested,
        "so far": " · ".join(f"{name} {size:,}" for name, size in sizes.items() if size) or "none",
        "last": turns and f"{_given(turns[-1])}: {_opening(turns[-1])}",
    }
    return [
        Text.assemble((f" {name:<9}", styles.FAINT), shown(text), no_wrap=True)
        for name, text in lines.items()
        if text
    ]


def _learning_curve(outlook: Outlook) -> Plot | None:
    if len(scores := _scores(outlook)) < 2:
        return None
    sizes, accuracies = [each.learnt for each in scores], [each.accuracy for each in scores]
    line = Series("accuracy", sizes, accuracies, intervals=[each.interval for each in scores])
    return Plot("labels learnt from", "accuracy", [line], y_range=(0, 1), y_is_share=True)


def _recent_rows(turns: Sequence[Turn]) -> Rows:
    return Rows.of(
        {"document": turn.question.document, "label": _given(turn), "text": _opening(turn)}
        for turn in reversed(turns)
    )


def _given(turn: Turn) -> str:
    return ", ".join(each_label(turn.label)) or "skipped"


def _opening(turn: Turn) -> str:
    return " ".join(turn.question.text[:_OPENING_CHARACTERS].split())
