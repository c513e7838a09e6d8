"""The lines around every page: its title, and the keys that apply now."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget

from workbench.results.tables import fitted, quantity, shown
from workbench.tui import styles
from workbench.tui.outbox import Outbox, is_late

Hint = tuple[str, str]
"""A key as shown, and what it does."""

LASTING = 3
"""How many keys are shown however narrow the screen: the menu, the way out and help."""
_BAR_CELLS = 20
_PRESSED = {"esc": "escape", "del": "delete", "^r": "ctrl+r", "^x": "ctrl+x"}


class Line(Widget):
    """Text of a fixed height, drawn again only when it changes and without a new layout."""

    ALLOW_SELECT = False
    _text = Text()

    def show(self, text: Text) -> None:
        if text != self._text:
            self._text = text
            self.refresh()

    def render(self) -> Text:
        return self._text

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("press"):
            self.app.simulate_key(key)


def pressing(key: str) -> Style:
    """A click on text in this style presses the key."""
    return Style(meta={"press": _PRESSED.get(key, key)})


def title_line(title: str, headline: str, width: int) -> Text:
    title, headline = shown(title), shown(headline)
    room = max(width - cell_len(headline) - 4, min(cell_len(title), width * 2 // 3), 1)
    rest = fitted(headline, max(min(cell_len(headline), width - room - 4), 1))
    gap = " " * max(width - room - cell_len(rest) - 2, 0)
    return Text.assemble(" ", (fitted(title, room), styles.HEADING), gap, rest, " ", no_wrap=True)


def key_lines(keys: Sequence[Hint], width: int, height: int) -> Text:
    """As many keys as fit. The last few are always shown."""
    lines = [Text()]
    entries = [Text.assemble(" ", (key, styles.KEY), f" {label} ") for key, label in keys]
    for (key, _), entry in zip(keys, entries, strict=True):
        entry.stylize(pressing(key))
    others, last = entries[:-LASTING], Text().join(entries[-LASTING:])
    for entry in others:
        is_final = len(lines) == height
        if lines[-1].cell_len + entry.cell_len + last.cell_len * is_final <= width:
            lines[-1] += entry
        elif not is_final:
            lines.append(entry)
    if lines[-1].cell_len + last.cell_len > width and len(lines) < height:
        lines.append(Text())
    lines[-1] += last
    return Text("\n", no_wrap=True).join(lines)


def outbox_lines(outbox: Outbox, width: int) -> list[Text]:
    """What has been typed but is not in the store."""
    lines = []
    if failed := outbox.failed:
        more = f" and {len(failed) - 1:,} more" if len(failed) > 1 else ""
        keys = key_lines([("^r", "try again"), ("^x", "discard")], width, 1)
        what = fitted(f" Not stored: {shown(str(failed[-1]))}{more}", max(width - len(keys), 1))
        lines += [Text(what, styles.FAULT) + keys, Text(f" {shown(failed[-1].fault)}", "red")]
    if (waiting := outbox.waiting) and is_late(waiting[0]):
        newest = shown("; ".join(map(str, reversed(waiting[-10:]))))
        lines.append(
            Text(f" {quantity(len(waiting), 'change')} waiting for the store: {newest}", "yellow")
        )
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return lines


def progress_line(stage: str, done: float, total: float | None, seconds: float) -> Text:
    line = Text(f" {shown(stage)[:32]} ")
    if total:
        share = min(max(done / total, 0), 1)
        full = round(share * _BAR_CELLS)
        line.append("█" * full, "cyan").append("░" * (_BAR_CELLS - full), styles.FAINT)
        line.append(f" {share:.0%}")
    else:
        line.append(f"{done:,.0f}" if done else "…")
    return line.append(f" {seconds:.0f}s   ").append("esc", styles.KEY).append(" cancel")
