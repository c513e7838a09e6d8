"""A conversation as a list of messages: OpenAI's `messages`, ShareGPT's `conversations`."""

from collections.abc import Iterator
from hashlib import blake2b

from workbench_data.documents import Document
from workbench_storage.formats.columns.text_cells import TURN, MarkedText, conversation, turns_in
from workbench_storage.formats.readers.json.json_shapes import Notify
from workbench_storage.formats.records import Record

_NAMES = (
    "messages",
    "conversations",
    "conversation",
    "chat_messages",
    "dialogue",
    "dialog",
    "turns",
    "utterances",
    "contents",
)

KEYS = frozenset(_NAMES)
NOTICE = (
    "Each conversation is a document, without system prompts and tool calls. "
    "--unit line makes a document of each message, with its role."
)


def rows(value: Record, notify: Notify) -> list[Record] | None:
    for name in () if "text" in value else _NAMES:
        if turns := turns_in(value.get(name)):
            notify(NOTICE)
            others = {key: cell for key, cell in value.items() if key not in ("tools", "functions")}
            return [others | {name: MarkedText(conversation(turns))}]
    return None


def by_turn(records: list[Record]) -> Iterator[Record]:
    """A row for each message of those that are conversations."""
    for record in records:
        name, cell = next(
            ((n, c) for n, c in record.items() if isinstance(c, MarkedText)), ("", None)
        )
        said = [r for r in cell.document.regions if r.kind == TURN and not r.aside] if cell else []
        if not (cell and said):
            yield record
            continue
        # A conversation seldom has an id, and its place in the file may change.
        chat = {"chat": f"c{blake2b(cell.encode(), digest_size=6).hexdigest()}"}
        for number, turn in enumerate(said, 1):
            text = MarkedText(Document(cell[turn.start : turn.stop]))
            yield chat | record | {name: text, TURN: number, **turn.fields}
