"""Vectors to and from files: word2vec, GloVe, and .vecs with .labels and .dims."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from workbench.commands.effects import Makes, Writes, effects
from workbench.commands.options import Overwrite, Replace
from workbench.corpus.study import Study
from workbench.features.vectors.stages import FirstPoints, StageOption, open_stage
from workbench.features.vectors.word_lists import opened_on_similar_words
from workbench.files.reading import lines_of
from workbench.files.writing import new_file
from workbench.models.document_space import open_space
from workbench.models.kinds import WORD_SPACE
from workbench.models.saving import claim_name
from workbench.models.word_space import SpaceName, WordSpace, WordSpaceDetails
from workbench.results.result import Result
from workbench.results.rows import Rows
from workbench_analysis.arrays import Floats
from workbench_analysis.vectors.exchange import (
    is_binary,
    read_binary_vectors,
    read_rows,
    read_word_vectors,
    unbroken,
    vector_text,
)
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_data.progress import Progress

_MOST_NUMBERS = 1_000_000_000
_OTHER_SUFFIXES = (".labels", ".dims", ".bin", ".gz", ".csv", ".json", ".xlsx", ".parquet")


def _name_files(path: Path) -> list[Path]:
    """Bare numbers have their rows' and their columns' names in files beside them."""
    return (
        [path.with_suffix(".labels"), path.with_suffix(".dims")] if path.suffix == ".vecs" else []
    )


@effects(Writes("path", also=_name_files))
def export_vectors(
    study: Study,
    space: SpaceName,
    path: Path,
    *,
    stage: StageOption = "final",
    overwrite: Overwrite = False,
) -> Result:
    """Write a space as word2vec text, or as .vecs, .labels and .dims files.

    Args:
        path: NAME.vecs gives bare rows of numbers, with the rows' names in NAME.labels and the
            columns' in NAME.dims. Any other name gives word2vec's text format.
        stage: Write the counts, or the PPMI or TF-IDF weights, instead of the final vectors.

    Example:
        workbench embed austen --name novels --min-count 50 --replace
        workbench export-vectors novels novels.txt --overwrite
    """
    if path.suffix in _OTHER_SUFFIXES:
        raise WorkbenchError(
            f"Vectors are not written as {path.suffix} files.",
            "End the name in .txt or .vecs. For a table, use `vectors --columns 0 --output`.",
        )
    opened = open_space(study, space)
    written = open_stage(opened, stage)
    height, width = written.matrix.shape
    if height * width > _MOST_NUMBERS:
        raise WorkbenchError(
            f"{height:,} rows of {width:,} numbers are more than the {_MOST_NUMBERS:,} that a "
            "text file is allowed.",
            "Make the space with a higher --min-count, or with --dims.",
        )
    name_files = _name_files(path)
    text = vector_text(written.matrix, None if name_files else written.labels, study.progress)
    contents: dict[Path, Iterable[bytes]] = {path: text}
    for file_name, names in zip(name_files, (written.labels, written.columns), strict=False):
        contents[file_name] = [f"{unbroken(name)}\n".encode() for name in names]
    with ExitStack() as stack:
        drafts = [stack.enter_context(new_file(each, overwrite=overwrite)) for each in contents]
        for draft, pieces in zip(drafts, contents.values(), strict=True):
            with draft.open("wb") as file:
                file.writelines(pieces)
    return Result(
        {"vectors": height, "dims": width},
        ("file", "bytes"),
        Rows.of({"file": str(each), "bytes": each.stat().st_size} for each in contents),
        written.definition,
        opened.model.notices,
    )


@effects(Makes("space"))
def import_vectors(
    study: Study, path: Path, *, name: str, top: FirstPoints = None, replace: Replace = False
) -> Result:
    """Make a space from a word2vec file (text or binary), a GloVe file, or .vecs with .labels.

    Args:
        path: The file. Beside NAME.vecs, NAME.labels and NAME.dims are read if they are there.
        name: What to call the space.
        top: Read only the first N vectors, which are usually the commonest words.

    Example:
        workbench embed austen --name novels --min-count 50 --replace
        workbench export-vectors novels novels.vecs --overwrite
        workbench import-vectors novels.vecs --name common --top 500 --replace
    """
    claim = claim_name(study, WORD_SPACE, name, replace=replace)
    notices, columns = [], None
    words, vectors = _read_vectors(path, top, study.progress)
    count, dims = vectors.shape
    if words is None:
        labels, columns = (_names_beside(path, suffix) for suffix in (".labels", ".dims"))
        if labels is None:
            notices.append("There is no .labels file beside it, so the rows are numbered from 1.")
        words = [str(row + 1) for row in range(count)] if labels is None else labels[:top]
        if len(words) != count:
            raise WorkbenchError(
                f"There are {count:,} vectors but {len(words):,} labels.",
                f"{path.with_suffix('.labels')} should have one line for each vector.",
            )
        if columns is not None and not len(columns) == len(set(columns)) == dims:
            notices.append(f"The .dims file does not name {dims:,} columns, so it is not used.")
            columns = None
    if repeats := count - len(set(words)):
        notices.append(f"Rows that repeat an earlier word: {repeats:,}. Look-ups find the first.")
    definition = f"The vectors were imported from {path.name}."
    saved = WordSpace.save_imported(
        claim, words, vectors, WordSpaceDetails(definition, columns=columns)
    )
    made = Result({"space": name, **saved.summary}, definition=definition, notices=notices)
    return opened_on_similar_words(study, made)


def _read_vectors(
    path: Path, top: int | None, progress: Progress
) -> tuple[list[str] | None, Floats]:
    from workbench_storage.formats.files import find_files
    from workbench_storage.formats.streams import buffered

    with ExitStack() as stack:
        # A pipe can be read only once, and is taken for text.
        files = find_files(path, stack).files if expanded_path(path).is_file() else []
        if len(files) == 1 and is_binary(files[0].head()):
            with files[0].open() as stream:
                return read_binary_vectors(buffered(stream), top, progress)
    with lines_of(path) as lines:
        if path.suffix == ".vecs":
            return None, read_rows(lines, top, progress)
        return read_word_vectors(lines, top, progress)


def _names_beside(path: Path, suffix: str) -> list[str] | None:
    if not path.with_suffix(suffix).exists():
        return None
    with lines_of(path.with_suffix(suffix)) as lines:
        return [name for line in lines if (name := line.strip(" \t"))]
