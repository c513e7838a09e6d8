"""Filters on every character that is drawn."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from workbench_data.controls import visible

_PLAIN: dict[int, str | int] = {
    **dict.fromkeys(range(0x2500, 0x2580), "+"),
    **dict.fromkeys(range(0x2580, 0x2600), "#"),
    **dict.fromkeys(range(0x2801, 0x2900), "."),
    **dict.fromkeys(range(0x2400, 0x2425), "?"),
    **str.maketrans("─━│┃░…›‹→←↑↓·×√²Σ±▲▼▶●−", "--||.~><><^v.xV2S~^v>@-"),
}


class ControlFilter(LineFilter):
    """Whatever a widget holds, such as text pasted into an input, it cannot drive the terminal."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            each if each.text.isprintable() else each._replace(text=visible(each.text))
            for each in segments
        ]


class AsciiFilter(LineFilter):
    """Drawing characters become plain ones of the same width. Users' words are kept."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(_PLAIN), style, code) for text, style, code in segments]
