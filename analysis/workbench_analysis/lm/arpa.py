"""A model in the ARPA back-off format, which KenLM and SRILM read."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import BinaryIO, NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from workbench_analysis.arrays import Floats, Ints, bounds_of, run_starts
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.vocabulary import START
from workbench_analysis.threads import in_turn
from workbench_data.progress import Progress, silent

_LOG_ZERO = -99
_BATCH = 1 << 15
_SEPARATORS = re.compile(r"[ \t\n\r\f\v\0]")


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

    def take(self, which: Ints) -> Self:
        return self._replace(starts=self.starts.take(which), lengths=self.lengths.take(which))

    def copy_to(self, text: Ints, places: Ints) -> None:
        """Those of one length go together, each as one item: far quicker than byte by byte."""
        narrow = self.lengths.astype(np.min_scalar_type(int(self.lengths.max())))
        order = np.argsort(narrow, kind="stable")
        starts, places, narrow = self.starts[order], places[order], narrow[order]
        for first, end in pairwise([*run_starts(narrow).tolist(), len(order)]):
            length = int(narrow[first])
            _windows(text, length)[places[first:end]] = _windows(self.text, length)[
                starts[first:end]
            ]


def _windows(text: Ints, length: int) -> NDArray[np.void]:
    """A view with an item of so many bytes at every byte."""
    return np.ndarray(len(text) - length + 1, f"V{length}", text, strides=(1,))


class _Lower(NamedTuple):
    """What an order needs to know of each n-gram of the order below."""

    probabilities: Floats
    suffixes: Ints
    """It without its first word, as an n-gram of the order below that."""


def write_arpa(model: NgramModel, file: BinaryIO, progress: Progress = silent) -> None:
    """Each n-gram has its interpolated log10 probability and, as a context, its log10 back-off.

    The format separates words by white space, so a space within a token is written as ▁.
    """
    spellings = " ".join(map(partial(_SEPARATORS.sub, "▁"), model.vocabulary.words))
    vocabulary = _Cells.parted_by(b" ", spellings.encode())
    sizes = [len(order.level) for order in model.orders]
    file.write(b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % pair for pair in enumerate(sizes, 1)))
    lower = _Lower(np.array([model.floor]), np.zeros(1, np.int32))
    for n, size in enumerate(sizes, 1):
        file.write(b"\n\\%d-grams:\n" % n)
        kept = size if n < model.order else 0
        own = _Lower(np.empty(kept), np.empty(kept, np.int32))
        pieces = [slice(start, min(start + _BATCH, size)) for start in range(0, size, _BATCH)]
        written = in_turn(partial(_entries, model, n, vocabulary, lower, own), pieces)
        for piece, lines in zip(pieces, written, strict=True):
            progress(f"Writing {n}-grams", piece.start, size)
            file.write(lines.data)
        lower = own
    file.write(b"\n\\end\\\n")


def _entries(
    model: NgramModel, n: int, vocabulary: _Cells, lower: _Lower, own: _Lower, some: slice
) -> Ints:
    """The lines of some n-grams, as bytes. What the next order needs of them is left in `own`."""
    order = model.orders[n - 1]
    contexts, last_words = order.level.contexts_of_run(some), order.level.words[some]
    suffixes = lower.suffixes[contexts]
    if n > 2:
        suffixes = model.orders[n - 2].level.children(suffixes, last_words)
    elif n == 2:
        suffixes = last_words
    probabilities = order.backoffs[contexts] * lower.probabilities[suffixes]
    probabilities += order.shares(some, contexts)
    if n == 1 and some.start <= START < some.stop:
        probabilities[START - some.start] = 0
    spelt = model.spell(n - 1, np.arange(contexts[0], contexts[-1] + 1))
    words = [*spelt.T.take(contexts - contexts[0], axis=1), last_words]
    columns = [_log10(probabilities), *map(vocabulary.take, words)]
    if n < model.order:
        own.probabilities[some], own.suffixes[some] = probabilities, suffixes
        columns.append(_log10(model.orders[n].backoffs[some]))
    return _lines(columns, b"\t" + b" " * (n - 1) + (b"\t\n" if n < model.order else b"\n"))


def _lines(columns: Sequence[_Cells], separators: bytes) -> Ints:
    """The cells' bytes, row after row, each followed by its column's separator."""
    bounds = bounds_of(np.sum([column.lengths for column in columns], axis=0))
    text, places = np.empty(bounds[-1], np.uint8), bounds[:-1].copy()
    for column, separator in zip(columns, separators, strict=True):
        column.copy_to(text, places)
        places += column.lengths
        text[places - 1] = separator
    return text


def _log10(values: Floats) -> _Cells:
    with np.errstate(divide="ignore"):
        logs = np.clip(np.log10(values), _LOG_ZERO, 0).astype(np.float32)
    # orjson spells a whole array many times faster than Python spells its numbers one by one.
    return _Cells.parted_by(b",", orjson.dumps(logs, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1])
