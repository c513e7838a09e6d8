"""A script with what each step gave, as plain text and as a Markdown report."""

import io
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import quote

from workbench.commands.effects import Loads, effects_of
from workbench.files.writing import new_folder
from workbench.results import exports, figures, tables
from workbench.results.exports import markdown_text
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.scripts.parser import SECTION, Comment, Script, Step
from workbench_data.controls import visible

_NOTE_WIDTH = 100
_CORPUS_STATE = ("corpus", "documents", "tokens", "labels", "tokenizer")


def figure_folder(report: Path) -> Path:
    return report.parent / f"{report.stem}-figures"


def earlier_figures(report: Path) -> list[Path]:
    return sorted(figure_folder(report).glob("step-*.png"))


@dataclass(frozen=True)
class Outcome:
    result: Result | None = None
    shown: int = 0
    """How many of the result's rows were kept."""
    fault: str = ""
    asides: Sequence[str] = ()
    """What to tell the user of this run, but keep out of the record."""

    @classmethod
    def of(cls, step: Step, result: Result) -> Self:
        """The first rows are read now, before a later step can change what they come from."""
        if effects_of(step.call, Loads):
            # A second run finds nothing to add, so what is kept is the corpus that both leave.
            state = {name: result.summary[name] for name in _CORPUS_STATE}
            asides = result.notices if result.summary["added"] else ()
            return cls(Result(state), asides=asides)
        kept = [Row(row) for row in result.rows[: step.delivery.rows_shown or None]]
        rows = Rows(len(result.rows), lambda indices: [kept[index] for index in indices])
        return cls(replace(result, rows=rows, view=None, actions=()), len(kept))

    @property
    def headline(self) -> str:
        if self.result is None:
            return self.fault
        facts = ", ".join(f"{name} {text}" for name, text in tables.summary_pairs(self.result))
        return self.result.headline or facts or tables.row_count(self.result, 0)


@dataclass(frozen=True)
class Transcript:
    script: Script
    outcomes: Mapping[int, Outcome] = field(default_factory=dict)
    """By step number. A script that is only listed has none."""
    report: Path | None = None

    def outcome(self, step: Step) -> Outcome:
        return self.outcomes.get(step.number, Outcome(fault="Not run, as an earlier step failed."))

    def as_text(self, width: int | None) -> str:
        """With a report to read, a line for each step is enough."""
        if self.report:
            rows = [
                {
                    "step": step.number,
                    "command": step.call.feature.name,
                    "result": self.outcome(step).headline,
                }
                for step in self.script.steps
            ]
            return "\n".join(tables.table_lines(("step", "command", "result"), rows, width))
        parts = _wrapped([Comment(self.script.title, SECTION)], width)
        for step in self.script.steps:
            parts += _wrapped(step.notes, width)
            parts.append(visible(f"[{step.number}] $ {step.command}"))
            if self.outcomes:
                parts.append(_printed(step, self.outcome(step), width))
        return "\n\n".join(filter(None, [*parts, *_wrapped(self.script.closing, width)]))

    def as_markdown(self, images: Mapping[int, Path] | None = None) -> str:
        parts = [f"# {markdown_text(self.script.title)}"]
        for step in self.script.steps:
            parts += [*map(_markdown_note, step.notes), _fenced(step.command)]
            if self.outcomes:
                parts += _markdown_outcome(self.outcome(step), (images or {}).get(step.number))
        return "\n\n".join(filter(None, [*parts, *map(_markdown_note, self.script.closing)]))

    def save_figures(self, report: Path, *, overwrite: bool) -> dict[int, Path]:
        """Draw each plot into a folder beside the report; the paths are relative to the report."""
        images = {}
        for number, outcome in self.outcomes.items():
            if outcome.result and outcome.result.plot and figures.can_draw():
                path = figure_folder(report) / f"step-{number}.png"
                new_folder(path.parent)
                figures.save_plot(outcome.result.plot, path, overwrite=overwrite)
                images[number] = path.relative_to(report.parent)
        return images


def _wrapped(notes: Sequence[Comment], width: int | None) -> list[str]:
    room = min(width or _NOTE_WIDTH, _NOTE_WIDTH)
    parts = []
    for note in notes:
        text = "\n".join(textwrap.fill(line, room) for line in visible(note.text).split("\n"))
        rule = ("=" if note.level == SECTION else "-") * min(len(text), room)
        parts.append(f"{text}\n{rule}" if note.is_heading else text)
    return parts


def _printed(step: Step, outcome: Outcome, width: int | None) -> str:
    if (result := outcome.result) is None:
        return visible(outcome.fault)
    file = io.StringIO()
    file.writelines(f"{visible(notice)}\n" for notice in result.notices)
    if step.delivery.output:
        file.write(visible(f"Wrote {step.delivery.output}."))
    else:
        form = step.delivery.format or "table"
        exports.write(result, file, form, limit=outcome.shown, raw=step.delivery.raw, width=width)
    return file.getvalue().rstrip()


def _markdown_note(note: Comment) -> str:
    return f"{'#' * note.level} {visible(note.text)}" if note.is_heading else visible(note.text)


def _fenced(command: str) -> str:
    """The fence is longer than any run of backticks that a quoted text could close it with."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", command))])
    return f"{fence}sh\n{visible(command)}\n{fence}"


def _markdown_outcome(outcome: Outcome, image: Path | None) -> Iterator[str]:
    if (result := outcome.result) is None:
        yield f"> {markdown_text(outcome.fault)}"
        return
    yield from (f"> {markdown_text(notice)}" for notice in result.notices)
    listed = result if outcome.shown else replace(result, columns=())
    yield "\n".join(exports.markdown_lines(listed, result.rows[: outcome.shown])).rstrip()
    if result.columns:
        yield markdown_text(tables.row_count(result, outcome.shown))
    if result.plot and image:
        yield f"![{markdown_text(result.plot.y_label or 'plot')}]({quote(image.as_posix())})"
    elif result.plot and not figures.can_draw():
        yield "> With matplotlib installed, a plot would be here."
    if result.definition:
        yield f"*{markdown_text(result.definition.strip())}*"
