"""The option that merges labels into classes, as text and as Python's dict."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from workbench.commands.parser import shell_words
from workbench.commands.python_forms import PythonForm, is_collection, scalars
from workbench.commands.signature import About
from workbench_data.errors import WorkbenchError
from workbench_storage.formats.values import as_label


def parse_map(text: str | None) -> dict[str, str]:
    """'1,2=neg 5=pos other' merges 1 and 2, renames 5, and keeps `other` as it is.

    Labels with commas or equals signs need the other form, a JSON object.
    """
    if text and text.startswith('{"'):
        with suppress(ValueError):
            return {source: str(target) for source, target in json.loads(text).items()}
    hint = "Write it like: --map '1,2=neg 5=pos', with double quotes around a label with spaces."
    merged: dict[str, str] = {}
    for group in shell_words(text or "", hint):
        sources, equals, target = group.partition("=")
        for source in sources.split(","):
            if not source or (equals and not target) or source in merged:
                raise WorkbenchError(f"{group!r} does not give each label one class.", hint)
            merged[source] = target or source
    return merged


def _label_map(classes: Mapping[Any, Any]) -> str:
    """Labels are spelled as `add` spells them, so that 5, 5.0 and "5" are one."""
    if not hasattr(classes, "items"):
        raise TypeError
    merged: dict[str | None, str | None] = {}
    for labels, target in classes.items():
        *sources, name = map(
            as_label, scalars([*labels, target] if is_collection(labels) else [labels, target])
        )
        if None in (*sources, name) or merged.keys() & sources:
            raise ValueError
        merged |= dict.fromkeys(sources, name)
    return json.dumps(merged, ensure_ascii=False) if merged else ""


_LABEL_MAP = PythonForm(
    "Mapping[Any, str]", 'a dict, such as {(1, 2): "neg", 5: "pos"}', _label_map
)
LabelMap = Annotated[str | None, About(python=_LABEL_MAP)]
