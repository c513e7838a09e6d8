"""Storing a model: its name is claimed before any slow work, and the claim then saves it."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.kinds import ModelKind
from workbench.models.stored_model import Model, find_model
from workbench_data.errors import WorkbenchError
from workbench_storage.models import Arrays, write_model
from workbench_storage.revisions import TOKENS, Reads

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


@dataclass(frozen=True)
class Claim:
    """A name that a model may be stored under. `claim_name` makes one."""

    study: Study
    kind: ModelKind
    name: str
    replace: bool

    def check(self) -> None:
        self.study.store.check_writable()
        family = self.kind.family
        if not self.name.strip():
            raise WorkbenchError(f"The {family} needs a name.", "Give one with --name.")
        if not self.replace and self.name in self.study.names(family):
            raise WorkbenchError(
                f"There is already a {family} named {self.name!r}.",
                "Choose another --name, or add --replace.",
            )

    def save(
        self,
        source: Selection | None,
        summary: Mapping[str, Any],
        details: "DataclassInstance",
        arrays: Arrays,
        *,
        also: Callable[[Any, int], None] | None = None,
        keep_as: str | None = None,
        reads: Reads = TOKENS,
    ) -> Model:
        """Store a model with the running call, and the state of the corpus that it came from.

        `also` is a storage function that writes rows of the model's own in the same transaction.
        A model that has the name already is renamed to `keep_as`, or else removed.
        `reads` is what this one read of its corpus, besides what all of its kind do.
        """
        study, kind = self.study, self.kind
        study.progress(f"Storing {self.name}", 0, None)
        self.check()  # Another program may have taken the name meanwhile.
        row = {
            "kind": kind.family,
            "exact_kind": kind.name,
            "format": kind.format,
            "name": self.name,
            "call": study.call.as_json() if study.call else {},
            "summary": dict(summary),
            "details": asdict(details),
        }
        if source is not None:
            row |= {
                "corpus_id": source.corpus.id,
                "revision": source.corpus.revision,
                "reads": asdict(kind.reads | reads | source.reads),
            }
        write_model(study.store, row, arrays, also, keep_as, study.progress)
        return find_model(study, kind.family, self.name)


def claim_name(study: Study, kind: ModelKind, name: str, *, replace: bool) -> Claim:
    claim = Claim(study, kind, name, replace)
    claim.check()
    return claim
