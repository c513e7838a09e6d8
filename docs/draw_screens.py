"""Draws every kind of page as a picture: `make screens`, or `make screens ONLY=home`.

Each is drawn at two sizes, for a dark and a light terminal, and for one with 16 colours.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import Color, ColorSystem
from rich.style import Style
from rich.terminal_theme import TerminalTheme

ROOT = Path(__file__).parents[1]
PICTURES = ROOT / "screens"
SIZES = ((80, 24), (160, 48))
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
CELL_WIDTH, CELL_HEIGHT, POINTS = 9, 18, 15


def _theme(background: str, foreground: str, colours: str) -> TerminalTheme:
    back, fore, *ansi = (
        tuple(bytes.fromhex(c)) for c in (background, foreground, *colours.split())
    )
    return TerminalTheme(back, fore, ansi[:8], ansi[8:])


_TANGO = "2e3436 cc0000 4e9a06 c4a000 3465a4 75507b 06989a d3d7cf 777975 ef2929 8ae234 fce94f 729fcf ad7fa8 34e2e2 eeeeec"  # noqa: E501
_VGA = "000000 aa0000 00aa00 aa5500 0000aa aa00aa 00aaaa aaaaaa 555555 ff5555 55ff55 ffff55 5555ff ff55ff 55ffff ffffff"  # noqa: E501
LOOKS = {
    "xterm-256color": {
        "dark": _theme("1c1c1c", "dcdcdc", _TANGO),
        "light": _theme("ffffff", "202020", _TANGO),
    },
    "xterm": {"16": _theme("000000", "aaaaaa", _VGA)},
}


@cache
def _font(character: str, bold: bool, italic: bool) -> ImageFont.FreeTypeFont:
    is_braille = "\u2800" <= character <= "\u28ff"
    face = "DejaVuSans" if is_braille else "DejaVuSansMono"
    variant = "Bold" * bold + "Oblique" * italic
    return ImageFont.truetype(FONTS / f"{face}{variant and '-'}{variant}.ttf", POINTS)


@cache
def _glyph(character: str, bold: bool, italic: bool) -> Image.Image:
    mask = Image.new("L", (CELL_WIDTH * max(cell_len(character), 1), CELL_HEIGHT))
    ImageDraw.Draw(mask).text((0, 0), character, 255, _font(character, bold, italic))
    return mask


def _colours(style: Style, theme: TerminalTheme) -> tuple[tuple[int, ...], tuple[int, ...]]:
    system = ColorSystem.STANDARD if os.environ["TERM"] == "xterm" else ColorSystem.EIGHT_BIT
    fore, back = ((c or Color.default()).downgrade(system) for c in (style.color, style.bgcolor))
    fore, back = fore.get_truecolor(theme), back.get_truecolor(theme, foreground=False)
    fore, back = (back, fore) if style.reverse else (fore, back)
    faint = tuple((3 * f + 2 * b) // 5 for f, b in zip(fore, back, strict=True))
    return faint if style.dim else tuple(fore), tuple(back)


def picture(strips, theme: TerminalTheme) -> Image.Image:
    size = strips[0].cell_length * CELL_WIDTH, len(strips) * CELL_HEIGHT
    image = Image.new("RGB", size, tuple(theme.background_color))
    for line, strip in enumerate(strips):
        x, y = 0, line * CELL_HEIGHT
        for text, style, _ in strip:
            style = style or Style()
            fore, back = _colours(style, theme)
            end, base = x + cell_len(text) * CELL_WIDTH, y + CELL_HEIGHT
            image.paste(back, (x, y, end, base))
            if style.underline:
                image.paste(fore, (x, base - 2, end, base - 1))
            for character in text:
                image.paste(fore, (x, y), _glyph(character, bool(style.bold), bool(style.italic)))
                x += cell_len(character) * CELL_WIDTH
    return image


async def draw(wanted: list[str], looks: dict[str, TerminalTheme]) -> None:
    import pytest

    import workbench
    from tests.conftest import Terminal
    from tests.stand_in import stand_in
    from tests.tui.tours import prepare, tours, visit
    from workbench.corpus.study import Study
    from workbench.tui.app import WorkbenchApp

    stand_in(pytest.MonkeyPatch())
    for name, tour in tours().items():
        stops = [stop for stop in tour.STOPS if not wanted or {name, stop.name} & set(wanted)]
        for width, height in SIZES if stops else ():
            with (
                tempfile.TemporaryDirectory() as folder,
                workbench.open(f"{folder}/study.sqlite") as bench,
            ):
                os.chdir(folder)
                prepare(tour, bench, Path(folder))
                async with WorkbenchApp(Study(bench.study.store)).run_test(
                    size=(width, height)
                ) as pilot:
                    for stop in stops:
                        await visit(Terminal(pilot), stop)
                        strips = pilot.app.screen._compositor.render_strips()
                        for look, theme in looks.items():
                            path = PICTURES / f"{stop.name}-{width}x{height}-{look}.png"
                            picture(strips, theme).save(path)
                            print(path.relative_to(ROOT))
                os.chdir(ROOT)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    # The styles are settled when the app is imported, so each kind of terminal needs a process.
    if (terminal := os.environ.get("SCREENS_FOR")) is None:
        for terminal in LOOKS:
            environment = os.environ | {"SCREENS_FOR": terminal}
            subprocess.run([sys.executable, *sys.argv], env=environment, check=True)
    else:
        os.environ |= {"TERM": terminal, "COLORTERM": "", "NO_COLOR": ""}
        del os.environ["NO_COLOR"]
        sys.path.insert(0, str(ROOT))
        asyncio.run(draw(sys.argv[1:], LOOKS[terminal]))
