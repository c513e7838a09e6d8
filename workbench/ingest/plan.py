"""All that a load will do, which is worked out before it does any of it."""

from dataclasses import dataclass, field

from workbench.ingest.request import Tally
from workbench.ingest.survey import Survey
from workbench_storage.amending import Amendment
from workbench_storage.sources import Source


@dataclass
class LoadPlan:
    first_new: int
    """The number that its first new document will get."""
    before: Amendment = field(default_factory=Amendment)
    """What concerns stored documents, which is done first."""
    after: Amendment = field(default_factory=Amendment)
    """What concerns documents that this load adds."""
    new: dict[Survey, bytearray] = field(default_factory=dict)
    """For each row, whether it becomes a document."""
    edits: dict[Survey, dict[int, int]] = field(default_factory=dict)
    """The rows whose texts take the place of these documents' own."""
    deleted: set[int] = field(default_factory=set)
    changes: dict[Survey, str] = field(default_factory=dict)
    """The files whose known rows have changed, and how."""
    lost: dict[Survey, list[int]] = field(default_factory=dict)
    """The documents that each file lets go of, or writes over without keeping any."""
    former: set[int] = field(default_factory=set)
    """Those of them that had left their files before, and so may be nowhere else."""
    tally: Tally = field(default_factory=Tally)

    @property
    def added(self) -> int:
        return sum(rows.count(1) for rows in self.new.values())

    @property
    def updated(self) -> int:
        return self.tally.counts["updated"]

    def save(self, source: Source) -> None:
        """As it is before its rows are stored, and as finished after."""
        self.before.saved.append(source)
        self.after.finished.append(source.id)

    def amendment_for(self, document: int) -> Amendment:
        return self.before if document < self.first_new else self.after
