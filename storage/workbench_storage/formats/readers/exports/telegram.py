"""Telegram Desktop's export of a chat or of a whole account, as JSON or as HTML."""

import re
from collections.abc import Iterator
from typing import Any

from workbench_storage.formats.dates import is_date
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.documents.hypertext import parse_html
from workbench_storage.formats.readers.exports.chat_logs import (
    OPENING,
    holds_message_list,
    json_layout,
    message_layout,
)
from workbench_storage.formats.records import Layout, Offset, Record, Row

_CHAT = re.compile(
    r'"type":\s*"(?:(?:personal|bot)_chat|(?:private|public)_(?:(?:super)?group|channel)"'
    r'|saved_messages")|"text_entities":|"date_unixtime":'
)
_ACCOUNT = re.compile(r'"(?:contacts|chats|left_chats)":\s*\{\s*"(?:about|list)"')
_PAGE = re.compile(r'<div class="(?:page_body chat_page|message default clearfix)"|>Exported Data<')
_PAGE_NAME = re.compile(r"messages\d*\.html")
_TIME = re.compile(r"(\d\d)\.(\d\d)\.(\d{4}) ([\d:]{8})")


def looks_like(given: Input) -> bool:
    head = given.text.head
    if not head[:100].lstrip().startswith("{"):
        return False
    if _ACCOUNT.search(head, 0, OPENING):
        return True
    return holds_message_list(head) and bool(_CHAT.search(head, 0, OPENING))


def has_signature(file: File) -> bool:
    """Whether it is a page of messages, which is no ordinary HTML."""
    if not file.head(15).lower().startswith(b"<!doctype html>"):
        return False
    head = file.head(OPENING).decode(errors="replace")
    return bool(_PAGE.search(head)) and 'class="history"' in head


def root_shown_by(file: File) -> str | None:
    if file.name not in ("result.json", "messages.html", "export_results.html"):
        return None
    head = file.head(OPENING).decode(errors="replace")
    return (
        file.folder if any(opening.search(head) for opening in (_CHAT, _ACCOUNT, _PAGE)) else None
    )


def holds_messages(file: File) -> bool:
    return file.name == "result.json" or bool(_PAGE_NAME.fullmatch(file.name))


def read(given: Input) -> Layout:
    if given.text.head.startswith("<"):
        return message_layout(lambda offset: _rows_of_page(given, offset))
    return json_layout(given, _row)


def _row(message: Record, chat: Record) -> Record:
    return {
        "text": "" if message.get("type") == "service" else _words(message.get("text")),
        "date": message.get("date"),
        "sender": message.get("from") or message.get("from_id"),
        "chat": chat.get("name"),
        "message_id": message.get("id"),
        "reply_to": message.get("reply_to_message_id"),
        "forwarded_from": message.get("forwarded_from"),
    }


def _words(text: Any) -> str:
    """A text with links or bold type is a list of its pieces."""
    pieces = text if isinstance(text, list) else [text]
    return "".join(str((p.get("text") if isinstance(p, dict) else p) or "") for p in pieces)


def _rows_of_page(given: Input, offset: Offset) -> Iterator[Row]:
    page = parse_html("".join(given.text.chunks()))
    for line_break in page.css("br"):
        line_break.replace_with("\n")
    heading = page.css_first(".page_header .text")
    sender = None
    for number, message in enumerate(page.css(".message.default"), 1):
        # A run of one person's messages is signed once.
        if name := message.css_first(".message > .body > .from_name"):
            sender = name.text(deep=False).strip()
        text, date = message.css_first(".body > .text"), message.css_first(".body > .date")
        time = (date and date.attributes.get("title")) or ""
        # Telegram for macOS names the month, in the user's language.
        iso = found.expand(r"\3-\2-\1T\4") if (found := _TIME.match(time)) else None
        yield (
            number,
            {
                "text": text.text().strip() if text else "",
                "date": iso or (time if is_date(time) else None),
                "sender": sender,
                "chat": heading and heading.text().strip(),
                "message_id": (message.id or "").removeprefix("message"),
            },
        )
