"""Telling the user what a load did, and how each file was read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from workbench.commands import call_named
from workbench.features.manage.intake import Tally
from workbench.results import Action, Result, Rows
from workbench_storage import documents
from workbench_storage.corpora import Corpus
from workbench_storage.reading.values import plain_label
from workbench_storage.store import Store

_ALWAYS = ("format", "encoding", "unit", "columns")
_NAMED = 5


def load_result(store: Store, corpus: Corpus, tally: Tally) -> Result:
    counts = +tally.counts
    added = counts.pop("added", 0)
    if counts.get("files_read") == 1:
        del counts["files_read"]
    labels = _labels(store, corpus, tally)
    summary = {
        "corpus": corpus.name,
        "added": added,
        "documents": corpus.documents,
        "tokens": corpus.tokens,
        "labels": labels,
        "tokenizer": corpus.tokenizer,
        **described(tally.reports),
        **counts,
        **({"merged_labels": tally.merged_labels} if tally.merged_labels else {}),
    }
    return Result(
        summary,
        ("file", "line", "cause") if tally.malformed else (),
        Rows.of(tally.malformed),
        headline=f"{added:,} added; {corpus.documents:,} documents, {corpus.tokens:,} tokens",
        actions=[
            Action("f", "frequencies", call_named("freq", corpus=corpus.name, punctuation=False)),
            Action("d", "documents", call_named("documents", corpus=corpus.name)),
        ],
        notices=[*_notices(tally), *reading_notices(tally.reports), *_alike_labels(labels)],
    )


def described(reports: list[dict[str, Any]]) -> dict[str, Any]:
    """One report for several files: where they differ, the first few ways are listed."""

    def merged(values: Iterable[Any]) -> Any:
        distinct = list(dict.fromkeys(value for value in values if value is not None))
        if len(distinct) <= 1:
            return next(iter(distinct), None)
        return ", ".join(map(str, distinct[:_NAMED])) + ", ..." * (len(distinct) > _NAMED)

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


def _labels(store: Store, corpus: Corpus, tally: Tally) -> dict[str, int]:
    if "labels" in corpus.fields and {report["format"] for report in tally.reports} == {"fasttext"}:
        each = documents.read_field(store, corpus, "labels")
        counts = Counter(label for labels in each for label in str(labels or "").split())
        return dict(sorted(counts.items()))
    return documents.label_counts(store, corpus.id)


def _notices(tally: Tally) -> Iterator[str]:
    counts = tally.counts
    sentences = {
        "without_text": "Rows without text were left out: {:,}.",
        "repeated_ids": "Rows whose id is in the corpus already were left out: {:,}.",
        "malformed": "Malformed rows were left out: {:,}.",
        "without_business": "Reviews whose business is not in the business file were kept: {:,}.",
        "notes_lost": "Marks and notes went with texts that were edited or deleted: {:,}.",
    }
    yield from (text.format(counts[name]) for name, text in sentences.items() if counts[name])
    if counts["files_unchanged"] and not counts["files_read"]:
        yield "Nothing is new: the corpus has all of this already."
    elif counts["files_read"] and not (+counts).keys() - {"files_read", "files_unchanged"}:
        yield "No new rows were found."
    if merged := [f"{label!r} as {usual!r}" for label, usual in tally.merged_labels.items()]:
        listed = ", ".join(merged[:_NAMED]) + ", ..." * (len(merged) > _NAMED)
        yield f"Labels were read in one spelling: {listed}. --label-case keeps them apart."
    if names := list(tally.passed_over):
        more = f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)
        yield f"Passed over, as holding no documents: {', '.join(names[:_NAMED])}{more}."
    if any(report["format"] == "fasttext" for report in tally.reports):
        yield "A line's first label is its `label`; the field `labels`, counted here, has them all."


def _alike_labels(labels: Iterable[str]) -> Iterator[str]:
    spellings = defaultdict(list)
    for label in labels:
        spellings[plain_label(label.rstrip("."))].append(label)
    for alike in [alike for alike in spellings.values() if len(alike) > 1][:_NAMED]:
        yield (
            f"The labels {' and '.join(map(repr, alike))} are spelled nearly alike, and are "
            "kept apart. To join them, correct the file and add it with --replace."
        )
