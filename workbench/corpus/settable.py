"""Which fields a user may set, and to what."""

from workbench_data.errors import WorkbenchError, unknown
from workbench_data.labels import each_label, joined_labels
from workbench_data.origins import is_origin_field, value_field
from workbench_storage.corpora import Corpus
from workbench_storage.formats.values import as_field_name, as_split

_OWN = ("label", "date", "split")


def check_settable(corpus: Corpus, field: str, *, is_new: bool = True) -> None:
    """`is_new` allows a field that no document has yet."""
    known = [*_OWN, *corpus.fields]
    if is_origin_field(field):
        raise WorkbenchError(
            f"{field!r} records who gave each {value_field(field)}, and cannot be set.",
            f"Set {value_field(field)!r}, or choose another name.",
        )
    if field in known:
        return
    if twin := next((name for name in known if name.lower() == field.strip().lower()), None):
        raise WorkbenchError(f"The corpus spells {field!r} as {twin!r}.", "Use that spelling.")
    if as_field_name(field) != field:
        raise WorkbenchError(
            f"Every document has its own {field.lower()}, which cannot be set.",
            "Choose another name for the field.",
        )
    if not field or field != field.strip() or not field.isprintable():
        raise WorkbenchError(f"{field!r} is no name for a field.", "Give one such as topic.")
    if not is_new:
        fault = unknown("field", field, ["label", *corpus.fields])
        raise WorkbenchError(fault.message, f"{fault.hint} To begin a field, add --new.")


def as_value(field: str, typed: str) -> str:
    """What was typed, as `add` would have read it from a file."""
    from workbench_storage.formats.dates import parse_date

    if field == "date":
        try:
            return parse_date(typed, None) or typed
        except ValueError:
            raise WorkbenchError(
                f"{typed!r} is not a date.", "Write 2014, 2014-03 or 2014-03-09."
            ) from None
    if field == "split":
        return as_split(typed) or typed
    if not (labels := joined_labels(filter(None, map(str.strip, each_label(typed))))):
        raise WorkbenchError(f"{typed!r} holds no label.", "Give at least one.")
    return labels
