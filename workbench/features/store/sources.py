"""`sources`, `remove` and `rename`."""

import shlex
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np

from workbench.commands.about import described
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, MODEL, Changes, Destroys, effects
from workbench.commands.options import CorpusName, Yes
from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.conditions import equals
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tallies import at_length
from workbench.features.store.add import check_name
from workbench.features.store.forms import REMOVE_FORM, RENAME_FORM
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.paths import expanded_path
from workbench_storage import corpora, holdings, models
from workbench_storage import sources as stored
from workbench_storage.blocks import read_lengths
from workbench_storage.corpora import Corpus
from workbench_storage.models import ModelRecord
from workbench_storage.notes import count_notes
from workbench_storage.sources import Source

_COLUMNS = ("source", "rows", "documents", "tokens", "format", "complete", "path")


def sources(study: Study, corpus: CorpusName) -> Result:
    """List the files that a corpus was loaded from.

    `rows` counts all that a source holds. A row that several hold is among the `documents` of one
    of them. A source that is not complete was interrupted: the same `add` carries on with it.

    Example:
        workbench sources austen
    """
    store, found = study.store, study.corpus(corpus)
    known = stored.read_sources(store, found.id)
    lengths = read_lengths(store, found)
    whole = Selection(store, study.cache, found, progress=study.progress)
    counting = partial(holdings.count_rows, store, [source.id for source in known])
    rows = at_length(whole, "Counting", len(lengths), counting)
    reading = partial(holdings.read_owners, store, found.id)
    owners = at_length(whole, "Reading", len(lengths), reading)[: len(lengths)]
    size = max((source.id for source in known), default=0) + 1
    documents = np.bincount(owners, minlength=size).tolist()
    tokens = np.bincount(owners, lengths, size).astype(int).tolist()

    def row(source: Source) -> Row:
        id_, state = source.id, source.state
        sizes = rows[id_], documents[id_], tokens[id_]
        values = (id_, *sizes, state.report.get("format"), state.finished, source.path)
        opens = call_named("documents", corpus=corpus, where=equals("source", source.path))
        return Row(zip(_COLUMNS, values, strict=True), opens=opens if documents[id_] else None)

    def removal(row: Row) -> Call:
        return Call(remove, corpus=corpus, source=str(row["source"]))

    return Result(
        {"corpus": corpus, "documents": found.documents, "tokens": found.tokens},
        _COLUMNS,
        Rows.each(len(known), lambda index: row(known[index])),
        formats={"source": "d"},
        empty=f"Nothing is loaded. Use `add {shlex.quote(corpus)} PATH`.",
        actions=[Action(Key.REMOVE, "remove", removal, "apply")],
    )


@effects(Destroys(CORPUS, "corpus", loss="removes a corpus or a source"))
@described(REMOVE_FORM)
def remove(
    study: Study, corpus: CorpusName, source: str | None = None, *, yes: Yes = False
) -> Result:
    """Remove a corpus, or one of its sources, from the store. Your files are not touched.

    A row that another source holds stays, with its number and notes.

    Args:
        source: Remove only this file or folder: its path, its name, or its number in `sources`.

    Example:
        workbench add tweets
        workbench remove tweets --yes
    """
    from workbench.corpus.stored_counts import bring_counts_up_to_date
    from workbench.ingest.erasing import erase_deleted_text, models_notice
    from workbench.ingest.loader import admit_set_aside
    from workbench_storage.amending import Amendment, amend

    store = study.store
    with store.sole_writer(study.progress):
        target = _loaded(study, corpus)
        known = stored.read_sources(store, target.id)
        ids = [each.id for each in (_matching(known, source) if source else known)]
        going = holdings.held_only_by(store, ids)
        notes = count_notes(store, going)
        what = (
            f"{quantity(len(ids), 'source')} of {corpus!r}" if source else f"the corpus {corpus!r}"
        )
        noted = f" and the marks, notes and codes on {notes:,} of them" if notes else ""
        study.confirm(f"Remove {what}, with {quantity(len(going), 'document')}{noted}?", yes=yes)
        summary = {"corpus": corpus, "removed": len(going), "notes_removed": notes}
        notices = models_notice(store, corpus, is_whole=not source) if going else []
        if not source:
            corpora.remove_corpus(store, target.id, study.progress)
            return _done(
                summary, f"Removed {what}", notices + erase_deleted_text(store, study.progress)
            )
        shared = sum(holdings.count_rows(store, ids).values()) > len(going)
        admit_set_aside(study, corpus)
        amend(store, target.id, Amendment(dropped=ids), study.progress)
        notices += erase_deleted_text(store, study.progress)
        bring_counts_up_to_date(store, corpus, study.progress)
    left = _loaded(study, corpus)
    summary |= {"documents": left.documents, "tokens": left.tokens}
    if shared:
        notices.append("Rows that another source holds too have stayed.")
    return _done(summary, f"Removed {what}", notices)


