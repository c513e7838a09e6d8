"""A text with labelled spans, as doccano, Prodigy and spaCy write them."""

from collections.abc import Iterable
from typing import Any

from workbench_data.documents import Document, Region
from workbench_storage.formats.columns.choosing import TEXT_NAMES
from workbench_storage.formats.columns.text_cells import MarkedText
from workbench_storage.formats.readers.json.json_shapes import Notify
from workbench_storage.formats.records import Record

_NAMES = ("label", "labels", "entities", "ents", "spans", "annotations", "cats")
KEYS = frozenset(_NAMES)
NOTICE = (
    "Labelled spans are kept with the text, and are no label. The field `spans` has their kinds."
)

_KIND = ("label", "labels", "type", "entity", "tag")


def rows(value: Record, notify: Notify) -> list[Record] | None:
    if list not in map(type, value.values()):
        return None
    texts = (name for name in ("text", *value) if name in TEXT_NAMES or name == "data")
    if (text := next((name for name in texts if isinstance(value.get(name), str)), None)) is None:
        return None
    row, regions = dict(value), []
    for name in _NAMES:
        if (found := spans_in(value.get(name))) is not None:
            regions += found
            del row[name]
    if regions:
        notify(NOTICE)
        row |= with_spans(text, value[text], regions)
    if classes := _classes(row):
        row["label"] = classes
    return [row] if row != value else None


def spans_in(value: Any) -> list[Region] | None:
    """None unless it is a list of spans, which may be empty."""
    if not isinstance(value, list):
        return None
    regions = []
    for item in value:
        if isinstance(item, dict):
            start, stop = (item.get(end, item.get(f"{end}_offset")) for end in ("start", "end"))
            item = [start, stop, next((item[key] for key in _KIND if key in item), None)]
        match item:
            case [int(start), int(stop), kinds, *_]:
                for kind in kinds if isinstance(kinds, list) else [kinds]:
                    regions.append(Region("span", start, stop, {"label": str(kind or "")}))
            case _:
                return None
    return regions


def with_spans(name: str, text: str, regions: Iterable[Region]) -> Record:
    """The cells of a text that has these spans."""
    inside = [region for region in regions if 0 <= region.start < region.stop <= len(text)]
    inside.sort(key=lambda region: (region.start, -region.stop))
    kinds = sorted({region.fields["label"] for region in inside})
    return {name: MarkedText(Document(text, regions=inside)), "spans": kinds}


def _classes(row: Record) -> list[Any]:
    """Take out the text's own labels, where doccano has another name for them."""
    if "label" in row or "labels" in row:
        return []
    if isinstance(row.get("cats"), list):
        return list(row.pop("cats"))
    given = row.get("annotations")
    if isinstance(given, list) and all(isinstance(a, dict) and "label" in a for a in given):
        return [annotation["label"] for annotation in row.pop("annotations")]
    return []
