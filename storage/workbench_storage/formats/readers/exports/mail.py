"""Mail and news: a mailbox, or one message to a file as in .eml files and Maildirs."""

import re
from collections.abc import Iterator

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.attributes import Describer
from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.text.plain import passages
from workbench_storage.formats.records import Layout, Offset, Row
from workbench_storage.formats.streams import buffered

_ENVELOPE = re.compile(
    rb"From (?:[^\r\n]{0,200} (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? "
    rb"[\w ]{5,12} \d\d?:\d\d[^\r\n]{0,50}"
    rb"|[^\s@]+@\S+ *)\r?\n"
)
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:(?P<size>\d{1,10}) *\n)?(?=[A-Za-z][\w-]{1,60}:)")
_HEADER = re.compile(rb"([!-9;-~]+):([^\n]*\n(?:[ \t][^\n]*\n)*+)")
_SENDER_AND_SUBJECT = re.compile(rb"(?m)^From: [^\n]*@[^\n]*\nSubject: ")
_BY_A_PROGRAM = {
    b"message-id",
    b"received",
    b"mime-version",
    b"newsgroups",
    b"lines",
    b"return-path",
}
_TELLING = ({b"received", b"return-path"}, {b"mime-version", b"content-type"})
_EXAMINED = 1 << 16
_LARGEST_MESSAGE = 4 * limits.DOCUMENT_CHARACTERS
"""Bytes, attachments included."""
_OUTLOOK = (".pst", ".ost", ".olm")


def has_signature(file: File) -> bool:
    head = file.head(260)
    if _ENVELOPE.match(head):
        return True
    if not (opening := _OPENING.match(head)) or file.suffix in (".mht", ".mhtml"):  # web pages
        return False
    head, at, headers = file.head(_EXAMINED), opening.end(), {}
    while header := _HEADER.match(head, at):
        headers[header[1].lower()], at = header[2], header.end()
    if any(headers.keys() >= pair for pair in _TELLING):
        return True
    # A memo has From and Subject too, but no address.
    is_sent = b"@" in headers.get(b"from", b"") or not _BY_A_PROGRAM.isdisjoint(headers)
    return (
        is_sent
        and b"from" in headers
        and not headers.keys().isdisjoint((b"subject", b"date", b"to"))
    )


def root_shown_by(file: File) -> str | None:
    """A Maildir keeps a server's indexes beside its messages."""
    above, _, folder = file.folder.rpartition("/")
    return above if folder in ("cur", "new") and re.match(r"\d{9,}[._]", file.name) else None


def holds_messages(file: File) -> bool:
    return file.folder_name in ("cur", "new")


def read(given: Input) -> Layout:
    from workbench_storage.formats.readers.exports.mail_message import (
        read_message,
    )  # slow to import

    file, options = given.file, given.options
    if file.suffix in _OUTLOOK:
        raise NotTextError(
            file.relative, "an Outlook mailbox", "Convert it to mbox, as readpst does."
        )
    if file.suffix == ".msf":
        raise NotTextError(file.relative, "the index of a mailbox", f"Add {file.stem} itself.")
    has_envelopes, describe = bool(_ENVELOPE.match(file.head(260))), Describer(options)
    if file.size and not (has_envelopes or _OPENING.match(file.head(260))):
        raise NotTextError(
            file.relative,
            "no mail, since it does not begin with headers",
            "Export it again from the mail program, or pass --input-format text.",
        )
    # Some collections have a file for each message, and its envelope in it.
    is_mailbox = has_envelopes and not (file.in_collection and _holds_one_message(file))
    cut = options.unit if options.unit in ("line", "paragraph") else None

    if not has_envelopes and len(_SENDER_AND_SUBJECT.findall(file.head(_EXAMINED))) > 2:
        describe.notices.append(
            f"{file.relative} was read as one mail, but seems to hold several. An mbox, or a file "
            "for each, would keep them apart."
        )

    def rows(offset: Offset) -> Iterator[Row]:
        for line, data in _messages(file) if has_envelopes else [(1, _only_message(file))]:
            document, headers = read_message(data, options.encoding)
            if cut:
                for _, lines in passages(document.text.split("\n"), cut, file.relative):
                    yield line, describe(Document("\n".join(lines)), headers)
                continue
            describe(document, headers)
            # One article in the folders of two newsgroups belongs to both classes.
            if is_mailbox and not options.id and not file.folders:
                document.key = headers.get("message_id")
            yield line, document

    unit = cut or ("message" if is_mailbox else "file")
    report = {"unit": unit, "left_out": "headers, quotations, signatures and attachments"}
    return Layout(rows, has_columns=False, report=report, notices=describe.notices)


def _holds_one_message(file: File) -> bool:
    head = file.head(_EXAMINED)
    return len(head) < _EXAMINED and len(_ENVELOPE.findall(head)) == 1


def _only_message(file: File) -> bytes:
    if len(data := file.head(_LARGEST_MESSAGE + 1)) > _LARGEST_MESSAGE:
        raise _too_large(file)
    opening = _OPENING.match(data)
    # Apple Mail writes the message's size before it, and its own notes after it.
    return data[opening.end() :][: int(opening["size"] or len(data))] if opening else data


def _messages(file: File) -> Iterator[tuple[int, bytes]]:
    """Each with the number of its first line."""
    with file.open() as stream:
        lines = buffered(stream)
        start, message = 1, bytearray()
        for number, line in enumerate(iter(lambda: lines.readline(_LARGEST_MESSAGE), b""), 1):
            if line.startswith(b"From ") and _ENVELOPE.match(line):
                if message:
                    yield start, bytes(message)
                start, message = number, bytearray()
            else:
                message += line[1:] if line.startswith(b">From ") else line
                if len(message) > _LARGEST_MESSAGE:
                    raise _too_large(file)
        if message:
            yield start, bytes(message)


def _too_large(file: File) -> WorkbenchError:
    return WorkbenchError(
        f"{file.relative} has a message of more than {_LARGEST_MESSAGE:,} bytes, the limit.",
        "Remove its attachments in your mail program.",
    )
