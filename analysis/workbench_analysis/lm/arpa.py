"""A model in the ARPA back-off format, which KenLM and SRILM read."""

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO, NamedTuple, Self

import numpy as np
import orjson

from workbench_analysis.arrays import Floats, Ints, bounds_of, ranges
from workbench_analysis.batching import one_ahead
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.vocabulary import START
from workbench_data.progress import Progress, silent

_LOG_ZERO = -99
_BATCH = 1 << 15
_SEPARATORS = re.compile(r"[ \t\n\r\f\v\0]")


class _Entries(NamedTuple):
    """A run of the n-grams of one order."""

    n: int
    start: int
    words: Ints
    probabilities: Floats
    backoffs: Floats | None


class _Cells(NamedTuple):
    """Strings laid end to end as bytes. A length counts the separator after its string."""

    text: Ints
    starts: Ints
    lengths: Ints

    @classmethod
    def parted_by(cls, separator: bytes, text: bytes) -> Self:
        codes = np.frombuffer(text + separator, np.uint8)
        ends = np.flatnonzero(codes == ord(separator)) + 1
        lengths = np.diff(ends, prepend=0)
        return cls(codes, ends - lengths, lengths)


def write_arpa(model: NgramModel, file: BinaryIO, progress: Progress = silent) -> None:
    """Each n-gram has its interpolated log10 probability and, as a context, its log10 back-off.

    The format separates words by white space, so a space within a token is written as ▁.
    """
    spellings = " ".join(_SEPARATORS.sub("▁", word) for word in model.vocabulary.words)
    vocabulary = _Cells.parted_by(b" ", spellings.encode())
    sizes = [len(order.level) for order in model.orders]
    file.write(b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % pair for pair in enumerate(sizes, 1)))
    for entries in one_ahead(_entries(model)):
        progress(f"Writing {entries.n}-grams", entries.start, sizes[entries.n - 1])
        if entries.start == 0:
            file.write(b"\n\\%d-grams:\n" % entries.n)
        if len(entries.words):
            file.write(_lines(entries, vocabulary))
    file.write(b"\n\\end\\\n")


def _entries(model: NgramModel) -> Iterator[_Entries]:
    """Every order in turn. One that has no n-grams gives an empty run."""
    lower: Floats = np.array([model.floor])
    suffixes: Ints = np.zeros(1, np.int32)
    for n, order in enumerate(model.orders, 1):
        level = order.level
        shorter, suffixes = suffixes, np.zeros(len(level), np.int32)
        probabilities, all_contexts = np.zeros(len(level)), level.contexts()
        for start in range(0, max(len(level), 1), _BATCH):
            ngrams = np.arange(start, min(start + _BATCH, len(level)))
            contexts, last_words = all_contexts[ngrams], level.words[ngrams]
            if n > 1:
                found = model.orders[n - 2].level.find(shorter[contexts], last_words)
                suffixes[ngrams[found.order]] = np.repeat(found.ngrams, found.repeats)
            inherited = order.backoffs[contexts] * lower[suffixes[ngrams]]
            probabilities[ngrams] = order.shares(ngrams, contexts) + inherited
            if n == 1:
                probabilities[START] = 0
            words = np.column_stack([model.spell(n - 1, contexts), last_words])
            backoffs = model.orders[n].backoffs[ngrams] if n < model.order else None
            yield _Entries(n, start, words, probabilities[ngrams], backoffs)
        lower = probabilities


def _lines(entries: _Entries, vocabulary: _Cells) -> bytes:
    """Each line is a probability, a tab, the words, and perhaps a tab and a back-off."""
    words = entries.words
    columns = [
        _log10(entries.probabilities),
        _Cells(vocabulary.text, vocabulary.starts[words], vocabulary.lengths[words]),
    ]
    if entries.backoffs is not None:
        columns.append(_log10(entries.backoffs))
    text, ends = _side_by_side(columns)
    text[ends[:, [0, entries.n]]] = ord("\t")
    text[ends[:, -1]] = ord("\n")
    return text.tobytes()


def _side_by_side(columns: Sequence[_Cells]) -> tuple[Ints, Ints]:
    """The cells' bytes, row after row, and a table of where each cell's separator is."""
    offsets = bounds_of([len(column.text) for column in columns])
    starts = np.column_stack([c.starts + at for c, at in zip(columns, offsets, strict=False)])
    lengths = np.column_stack([column.lengths for column in columns])
    source = np.concatenate([column.text for column in columns])
    text = source.take(ranges(starts.ravel(), lengths.ravel()))
    return text, lengths.cumsum().reshape(lengths.shape) - 1


def _log10(values: Floats) -> _Cells:
    with np.errstate(divide="ignore"):
        logs = np.clip(np.log10(values), _LOG_ZERO, 0).astype(np.float32)
    # orjson spells a whole array many times faster than Python spells its numbers one by one.
    return _Cells.parted_by(b",", orjson.dumps(logs, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1])
