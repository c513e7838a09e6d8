"""`sources`, `remove` and `rename`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.calls import Call
from workbench.commands import call_named
from workbench.conditions import equals
from workbench.features.manage.add import check_name
from workbench.features.options import CorpusName, Yes
from workbench.results import Action, Result, Row, Rows
from workbench.study import Study
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.paths import expanded_path
from workbench_storage import corpora, models
from workbench_storage import sources as stored
from workbench_storage.corpora import Corpus
from workbench_storage.models import ModelRecord
from workbench_storage.sources import Cut, Source

_COLUMNS = ("source", "documents", "tokens", "format", "complete", "path")
_NAMED = 5


def sources(study: Study, corpus: CorpusName) -> Result:
    """List the files that a corpus was loaded from.

    A source that is not complete was interrupted: the same `add` carries on with it.

    Example:
        workbench sources austen
    """
    found = study.corpus(corpus)
    sizes = stored.source_sizes(study.store, found.id)

    def row(source: Source) -> Row:
        state = source.state
        size = sizes.get(source.id, (0, 0))
        values = (source.id, *size, state.report.get("format"), state.finished, source.path)
        opens = call_named("documents", corpus=corpus, where=equals("source", source.path))
        return Row(zip(_COLUMNS, values, strict=True), opens=opens if size[0] else None)

    def removal(row: Row) -> Call:
        return Call(remove, corpus=corpus, source=str(row["source"]))

    return Result(
        {"corpus": corpus, "documents": found.documents, "tokens": found.tokens},
        _COLUMNS,
        Rows.of(map(row, stored.read_sources(study.store, found.id))),
        formats={"source": "d"},
        empty=f"Nothing is loaded. Use `add {corpus} PATH`.",
        actions=[Action("d", "remove", removal, "apply")],
    )


def remove(
    study: Study, corpus: CorpusName, source: str | None = None, *, yes: Yes = False
) -> Result:
    """Remove a corpus, or one of its sources, from the store. Your files are not touched.

    Args:
        source: Remove only this file or folder: its path, its name, or its number in `sources`.

    Example:
        workbench add tweets
        workbench remove tweets --yes
    """
    from workbench.features.manage.intake import restore_duplicates

    store = study.store
    target = corpora.find_corpus(store, corpus)
    if target is None:
        if corpus in (record.name for record in models.all_models(store)):
            raise WorkbenchError(
                f"{corpus!r} is not a corpus.", "`forget` removes runs and models."
            )
        names = (loaded.name for loaded in corpora.all_corpora(store))
        raise unknown("loaded corpus", corpus, names, "This store has none.")
    known = stored.read_sources(store, target.id)
    cuts = [_cut(s, source) for s in _matching(known, source)] if source else list(map(Cut, known))
    count, notes = stored.count_rows(store, cuts)
    what = f"{_counted(len(cuts), 'source')} of {corpus!r}" if source else f"the corpus {corpus!r}"
    noted = f" and the marks and notes on {notes:,} of them" if notes else ""
    study.confirm(f"Remove {what}, with {_counted(count, 'document')}{noted}?", yes=yes)
    summary = {"corpus": corpus, "removed": count, "notes_removed": notes}
    with store.sole_writer(study.progress):
        if not source:
            corpora.remove_corpus(store, target.id)
            return _done(summary, f"Removed {what}")
        stored.delete_rows(store, target.id, cuts)
        restored = restore_duplicates(store, target, study.progress)
    left = corpora.find_corpus(store, corpus) or target
    summary |= {"restored_from_other_sources": restored} if restored else {}
    summary |= {"documents": left.documents, "tokens": left.tokens}
    shared = [f"Rows that also came in {cut.source.path} stay." for cut in cuts if cut.start]
    return _done(summary, f"Removed {what}", shared[:_NAMED])


def rename(
    study: Study,
    name: CorpusName,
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
            raise WorkbenchError("Name one source, and what to call it.", f"See `sources {name}`.")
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


def _cut(source: Source, given: str) -> Cut:
    """The rows that go with a file. Those of another file, which it extends or begins, stay."""
    state = source.state
    if len(set(state.seen.values())) < 2:
        return Cut(source)
    named = [*filter(_at_or_under(given), state.seen)]
    named = named or [path for path in state.seen if path.endswith(f"/{given}")]
    sizes = {path: state.rows.get(digest, 0) for path, digest in state.seen.items()}
    # A file with as many rows is a copy, and one that is gone was moved.
    going = {sizes[path] for path in named}
    staying = [path for path, size in sizes.items() if size not in going and Path(path).is_file()]
    if not (named and staying):
        return Cut(source)
    longest = max(staying, key=sizes.__getitem__)
    seen = {path: state.seen[path] for path in staying}
    state = replace(state, seen=seen, read_through=None, finished=sizes[longest] > 0)
    return Cut(Source(longest, state, source.id), sizes[longest])


def _at_or_under(given: str) -> Callable[[str], bool]:
    path = expanded_path(given)
    wanted = {given, str(path.resolve()), str(path.parent.resolve() / path.name)}
    inside = tuple(f"{place}/" for place in wanted)
    return lambda other: other in wanted or other.startswith(inside)


def _matching(known: list[Source], given: str) -> list[Source]:
    """The sources at or under a path; else the one with that number or file name."""
    is_at = _at_or_under(given)
    found = [source for source in known if is_at(source.path)]
    found = found or [source for source in known if any(map(is_at, source.state.seen))]
    if found := found or [source for source in known if str(source.id) == given]:
        return found
    named = [source for source in known if source.path.endswith(f"/{given}")]
    named = named or [s for s in known if any(p.endswith(f"/{given}") for p in s.state.seen)]
    if len(named) > 1:
        raise WorkbenchError(f"Several sources are named {given!r}.", "Give its path or number.")
    if not named:
        raise unknown("source", given, (Path(source.path).name for source in known))
    return named


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _done(summary: Mapping[str, object], headline: str, notices: Sequence[str] = ()) -> Result:
    return Result(dict(summary), (), Rows.of(()), headline=headline, notices=list(notices))
