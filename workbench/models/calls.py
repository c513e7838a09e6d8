"""The call that made a stored model, and the call that shows it."""

from workbench.commands.call import Call
from workbench.commands.catalogue import find_feature
from workbench.commands.effects import without_consent
from workbench.commands.parser import call_from_json
from workbench.models.kinds import kind_of
from workbench_data.errors import WorkbenchError
from workbench_storage.models import ModelRecord


def stored_call(record: ModelRecord) -> Call:
    match record.call:
        case {"feature": str(), "arguments": dict()}:
            return call_from_json(record.call)
    raise WorkbenchError(f"The store does not say how the {record.kind} {record.name!r} was made.")


def is_made_by(record: ModelRecord, call: Call) -> bool:
    """Whether a stored model came from this very call."""
    try:
        stored = stored_call(record)
        return stored.function is call.function and (
            without_consent(stored) == without_consent(call)
        )
    except WorkbenchError:  # its options are not this release's
        return False


def overview_of(record: ModelRecord) -> Call | None:
    """The call that shows a stored model without making it again."""
    if (kind := kind_of(record)) is None:
        return None
    feature = find_feature(kind.overview)
    return Call(feature.function, **{next(iter(feature.options)): record.name})
