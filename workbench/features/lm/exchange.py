"""Language models as ARPA files, for other toolkits."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np

from workbench.commands.about import MORE, About
from workbench.commands.effects import Writes, effects
from workbench.commands.options import TOKENIZERS, Case, LanguageCode, Overwrite
from workbench.corpus import chunking, free_memory
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import rules_notices, tokenizer_of_typed
from workbench.features.lm.estimating import Order, Prune, estimate_notices, most_ngrams, size_of
from workbench.files.writing import new_file
from workbench.models.lm import LanguageModel, ModelName
from workbench.results.result import Result
from workbench.results.tables import quantity
from workbench_analysis.arrays import batches, bounds_of
from workbench_analysis.chunks import Chunks
from workbench_analysis.lm.arpa import write_arpa
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.pruning import Thresholds, estimating_bytes, read_thresholds
from workbench_analysis.lm.smoothing import estimate
from workbench_analysis.stream import TokenStream, intern
from workbench_analysis.text.tokenizers import Tokenizer, TokenizerName
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.formats.options import ReadOptions, Unit

if TYPE_CHECKING:
    from workbench_storage.formats.files import File

_CHARACTERS_AT_A_TIME = 1_000_000
_BYTES_FOR_A_TOKEN = 5
_MOST_BYTES_IN_A_TOKEN = 6
"""Of running text, on average."""


@effects(Writes("path"))
def arpa(study: Study, model: ModelName, path: Path, *, overwrite: Overwrite = False) -> Result:
    """Write a language model as an ARPA file, for KenLM or SRILM.

    Args:
        path: The file to write.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench arpa austen3 austen3.arpa --overwrite
    """
    ngrams = LanguageModel.open(study, model).ngrams
    with new_file(path, overwrite=overwrite) as draft:
        written = _write(ngrams, draft, study.progress)
    return Result({"path": str(path), "ngrams": written})


@effects(Writes("path"))
def text_to_arpa(
    study: Study,
    file: Annotated[Path, About("A text file, or a folder of them.", label="Text file")],
    path: Annotated[Path, About("The file to write.", label="ARPA file")],
    *,
    order: Order = 3,
    prune: Prune = None,
    unit: Annotated[Unit, About("What no sentence runs beyond.", label="Each text is a")] = "line",
    text: Annotated[str | None, About("In a table, the column with the text.", fold=MORE)] = None,
    encoding: Annotated[str | None, About("Such as utf-8 or cp1252.", fold=MORE)] = None,
    tokenizer: Annotated[TokenizerName, About("The tokenizer.", offers=TOKENIZERS)] = "default",
    language: LanguageCode = None,
    case: Case = False,
    overwrite: Overwrite = False,
) -> Result:
    """Make a Kneser-Ney model of a text file and write it as an ARPA file, storing nothing.

    The file is read and cut into tokens as `add` does it.

    Example:
        printf 'The cat sat.\\nThe dog sat too.\\n' > pets.txt
        workbench text-to-arpa pets.txt pets.arpa --order 2 --overwrite
    """
    from workbench_storage.formats.files import find_files

    thresholds = None if prune is None else read_thresholds(prune, order)
    if path.exists() and file.exists() and path.samefile(file):
        raise WorkbenchError("The ARPA file would replace its own text.", "Give it another name.")
    skipped: list[str] = []
    with new_file(path, overwrite=overwrite) as draft, ExitStack() as stack:
        study.progress("Tokenising", 0, None)
        files = find_files(file, stack).files
        _check_room(sum(each.size for each in files) // _MOST_BYTES_IN_A_TOKEN, order, thresholds)
        runs = _runs(_texts(files, ReadOptions(text=text, unit=unit, encoding=encoding), skipped))
        first = next(runs, [])
        cutter = tokenizer_of_typed(tokenizer, "\n".join(first), language)
        parts, tokens = [], 0
        for part in map(cutter.encoder().encode, chain([first], runs)):
            study.progress("Tokenising", tokens, None)
            _check_room(tokens + len(part), order, thresholds, held=tokens)
            parts.append(part)
            tokens += len(part)
        made = estimate(
            _in_chunks(parts, cutter, case),
            order,
            progress=study.progress,
            thresholds=thresholds,
            most=most_ngrams(order, thresholds),
            scratch=path.resolve().parent,
        )
        written = _write(made.model, draft, study.progress)
    notices = [*rules_notices(cutter.name, cutter.language), *estimate_notices(made, prune)]
    if skipped:
        left_out = quantity(len(skipped), "file")
        notices.append(f"Left out, as not text: {left_out}, such as {skipped[0]!r}.")
    return Result(
        {"path": str(path), "ngrams": written, "language": cutter.language.code, **size_of(made)},
        notices=notices,
    )


def _write(model: NgramModel, draft: Path, progress: Progress) -> int:
    with draft.open("wb") as file:
        write_arpa(model, file, progress)
    return sum(len(order.level) for order in model.orders)


def _texts(files: Iterable["File"], options: ReadOptions, skipped: list[str]) -> Iterator[str]:
    """The names of a folder's files that are not text are added to `skipped`."""
    from workbench_storage.formats.decoding import NotTextError
    from workbench_storage.formats.reader import FileReader

    for file in files:
        try:
            reader = FileReader(file, options)
        except NotTextError:
            if not file.in_collection:
                raise
            skipped.append(file.relative)
            continue
        yield from (document.text for document in reader.documents())


def _runs(texts: Iterator[str]) -> Iterator[list[str]]:
    run, characters = [], 0
    for text in texts:
        run.append(text)
        if (characters := characters + len(text)) > _CHARACTERS_AT_A_TIME:
            yield run
            run, characters = [], 0
    yield run


def _in_chunks(parts: list[TokenStream], cutter: Tokenizer, case: bool) -> Chunks:
    """With each word in the form in which it is counted."""
    bounds = bounds_of(list(map(len, parts)))
    runs = batches(bounds, chunking.TOKENS_IN_A_CHUNK) or [slice(0, len(parts))]
    written = Chunks(
        parts[-1].words,
        np.append(bounds[[run.start for run in runs]], bounds[-1]),
        lambda index: TokenStream.joined(parts[runs[index]]),
    )
    return written.mapped(*intern(map(cutter.language.form(case), written.words)))


def _check_room(tokens: int, order: int, thresholds: Thresholds | None, held: int = 0) -> None:
    needed = (tokens - held) * _BYTES_FOR_A_TOKEN + estimating_bytes(tokens, order, thresholds)
    if shortage := free_memory.shortage(needed):
        raise WorkbenchError(
            f"A model of order {order} from this text {shortage}.",
            "`add` the text as a corpus, which need not fit in memory, and use `lm` and `arpa`.",
        )
