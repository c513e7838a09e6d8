"""A script: commands as a shell would take them, with notes on the lines that begin with #."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.commands.call import Call
from workbench.commands.catalogue import find_feature
from workbench.commands.effects import (
    NeverEnds,
    can_be_a_step,
    effects_of,
    files_written_by,
    model_made_by,
)
from workbench.commands.parser import split_command
from workbench.results.delivery import Delivery, call_and_delivery, command_parser
from workbench_data.errors import ScriptLineError, WorkbenchError

MOST_STEPS = 10_000
SECTION, STEP_TITLE = 2, 3

# One piece of a command: something quoted or escaped, or a character that means only itself.
_PIECE = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*+"|\\.|(?<!\s)#|[^\n'"\\#|&;<>]""", re.DOTALL)
_ENTRY = re.compile(
    rf"[ \t]*(?P<command>(?=#)|(?:{_PIECE.pattern})*+)(?P<note>#[^\n]*)?(?P<end>.|\Z)", re.DOTALL
)
_CONTINUATION = "\\\n"


@dataclass(frozen=True)
class Comment:
    text: str
    level: int = 0
    """Of a heading, as in Markdown: 2 begins a section, and 3 is the title of one step."""

    @property
    def is_heading(self) -> bool:
        return self.level > 0


@dataclass(frozen=True)
class Step:
    number: int
    line: int
    section: str
    notes: tuple[Comment, ...]
    """What is said before it."""
    call: Call
    delivery: Delivery

    @property
    def title(self) -> str:
        """Its own, or else what its command is said to do."""
        titles = (note.text for note in reversed(self.notes) if note.level == STEP_TITLE)
        return next(titles, self.call.feature.description.partition("\n")[0].removesuffix("."))

    @property
    def command(self) -> str:
        """As a shell would take it, with the options that say where its result goes."""
        switches = self.delivery.flags
        given = {
            n: v for n, v in vars(self.delivery).items() if v is not None and n not in switches
        }
        flags = [word for name, value in given.items() for word in (f"--{name}", str(value))]
        flags += [f"--{n}" for n, is_on in switches.items() if is_on and not self.call.value(n)]
        words = self.call.words()
        cut = words.index("--") if "--" in words else len(words)
        return shlex.join(["workbench", *words[:cut], *flags, *words[cut:]])

    @property
    def model(self) -> tuple[str, str] | None:
        """The kind and name of the model that it stores."""
        return model_made_by(self.call)

    @property
    def files(self) -> list[Path]:
        """The files that it writes."""
        delivered = filter(None, (self.delivery.output, self.delivery.plot))
        return [*files_written_by(self.call), *delivered]


@dataclass(frozen=True)
class Script:
    title: str
    steps: tuple[Step, ...]
    closing: tuple[Comment, ...]
    """What is said after the last step."""


def parse_script(text: str, name: str) -> Script:
    """Every command is checked here, so that a slip in the last does not waste the first."""
    title, section = "", ""
    steps: list[Step] = []
    said: list[str] = []
    for line, command, note in _entries(text.replace("\r\n", "\n"), name):
        said.append(note)
        if not command:
            continue
        if len(steps) == MOST_STEPS:
            raise WorkbenchError(f"{name} has more than {MOST_STEPS:,} commands.", "Split it up.")
        notes, said = _notes(said), []
        if not steps and notes and notes[0].level == SECTION:
            title, notes = notes[0].text, notes[1:]
        section = next((note.text for note in reversed(notes) if note.level == SECTION), section)
        try:
            steps.append(Step(len(steps) + 1, line, section, notes, *_parse(command)))
        except WorkbenchError as fault:
            raise ScriptLineError(f"{name}, line {line}: {fault.message}", fault.hint) from None
    if not steps:
        raise WorkbenchError(f"{name} has no command.", "Write one on each line, such as: corpora")
    return Script(title or name, tuple(steps), _notes(said))


def _entries(text: str, name: str) -> Iterator[tuple[int, str, str]]:
    """The line number, command and note of each line; a command may run over several."""
    line = at = 0
    while at < len(text):
        entry = _ENTRY.match(text, at)
        assert entry is not None, "every part of an entry is optional"
        if entry["end"] in ("'", '"', "\\"):
            raise ScriptLineError(f"{name}, line {line + 1}: {entry['end']} is left open.")
        if entry["end"] not in ("\n", ""):
            raise ScriptLineError(
                f"{name}, line {line + 1}: a script has no use for {entry['end']} outside quotes.",
                "Put quotes around a query or a condition. To write a file, use --output.",
            )
        command = _PIECE.sub(
            lambda piece: "" if piece[0] == _CONTINUATION else piece[0], entry["command"]
        )
        yield line + 1, command.strip(), entry["note"] or ""
        line, at = line + entry[0].count("\n"), entry.end()


def _notes(lines: list[str]) -> tuple[Comment, ...]:
    """Neighbouring lines make a paragraph, unless they are items of a list."""
    notes: list[Comment] = []
    is_open = False
    for line in lines:
        text, is_heading = line.lstrip("#").strip(), line.startswith("##")
        if not text or line.startswith("#!"):
            is_open = False
            continue
        if is_open and not is_heading:
            joint = "\n" if text.startswith("- ") else " "
            notes[-1] = replace(notes[-1], text=notes[-1].text + joint + text)
        else:
            level = STEP_TITLE if line.startswith("###") else SECTION
            notes.append(Comment(text, level if is_heading else 0))
        is_open = not is_heading
    return tuple(notes)


def _parse(command: str) -> tuple[Call, Delivery]:
    name, *words = split_command(command) or [""]
    feature = find_feature(name)
    call, delivery = call_and_delivery(feature, command_parser(feature).parse(words))
    if not can_be_a_step(call):
        raise WorkbenchError("One script cannot run another.", "Copy its lines in.")
    if delivery.store:
        raise WorkbenchError("A script keeps to one store.", "Give --store to `run` instead.")
    delivery.check_printable(None)
    for endless in effects_of(call, NeverEnds):
        cause = feature.options[endless.when].flag if endless.when else name
        raise WorkbenchError(f"With {cause} the script would never end.", "Leave it out.")
    if call.missing:
        raise WorkbenchError(f"{name} needs {call.missing[0].flag}.")
    return call, delivery
