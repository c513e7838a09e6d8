"""A conversation in ChatGPT's export: a tree of messages, of which one branch was kept."""

import re
from collections.abc import Iterator

from workbench_storage.formats.columns.text_cells import MarkedText, Turn, conversation, words_in
from workbench_storage.formats.readers.json.json_shapes import Notify, chats, object_at
from workbench_storage.formats.records import Record

KEYS = frozenset(("mapping",))

_CITATION = re.compile(r" ?(?:\ue200[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】)")


def rows(value: Record, notify: Notify) -> list[Record] | None:
    nodes = object_at(value, "mapping")
    if not (nodes and all(isinstance(n, dict) and "children" in n for n in nodes.values())):
        return None
    notify(chats.NOTICE)
    messages = reversed(list(_branch(nodes, value.get("current_node") or list(nodes)[-1])))
    row = {
        "text": MarkedText(conversation(map(_turn, filter(_is_shown, messages)))),
        "title": value.get("title"),
        "date": value.get("create_time"),
        "conversation_id": value.get("conversation_id") or value.get("id"),
        "model": value.get("default_model_slug"),
    }
    return [row]


def _branch(nodes: Record, last: object) -> Iterator[Record]:
    """From the last message to the first. Answers that were asked for again lie elsewhere."""
    unvisited = dict(nodes)
    while node := unvisited.pop(str(last), None):
        yield object_at(node, "message")
        last = node.get("parent")


def _is_shown(message: Record) -> bool:
    is_hidden = object_at(message, "metadata").get("is_visually_hidden_from_conversation")
    return not is_hidden and message.get("recipient") in ("all", None)


def _turn(message: Record) -> Turn:
    text = words_in(object_at(message, "content").get("parts"))
    fields = {"role": object_at(message, "author").get("role")}
    return Turn(_CITATION.sub("", text), fields)
