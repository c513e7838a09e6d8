"""The messages in a download from Facebook or Instagram."""

import re
from contextlib import suppress
from typing import Any

from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.exports.chat_logs import holds_message_list, json_layout
from workbench_storage.formats.records import Layout, Record

_NAME = re.compile(r"message_\d+\.json")
_THREAD = re.compile(r"(.*/messages)/[a-z2_]+/[^/]+")
_WRITTEN = (None, "Generic", "Share", "text", "link", "media")
_SERVICE = re.compile(
    r"(?:.{1,80} sent an attachment\.|Liked a message|(?:.{1,80} r|R)eacted \S+ to your message) ?"
)


def looks_like(given: Input) -> bool:
    head = given.text.head
    telling = (('"sender_name"', '"timestamp_ms"'), ('"senderName"', '"isUnsent"'))
    return holds_message_list(head) and any(a in head and b in head for a, b in telling)


def root_shown_by(file: File) -> str | None:
    thread = _THREAD.fullmatch(file.folder) if holds_messages(file) else None
    return thread[1] if thread else None


def holds_messages(file: File) -> bool:
    return bool(_NAME.fullmatch(file.name))


def read(given: Input) -> Layout:
    return json_layout(given, _row)


def _row(message: Record, chat: Record) -> Record:
    text = _mended(message.get("content") or message.get("text"))
    is_unsent = message.get("is_unsent") or message.get("isUnsent")
    is_service = message.get("type") not in _WRITTEN or "call_duration" in message
    return {
        "text": "" if is_unsent or is_service or _SERVICE.fullmatch(text) else text,
        "date": message.get("timestamp_ms") or message.get("timestamp"),
        "sender": _mended(message.get("sender_name") or message.get("senderName")),
        "chat": chat.get("threadName"),
    }


def _mended(value: Any) -> str:
    """Facebook writes each byte of UTF-8 as if it were a character."""
    text = str(value or "")
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text
