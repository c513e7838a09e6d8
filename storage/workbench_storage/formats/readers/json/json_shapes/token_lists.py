"""A sentence as a list of tokens with lists of their tags, as on the Hugging Face hub."""

from typing import Any

from workbench_storage.formats.columns.choosing import TEXT_NAMES
from workbench_storage.formats.columns.text_cells import MarkedText
from workbench_storage.formats.given_tokens import TAG, GivenTokens, spells
from workbench_storage.formats.readers.json.json_shapes import Notify
from workbench_storage.formats.records import Record

_NAMES = ("tokens", "words", "token")
KEYS = frozenset(_NAMES)

# The first of these that a row has is also its tag.
_LAYERS = {
    TAG: ("pos_tags", "pos", "tags", "tag", "labels", "label", "stanford_pos"),
    "pos": ("upos",),
    "xpos": ("xpos",),
    "ent": ("ner_tags", "ner", "stanford_ner"),
    "chunk": ("chunk_tags",),
    "lemma": ("lemmas", "lemma"),
    "dep": ("deprel", "stanford_deprel"),
}


def rows(value: Record, notify: Notify) -> list[Record] | None:
    name = next((name for name in _NAMES if _is_strings(value.get(name))), None)
    if name is None:
        return None
    words = value[name]
    kept = [at for at, word in enumerate(words) if word.strip()]
    row, annotations = dict(value), {}
    for layer, names in _LAYERS.items():
        for column in names:
            if isinstance(value.get(column), list) and len(value[column]) == len(words):
                cells = row.pop(column)
                annotations[layer] = ["" if cells[at] is None else str(cells[at]) for at in kept]
    written = value["text"] if isinstance(value.get("text"), str) else ""
    if not annotations and any(isinstance(value.get(other), str) for other in TEXT_NAMES):
        return None
    if written:
        if not spells(words, written):
            return [row]  # Pieces of words, say, which cannot be laid along the text.
        del row[name]
    tags = (annotations[layer] for layer in (TAG, "pos", "xpos", "ent") if layer in annotations)
    tokens = GivenTokens()
    tokens.add([words[at].strip() for at in kept], annotations | {TAG: next(tags, [])}, written)
    return [row | {"text" if written else name: MarkedText(tokens.document())}]


def _is_strings(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(x, str) for x in value)
