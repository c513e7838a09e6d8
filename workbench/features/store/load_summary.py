"""Telling the user what a load did, and how each file was read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from workbench.commands.parser import call_named
from workbench.ingest.request import Tally
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Rows
from workbench.results.tables import quantity
from workbench_data.errors import listed
from workbench_storage.corpora import Corpus
from workbench_storage.formats.values import plain_label
from workbench_storage.label_counts import label_counts
from workbench_storage.store import Store

_ALWAYS = ("format", "encoding", "unit", "columns")
_NEWS = ("added", "updated", "deleted", "filtered_out", "marked_again")
_NAMED = 5


def load_result(store: Store, corpus: Corpus, tally: Tally) -> Result:
    counts = +tally.counts
    added = counts.pop("added", 0)
    if counts.get("files_read") == 1:
        del counts["files_read"]
    labels = label_counts(store, corpus.id)
    summary = {
        "corpus": corpus.name,
        "added": added,
        "documents": corpus.documents,
        "tokens": corpus.tokens,
        "labels": labels,
        "tokenizer": corpus.tokenizer,
        "language": corpus.language,
        **({"regions": list(corpus.regions)} if corpus.regions else {}),
        **described(tally.reports),
        **counts,
        **({"label_conflicts": len(tally.disagreements)} if tally.disagreements else {}),
        **({"merged_labels": tally.merged_labels} if tally.merged_labels else {}),
    }
    return Result(
        summary,
        ("file", "line", "cause") if tally.malformed else (),
        Rows.of(tally.malformed),
        headline=f"{added:,} added{_others(counts)}; "
        f"{corpus.documents:,} documents, {corpus.tokens:,} tokens",
        actions=[
            Action(Key.OPEN, "look around", call_named("overview", corpus=corpus.name), "replace"),
            Action(Key.DOCUMENTS, "documents", call_named("documents", corpus=corpus.name)),
        ],
        notices=[*_notices(tally), *reading_notices(tally.reports), *_alike_labels(labels)],
    )


def _others(counts: Counter[str]) -> str:
    names = {"already_loaded": "known", "updated": "updated", "deleted": "deleted"}
    return "".join(f", {counts[key]:,} {name}" for key, name in names.items() if counts[key])


def described(reports: list[dict[str, Any]]) -> dict[str, Any]:
    """One report for several files: where they differ, the first few ways are listed."""

    def merged(values: Iterable[Any]) -> Any:
        distinct = list(dict.fromkeys(value for value in values if value is not None))
        if len(distinct) <= 1:
            return next(iter(distinct), None)
        return listed(map(str, distinct), _NAMED)

    names = dict.fromkeys(name for report in reports for name in (*_ALWAYS, *report))
    roles = dict.fromkeys(role for report in reports for role in report["columns"])
    columns = {role: merged(report["columns"].get(role) for report in reports) for role in roles}
    return {
        name: columns if name == "columns" else merged(report.get(name) for report in reports)
        for name in names
        if name not in ("possible_labels", "other_sheets")
    }


def reading_notices(reports: list[dict[str, Any]]) -> Iterator[str]:
    for report in reports[:1]:
        if possible := report.get("possible_labels"):
            yield f"No column is plainly the label. --label can take one of: {possible}."
        if others := report.get("other_sheets"):
            yield f"Only the sheet {report['sheet']!r} was read. --sheet can take one of: {others}."


def _notices(tally: Tally) -> Iterator[str]:
    counts = tally.counts
    sentences = {
        "without_text": "Rows without text were left out: {:,}.",
        "already_loaded": "Rows that were known already, and were not added again: {:,}.",
        "no_longer_in_file": "Rows that have left their file stay in the corpus: {:,}. "
        "--replace deletes them.",
        "marked_again": "Known documents that now have other regions: {:,}.",
        "malformed": "Malformed rows were left out: {:,}.",
        "without_business": "Reviews whose business is not in the business file were kept: {:,}.",
    }
    yield from (text.format(counts[name]) for name, text in sentences.items() if counts[name])
    yield from tally.notices
    if not any(counts[name] for name in _NEWS):
        yield "Nothing is new: the corpus has all of this already."
    if ids := tally.disagreements:
        yield (
            f"{quantity(len(ids), 'row')} came again with the same id and text but another label, "
            f"and the first label was kept: {listed(ids, _NAMED)}."
        )
    if columns := list(tally.differing):
        yield (
            f"Known rows have other values here in {listed(columns, _NAMED)}. "
            "The corpus keeps its own; --replace takes these."
        )
    if columns := list(tally.telling):
        yield (
            f"Rows with a known text were added, since they differ in {listed(columns, _NAMED)}: "
            f"{counts['same_text']:,}. If they are the same rows, `remove` the file and add it "
            "with --id COLUMN."
        )
    if tally.gone:
        yield (
            f"No longer there, but still in the corpus: {listed(tally.gone, _NAMED)}. "
            "--replace deletes what only they hold."
        )
    if merged := [f"{label!r} as {usual!r}" for label, usual in tally.merged_labels.items()]:
        yield (
            f"Labels were read in one spelling: {listed(merged, _NAMED)}. "
            "--label-case keeps them apart."
        )
    if names := list(tally.passed_over):
        yield f"Passed over, as holding no documents: {listed(names, _NAMED)}."


def _alike_labels(labels: Iterable[str]) -> Iterator[str]:
    spellings = defaultdict(list)
    for label in labels:
        spellings[plain_label(label.rstrip("."))].append(label)
    for alike in [alike for alike in spellings.values() if len(alike) > 1][:_NAMED]:
        yield (
            f"The labels {' and '.join(map(repr, alike))} are spelled nearly alike, and are "
            "kept apart. To join them, correct the file and add it with --replace."
        )
