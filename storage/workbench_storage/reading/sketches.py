"""A sample of a file's sentences, by which it is known again after editing or sorting.

The sample is the sentences with the smallest hashes, so files that share most of their
sentences share most of their samples, in whatever order or format they hold them.
"""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from workbench_data.documents import Document

_SIZE = 32
_FEWEST_SHARED = 3
_CHARACTERS_AT_ONCE = 200_000


class Sketch:
    def __init__(self, hashes: Sequence[int] = ()) -> None:
        self.hashes = list(hashes)

    def taking_in(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Pass documents on. `hashes` covers them all once the last has gone."""
        texts, characters = [], 0
        for document in documents:
            texts.append(document.text)
            characters += len(document.text)
            if characters > _CHARACTERS_AT_ONCE:
                self._add(texts)
                texts, characters = [], 0
            yield document
        self._add(texts)

    def _add(self, texts: list[str]) -> None:
        pieces = "\n".join(texts).encode().replace(b". ", b".\n").split(b"\n")
        bound = self.hashes[-1] if len(self.hashes) == _SIZE else 2**32
        small = filter(bound.__gt__, map(crc32, filter(None, map(bytes.strip, pieces))))
        self.hashes = sorted({*self.hashes, *small})[:_SIZE]


def sketch_of(documents: Iterable[Document]) -> list[int]:
    sketch = Sketch()
    for _ in sketch.taking_in(documents):
        pass
    return sketch.hashes


def are_mostly_the_same(one: Sequence[int], other: Sequence[int]) -> bool:
    """Whether over half of each file's sentences are in the other, as far as sketches show."""
    # Past the end of a full sketch, nothing is known of its file.
    bound = min((hashes[-1] for hashes in (one, other) if len(hashes) == _SIZE), default=2**32)
    first, second = ({value for value in hashes if value <= bound} for hashes in (one, other))
    shared = len(first & second)
    return shared >= _FEWEST_SHARED and 2 * shared > max(len(first), len(second))
