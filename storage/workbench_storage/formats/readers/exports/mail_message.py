"""One MIME message as its writer's words and its headers."""

import email
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime

from workbench_data.documents import Document
from workbench_storage.formats.readers.documents.hypertext import parse_html, text_of_html
from workbench_storage.formats.readers.exports.replies import own_words

_FIELDS = {
    "from": "sender",
    "to": "to",
    "cc": "cc",
    "subject": "subject",
    "newsgroups": "newsgroups",
}
_FIELDS |= {"message-id": "message_id", "in-reply-to": "reply_to", "x-gmail-labels": "gmail_labels"}
_REPEATED = (
    ":is(blockquote[type=cite], .gmail_quote, .yahoo_quoted, .protonmail_quote, .moz-cite-prefix,"
    " .gmail_signature, .gmail_signature_prefix, .moz-signature, #Signature)"
)
_INLINE_PICTURE = re.compile(r"\[(?:cid|image):[^\[\]\n]*\]")
_LONGEST_SENDER, _LONGEST_ENCODED = 400, 10_000
"""Characters of a header. `email` recurses on the one, and takes quadratic time on the other."""
_SURROGATES = re.compile("[\ud800-\udfff]")


def read_message(data: bytes, encoding: str | None) -> tuple[Document, dict[str, str]]:
    """`encoding` is for the parts that do not name theirs."""
    try:
        message = email.message_from_bytes(data)
        body = _body(message, encoding)
    except RecursionError:
        return Document(""), {}
    raw = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    headers = {
        field: _decoded(raw[name], encoding) for name, field in _FIELDS.items() if name in raw
    }
    if "from" in raw:
        # Parted before it is decoded, since an encoded name may hold a comma.
        name, address = (
            _decoded(each, encoding) for each in parseaddr(raw["from"][:_LONGEST_SENDER])
        )
        headers |= {"sender": name or address or headers["sender"], "address": address.lower()}
    with suppress(KeyError, ValueError, OverflowError):
        headers["date"] = parsedate_to_datetime(raw["date"]).isoformat()
    return own_words(body), headers


def _body(message: Message, encoding: str | None) -> str:
    """A part with a file's name is an attachment, unless there is no other."""
    parts = list(_shown(message))
    written = [part for part in parts if not part.get_filename()] or parts[:1]
    return "\n\n".join(_text(part, encoding).strip("\n") for part in written)


def _shown(part: Message) -> Iterator[Message]:
    """The parts of text that a mail program shows. Of alternatives the first, which is plain."""
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment":
        return
    if kind.startswith("multipart/") and part.is_multipart():
        found = [list(_shown(each)) for each in part.get_payload() if isinstance(each, Message)]
        if kind in ("multipart/alternative", "multipart/related"):
            found = [ps for ps in found if any(str(p.get_payload()).strip() for p in ps)][:1]
        yield from (each for parts in found for each in parts)
    elif kind in ("text/plain", "text/html"):
        yield part


def _text(part: Message, encoding: str | None) -> str:
    data = part.get_payload(decode=True)
    text = _as_text(data if isinstance(data, bytes) else b"", part.get_content_charset(), encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if part.get_content_subtype() == "html":
        return _text_of_page(text)
    if str(part.get_param("delsp")).lower() == "yes":  # Its lines may be broken inside words.
        text = re.sub(r"(?m)^(?!>|-- $)(.*) \n", r"\1", text)
    return _INLINE_PICTURE.sub("", text)


def _text_of_page(html: str) -> str:
    page = parse_html(html)
    for node in reversed(page.css(_REPEATED)):  # The inner ones go first.
        node.decompose()
    return text_of_html(page.html or "")


def _decoded(header: str, encoding: str | None) -> str:
    if not header.isascii():
        header = _as_text(header.encode(errors="surrogateescape"), "utf-8", encoding)
    if "=?" in header:
        from email.policy import default

        header = str(default.header_factory("subject", " ".join(header[:_LONGEST_ENCODED].split())))
    return " ".join(header.split())


def _as_text(data: bytes, declared: str | None, given: str | None) -> str:
    """Old mail often names no charset, or the wrong one."""
    # As in browsers, since Windows calls its own encodings by these names.
    declared = {"iso-8859-1": "cp1252", "gb2312": "gb18030"}.get(declared or "", declared)
    with suppress(LookupError, ValueError):
        return _SURROGATES.sub("\ufffd", data.decode(declared or given or "utf-8"))
    import chardet

    return data.decode(given or chardet.detect(data)["encoding"] or "utf-8", errors="replace")
