"""The line typed after `/` in the error browser, as options of `errors`."""

import re

from workbench.commands.call import Call

HINT = "a word, sure>0.9, marked, mark=NAME, or a condition like stars=5"

_SURE = re.compile(r"(?:^|\s)(?:sure|confidence)\s*([<>])=?\s*(\d*\.?\d+)(%?)(?!\S)")
_MARK = re.compile(r"(?:^|\s)(?:marked|mark=(\S+))(?!\S)")
_CONDITION = re.compile(r"\w\s*(?:[<>=]=?|!=)\s*[\w'\"-]|\w\s+in\s*\(")
_NAMES = ("word", "where", "min_confidence", "max_confidence", "mark")


def parse_filter(line: str) -> dict[str, object]:
    """Every filter that the line can set; those that it leaves out are cleared."""
    options: dict[str, object] = dict.fromkeys(_NAMES)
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


def filter_line(call: Call) -> str:
    word, where, least, most, mark = map(call.value, _NAMES)
    parts = [
        word,
        where,
        None if least is None else f"sure>{least:g}",
        None if most is None else f"sure<{most:g}",
        mark and ("marked" if mark == "any" else f"mark={mark}"),
    ]
    return " ".join(filter(None, parts))
