"""Between plain text and the regular expressions that stand for just that."""

import re

_SIGNS = r"\\.^$*+?{}\[\]()|"
_LITERAL = rf"(?:[^{_SIGNS}]|\\[^\w])*+"


def escaped(text: str) -> str:
    """As a value between double quotes. Unlike `re.escape`, it leaves hyphens and spaces be."""
    return re.sub(rf'[{_SIGNS}"]', r"\\\g<0>", text)


def literals_of(pattern: str) -> list[str] | None:
    """The texts that an expression such as `a|b` lists, or None if it is more than a list."""
    if not re.fullmatch(rf"{_LITERAL}(?:\|{_LITERAL})*", pattern):
        return None
    listed = re.findall(rf"({_LITERAL})\|", pattern + "|")
    return [re.sub(r"\\(.)", r"\1", each, flags=re.DOTALL) for each in listed]


def required_text(pattern: str) -> str:
    """A run of letters that every match holds, such as ing for .*ing, or "" if none is plain.

    It has no sigma, whose small form depends on what follows.
    """
    if re.search(r"\(\?|[{\\]|\[[^\]]*\[|\[\^?\]", pattern):  # Flags, counts, escapes or odd sets.
        return ""
    outside, changes = re.sub(r"\[[^\]]*\]", ".", pattern), 1
    while changes:
        outside, changes = re.subn(r"\([^()]*\)", ".", outside)
    runs = [] if "|" in outside else re.findall(r"(?:[^\W\d_Σσς](?![?*]))+", outside)
    return max(runs, key=len, default="")
