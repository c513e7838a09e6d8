"""Which values a corpus's fields have, for offering them as choices."""

from collections import Counter

from workbench.corpus.fields import label_text
from workbench.corpus.selection import Selection
from workbench_data.labels import each_label
from workbench_data.origins import is_origin_field

_MOST_CELLS = 1_000_000
"""Past this many values in all its fields, only a corpus's labels are counted for an offer."""
_EXAMPLES = 5


def field_counts(selection: Selection) -> dict[str, Counter[str] | None]:
    """Each field in use, with the documents of each value unless counting would take long."""
    names = [name for name in selection.field_names if not is_origin_field(name)]
    is_small = len(selection) * len(names) <= _MOST_CELLS
    counts = {n: value_counts(selection, n) if is_small or n == "label" else None for n in names}
    return {name: each for name, each in counts.items() if each is None or each}


def examples_of(counts: Counter[str]) -> str:
    more = ", …" if len(counts) > _EXAMPLES else ""
    return ", ".join(sorted(value for value, _ in counts.most_common(_EXAMPLES))) + more


def value_counts(selection: Selection, field: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, count in selection.field(field).counts().items():
        if text := label_text(value):
            counts.update(dict.fromkeys(each_label(text), count))
    return counts
