"""Which values a corpus's fields have, for offering them as choices."""

from collections import Counter

from workbench.corpus.comparisons import YES
from workbench.corpus.conditions import equals, parse_condition
from workbench.corpus.fields import label_text
from workbench.corpus.selection import Selection
from workbench_data.labels import each_label
from workbench_data.origins import is_origin_field

_MOST_CELLS = 1_000_000
"""Past this many values in all its fields, only a corpus's labels are counted for an offer."""
_MOST_COMPARED = 10_000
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


def near_miss(selection: Selection) -> str:
    """For a condition that picks nothing, a value that is spelt much like one that it asks for."""
    from difflib import get_close_matches

    for test in parse_condition(selection.where or "").equalities:
        column = selection.whole.divided_by([test.field]).field(test.field)
        if test.number is None and len(column.values) <= _MOST_COMPARED:
            spellings = {
                value.casefold(): value for value in column.present if isinstance(value, str)
            }
            wanted = test.wanted.casefold()
            if wanted and YES not in test.verdicts(column):
                longer = [spelling for spelling in spellings if wanted in spelling.split()]
                if close := get_close_matches(wanted, spellings, 1, 0.8) or longer:
                    return f"Did you mean {equals(test.field, spellings[close[0]])}? "
    return ""


def value_counts(selection: Selection, field: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, count in selection.field(field).counts().items():
        if text := label_text(value):
            counts.update(dict.fromkeys(each_label(text), count))
    return counts