def _loaded(study: Study, name: str) -> Corpus:
    if corpus := corpora.find_corpus(study.store, name):
        return corpus
    if name in (record.name for record in models.all_models(study.store)):
        raise WorkbenchError(f"{name!r} is not a corpus.", "`forget` removes runs and models.")
    names = (loaded.name for loaded in corpora.all_corpora(study.store))
    raise unknown("loaded corpus", name, names, "This store has none.")


@effects(
    Destroys(CORPUS, "name", loss="renames what is stored"),
    Changes(CORPUS, "new_name"),
    Changes(MODEL, "name"),
    Changes(MODEL, "new_name"),
)
@described(RENAME_FORM)
def rename(
    study: Study,
    name: Annotated[str, About(names=CORPUS, names_others=True)],
    new_name: str,
    *,
    source: str | None = None,
    kind: str | None = None,
    yes: Yes = False,
) -> Result:
    """Rename a corpus, one of its sources, or a run or model.

    Args:
        name: The corpus, run or model.
        new_name: What to call it from now on.
        source: Rename this source of the corpus instead. Its file is still known again by `add`.
        kind: What the name stands for, such as corpus or run, if several things share it.

    Example:
        workbench add tweets
        workbench rename tweets rated-tweets --yes
    """
    store = study.store
    target = _find(study, name, "corpus" if source else kind)
    if isinstance(target, ModelRecord):
        if not new_name.strip() or new_name in study.names(target.kind):
            raise WorkbenchError(f"{new_name!r} is not a free name.", "Choose another.")
        study.confirm(f"Rename the {target.kind} {name!r} to {new_name!r}?", yes=yes)
        models.rename_model(store, target, new_name)
    elif source:
        found = _matching(stored.read_sources(store, target.id), source)
        if len(found) > 1 or not new_name.strip():
            raise WorkbenchError(
                "Name one source, and what to call it.", f"See `sources {shlex.quote(name)}`."
            )
        study.confirm(f"Rename the source {found[0].path} to {new_name!r}?", yes=yes)
        with store.sole_writer(study.progress):
            stored.rename_source(store, target.id, found[0].id, new_name)
    else:
        check_name(new_name)
        study.confirm(f"Rename the corpus {name!r} to {new_name!r}?", yes=yes)
        with store.sole_writer(study.progress):
            corpora.rename_corpus(store, target.id, new_name)
    return _done({"renamed": source or name, "to": new_name}, f"Renamed to {new_name}")


def _find(study: Study, name: str, kind: str | None) -> Corpus | ModelRecord:
    everything: list[tuple[str, Corpus | ModelRecord]] = [
        *(("corpus", corpus) for corpus in corpora.all_corpora(study.store)),
        *((record.kind, record) for record in models.all_models(study.store)),
    ]
    possible = [(its_kind, thing) for its_kind, thing in everything if kind in (None, its_kind)]
    found = {its_kind: thing for its_kind, thing in possible if thing.name == name}
    if not found:
        names = (thing.name for _, thing in possible)
        raise unknown(kind or "stored corpus, run or model", name, names, "This store has none.")
    if len(found) > 1:
        raise WorkbenchError(
            f"{name!r} names more than one thing.", f"Add --kind {' or --kind '.join(found)}."
        )
    return next(iter(found.values()))


def _matching(known: list[Source], given: str) -> list[Source]:
    """The sources at or under a path; else the one with that number or file name."""
    path = expanded_path(given)
    places = {given, path.resolve().as_posix(), (path.parent.resolve() / path.name).as_posix()}
    inside, ending = tuple(f"{place}/" for place in places), f"/{Path(given).as_posix()}"

    def names(source: Source) -> set[str]:
        return {source.path, source.state.location or source.path}

    found = [s for s in known if any(n in places or n.startswith(inside) for n in names(s))]
    if found := found or [source for source in known if str(source.id) == given]:
        return found
    named = [source for source in known if any(name.endswith(ending) for name in names(source))]
    if len(named) > 1:
        raise WorkbenchError(f"Several sources are named {given!r}.", "Give its path or number.")
    if not named:
        raise unknown("source", given, (Path(source.path).name for source in known))
    return named


def _done(summary: Mapping[str, object], headline: str, notices: Sequence[str] = ()) -> Result:
    return Result(dict(summary), (), Rows.of(()), headline=headline, notices=list(notices))
