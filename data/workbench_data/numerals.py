"""Numbers written with a decimal comma."""

import re

# 1,200 could be either of two numbers.
COMMA_NUMBER = re.compile(r"-?[0-9]{1,15},(?![0-9]{3}$)[0-9]+")


def with_decimal_point(text: str) -> str:
    """4,5 as 4.5, for a place that needs a number. Any other text is left as it is."""
    return text.replace(",", ".") if "," in text and COMMA_NUMBER.fullmatch(text) else text
