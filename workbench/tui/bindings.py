"""Textual's bindings, made only from the table of keys."""

from textual.binding import Binding

from workbench.results.keys import Key


def bind_number(number: int, action: str, label: str, tooltip: str = "") -> Binding:
    return Binding(str(number), action, label, tooltip=tooltip, id=Key.NUMBERED.name)


def bind(
    key: Key, action: str, label: str, tooltip: str = "", *, show: bool = True, shown: str = ""
) -> Binding:
    """`label` says at the foot what the key's one meaning comes to on this page."""
    return Binding(
        ",".join(key.pressed),
        action,
        label,
        show=show,
        key_display=shown or key.shown,
        tooltip=tooltip,
        id=key.name,
    )
