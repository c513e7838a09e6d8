"""A field's classes, each on a digit, and the ways to choose among them."""

from collections.abc import Callable, Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from workbench.corpus.schemes import Scheme
from workbench.results.charts import bar
from workbench.results.keys import Key
from workbench.results.tables import fitted, percent, shown
from workbench.tui import styles
from workbench.tui.widgets.bars import Line, pressing
from workbench.tui.widgets.dialogs import Chooser, Dialog, Prompt
from workbench.tui.widgets.label_names import listed_names
from workbench_data.labels import each_label, joined_labels

DIGITS = len(Key.NUMBERED.pressed)
_LONGEST_NAME, _SHORTEST_BAR, _LONGEST_BAR = 24, 4, 16
_AROUND_A_NAME, _TICK_CELLS, _CHANCE_CELLS = 5, 4, 5


class ClassBoard(Line):
    """Choosing a class gives it. Where there may be several, they are ticked and then given."""

    def __init__(self, given: Callable[[str], object], most_lines: int = DIGITS) -> None:
        super().__init__()
        self._given, self.most_lines = given, most_lines
        self.scheme = Scheme("label")
        self.natural_height, self._width = 1, 80
        self.several = False
        self.ticked: list[str] = []
        self.pointed: str | None = None
        """The class that Enter gives."""
        self._chances: Mapping[str, float] = {}

    def offer(
        self, scheme: Scheme, label: str | None, chances: Mapping[str, float] | None = None
    ) -> None:
        """Begin on a document, with the label that it has or is thought to have."""
        names = each_label(label)
        self.scheme, self._chances = scheme.with_classes(names), chances or {}
        self.several = scheme.several or len(names) > 1
        self.ticked = list(names) if self.several else []
        self.pointed = None if self.several else label
        self._draw()

    @property
    def label(self) -> str | None:
        """What Enter would give."""
        return joined_labels(self.ticked) if self.several else self.pointed

    def agree(self) -> None:
        if label := self.label:
            self._given(label)

    def choose_number(self, number: int) -> None:
        if number <= len(self.scheme.classes):
            self._choose(self.scheme.classes[number - 1])

    def _choose(self, name: str) -> None:
        self.scheme = self.scheme.with_classes([name])
        if self.several:
            (self.ticked.remove if name in self.ticked else self.ticked.append)(name)
            self._draw()
        else:
            self._given(name)

    def point(self, step: int) -> None:
        if (classes := self.scheme.classes) and not self.several:
            at = classes.index(self.pointed) if self.pointed else min(-step, 0)
            self.pointed = classes[(at + step) % len(classes)]
            self._draw()

    def allow_several(self) -> None:
        self.several, self.pointed = True, None
        self._draw()

    def ask_for_new(self) -> None:
        def named(typed: str | None) -> None:
            if name := " ".join((typed or "").split()):
                alike = (c for c in self.scheme.classes if c.casefold() == name.casefold())
                name = name if name in self.scheme.classes else next(alike, name)
                if name not in self.ticked:
                    self._choose(name)

        self.app.push_screen(Prompt("The new class's name", hint="enter give it"), named)

    def ask_by_name(self) -> None:
        classes = self.scheme.classes
        choices = [(name, "ticked" * (name in self.ticked)) for name in classes]
        self.app.push_screen(
            Chooser("Which class?", choices),
            lambda index: None if index is None else self._choose(classes[index]),
        )

    # Drawing.

    def on_resize(self) -> None:
        self.lay_out(self.size.width)

    def lay_out(self, width: int) -> None:
        self._width = width
        self._draw()

    def _draw(self) -> None:
        lines = self._lines()
        self.styles.height = self.natural_height = len(lines)
        self.show(Text("\n", no_wrap=True).join(lines))

    def _lines(self) -> list[Text]:
        """One column if the classes are few, and else as many as fit."""
        if not (classes := self.scheme.classes):
            return [Text(f" No class yet: press {Key.NEW_CLASS.shown}.", styles.FAINT)]
        name_cells = min(max(cell_len(shown(name)) for name in classes), _LONGEST_NAME)
        least = name_cells + _AROUND_A_NAME + _TICK_CELLS * self.several + _CHANCE_CELLS
        across = 1 if len(classes) <= self.most_lines else max(self._width // least, 1)
        height = min(-(-len(classes) // across), self.most_lines)
        in_view, spare = (
            self._in_view(across * height),
            min(self._width // across - least, _LONGEST_BAR),
        )
        names = (fitted(name, name_cells) for name in listed_names(in_view, name_cells))
        cells = [self._cell(name, fit, spare) for name, fit in zip(in_view, names, strict=True)]
        if left := len(classes) - len(in_view):
            cells.append(Text(f"   and {left:,} more", styles.FAINT))
        return [Text().join(cells[line::height]) for line in range(height)]

    def _in_view(self, room: int) -> Sequence[str]:
        """If not all fit: those that are chosen, those on digits, and then the likeliest."""
        classes = self.scheme.classes
        if len(classes) <= room:
            return classes
        chosen, numbered = {self.pointed, *self.ticked}, classes[:DIGITS]
        ranked = sorted(
            classes, key=lambda c: (c not in chosen, c not in numbered, -self._chances.get(c, 0))
        )
        return sorted(ranked[: room - 1], key=classes.index)

    def _cell(self, name: str, fitted_name: str, spare: int) -> Text:
        number, is_chosen = (
            self.scheme.classes.index(name) + 1,
            name in (self.pointed, *self.ticked),
        )
        key = str(number) if number <= DIGITS else " "
        cell = Text.assemble(" ", (key, styles.KEY), " ")
        if self.several:
            cell.append("[x] " if is_chosen else "[ ] ")
        cell.append(fitted_name, styles.HEADING if is_chosen else "")
        chance = self._chances.get(name)
        if spare > _SHORTEST_BAR:
            cell.append(f" {bar(chance or 0, spare - 1)}", styles.BAR)
        cell.append(("" if chance is None else percent(chance, 0)).rjust(_CHANCE_CELLS))
        cell.append(" ←" if name == self.pointed else "  ", styles.KEY)
        if number <= DIGITS:
            cell.stylize(pressing(key))
        return cell


class ClassPicker(Dialog[str | Key]):
    """The answer is a label, or the key for another field or for restoring the original."""

    BINDINGS = [
        *(Binding(digit, f"number({digit})") for digit in Key.NUMBERED.pressed),
        *(
            Binding(",".join(key.pressed), action)
            for key, action in {
                Key.OPEN: "agree",
                Key.DOWN: "point(1)",
                Key.UP: "point(-1)",
                Key.NEW_CLASS: "new",
                Key.FILTER: "by_name",
                Key.MORE: "several",
                Key.FIELDS: "other_field",
                Key.DROP: "restore",
            }.items()
        ),
    ]
    DEFAULT_CSS = "ClassPicker #opening { height: 1; }"

    def __init__(
        self, title: str, opening: str, scheme: Scheme, label: str | None, *, can_restore: bool
    ) -> None:
        super().__init__(title)
        self.board, self._opening = ClassBoard(self.action_answer), Line(id="opening")
        self._opening.show(Text(f" {shown(opening)}", styles.FAINT, no_wrap=True))
        self._can_restore = can_restore
        self.board.offer(scheme, label)
        self._list_keys()

    def content(self) -> ComposeResult:
        yield self._opening
        yield self.board

    def _list_keys(self) -> None:
        board = self.board
        classes = len(board.scheme.classes)
        keys = [
            board.several and "enter store",
            "n new class",
            classes > DIGITS and "/ by name",
            classes and not board.several and "+ several",
            "F field",
            self._can_restore and "del restore",
            "esc cancel",
        ]
        self.show_keys("   ".join(key for key in keys if isinstance(key, str)))

    def action_number(self, number: int) -> None:
        self.board.choose_number(number)

    def action_agree(self) -> None:
        self.board.agree()

    def action_point(self, step: int) -> None:
        self.board.point(step)

    def action_new(self) -> None:
        self.board.ask_for_new()

    def action_by_name(self) -> None:
        self.board.ask_by_name()

    def action_several(self) -> None:
        self.board.allow_several()
        self._list_keys()

    def action_other_field(self) -> None:
        self.action_answer(Key.FIELDS)

    def action_restore(self) -> None:
        if self._can_restore:
            self.action_answer(Key.DROP)
