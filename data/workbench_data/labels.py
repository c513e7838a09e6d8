"""Several labels as one value: a JSON list, which any SQL client and any export can hold."""

import json
from collections.abc import Iterable
from functools import lru_cache

POLARITIES = {"pos": "positive", "neg": "negative", "neu": "neutral", "neut": "neutral"}
"""The short forms of labels that everyone uses, and that pretrained models do not know."""


def joined_labels(labels: Iterable[str]) -> str | None:
    """One label stands for itself."""
    distinct = list(dict.fromkeys(labels))
    if len(distinct) > 1:
        return json.dumps(distinct, ensure_ascii=False)
    return distinct[0] if distinct else None


def labels_in(value: object) -> tuple[str, ...] | None:
    """The labels of a value that is a list of them."""
    return _parsed(value) if isinstance(value, str) and value.startswith('["') else None


def each_label(label: str | None) -> tuple[str, ...]:
    return () if label is None else labels_in(label) or (label,)


def exactly(label: str) -> str:
    """How a condition asks for this label and no other beside it."""
    return json.dumps(each_label(label), ensure_ascii=False)


@lru_cache(maxsize=1 << 14)
def _parsed(value: str) -> tuple[str, ...] | None:
    try:
        items = json.loads(value)
    except (ValueError, RecursionError):
        return None
    return tuple(items) if all(isinstance(x, str) for x in items) else None
