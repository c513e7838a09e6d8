"""A lab's script, made from its template and whatever files the user brings.

A template in `labs/` is a script with $variables and these directives:

    %set NAME VALUE                        a variable, unless the user gives it with --set
    %load NAME OPTION STAND_IN [FLAGS]     a step that loads the option's files or else the
                                           bundled stand-in; $NAME is then the corpus's name
    %if OPTION ... [%else ...] %end        lines for when the option or setting is given, and is not
"""

import hashlib
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from string import Template
from typing import Annotated

from workbench.commands.about import FRONT, About, Choice, given
from workbench.commands.call import Call
from workbench.commands.parser import shell_words
from workbench.commands.python_forms import SETTINGS
from workbench.corpus.study import Study
from workbench.ingest.watch import files_of
from workbench.results.tables import shown
from workbench.scripts.lab_list import LABS
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.revisions import EVERYTHING

PREFIX = "lab-"
"""How the name of everything that a lab stores begins."""

_FOLDER = Path(__file__).with_name("labs")
_TOY = _FOLDER / "toy.txt"
_BRANCH = re.compile(r"^%if (\w+)\n(.*?)(?:^%else\n(.*?))?^%end\n", re.DOTALL | re.MULTILINE)
_COLUMNS = ("text", "label", "date", "unit")
_UNITS = tuple(map(Choice, ("line", "paragraph", "file")))


def _own(option: str, label: str) -> About:
    """An option for the user's files, which a form shows for the labs that take it."""

    def is_taken(call: Call) -> bool:
        return call.value("name") in LABS and option in LABS[call.value("name")].files

    return About(label=label, fold=FRONT, applies=is_taken, unset="bundled data")


def _column(label: str) -> About:
    return About(label=label, fold="Reading your data", applies=given("file"), unset="recognised")


def _has_no_file(call: Call) -> bool:
    return not call.value("file")


def _settings(study: Study, call: Call) -> list[Choice]:
    if call.value("name") not in LABS:
        return []
    materials = Materials(file=call.value("file"), corpus=call.value("corpus"))
    template = LabText(study, call.value("name"), materials, PREFIX)
    template.filled()
    return [Choice(f"{name}={value}") for name, value in template.settings.items()]


@dataclass(frozen=True)
class Materials:
    """What the user brings to a lab.

    Attributes:
        file: Your own data, in place of the lab's main corpus: whatever `add` reads.
        corpus: Or a corpus that you have loaded.
        text: The column of --file with the text.
        label: Its column with the label; or "file" or "folder" to use that name.
        date: Its column with the date.
        unit: What makes a document if it is plain text: line, paragraph or file.
        plays: For movie-sentiment, Shakespeare's works.
        counts: For movie-sentiment, a list of words and counts, such as Norvig's.
        ngrams: For movie-sentiment, a Google Books Ngram export.
        books: For movie-sentiment, other text to generate from; for austen-collocations, books
            whose vocabulary to compare.
        set: Change one of the lab's settings, as NAME=VALUE. Its notes name them.
    """

    file: Annotated[Sequence[Path], _own("file", "Your data")] = ()
    corpus: Annotated[
        str | None, About(names="corpus", label="Or your corpus", fold=FRONT, applies=_has_no_file)
    ] = None
    text: Annotated[str | None, _column("Column of text")] = None
    label: Annotated[str | None, _column("Column of labels")] = None
    date: Annotated[str | None, _column("Column of dates")] = None
    unit: Annotated[str | None, _column("A document is a"), About(offers=_UNITS)] = None
    plays: Annotated[Sequence[Path], _own("plays", "Plays")] = ()
    counts: Annotated[Path | None, _own("counts", "Word counts")] = None
    ngrams: Annotated[Path | None, _own("ngrams", "Ngram export")] = None
    books: Annotated[Sequence[Path], _own("books", "Books")] = ()
    set: Annotated[
        Sequence[str], About(python=SETTINGS, label="Settings", fold=FRONT, offers=_settings)
    ] = ()


