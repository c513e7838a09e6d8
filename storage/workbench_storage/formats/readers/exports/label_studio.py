"""Label Studio's exports: JSON, JSON-MIN, CSV and TSV. A task is one row, however many did it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench_storage.formats.columns.choosing import TEXT_NAMES
from workbench_storage.formats.columns.text_cells import spelled_structure
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.exports.verdicts import Answer, Task
from workbench_storage.formats.readers.json.json_scanner import Scanner
from workbench_storage.formats.readers.json.json_shapes import object_at, objects_at, spans
from workbench_storage.formats.readers.json.nested import TOO_DEEP, flatten
from workbench_storage.formats.readers.tables import delimited
from workbench_storage.formats.records import START, Layout, Malformed, Offset, Record, Row
from workbench_storage.formats.values import is_blank, plain_name

_OPENING = 100_000
_OWN_FILES = ("document", '"document"', '{"document"', '{"summary"')
_BOOKKEEPING = (
    "id",
    "annotator",
    "annotation_id",
    "created_at",
    "updated_at",
    "lead_time",
    "agreement",
)
_CLASSES = ("choices", "taxonomy", "rating")
_LONGEST_CLASS = 60


def looks_like(given: Input) -> bool:
    opening = given.text.head[:_OPENING]
    if not _is_json(given):
        header = opening[: opening.find("\n")][:5000]
        is_export = "annotation_id" in header and "annotator" in header and "lead_time" in header
    else:
        telling = (
            ('"annotation_id"', '"lead_time"'),
            ('"from_name"', '"to_name"'),
            ('"drafts"', '"predictions"'),
        )
        is_export = any(one in opening and other in opening for one, other in telling)
    return is_export and not opening.startswith(_OWN_FILES)


def read(given: Input) -> Layout:
    export = _Export(given)
    names = export.column_names()
    disputed = {q for task in export.tasks.values() for q in task.answers if task.is_disputed(q)}

    def rows(offset: Offset) -> Iterator[Row]:
        yield from export.faults
        for task in export.tasks.values():
            row = {f"data_{n}" if n in names.values() else n: cell for n, cell in task.data.items()}
            for question, name in names.items():
                row |= task.cells(question, name, by_annotator=question in disputed)
            text = _text_column(task.data, given.options.text)
            if task.spans and isinstance(row.get(text), str):
                row |= spans.with_spans(text, row[text], task.spans)
            try:
                yield task.line, flatten(row)
            except RecursionError:
                yield task.line, TOO_DEEP

    return Layout(rows, report={"unit": "task"}, notices=list(export.notices(names, disputed)))


class _Export:
    """All the tasks, since the file's questions settle which is the label."""

    def __init__(self, given: Input) -> None:
        self._given = given
        self.tasks: dict[str, Task] = {}
        self.faults: list[Row] = []
        self._not_classes: set[str] = set()
        self._only_predicted = 0
        for line, row in _rows(given):
            if isinstance(row, Malformed):
                self.faults.append((line, row))
            elif isinstance(row, dict):
                is_full = isinstance(row.get("data", row.get("task")), dict)
                (self._add_task if is_full else self._add_flat)(line, row)

    def column_names(self) -> dict[str, str]:
        """By question. If only one asks for a class, its answer is the label."""
        tasks = self.tasks.values()
        names = {question: question for task in tasks for question in task.answers}
        classes = [question for question in names if question not in self._not_classes]
        # A table does not tell answers from data, and spans are an answer already.
        may_be_data = not _is_json(self._given) and any(task.spans for task in tasks)
        is_wanted = self._given.options.label in (None, "label") and "label" not in names
        if len(classes) == 1 and is_wanted and not may_be_data:
            names[classes[0]] = "label"
        return names

    def notices(self, names: dict[str, str], disputed: set[str]) -> Iterator[str]:
        for question in (q for q in names if q in disputed and q not in self._not_classes):
            tasks = [task for task in self.tasks.values() if task.is_disputed(question)]
            ties = sum(not task.verdict(question) for task in tasks)
            yield (
                f"Tasks whose annotators differ on {question!r}: {len(tasks):,}. The commonest "
                f"answer is kept, and ties ({ties:,}) have none. Each annotator's own is in a "
                f"field that begins {names[question]}_by_."
            )
        if self._only_predicted:
            yield f"Tasks with only predictions, which are no labels: {self._only_predicted:,}."
        if any(task.spans for task in self.tasks.values()):
            yield spans.NOTICE

    def _task(self, line: int, row: Record, data: Record) -> Task:
        if is_blank(number := row.get("id")):
            return self.tasks.setdefault(f"row {len(self.tasks)}", Task(line, data))
        key = f"{number} {data.get(_text_column(data, None))}"  # Projects number their own tasks.
        return self.tasks.setdefault(key, Task(line, data | {"task": number}))

    def _add_task(self, line: int, row: Record) -> None:
        if "data" not in row:  # Cloud storage has a file for each annotation, with its task inside.
            row = row["task"] | {"annotations": [row]}
        task = self._task(line, row, object_at(row, "data"))
        annotations = objects_at(row, "annotations") or objects_at(row, "completions")
        done = [
            each for each in annotations if not (each.get("was_cancelled") or each.get("skipped"))
        ]
        self._only_predicted += bool(row.get("predictions")) and not done
        for number, annotation in enumerate(done, 1):
            who = str(
                object_at(annotation, "completed_by").get("id")
                or annotation.get("completed_by")
                or number
            )
            task.authority = who if annotation.get("ground_truth") else task.authority
            for result in objects_at(annotation, "result"):
                value, question = object_at(result, "value"), str(result.get("from_name"))
                if "start" in value or "x" in value:  # It is said of a part, and not of the whole.
                    self._add_spans(task, [value] if "labels" in value else None)
                elif value:
                    kind = next((kind for kind in _CLASSES if kind in value), None)
                    self._not_classes |= set() if kind else {question}
                    task.answers.setdefault(question, {})[who] = _answer(value)

    def _add_flat(self, line: int, row: Record) -> None:
        """JSON-MIN and tables have a row to an annotation. In JSON, the answers follow the id."""
        names, text = list(row), _text_column(row, self._given.options.text)
        if is_blank(who := row.get("annotator")) and is_blank(row.get("annotation_id")):
            asked = []
        else:
            asked = names[names.index("id") :] if "id" in row and _is_json(self._given) else names
        asked = [name for name in asked if name != text and name not in _BOOKKEEPING]
        data = {
            n: row[n] for n in names if n not in (*asked, *_BOOKKEEPING) and not is_blank(row[n])
        }
        task = self._task(line, row, data)
        for question in (name for name in asked if not is_blank(row[name])):
            value = spelled_structure(row[question]) or row[question]
            if not self._add_spans(task, value):
                task.answers.setdefault(question, {})[str(who)] = answer = _answer(value)
                if any(len(str(choice)) > _LONGEST_CLASS for choice in answer):
                    self._not_classes.add(question)

    @staticmethod
    def _add_spans(task: Task, value: Any) -> bool:
        found = spans.spans_in(value)
        task.spans += found or ()
        return found is not None


