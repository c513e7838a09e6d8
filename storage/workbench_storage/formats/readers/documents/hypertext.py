"""The text of HTML: what its author wrote, without scripts, styles or navigation."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench_storage.formats.markup import BLOCKS, names
from workbench_storage.formats.readers.documents.structure import (
    LINE,
    PARAGRAPH,
    SPACE,
    Checkpoint,
    Mark,
    TextBuilder,
)

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = names(
    "annotation annotation-xml audio canvas datalist head iframe noembed noframes rp rt script "
    "select style svg template title video"
)
_GAPS = dict.fromkeys(BLOCKS, PARAGRAPH) | {"li": LINE, "tr": LINE, "dt": LINE, "dd": LINE}
_GAPS |= dict.fromkeys(("td", "th", "button", "textarea", "input"), SPACE)
_ARTICLES = names("article main blockquote figure")
"""Within these, a header or a footer is the author's."""
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_MAY_BE_MENU = names("aside center div dl footer header menu nav ol p section table ul")

# What an element is, by a word of its class, id, role or epub:type.
_MARKER, _MENU, _LANDMARK = "marker", "menu", "landmark"
_NAMED = {
    _MARKER: "noteref doc-noteref footnote-ref footnote-back footnote-backref footnote-reference "
    "fnanchor sdfootnoteanc sdfootnotesym sdendnoteanc sdendnotesym msofootnotereference "
    "doc-backlink mw-cite-backlink mw-editsection mw-jump-link headerlink pagenum pageno "
    "doc-pagebreak x-ebookmaker-pageno linenum linenos skip-link sr-only visually-hidden "
    "screen-reader-text",
    "note": "footnote footnotes endnote endnotes rearnote rearnotes doc-footnote doc-endnote "
    "doc-endnotes sdfootnote sdendnote msofootnotetext sidenote mw-references-wrap transnote",
    "stage": "stage-direction stagedir z3998:stage-direction",
    "footer": "contentinfo",
    _LANDMARK: "navigation doc-toc landmarks page-list navheader navfooter cookie-banner "
    "cookie-notice cookie-consent",
}
_ROLES = {name: role for role, spaced in _NAMED.items() for name in names(spaced)}
_ROLES_OF_TAGS = {"nav": _LANDMARK, "del": "deletion", "header": _MENU, "aside": _MENU}
_ROLES_OF_TAGS |= {"footer": "footer", "button": _MARKER}
_MENU_NAME = re.compile(
    r"(?<![a-z])(nav|menu|breadcrumb|sidebar|toc\b|footer|header|banner|pagination|pager|share"
    r"|social|related|catlinks)"
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_NOTE_SIGN = re.compile(r"\[\w{1,3}\]|[*†‡¶§#↩\ufe0e]{1,3}")
_SHORT_CUT = re.compile(r"(?i)(skip|jump) to .{1,20}|(back |return )?to (the )?top|top")
_CONTENTS = re.compile(
    r"(?i)((table of )?contents|inhalt(sverzeichnis)?|table des matières|sommaire|[ií]ndice)\W*"
)
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:]*+)(\s[^<>]*)?/>")

_NESTING = re.compile(
    r"(?i)<(/?)(?:article|aside|blockquote|center|div|dl|h[1-6]|nav|noscript|ol|section|ul)\b"
)

_DEEPEST = 512
_LONGEST_MARKER = 40
_ENTRY = 50
"""Characters beside each link in a table of contents, where only the numbers are linked."""
_MOST_IN_LANDMARK = 400
"""Characters outside links. An element with more was left unclosed or misnamed, and holds prose."""


def text_of_html(html: str) -> str:
    """The text of a fragment or a whole page, such as the body of a mail."""
    builder = TextBuilder()
    add_html(builder, parse_html(html))
    return builder.document().text


