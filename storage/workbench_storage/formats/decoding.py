"""A file's bytes as text."""

import codecs
import io
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.files import File
from workbench_storage.formats.records import START, Offset
from workbench_storage.formats.streams import CHUNK

_EXAMINED = 64 << 20
_SMALL = CHUNK // 4
_ENCODING_HINT = "Name its encoding with --encoding, such as cp1252, utf-8 or utf-16."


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

    def chunks(self, offset: Offset = START) -> Iterator[str]:
        is_small = self.file.size < _SMALL and self.file.decompressor is None
        if is_small and not offset.size:  # A folder's many small files are each decoded once.
            return iter([self._whole])
        return self._decoded(offset)

    @cached_property
    def _whole(self) -> str:
        return "".join(self._decoded(START))

    def _decoded(self, offset: Offset) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        translator = io.IncrementalNewlineDecoder(decoder, translate=not self._keeps_returns)
        for number, data in enumerate(chain(self.file.pieces(offset.size), [b""])):
            try:
                text = translator.decode(data, final=not data)
            except UnicodeError as error:
                raise self._undecodable() from error
            yield text.removeprefix("\ufeff") if number == 0 else text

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
        return next(self.chunks())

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
            f"{self.file.relative}, line {line}: this is not {self.encoding} text.", _ENCODING_HINT
        )


def _detected(file: File) -> str:
    import chardet

    encoding = chardet.detect(file.head(_EXAMINED), max_bytes=_EXAMINED)["encoding"]
    if encoding is None:
        raise NotTextError(
            file.relative,
            "not a text file",
            "Save it as plain text, CSV or xlsx. If it is text, name its --encoding.",
        )
    # ASCII is UTF-8 that has not needed an accent yet.
    return "utf-8" if encoding == "ascii" else codecs.lookup(encoding).name


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise WorkbenchError(f"There is no encoding named {encoding!r}.", _ENCODING_HINT) from error
    return codecs.lookup(encoding).name
