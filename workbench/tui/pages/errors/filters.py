"""The line typed after `/` in the error browser, as options of `errors`."""

import re
from collections.abc import Mapping

from workbench.commands.call import Call

HINT = "a word, sure>0.9, marked, mark=NAME, or a condition like stars=5"
SETS_HINT = "missed=LABEL, extra=LABEL, a word, marked, or a condition"

_SURE = re.compile(r"(?:^|\s)(?:sure|confidence)\s*([<>])=?\s*(\d*\.?\d+)(%?)(?!\S)")
_MARK = re.compile(r"(?:^|\s)(?:marked|mark=(\S+))(?!\S)")
_CONDITION = re.compile(r"\w\s*(?:[<>=]=?|!=)\s*[\w'\"-]|\w\s+in\s*\(")
_MISTAKEN = re.compile(r'(?:^|\s)(missed|extra)=(?:"([^"]*)"|(\S+))(?!\S)')
_OPTION_FOR = {"missed": "label", "extra": "predicted"}
_NAMES = ("word", "where", "min_confidence", "max_confidence", "mark")


def parse_filter(line: str, *, several: bool = False) -> dict[str, object]:
    """Every filter that the line can set; those that it leaves out are cleared."""
    options: dict[str, object] = dict.fromkeys(_NAMES)
    if several:
        given = {kind: quoted or bare for kind, quoted, bare in _MISTAKEN.findall(line)}
        options |= {option: given.get(kind) for kind, option in _OPTION_FOR.items()}
        line = _MISTAKEN.sub("", line)
    for sign, number, percent in _SURE.findall(line):
        share = float(number) / (100 if percent else 1)
        options["min_confidence" if sign == ">" else "max_confidence"] = share
    if marked := _MARK.search(line):
        options["mark"] = marked[1] or "any"
    if rest := _MARK.sub("", _SURE.sub("", line)).strip():
        if _CONDITION.search(rest):
            options["where"] = re.sub(r"^and\s+|\s+and$", "", rest)
        else:
            options["word"] = rest
    return options


def filter_line(call: Call, *, several: bool = False) -> str:
    word, where, least, most, mark = map(call.value, _NAMES)
    labels = {kind: call.value(option) for kind, option in _OPTION_FOR.items() if several}
    parts = [
        *(f'{kind}="{x}"' if " " in x else f"{kind}={x}" for kind, x in labels.items() if x),
        word,
        where,
        None if least is None else f"sure>{least:g}",
        None if most is None else f"sure<{most:g}",
        mark and ("marked" if mark == "any" else f"mark={mark}"),
    ]
    return " ".join(filter(None, parts))


def narrowing(call: Call, names: Mapping[str, str], *, several: bool) -> str:
    """All that keeps some predictions out of the list, for a title. `names` are short ones."""
    label, said = map(call.value, _OPTION_FOR.values())
    true, given = _OPTION_FOR if several and call.value("show") == "wrong" else ("true", "said")
    parts = [
        label and f"{true} {names[label]}",
        said and f"{given} {names[said]}",
        filter_line(call),
        call.value("duplicates") and "duplicates",
        call.value("part") == "dev" and "dev",
    ]
    return ", ".join(filter(None, parts))
