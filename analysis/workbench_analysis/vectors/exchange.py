"""Vectors in files: word2vec's two formats, GloVe's, and bare rows of numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.matrices.sparse import Matrix, dense
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

BATCH_CELLS = 1_000_000
BATCH_LINES = 5000
LAYOUT = "Each line should hold a word and then its numbers, separated by spaces."

_BINARY_HEADER = re.compile(rb"(\d{1,10}) ([1-9]\d{0,5}) ?\n")
_NOT_IN_NUMBERS = re.compile(rb"[^\t\n\r -~]")
_LARGEST = 1e16
"""This keeps sums of squares finite in single precision, and NaN is not below it."""
_LONGEST_WORD = 10_000
_BYTES_AT_A_TIME = 1 << 22
_MODELS = {
    b"\xba\x16\x4f\x2f": ("a whole fastText model", "Import the .vec file that goes with it."),
    b"\x80": ("a pickle, as gensim saves", "Write it with gensim's save_word2vec_format."),
}


def unbroken(word: str) -> str:
    """The word with underscores for the characters that these formats split at."""
    return re.sub(r"[ \t\r\n]", "_", word)


def vector_text(
    vectors: Matrix, words: Sequence[str] | None = None, progress: Progress = silent
) -> Iterator[bytes]:
    """Pieces of a word2vec text file or, without words, of bare rows. No digit is lost."""
    import orjson

    count, dims = vectors.shape
    if words is not None:
        yield f"{count} {dims}\n".encode()
    step = max(BATCH_CELLS // dims, 1)
    for start in range(0, count, step):
        progress("Writing vectors", start, count)
        # orjson prints the shortest digits that read back exactly, many times faster than repr.
        batch = np.ascontiguousarray(dense(vectors[start : start + step]))
        text = orjson.dumps(batch, option=orjson.OPT_SERIALIZE_NUMPY)
        lines = text[2:-2].replace(b",", b" ").split(b"] [")
        if words is not None:
            names = (unbroken(word).encode() for word in words[start : start + step])
            lines = [name + b" " + line for name, line in zip(names, lines, strict=True)]
        yield b"\n".join(lines) + b"\n"


def read_word_vectors(
    lines: Iterable[str], most: int | None = None, progress: Progress = silent
) -> tuple[list[str], Floats]:
    """The first `most` words of a word2vec text file, or of a GloVe file, which has no header."""
    numbered = _filled(lines)
    opening = list(islice(numbered, 2))
    if not opening:
        raise WorkbenchError("The file holds no vectors.", LAYOUT)
    first, dims = opening[0][1].split(" "), opening[-1][1].count(" ")
    promised = None
    if len(first) == 2 and first[0].isdecimal() and first[1] == str(dims):
        promised = int(first[0])
        del opening[0]
    else:
        dims = len(first) - 1
    words: list[str] = []

    def without_words() -> Iterator[tuple[int, str]]:
        for number, line in islice(chain(opening, numbered), most):
            # A few of GloVe's words hold spaces, so the numbers are counted from the right.
            *pieces, numbers = line.split(" ", max(line.count(" ") - dims, 0) + 1)
            if not pieces or (len(pieces) > 1 and _parse([pieces[-1]], 1) is not None):
                raise _bad_line(number, dims)
            words.append(" ".join(pieces))
            yield number, numbers

    vectors = _read_numbers(without_words(), dims, promised, progress)
    if promised is not None and len(words) != min(promised, most or promised):
        raise _cut_short(promised, len(words))
    return words, vectors


def is_binary(head: bytes) -> bool:
    """Whether a file that begins so is word2vec's binary format. A saved model is refused."""
    for magic, (what, hint) in _MODELS.items():
        if head.startswith(magic):
            raise WorkbenchError(f"The file is {what}, and no list of vectors.", hint)
    if not (header := _BINARY_HEADER.match(head)):
        return False
    rows, dims = head[header.end() :], int(header[2])
    line = rows.lstrip().partition(b"\n")[0].decode(errors="replace")
    if _parse([" ".join(line.split()[-dims:])], dims) is not None:
        return False
    return bool(_NOT_IN_NUMBERS.search(rows.partition(b" ")[2][: 4 * dims]))


