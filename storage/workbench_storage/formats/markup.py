"""The HTML that scraped and exported texts carry: stray tags and character references.

Angle brackets and ampersands are also ordinary writing (`<3`, `a<b`, `List<String>`, `<unk>`,
`AT&T`), so only what can hardly be anything but HTML is taken for it.
"""

import html
import re
from collections.abc import Sequence
from html.entities import html5


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


BLOCKS = names(
    "address article aside blockquote body caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend main nav ol p pre "
    "section summary table title ul"
)
_INLINE = (
    "a abbr acronym b big cite code del em font i ins kbd mark nobr o:p q samp small span strike "
    "strong sub sup tbody tfoot thead tt u var wbr"
)
_SPACED = "audio button embed iframe img input label link meta option source td th video"
_STANDS_FOR = (
    dict.fromkeys(_INLINE.split(), "")
    | dict.fromkeys(_SPACED.split(), " ")
    | dict.fromkeys(("br", "li", "tr"), "\n")
    | dict.fromkeys(BLOCKS, "\n\n")
)
_SELDOM_IN_CELLS = names("math picture rp rt ruby s script style svg time")
_OFTEN_UNCLOSED = {"br", "hr", "li", "p", "wbr"}

_TAG = re.compile(
    r"""<(/?)([a-zA-Z][a-zA-Z0-9:]{0,9})((?:\s(?:[^<>"']|"[^<"]*+"|'[^<']*+'|["'])*+)?+/?)>"""
)
_CLOSING = re.compile(r"</([a-zA-Z][a-zA-Z0-9:]{0,9})\s*>")
_ATTRIBUTE = re.compile(r"""\s+(?:[\w:-]+\s+){0,3}(?:[\w:-]{2,}=\S|[\w:-]+\s*=\s*\\?["'])""")
# Each may run to the end of the text, so that many that are never closed take linear time.
_UNSEEN = re.compile(
    r"<!--.*?(?:(-->)|\Z)|<(script|style)\b[^<>]*>.*?(?:(</\2\s*>)|\Z)|(<!doctype html[^<>]*>)",
    re.DOTALL | re.IGNORECASE,
)
_REFERENCE = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z]\w{1,31};)")
_BARE_REFERENCE = re.compile(r" (#[0-9]{2,4};|quot;|amp;)")
_SURE_ESCAPE = re.compile(rf"[.!?]\s?\\n(?:\\n|[A-Z])|{_BARE_REFERENCE.pattern}")
_BREAK = "\ufdd0"
"""A code point that Unicode keeps out of texts."""
_BREAKS = re.compile(rf"{_BREAK}[{_BREAK}\s]*")


def is_element(name: str) -> bool:
    return name.lower() in _STANDS_FOR or name.lower() in _SELDOM_IN_CELLS


def without_markup(text: str) -> str:
    """The text as a browser would show it. One without HTML comes back unchanged."""
    untagged = _without_tags(text) if "<" in text else text
    if "&" not in untagged:
        return untagged
    plain = _REFERENCE.sub(_character, untagged)
    # Among real tags, an escaped one is something that the author wrote.
    return _without_tags(plain) if untagged == text and "&lt;" in text else plain


def has_escapes(texts: Sequence[str]) -> bool:
    """Whether a column spells its line ends as \\n, or has lost its &, as some benchmarks have."""
    escaped = sum(bool(_SURE_ESCAPE.search(text)) for text in texts)
    return escaped >= max(2, len(texts) / 50) and not any("\n" in text for text in texts)


def without_escapes(text: str) -> str:
    return _BARE_REFERENCE.sub(_with_ampersand, text.replace("\\n", "\n").replace('\\"', '"'))


def _with_ampersand(reference: re.Match[str]) -> str:
    """A space took its place, and with that any space before it."""
    is_spaced = reference[1] == "amp;" or (
        reference[1] == "quot;" and reference.string[reference.end() :][:1].isalnum()
    )
    return f"{' ' * is_spaced}&{reference[1]}"


def _character(reference: re.Match[str]) -> str:
    name = reference[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, reference[0])


def _without_tags(text: str) -> str:
    closed = {name.lower() for name in _CLOSING.findall(text)}

    def replacement(tag: re.Match[str]) -> str:
        name, rest = tag[2].lower(), tag[3]
        if name not in _STANDS_FOR:
            return tag[0]
        if rest.strip(" /"):
            is_html = bool(_ATTRIBUTE.match(rest))
        else:
            is_html = name in closed or name in _OFTEN_UNCLOSED or "/" in rest
        return _STANDS_FOR[name].replace("\n", _BREAK) if is_html else tag[0]

    seen = _UNSEEN.sub(lambda found: "" if any(found.group(1, 3, 4)) else found[0], text)
    plain = _TAG.sub(replacement, seen)
    if plain == text:
        return text
    return _BREAKS.sub(lambda run: "\n" * min(run[0].count(_BREAK), 2), plain).strip()
