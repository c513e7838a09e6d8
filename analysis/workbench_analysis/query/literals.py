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
