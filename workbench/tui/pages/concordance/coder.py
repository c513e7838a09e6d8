"""The codes that are given on a page, which show before they are in the store."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rich.text import Text

from workbench.commands.parser import call_named
from workbench.corpus.coding import DROPPED
from workbench.features.explore.concordance import Concordance
from workbench.results.keys import Key
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.outbox import Change, CodedLine, Outbox
from workbench.tui.widgets.bars import pressing

_LONGEST_NAME = 20


class Coder:
    """For one reading of the lines, in the first of the schemes that it names."""

    def __init__(self, concordance: Concordance, outbox: Outbox, classes: list[str]) -> None:
        """`classes` keep their keys, even if no line has them any more."""
        self._concordance, self._outbox = concordance, outbox
        self.scheme = concordance.picked.lines.named_schemes[0]
        self.classes = list(dict.fromkeys([*classes, *concordance.classes]))
        self._as_read: dict[CodedLine, str | None] = {}
        """What each line that has been coded here had when it was read."""
        self._typed: dict[CodedLine, str | None] = {}
        self.take_in_changes()

    def take_in_changes(self) -> None:
        """From the outbox, so that a code which failed or was undone counts rightly."""
        changes = self._outbox.since(self._concordance.read_at)
        self._typed = {change.line: change.value for change in changes if change.line}

    @property
    def is_behind(self) -> bool:
        """Whether lines have been coded elsewhere since, of which its tallies know nothing."""
        return not self._typed.keys() <= self._as_read.keys()

    def _line(self, row: Mapping[str, Any]) -> CodedLine:
        return CodedLine(self.scheme, row["document"], row["start"], row["end"])

    def code_of(self, row: Mapping[str, Any]) -> str | None:
        return self._typed.get(self._line(row), row.get(self.scheme))

    def change(self, row: Mapping[str, Any], code: str | None) -> Change:
        """Only a code that is in view is replaced, and not one that someone has given since."""
        line, before = self._line(row), self.code_of(row)
        self._as_read.setdefault(line, row.get(self.scheme))
        if code not in (None, DROPPED, *self.classes):
            self.classes.append(str(code))
        corpus = self._concordance.picked.lines.selection.corpus.name
        call = call_named("code", corpus=corpus, **line._asdict(), match=row["match"])
        change = Change.of(call.changed(value=code, clear=not code, replace=bool(before and code)))
        change.way_back = replace(
            change, call=call_named("undo", corpus=corpus), value=before, undoes=change
        )
        return change

    @property
    def tally(self) -> Counter[str | None]:
        tally = Counter(self._concordance.tally)
        for line in self._typed.keys() & self._as_read.keys():
            tally[self._as_read[line]] -= 1
            tally[self._typed[line]] += 1
        return tally

    @property
    def newly_dropped(self) -> int:
        return self.tally[DROPPED] - self._concordance.tally.get(DROPPED, 0)

    def board(self, width: int) -> list[Text]:
        """Each code after its key, with its count; and then the progress."""
        tally, entries = self.tally, []
        for place, name in enumerate(self.classes):
            key = "".join(Key.NUMBERED.pressed[place : place + 1])
            entry = Text.assemble(
                " ", (f"{key} " * bool(key), styles.KEY), shown(name)[:_LONGEST_NAME]
            )
            entry.append(f" {tally[name]:,} ", styles.FAINT)
            entry.stylize(pressing(key) if key else "")
            entries.append(entry)
        entries = entries or [Text(f" No code yet: press {Key.NEW_CLASS.shown}. ", styles.FAINT)]
        coded = tally.total() - tally[None] - tally[DROPPED]
        entries.append(Text(f" {coded:,} coded · {tally[None]:,} to go", styles.HEADING))
        lines = [Text()]
        for entry in entries:
            if lines[-1] and lines[-1].cell_len + entry.cell_len > width:
                lines.append(Text())
            lines[-1] += entry
        return lines
