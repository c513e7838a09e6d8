"""A Discord channel as DiscordChatExporter writes it, and the messages in Discord's own package."""

import re

from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.exports.chat_logs import (
    OPENING,
    holds_message_list,
    json_layout,
)
from workbench_storage.formats.readers.json.json_shapes import object_at, objects_at
from workbench_storage.formats.records import Layout, Record

_PACKAGE = re.compile(r'\s*\[\s*\{\s*"ID":\s*"?\d+"?,\s*"Timestamp":\s*"[^"]*",\s*"Contents"')
_CHANNEL = re.compile(r'"guild":\s*\{|"isBot":')
_REFERENCE = re.compile(r"<(?:a?(:\w+:)|([@#])[!&]?)(\d+)>")
_WRITTEN = (None, "Default", "Reply", 0, 19)


def looks_like(given: Input) -> bool:
    head = given.text.head
    return bool(
        _PACKAGE.match(head) or (holds_message_list(head) and _CHANNEL.search(head, 0, OPENING))
    )


def root_shown_by(file: File) -> str | None:
    """The package has the account's details and activity beside its folder of messages."""
    if file.name != "channel.json" or file.folder.split("/")[-2].lower() != "messages":
        return None
    messages = file.folder.rpartition("/")[0]
    is_whole = file.sibling("../../account/user.json") or file.sibling("../../Account/user.json")
    return messages.rpartition("/")[0] if is_whole else messages


def holds_messages(file: File) -> bool:
    return file.name in ("messages.json", "messages.csv")


def read(given: Input) -> Layout:
    return json_layout(given, _row)


def _row(message: Record, chat: Record) -> Record:
    names = {str(user.get("id")): user.get("name") for user in objects_at(message, "mentions")}
    text = str(message.get("content") or message.get("Contents") or "")
    shown = _REFERENCE.sub(lambda m: m[1] or f"{m[2]}{names.get(m[3]) or m[3]}", text)
    return {
        "text": shown if message.get("type") in _WRITTEN else "",
        "date": message.get("timestamp") or message.get("Timestamp"),
        "sender": object_at(message, "author").get("name"),
        "is_bot": object_at(message, "author").get("isBot"),
        "chat": object_at(chat, "channel").get("name"),
        "id": message.get("id") or message.get("ID"),
        "reply_to": object_at(message, "reference").get("messageId"),
    }