class LabText:
    def __init__(self, study: Study, name: str, materials: Materials, prefix: str) -> None:
        self._study, self._name, self._materials = study, name, materials
        self._template = (_FOLDER / f"{name}.lab").read_text(encoding="utf-8")
        self._changed = dict(each.partition("=")[::2] for each in materials.set)
        self.settings: dict[str, str] = {}
        self._words = {"lab": [prefix]}
        for option in ("counts", "ngrams"):
            self._words[option] = [str(path) for path in self._paths(option)]

    def filled(self) -> str:
        self._check_options()
        chosen = _BRANCH.sub(lambda m: m[2] if self._has(m[1]) else m[3] or "", self._template)
        text = "".join(f"{line}\n" for each in chosen.splitlines() for line in self._lines(each))
        if unused := self._changed.keys() - self.settings.keys():
            raise unknown("setting", min(unused), self.settings, "This lab has none.")
        return text

    def _check_options(self) -> None:
        materials = self._materials
        used = {*re.findall(r"^%if (\w+)", self._template, re.M), "corpus", "set", *_COLUMNS}
        for field in fields(materials):
            if getattr(materials, field.name) and field.name not in used:
                raise WorkbenchError(f"The lab {self._name} has no use for --{field.name}.")
        if materials.file and materials.corpus:
            raise WorkbenchError("--file and --corpus exclude each other.", "Give one.")
        if not materials.file and any(getattr(materials, name) for name in _COLUMNS):
            raise WorkbenchError("--text, --label, --date and --unit say how to read --file.")
        for each in materials.set:
            if "=" not in each:
                raise WorkbenchError(f"--set takes NAME=VALUE, not {each!r}.")

    def _has(self, option: str) -> bool:
        if not hasattr(self._materials, option):
            return option in self._changed
        return bool(self._paths(option) or (option == "file" and self._materials.corpus))

    def _paths(self, option: str) -> list[Path]:
        named = _TOY if option == "toy" else getattr(self._materials, option)
        paths = [named] if isinstance(named, Path) else list(named or ())
        for path in paths:
            if not (path.is_file() or path.is_dir()):
                raise WorkbenchError(f"{path} is not a file or a folder.", "Check the path.")
        return [path.absolute() for path in paths]

    def _lines(self, line: str) -> Iterator[str]:
        if line.startswith("%set "):
            name, _, value = line.removeprefix("%set ").partition(" ")
            self.settings[name] = self._changed.get(name, value)
            self._words[name] = shell_words(self.settings[name], f"Check --set {name}.")
        elif line.startswith("%load "):
            _, name, option, stand_in, *flags = shlex.split(line)
            yield self._load(name, option, stand_in, flags)
        else:
            is_note = line.startswith("#")
            quoted = {name: shlex.join(words) for name, words in self._words.items()}
            yield Template(line).substitute(
                {name: shown(text) if is_note else text for name, text in quoted.items()}
            )

    def _load(self, name: str, option: str, stand_in: str, flags: list[str]) -> str:
        """A corpus is named for what is in it, so that it is never added to or replaced."""
        materials, paths = self._materials, self._paths(option)
        source = (materials.corpus if option == "file" else None) or stand_in
        if not paths and not flags:
            self._words[name] = [source]
            return shlex.join(["workbench", "add" if source == stand_in else "fields", source])
        if option == "file":
            columns = {column: getattr(materials, column) for column in _COLUMNS}
            flags = [*flags, *(f"--{n}={value}" for n, value in columns.items() if value)]
        identity: object = source
        if option == "toy":
            identity = _TOY.read_bytes()
        elif paths:
            identity = _stamps(paths, self._study.store.path)
        elif source != stand_in:
            stored = self._study.corpus(source)
            identity = stored.id, stored.revisions.last_change(EVERYTHING)
        digest = hashlib.sha256(repr((identity, flags)).encode()).hexdigest()[:6]
        self._words[name] = [corpus := f"{PREFIX}{name}-{digest}"]
        words = ["add", corpus, *map(str, paths)] if paths else ["copy", source, corpus]
        return shlex.join(["workbench", *words, *flags])


def _stamps(paths: Sequence[Path], store: Path) -> list[tuple[str, int, int]]:
    """What tells these files from others, and from themselves once edited, without reading them."""
    found = (each for path in paths for each in (path, *sorted(path.rglob("*"))) if each.is_file())
    files = (each.resolve() for each in found if each.resolve().as_posix() not in files_of(store))
    return [(str(each), each.stat().st_size, each.stat().st_mtime_ns) for each in files]