def read_binary_vectors(
    stream: IO[bytes], most: int | None = None, progress: Progress = silent
) -> tuple[list[str], Floats]:
    """After the header, each word has a space, then its numbers as little-endian floats."""
    promised, dims = map(int, stream.readline().split())
    wanted = min(promised, most or promised)
    words: list[str] = []
    numbers = bytearray()
    for word, vector in islice(_binary_rows(stream, 4 * dims), wanted):
        if len(words) % BATCH_LINES == 0:
            progress("Reading vectors", len(words), wanted)
        # The original program cuts a long word short, even inside a letter.
        words.append(word.lstrip(b"\n").decode(errors="replace"))
        numbers += vector
    if len(words) != wanted or not words:
        raise _cut_short(promised, len(words))
    vectors = np.frombuffer(numbers, "<f4").reshape(wanted, dims)
    if not (is_sound := np.maximum(vectors.max(axis=1), -vectors.min(axis=1)) < _LARGEST).all():
        raise WorkbenchError(
            f"The vector of {words[is_sound.argmin()][:40]!r} does not hold finite numbers.",
            "Binary word2vec has numbers of 4 bytes. Save the vectors so, or as text.",
        )
    return words, vectors


def _binary_rows(stream: IO[bytes], size: int) -> Iterator[tuple[bytes, bytes]]:
    data = b""
    while len(data) < size + _LONGEST_WORD and (more := stream.read(_BYTES_AT_A_TIME)):
        data, start = data + more, 0
        while 0 <= (space := data.find(b" ", start)) < len(data) - size:
            yield data[start:space], data[space + 1 : space + 1 + size]
            start = space + 1 + size
        data = data[start:]


def read_rows(lines: Iterable[str], most: int | None = None, progress: Progress = silent) -> Floats:
    """The first `most` lines of a file that holds only numbers."""
    numbered = _filled(lines)
    opening = list(islice(numbered, 1))
    dims = len(opening[0][1].split()) if opening else 0
    return _read_numbers(islice(chain(opening, numbered), most), dims, None, progress)


def _filled(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    stripped = (line.rstrip(" \t\r\n").replace("\t", " ") for line in lines)
    return ((number, line) for number, line in enumerate(stripped, 1) if line)


def _read_numbers(
    lines: Iterator[tuple[int, str]], dims: int, total: int | None, progress: Progress
) -> Floats:
    batches: list[Floats] = []
    while batch := list(islice(lines, BATCH_LINES)):
        progress("Reading vectors", len(batches) * BATCH_LINES, total)
        vectors = _parse([line for _, line in batch], dims)
        if vectors is None:
            raise _bad_line(next(n for n, line in batch if _parse([line], dims) is None), dims)
        batches.append(vectors)
    if not batches:
        raise WorkbenchError("The file holds no vectors.", LAYOUT)
    return np.concatenate(batches)


def _parse(lines: list[str], dims: int) -> Floats | None:
    if not all(lines):
        return None
    try:
        vectors = np.loadtxt(lines, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    return vectors if vectors.shape[1] == dims and (np.abs(vectors) < _LARGEST).all() else None


def _cut_short(promised: int, found: int) -> WorkbenchError:
    return WorkbenchError(
        f"The header promises {promised:,} vectors, but the file holds {found:,}.",
        "It may have been cut short: copy it again, or correct its first line.",
    )


def _bad_line(number: int, dims: int) -> WorkbenchError:
    return WorkbenchError(
        f"Line {number:,} does not hold a vector of {dims or 'some'} finite numbers.",
        f"{LAYOUT} In a .vecs file it should hold the numbers alone.",
    )
