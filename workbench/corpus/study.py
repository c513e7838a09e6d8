"""What every feature is handed: the store, and the ways to reach the user."""

import shlex
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.commands.call import Call
from workbench.commands.effects import RunsScript, effects_of, files_written_by, may_change_store
from workbench.corpus.cache import Cache
from workbench.corpus.editions import edition_notices
from workbench.files.writing import guarded_by, real_path
from workbench.pretrained.identity import Downloads
from workbench.results.result import Result
from workbench_data.corpora import BROUGHT, BUNDLED
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.progress import Progress, silent
from workbench_storage import corpora, models
from workbench_storage.corpora import Corpus
from workbench_storage.store import SealBroken, Store

# What needs numpy is imported on use, so that the TUI can paint its first screen without it.
if TYPE_CHECKING:
    from workbench.corpus.selection import Selection
    from workbench_storage.documents import StoredDocument


def refuse(question: str) -> bool:
    """The way to ask where nobody is there to answer."""
    raise WorkbenchError(question, "Add --yes to go ahead.")


@dataclass(frozen=True)
class Study:
    store: Store
    progress: Progress = silent
    ask: Callable[[str], bool] = refuse
    cache: Cache = field(default_factory=Cache)
    call: Call | None = None
    interactive: bool = False
    """Whether the user can go on from a result, as in the TUI."""
    downloads: Downloads = "announced"
    """The TUI asks. A preview, or a command that a store keeps, never downloads a model."""
    first_rows: int = 0
    """If not 0, the running call may give a result that `is_partial` once it has about so many."""
    corpus_notices: dict[Hashable, list[str]] = field(default_factory=dict)
    """What to say of each corpus that the running call has opened, by id, or of its encoder."""

    @property
    def current(self) -> Call:
        """The call that is running, from which a result's keys make their variations."""
        assert self.call is not None, "features are run through Study.run"
        return self.call

    @property
    def command(self) -> str:
        """The running call as it is typed after `workbench`, for the log of changes."""
        return str(self.current).removeprefix("workbench ")

    def run(
        self,
        call: Call,
        *,
        settled: Mapping[str, Any] | None = None,
        streamed: bool = False,
        first_rows: int = 0,
    ) -> Result:
        """`settled` has values for options that the call leaves open; it is not stored with it.

        If it is `streamed`, a result that has a `flow` is left for the caller to read.
        """
        arguments = call.changed(**settled).arguments if settled else call.arguments
        try:
            with self._held_to_effects(call) as study:
                result = call.feature.apply(replace(study, first_rows=first_rows), arguments)
                if result.flow and not streamed:
                    result = result.flow.gathered()
        except OSError as fault:
            if fault.filename is None:
                raise
            raise WorkbenchError(
                f"{fault.filename}: {fault.strerror}.", "Check the path."
            ) from None
        except MemoryError:
            raise WorkbenchError(
                "There is not enough memory for this.",
                "Work on a sample, which `copy --sample N` or `add --sample N` makes.",
            ) from None
        result.call = result.call or call
        said = chain.from_iterable(study.corpus_notices.values())
        if unsaid := [notice for notice in said if notice not in result.notices]:
            result.notices = [*result.notices, *unsaid]
        return result

    @contextmanager
    def _held_to_effects(self, call: Call) -> Iterator["Study"]:
        """The study in which a call runs, where it can write only what it has declared."""
        complaint = f"`{call.feature.name}` has not declared with @effects that it writes"
        store = self.store
        if not may_change_store(call):
            store = store.sealed(f"{complaint} to the store.")

        def guard(target: Path) -> None:
            is_declared = target in map(real_path, files_written_by(call))
            if not is_declared and not effects_of(call, RunsScript):
                raise SealBroken(f"{complaint} {target}.")

        with guarded_by(guard):
            yield replace(self, store=store, call=call, corpus_notices={})

    def reporting_waits_to(self, waiting: Progress) -> "Study":
        """The same study, with another callback for while another program holds the store."""
        return replace(self, store=self.store.reporting_to(waiting))

    def confirm(self, question: str, *, yes: bool) -> None:
        """Go on only if the user has said, or now says, yes."""
        self.store.check_writable()
        if not yes and not self.ask(question):
            raise WorkbenchError("Nothing was changed.")

    def corpus(self, name: str) -> Corpus:
        """A corpus by name. A bundled one is loaded on first use."""
        from workbench.corpus.tokenisation import later_rules_notices

        corpus = corpora.find_corpus(self.store, name)
        if name in BUNDLED and (corpus is None or corpus.documents < BUNDLED[name].size):
            from workbench.corpus.loading import load_bundled

            load_bundled(self.store.unsealed(), BUNDLED[name], self.progress)
            corpus = corpora.find_corpus(self.store, name)
        if corpus is None and name in BROUGHT:
            raise WorkbenchError(f"{name!r} has not been added to this store.", BROUGHT[name])
        if corpus is None:
            raise unknown("corpus", name, self.names("corpus"))
        self.corpus_notices[corpus.id] = [
            *later_rules_notices(corpus),
            *edition_notices(self.store, corpus),
        ]
        return corpus

    def select(self, name: str, where: str | None = None) -> "Selection":
        """The text of a corpus that meets a condition; there is some."""
        from workbench.corpus.field_values import near_miss
        from workbench.corpus.selection import Selection

        corpus, condition = self.corpus(name), (where or "").strip() or None
        selection = Selection(self.store, self.cache, corpus, condition, progress=self.progress)
        if not selection.corpus.documents:
            raise WorkbenchError(
                f"The corpus {name!r} is empty.", f"Use `add {shlex.quote(name)} FILE`."
            )
        if not len(selection):
            blank = "''" if where and where.endswith("=") else ""
            raise WorkbenchError(
                f"No document of {name!r} has {where}{blank}.",
                f"{near_miss(selection)}`fields {shlex.quote(name)}` shows the values.",
            )
        return selection

    def select_documents(self, name: str, where: str | None = None) -> "Selection":
        """The same, for work that takes only whole documents."""
        selection = self.select(name, where)
        selection.check_whole_documents()
        return selection

    def document(self, number: int) -> "StoredDocument":
        from workbench_storage.documents import read_documents

        if document := read_documents(self.store, [number]).get(number):
            return document
        raise WorkbenchError(f"There is no document {number}.", "`errors RUN` lists numbers.")

    def names(self, kind: str) -> list[str]:
        """The names of the corpora, or of the models of one family."""
        if kind == "corpus":
            return sorted({*BUNDLED, *(corpus.name for corpus in corpora.all_corpora(self.store))})
        return [record.name for record in models.all_models(self.store, kind)]
