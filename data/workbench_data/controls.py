"""Control and direction characters, which could drive a terminal, made harmless."""

_DIRECTIONS = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_VISIBLE = {
    **{code: 0x2400 + code for code in range(0x20)},
    **dict.fromkeys((*range(0x7F, 0xA0), *range(0xD800, 0xE000), *_DIRECTIONS), 0xFFFD),
    **dict.fromkeys((*b"\t\r\v\f", 0x85, 0x2028, 0x2029), ord(" ")),
    ord("\n"): ord("\n"),
}
_JSON_ESCAPES = {code: f"\\u{code:04x}" for code in _VISIBLE if code != ord("\n")}


def visible(text: str) -> str:
    """Each becomes one visible character, so that positions in the text stay true."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def visible_json(text: str) -> str:
    """Each becomes JSON's escape for it, so that the value stays the same."""
    return text.translate(_JSON_ESCAPES)