def parse_html(html: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    # To an HTML parser, XHTML's <script/> or <title/> would swallow the rest of the page.
    html = _SELF_CLOSED.sub(r"<\1\2></\1>", html) if "/>" in html else html
    return LexborHTMLParser(_flattened(html))


def _flattened(html: str) -> str:
    """Blocks past some depth become paragraphs, as parsing takes time in its square."""
    depth = 0

    def within_depth(tag: re.Match[str]) -> str:
        nonlocal depth
        is_too_deep = depth + (not tag[1]) > _DEEPEST
        depth = max(depth + (-1 if tag[1] else 1), 0)
        return f"<{tag[1]}p" if is_too_deep else tag[0]

    return _NESTING.sub(within_depth, html)


def add_html(builder: TextBuilder, page: "LexborHTMLParser") -> None:
    if page.body is not None:
        _Walk(builder).through(page.body)
    builder.part(PARAGRAPH)


@dataclass(slots=True)
class _Suspect:
    """An element that is judged once it has been read, with the counts as they stood before."""

    role: str | None
    before: Checkpoint
    characters: int
    linked: int
    inward_links: int


class _Walk:
    """It keeps its own stack, since unclosed tags nest deeper than Python's."""

    def __init__(self, builder: TextBuilder) -> None:
        self._builder = builder
        self._characters = self._linked = self._inward_links = 0
        self._links_open = self._articles_open = 0
        self._is_in_contents = False

    def through(self, body: "LexborNode") -> None:
        above: list[tuple[LexborNode, str, _Suspect | None, Mark | None]] = []
        node, add = body.first_child, self._builder.add
        while node is not None or above:
            if node is None:
                node, tag, suspect, mark = above.pop()
                self._leave(tag, suspect, mark)
            elif (tag := node.tag or "-") == "-text":
                text = node.text_content or ""
                add(text)
                size = len(text.strip())
                self._characters += size
                if self._links_open:
                    self._linked += size
            elif tag == "br":
                self._builder.break_line()
            elif tag[0] != "-" and tag not in _UNSEEN and (entered := self._enter(node, tag)):
                above.append((node, *entered))
                node = None if tag == "pre" else node.first_child
                continue
            node = node.next

    def _enter(
        self, node: "LexborNode", tag: str
    ) -> tuple[str, _Suspect | None, Mark | None] | None:
        builder, attributes = self._builder, node.attributes
        role = _role(tag, attributes) if attributes else _ROLES_OF_TAGS.get(tag)
        if tag == "a":
            if not (target := attributes.get("href")):
                tag = "span"
            elif "#" in target and _is_signpost(node):
                return None
            else:
                self._links_open += 1
                self._inward_links += "//" not in target
        elif tag in _ARTICLES:
            self._articles_open += 1
        elif tag == "noscript" and "javascript" in node.text().lower():
            role = _LANDMARK
        if self._articles_open and (role == "footer" or tag == "header"):
            role = None
        if tag in _HEADINGS:
            self._is_in_contents = bool(_CONTENTS.fullmatch(node.text(strip=True)))
            if self._is_in_contents:
                return None
        if gap := _GAPS.get(tag):
            builder.part(gap)
        suspect = mark = None
        if role or tag in _MAY_BE_MENU:
            counts = self._characters, self._linked, self._inward_links
            suspect = _Suspect(role, builder.checkpoint(), *counts)
        if tag in _HEADINGS:
            mark = builder.open("heading", level=_HEADINGS[tag])
        elif tag == "pre":
            self._add_preformatted(node)
        return tag, suspect, mark

    def _leave(self, tag: str, suspect: _Suspect | None, mark: Mark | None) -> None:
        if tag == "a":
            self._links_open -= 1
        elif tag in _ARTICLES:
            self._articles_open -= 1
        if mark:
            self._builder.close(mark)
        if suspect:
            self._judge(suspect)
        if gap := _GAPS.get(tag):
            self._builder.part(gap)

    def _judge(self, suspect: _Suspect) -> None:
        role, size = suspect.role, self._characters - suspect.characters
        linked = self._linked - suspect.linked
        unlinked = size - linked
        if role is None:
            links = self._inward_links - suspect.inward_links
            is_left_out = links >= 3 and unlinked <= min(0.15 * size, 3 * links + 10)
            is_left_out |= self._is_in_contents and links > 0 and unlinked <= _ENTRY * links
        elif role == _MARKER:
            is_left_out = size <= _LONGEST_MARKER
        elif role == _MENU:
            is_left_out = 0 < linked >= unlinked <= _MOST_IN_LANDMARK / 4
        elif role in (_LANDMARK, "footer"):
            is_left_out = unlinked <= _MOST_IN_LANDMARK
        else:
            is_left_out = True
        if is_left_out:
            text = self._builder.take_back(suspect.before)
            if role not in (None, _MARKER, _MENU, _LANDMARK):
                self._builder.aside(role, text)
            self._characters, self._linked = suspect.characters, suspect.linked
            self._inward_links = suspect.inward_links

    def _add_preformatted(self, node: "LexborNode") -> None:
        for line_break in node.css("br"):
            line_break.replace_with("\n")
        node.strip_tags(["script", "style"])
        text = node.text()
        self._characters += len(text)
        if node.css_first("code") is None:
            self._builder.add_verbatim(text)
        else:
            with self._builder.region("code"):
                self._builder.add_verbatim(text)


def _role(tag: str, attributes: dict[str, str | None]) -> str | None:
    get = attributes.get
    if "hidden" in attributes or ("style" in attributes and _HIDDEN.search(get("style") or "")):
        return _LANDMARK  # A long one is text that a script unfolds.
    kind = get("epub:type") or ""
    if kind in ("toc", "pagebreak"):
        return _LANDMARK if kind == "toc" else _MARKER
    words = f"{get('class') or ''} {get('role') or ''} {kind}".lower()
    for name in words.split():
        if name in _ROLES:
            return _ROLES[name]
    if tag in _ROLES_OF_TAGS:
        return _ROLES_OF_TAGS[tag]
    if tag in _MAY_BE_MENU:
        identity = (get("id") or "").lower()
        if identity == "footer" or words.split() == ["footer"]:
            return "footer"
        if identity.startswith(("sdfootnote", "sdendnote")):
            return "note"
        if _MENU_NAME.search(f"{words} {identity}"):
            return _MENU
    return None


def _is_signpost(link: "LexborNode") -> bool:
    """Whether a link only leads to a note, or to another part of the page."""
    text = link.text(strip=True)
    if len(text) > 5 or text.isalpha():
        return bool(_SHORT_CUT.fullmatch(text))
    is_raised = any(node and node.tag == "sup" for node in (link.parent, link.first_child))
    return is_raised or bool(_NOTE_SIGN.fullmatch(text))
