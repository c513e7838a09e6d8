"""A card of the home page, laid out for whatever room it has."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from workbench.features.portrait.cards import Card
from workbench.results.charts import bar, sparkline
from workbench.results.panels import Panel
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench.tui.widgets.bars import pressing
from workbench.tui.widgets.label_names import listed_names

_TALL = 30
_LONGEST_BAR = 40
_SHORTEST_BAR = 8


class CardView(Widget):
    VIEW = Card
    ALLOW_SELECT = False

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        assert isinstance(panel.view, Card)
        self._card = panel.view
        self._lines: dict[Size, list[Text]] = {}

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("press"):
            self.app.simulate_key(key)

    def render_line(self, y: int) -> Strip:
        if self.size not in self._lines:
            self._lines = {self.size: self._laid_out()}
        lines = self._lines[self.size]
        return styles.strip(self, Text(" ") + (lines[y] if y < len(lines) else Text()))

    @property
    def _width(self) -> int:
        return max(self.size.width - 2, 1)

    def _laid_out(self) -> list[Text]:
        """The tools always have room. The labels take what they can, and samples the rest."""
        card, height = self._card, self.size.height
        is_tall = height >= _TALL
        space, blank = [Text()] if is_tall else [], [Text()]
        head = self._wrapped(Text(shown(card.lead), styles.HEADING))
        for note in card.notes:
            head += blank + self._wrapped(Text(shown(note)))
        words = [("typical", ", ".join(card.words))] if card.words else []
        facts = [*self._dates(), *self._facts([*words, *card.facts], 3 if is_tall else 2)]
        tools = blank + list(self._tools())
        free = height - len(head) - len(facts) - len(tools) - 2 * len(space)
        is_crowded = len(card.labels) > free  # Then the last labels give way to a sample.
        labels = list(self._labels(max(free // 2 if is_tall else free - 2 * is_crowded, 2)))
        gap = space if labels else []
        lines = head + gap + labels + (space if card.samples else blank if facts else []) + facts
        lines = lines[: max(height - len(tools), 1)] + tools
        small_print = self._wrapped(Text(shown(card.small_print), styles.FAINT))
        small_print = (
            blank + small_print if card.small_print and (is_tall or not card.samples) else []
        )
        for sample in card.samples:
            if (room := height - len(lines) - len(small_print) - 1) > 0:
                lines += blank + self._wrapped(Text(f"“{shown(sample)}”", "italic"), min(room, 4))
        return lines + small_print

    def _wrapped(self, text: Text, most: int | None = None, indent: int = 0) -> list[Text]:
        width = max(self._width - indent, 1)
        lines = list(text.wrap(self.app.console, width))
        if most and len(lines) > most:
            lines = lines[:most]
            lines[-1].rstrip()
            lines[-1].truncate(width - 1)
            lines[-1].append("…")
        return lines

    def _labels(self, most: int) -> Iterator[Text]:
        labels = self._card.labels
        some = labels if len(labels) <= most else labels[: most - 1]
        if not some:
            return
        top = max(count for _, count in some)
        digits = len(f"{top:,}")
        room = self._width - digits - 3
        names = listed_names([name for name, _ in some], room - _SHORTEST_BAR)
        widest = max(map(cell_len, names))
        for name, (_, count) in zip(names, some, strict=True):
            drawn = bar(count / top, max(min(room - widest, _LONGEST_BAR), 1)), styles.BAR
            yield Text.assemble(fitted(name, widest), f"  {count:>{digits},} ", drawn)
        if len(some) < len(labels):
            yield Text(f"and {len(labels) - len(some):,} more labels", styles.FAINT)

    def _dates(self) -> Iterator[Text]:
        if (dates := self._card.dates) is None:
            return
        first, last = dates.periods[0].first, dates.periods[-1].last
        line = sparkline([period.documents for period in dates.periods])
        each = min((self._width - len(first) - len(last) - 2) // len(line), 3)
        if first == last:
            yield Text.assemble(("dated", styles.FAINT), f"  {first}")
        elif each < 1:
            yield Text(line, styles.BAR)
            yield Text(f"{first} to {last}")
        else:
            drawn = "".join(glyph * each for glyph in line)
            yield Text.assemble(f"{first} ", (drawn, styles.BAR), f" {last}")

    def _facts(self, facts: Sequence[tuple[str, str]], most: int) -> Iterator[Text]:
        indent = max((cell_len(name) for name, _ in facts), default=0) + 2
        for name, text in facts:
            for at, line in enumerate(self._wrapped(Text(shown(text)), most, indent)):
                yield Text.assemble((fitted("" if at else name, indent), styles.FAINT), line)

    def _tools(self) -> Iterator[Text]:
        keyed = [(tool.key.shown, tool.label) for tool in self._card.tools if tool.key]
        if len(keyed) < len(self._card.tools):
            keyed.append(("m", "more"))
        entries = [Text.assemble((key, styles.KEY), f" {label}") for key, label in keyed]
        widest = max((entry.cell_len for entry in entries), default=0) + 1
        across = max(self._width // widest, 1)
        for entry, (key, _) in zip(entries, keyed, strict=True):
            entry.stylize(pressing(key))
            entry.pad_right(min(self._width // across, widest + 4) - entry.cell_len)
        for start in range(0, len(entries), across):
            yield Text().join(entries[start : start + across])
