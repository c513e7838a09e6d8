"""Slack's export: a folder for each channel, with a file of messages for each day."""

import html
import re

from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.exports.chat_logs import OPENING, json_layout
from workbench_storage.formats.readers.json.json_scanner import Scanner
from workbench_storage.formats.readers.json.json_shapes import object_at
from workbench_storage.formats.records import Layout, Record

_TIME = re.compile(r'"ts":\s*"\d{10}\.\d{6}"')
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_REFERENCE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_WRITTEN = (None, "bot_message", "me_message", "thread_broadcast", "file_share", "reply_broadcast")

_NAMES: dict[tuple[str, int], dict[str, str]] = {}
"""Those of the last users.json, by its path and size. Thousands of days ask for the same one."""


def looks_like(given: Input) -> bool:
    head = given.text.head
    is_json = head.lstrip()[:1] == "[" or head.lstrip()[1:].lstrip().startswith('"ok"')
    return is_json and bool(_TIME.search(head, 0, OPENING)) and '"message"' in head


def root_shown_by(file: File) -> str | None:
    return file.folder if file.name == "channels.json" and file.sibling("users.json") else None


def holds_messages(file: File) -> bool:
    return bool(_DAY.fullmatch(file.name))


def read(given: Input) -> Layout:
    file = given.file
    users = file.sibling("../users.json")
    names = _names(users) if users else {}

    def as_shown(reference: re.Match[str]) -> str:
        sign, target, caption = reference.groups()
        shown = caption or names.get(target, target)
        return sign.replace("!", "@") + shown.lstrip("@") if sign else shown

    def row(message: Record, chat: Record) -> Record:
        text = str(message.get("text") or "") if message.get("subtype") in _WRITTEN else ""
        user = str(message.get("user") or message.get("username") or "")
        return {
            "text": html.unescape(_REFERENCE.sub(as_shown, text)),
            "date": message.get("ts"),
            "sender": names.get(user)
            or object_at(message, "user_profile").get("real_name")
            or user,
            "chat": file.folder_name if holds_messages(file) else None,
            "thread": message.get("thread_ts") and f"p{message['thread_ts']}".replace(".", ""),
        }

    return json_layout(given, row)


def _names(users: File) -> dict[str, str]:
    """Everyone's name, by id."""
    if (names := _NAMES.get((users.path, users.size))) is None:
        found = (user for _, user in Scanner(Text(users, "utf-8")).objects())
        names = {str(u.get("id")): str(u.get("real_name") or u.get("name")) for u in found}
        _NAMES.clear()
        _NAMES[users.path, users.size] = names
    return names