def _is_json(given: Input) -> bool:
    return given.text.head[:100].lstrip().startswith(("[", "{"))


def _rows(given: Input) -> Iterator[Row]:
    if not _is_json(given):
        options = replace(given.options, header=True, quotes=True, text=None, label=None)
        yield from delimited.delimited_layout(given.text, options, usual=",").rows(START)
        return
    scanner = Scanner(given.text)
    while scanner.peek():
        yield from scanner.objects()


def _text_column(data: Record, given: str | None) -> str:
    """The one that was given, or has a usual name, or else the longest."""
    texts = [n for n, cell in data.items() if isinstance(cell, str) and n not in _BOOKKEEPING]
    return max(
        texts,
        key=lambda n: (n == given, n == "text", plain_name(n) in TEXT_NAMES, len(data[n])),
        default="",
    )


def _answer(value: Any) -> Answer:
    """From "a", {"choices": ["a", "b"]}, [{"rating": 3}] or {"taxonomy": [["a", "b"]]}."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]
    if isinstance(value, dict):
        value = next(
            (value[kind] for kind in _CLASSES if kind in value), next(iter(value.values()), [])
        )
    choices = value if isinstance(value, list) else [value]
    return tuple("/".join(map(str, c)) if isinstance(c, list) else str(c) for c in choices)
