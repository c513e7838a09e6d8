"""`backup` and `check`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from workbench.commands.about import described
from workbench.commands.effects import EVERYTHING, ReadsAll, Writes, effects
from workbench.commands.signature import About
from workbench.corpus.stored_counts import counts_are_right
from workbench.corpus.study import Study
from workbench.corpus.word_index import index_is_right
from workbench.features.store.forms import BACKUP_FORM, CHECK_FORM
from workbench.files.writing import new_file
from workbench.ingest.erasing import erase_in_copy
from workbench.results.result import Result
from workbench.results.rows import Rows
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage import corpora, maintenance
from workbench_storage.corpora import Corpus
from workbench_storage.sources import read_sources

_COLUMNS = ("corpus", "documents", "tokens", "ok", "faults")


@effects(ReadsAll(EVERYTHING), Writes("path"))
@described(BACKUP_FORM)
def backup(study: Study, path: Path) -> Result:
    """Copy the whole store as it stands at one moment, even while a load is running.

    Args:
        path: The file to make. An existing file is never overwritten.

    Example:
        workbench backup study-copy.sqlite
    """
    if path.exists():
        raise WorkbenchError(f"{path} exists already.", "Give the backup a new name.")
    with new_file(path, overwrite=False, named=True) as draft:
        maintenance.copy_store(study.store, draft, study.progress)
        erase_in_copy(draft, study.progress)
    summary = {"path": str(path), "bytes": path.stat().st_size}
    return Result(summary, (), Rows.of(()), headline=f"Copied the store to {path}")


@effects(ReadsAll(EVERYTHING))
@described(CHECK_FORM)
def check(study: Study, corpus: Annotated[str | None, About(names="corpus")] = None) -> Result:
    """Check that the store is sound, its counts equal a recount, and its rows match their files.

    Args:
        corpus: Recount only this corpus.

    Example:
        workbench check
    """
    store = study.store
    # A load would change the counts under the recount.
    with store.sole_writer(study.progress) if store.is_writable else nullcontext():
        loaded = corpora.all_corpora(store)
        chosen = [each for each in loaded if corpus in (None, each.name)]
        if corpus is not None and not chosen:
            raise unknown("loaded corpus", corpus, (each.name for each in loaded))
        damage = maintenance.file_faults(store, study.progress)
        rows = [_checked(study, each) for each in chosen]
    ok = not damage and all(row["ok"] for row in rows)
    notices = [
        f"The load of {source.path} into {each.name!r} was interrupted; add it again to finish."
        for each in chosen
        for source in [s for s in read_sources(store, each.id) if not s.state.finished][:1]
    ]
    if not ok:
        notices.append(
            "Where a file and the corpus differ, add the file again with --replace. Otherwise go "
            "back to a backup, or remove the faulty corpus and add its files again."
        )
    return Result(
        {"ok": ok, "faults": damage},
        _COLUMNS,
        Rows.of(rows),
        notices=notices,
        headline="The store is sound" if ok else "The store has faults",
        empty="No corpus is loaded.",
        failed=not ok,
    )


def _checked(study: Study, corpus: Corpus) -> dict[str, Any]:
    from workbench.ingest.checking import file_faults, text_faults

    store, progress = study.store, study.progress
    faults = maintenance.holding_faults(store, corpus.id, progress)
    faults += text_faults(store, corpus, progress)
    if not faults and not counts_are_right(store, corpus, progress):
        faults.append("the stored counts differ from a recount")
    if not faults and not index_is_right(store, corpus, progress):
        faults.append("the index of words differs from the tokens")
    faults = faults or file_faults(store, corpus, progress)
    values = (corpus.name, corpus.documents, corpus.tokens, not faults, faults)
    return dict(zip(_COLUMNS, values, strict=True))
