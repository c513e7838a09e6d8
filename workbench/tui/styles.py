"""Text and styles for the screen. Users' text is only ever put in Text objects, never in markup.

Colours are the terminal's own, so they suit a light or a dark one, and none is the only signal.
"""

from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from workbench.results.marks import Category, Marked, Span
from workbench.results.rows import Block
from workbench.results.tables import block_text
from workbench_data.controls import visible

KEY = Style(color="cyan", bold=True)
HEADING = Style(bold=True)
FAINT = Style(dim=True)
CURRENT = Style(bold=True, underline=True)
BAR = Style(color="cyan")
CURSOR = Style(reverse=True)
FAULT = Style(color="red", bold=True)
HIT = Style(color="magenta", bold=True, underline=True)
UNKNOWN = Style(dim=True, italic=True)
_MARKS = {
    "hit": HIT,
    "unknown": UNKNOWN,
    "first": Style(color="green", bold=True, underline=True),
    "second": Style(color="cyan", underline=True),
    "third": Style(color="yellow", underline=True),
}

_CONSOLE = Console(force_terminal=True)
_HAS_SHADES = _CONSOLE.color_system in ("256", "truecolor") and not _CONSOLE.no_color

# Blue against orange stays distinct under every common colour blindness.
# Among 16 colours, only the bright blue can be read on black.
FOR = Style(color="color(33)" if _HAS_SHADES else "bright_blue")
AGAINST = Style(color="color(166)" if _HAS_SHADES else "red")
_FOR_SHADES, _AGAINST_SHADES = (153, 117, 75), (223, 216, 208)
_SLIGHT = 0.06
CATEGORIES = ("color(33)", "color(166)", "green", "magenta", "cyan", "red", "yellow")


def tint(weight: float) -> Style:
    """From -1 to 1: against is orange and underlined, for is blue and bold."""
    if not abs(weight) >= _SLIGHT:
        return Style.null()
    sign = Style(bold=True) if weight > 0 else Style(underline=True)
    level = min(int(abs(weight) * 4), 3)
    if not (level and _HAS_SHADES):
        return sign + (FOR if weight > 0 else AGAINST) + Style(reverse=level > 1)
    shade = (_FOR_SHADES if weight > 0 else _AGAINST_SHADES)[level - 1]
    return sign + Style(color="color(16)", bgcolor=f"color({shade})")


def style_of(span: Span) -> Style:
    if isinstance(span.mark, str):
        return _MARKS[span.mark]
    if isinstance(span.mark, Category):
        return Style(color=CATEGORIES[span.mark % len(CATEGORIES)])
    return tint(span.mark)


def painted(text: str) -> Text:
    """Any string made safe, with its spans if it is Marked."""
    drawn = Text(visible(text), end="")
    for span in text.spans if isinstance(text, Marked) else ():
        drawn.stylize(style_of(span), span.start, span.end)
    return drawn


def painted_blocks(
    blocks: Sequence[Block], width: int, formats: Mapping[str, str] | None = None
) -> Text:
    parts = []
    for block in filter(None, blocks):
        if isinstance(block, str):
            parts.append(painted(block))
            continue
        lines = Text(block_text(block, width, formats)).split()
        for line in lines:
            line.truncate(width, overflow="ellipsis")
        lines[0].stylize(FAINT)
        parts.append(Text("\n").join(lines))
    return Text("\n").join(parts)


def strip(widget: Widget, line: Text) -> Strip:
    """One line as `render_line` returns it."""
    console = widget.app.console
    line.truncate(widget.size.width, overflow="crop", pad=True)
    style = widget.rich_style + console.get_style(line.style or "none")
    return Strip(line.render(console), widget.size.width).apply_style(style).simplify()
