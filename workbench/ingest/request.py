"""What a load is asked to do, and what it did."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from workbench.ingest.filters import RowFilter
from workbench_analysis.text.language import Language
from workbench_storage.formats.options import ReadOptions
from workbench_storage.holdings import Cells

Mode = Literal["stop", "replace", "merge", "as-new"]
"""What to do about a file whose known rows have changed."""


@dataclass(frozen=True)
class Request:
    options: ReadOptions
    rows: RowFilter
    join: dict[str, Any]
    mode: Mode = "stop"
    watch: bool = False
    """The files are being written, so a last line without its line end is left for later."""
    label_case: bool = False
    yes: bool = False
    language: Language | None = None
    """None leaves it to be recognised."""

    @property
    def is_mirroring(self) -> bool:
        """Whether sources become what their files are. While watching, only edits are replaced."""
        return self.mode == "replace" and not self.watch


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    reports: list[dict[str, Any]] = field(default_factory=list)
    """Each different way in which a file was read."""
    malformed: list[dict[str, Any]] = field(default_factory=list)
    passed_over: dict[str, None] = field(default_factory=dict)
    merged_labels: dict[str, str] = field(default_factory=dict)
    disagreements: list[str] = field(default_factory=list)
    """Ids that came again with their text and another label."""
    differing: dict[str, None] = field(default_factory=dict)
    """The columns in which known rows differ from their documents."""
    telling: dict[str, None] = field(default_factory=dict)
    """The columns that alone tell new rows from documents with the same long texts."""
    gone: list[str] = field(default_factory=list)
    """Files that have left a folder that was added again."""
    notices: dict[str, None] = field(default_factory=dict)

    def take_in(self, plan: "Tally") -> None:
        """Add what a plan found of its rows."""
        self.counts.update(plan.counts)
        self.disagreements += plan.disagreements
        self.differing |= plan.differing
        self.telling |= plan.telling

    def note_repeat(self, cells: Cells, first: Cells) -> None:
        """Count a row that has come again, if it has an id."""
        if cells.key:
            self.counts["repeated_ids"] += 1
            if cells.label and first.label and cells.label != first.label:
                self.disagreements.append(f"{cells.key} ({first.label}, then {cells.label})")

    def note_report(self, report: dict[str, Any]) -> None:
        if report not in self.reports:
            self.reports.append(report)
