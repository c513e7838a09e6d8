"""Labelling new text with a stored run."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from workbench.commands.about import About, given
from workbench.commands.call import Call
from workbench.commands.python_forms import TEXTS, PythonItems
from workbench.corpus.study import Study
from workbench.features.classify.explanations import explain
from workbench.features.classify.mistakes import confidence_meaning
from workbench.features.classify.options import DocumentId, RunName
from workbench.models.run import Run
from workbench.results.result import Result, Row, Rows
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument

_MOST_CLASSES_LISTED = 20
_OF_A_FILE = About(applies=given("file"), unset="as the file suggests")


@dataclass(frozen=True)
class WhatIf:
    """What the screen for editing a text needs. The prediction moves as the text does."""

    run: Run
    text: str
    document: StoredDocument | None


def predict(
    study: Study,
    run: RunName,
    text: Annotated[str | PythonItems | None, About(python=TEXTS)] = None,
    *,
    file: Annotated[Path | None, About(label="Or a file")] = None,
    column: Annotated[str | None, _OF_A_FILE, About(label="Text column")] = None,
    unit: Annotated[Literal["line", "paragraph", "file"] | None, _OF_A_FILE] = None,
    document: DocumentId | None = None,
) -> Result:
    """Label a text, or every document of a file, with a stored run.

    Args:
        text: The text to label. In the TUI the prediction moves as you edit it.
        file: A file or folder in any format that `add` reads; - is standard input.
        column: The file's column with the text, by name or by number from 1.
        unit: What makes a document in plain text; a line, unless it is a folder.
        document: Start from a stored document, with the classifier that tested it.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench predict nb "a warm and tender story"
    """
    opened = Run.open(study, run)
    if isinstance(text, PythonItems) and document:
        raise WorkbenchError("Only one text can stand in for a document.", "Leave out --document.")
    if file and (text is not None or document):
        raise WorkbenchError("There are two things to label.", "Give a TEXT or a --file.")
    stored = None if document is None else opened.document(document)
    if isinstance(text, PythonItems):
        documents = list(map(Document, text.items))
    elif stored:
        documents = [Document(stored.text if text is None else text, fields=stored.fields)]
    elif file:
        documents = list(_documents_in(study, file, column, unit))
    else:
        documents = [] if text is None else [Document(text)]
    classes = opened.classes
    reader = opened.reader(opened.fit_for(document))
    texts, fields = [each.text for each in documents], [each.fields for each in documents]
    if stored:
        probabilities, blind = reader.classify_tokens(opened.tokens(texts[0], stored), fields)
    else:
        probabilities, blind = reader.classify(texts, fields, study.progress)
    predicted, confidence = reader.classifier.answers(probabilities)
    listed = classes if len(classes) <= _MOST_CLASSES_LISTED else []
    has_labels = any(each.label for each in documents)

    def make(index: int) -> Row:
        source, chances = documents[index], probabilities[index].tolist()
        values = {
            **({"row": source.position + 1} if file else {}),
            **({"label": source.label} if has_labels else {}),
            "predicted": predicted[index],
            "confidence": float(confidence[index]),
            "text": source.text,
            **{f"p({name})": chance for name, chance in zip(listed, chances, strict=False)},
        }
        return Row(values, opens=Call(explain, run=run, text=source.text))

    labels = dict(sorted(Counter(predicted).items()))
    notices = opened.cautions(document)
    if blind:
        notices.append(f"Texts with no feature that the model knows, so a mere guess: {blind:,}.")
    if opened.is_uncalibrated and not opened.recipe.calibrated:
        notices.append(f"Confidence is {confidence_meaning(opened)}.")
    return Result(
        {"run": run, "labels": labels},
        list(make(0)) if documents else ["predicted", "confidence", "text"],
        Rows.each(len(documents), make, confidence=confidence),
        definition=f"Confidence is {confidence_meaning(opened)}.",
        headline="   ".join(f"{name} {n:,}" for name, n in Counter(labels).most_common()),
        notices=notices + opened.model.notices,
        empty="The file holds no text." if file else "Give a TEXT, or --file PATH.",
        view=None
        if file or isinstance(text, PythonItems)
        else WhatIf(opened, documents[0].text if documents else "", stored),
    )


def _documents_in(
    study: Study, path: Path, column: str | None, unit: Literal["line", "paragraph", "file"] | None
) -> Iterator[Document]:
    from workbench_storage.formats.files import find_files
    from workbench_storage.formats.options import ReadOptions
    from workbench_storage.formats.reader import FileReader

    with ExitStack() as stack:
        for file in find_files(path, stack).files:
            reading = FileReader(file, ReadOptions(text=column, unit=unit))
            if reading.report["unit"] == "file" and not unit and not file.in_collection:
                reading = FileReader(file, ReadOptions(unit="line"))
            for document in reading.documents():
                if document.position % 1000 == 0:
                    study.progress(f"Reading {file.name}", file.done, file.size)
                yield document
