"""A file's bytes as text."""

import codecs
import io
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.charsets import EXAMINED, encoding_of
from workbench_storage.formats.files import File
from workbench_storage.formats.records import START, Offset
from workbench_storage.formats.streams import CHUNK

_SMALL = CHUNK // 4
ENCODING_HINT = "Name its encoding with --encoding, such as cp1252, utf-8 or utf-16."


class NotTextError(WorkbenchError):
    """A picture, a scan or the like. In a folder it is passed over."""

    def __init__(self, name: str, what: str, hint: str) -> None:
        super().__init__(f"{name} is {what}.", hint)
        self.what = what


class Text:
    """A file decoded as it is read. Every line ends in a line feed, unless it `keeps_returns`."""

    def __init__(self, file: File, encoding: str | None, *, keeps_returns: bool = False) -> None:
        self.file, self._keeps_returns = file, keeps_returns
        self.encoding = _checked(encoding) if encoding else _detected(file)
        self._is_small = file.size < _SMALL and file.decompressor is None

    def chunks(self, offset: Offset = START) -> Iterator[str]:
        return iter([self.head]) if self._is_small and not offset.size else self._chunks(offset)

    def _chunks(self, offset: Offset) -> Iterator[str]:
        decoder = self._decoder()
        for number, data in enumerate(chain(self.file.pieces(offset.size), [b""])):
            text = self._decoded(decoder, data, is_last=not data)
            yield text.removeprefix("\ufeff") if number == 0 else text

    def _decoder(self) -> io.IncrementalNewlineDecoder:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        return io.IncrementalNewlineDecoder(decoder, not self._keeps_returns)

    def _decoded(self, decoder: io.IncrementalNewlineDecoder, data: bytes, *, is_last: bool) -> str:
        try:
            return decoder.decode(data, is_last)
        except UnicodeError as error:
            raise self._undecodable() from error

    def lines(self, offset: Offset = START) -> Iterator[str]:
        return chain.from_iterable(self._batches_of_lines(offset))

    def _batches_of_lines(self, offset: Offset) -> Iterator[list[str]]:
        unfinished: list[str] = []
        for chunk in self.chunks(offset):
            # Not splitlines, which also splits at U+0085 and form feeds inside a review.
            lines = chunk.split("\n")
            unfinished.append(lines[0])
            if sum(map(len, unfinished)) > limits.DOCUMENT_CHARACTERS:
                raise limits.too_long(self.file.relative, "a line", "Break it into shorter lines.")
            if len(lines) > 1:
                lines[0], unfinished = "".join(unfinished), [lines.pop()]
                yield lines
        if last := "".join(unfinished):
            yield [last]

    @cached_property
    def head(self) -> str:
        """The first megabyte or so, from which the format is recognised."""
        if not self._is_small:
            return next(self._chunks(START))
        whole, self.file.done = self.file.head(_SMALL), self.file.size
        return self._decoded(self._decoder(), whole, is_last=True).removeprefix("\ufeff")

    @cached_property
    def first_lines(self) -> list[str]:
        """Up to 200 whole lines from the start, without the blank ones."""
        lines = self.head.split("\n", 200)
        whole = lines[:-1] if len(lines) > 200 or len(self.head) > _SMALL else lines
        return [line for line in whole if line.strip()]

    @property
    def seekable(self) -> bool:
        """Whether reading can start at any line's first byte."""
        return self.file.decompressor is None and not self.encoding.startswith(
            ("utf-16", "utf-32", "iso2022")
        )

    def _undecodable(self) -> WorkbenchError:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        line = 1
        with self.file.open() as stream:
            try:
                while data := stream.read(CHUNK):
                    for piece in data.splitlines(keepends=True):
                        line += decoder.decode(piece).count("\n")
            except UnicodeError:
                pass  # `line` now holds the place of the failure
        return WorkbenchError(
            f"{self.file.relative}, line {line}: this is not {self.encoding} text.", ENCODING_HINT
        )


def _detected(file: File) -> str:
    head = file.head(EXAMINED)
    encoding = file.batch.encoding_of(head) if file.batch else encoding_of(head)
    if encoding is None:
        raise NotTextError(
            file.relative,
            "not a text file",
            "Save it as plain text, CSV or xlsx. If it is text, name its --encoding.",
        )
    return encoding


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise WorkbenchError(f"There is no encoding named {encoding!r}.", ENCODING_HINT) from error
    return codecs.lookup(encoding).name
