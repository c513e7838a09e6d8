"""Markdown, read as the HTML that it stands for."""

import re
from functools import cache
from typing import TYPE_CHECKING

from workbench_storage.formats.inputs import Input
from workbench_storage.formats.markup import is_element
from workbench_storage.formats.readers.documents.hypertext import add_html, parse_html
from workbench_storage.formats.readers.documents.prose import prose_layout, whole_text, written_date
from workbench_storage.formats.readers.documents.structure import TextBuilder
from workbench_storage.formats.records import Layout

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(
    r"(?s)(?:---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?\n)(?:---|\.\.\.|\+\+\+) *\n"
)
_DETAIL = re.compile(r"(?im)^(title|author|date)s? *[:=] *((?:\n *- .*)+|.*)")
_BARE_TAG = re.compile(r"<(\w+)>")
# Pandoc's and kramdown's attributes and fenced divisions, which CommonMark takes for words.
_ATTRIBUTES = re.compile(r"(?m)\{:? ?[#.][a-zA-Z][^{}\n]*\}|^:::.*")


def read(given: Input) -> Layout:
    source, details = whole_text(given.text), {}
    if front := _FRONT_MATTER.match(source):
        source = source[front.end() :]
        details = {name.lower(): _scalar(value) for name, value in _DETAIL.findall(front[1])}
    html = _parser().render(_ATTRIBUTES.sub("", source))
    # What stands in angle brackets but is no HTML, such as <unk>, is the author's.
    html = _BARE_TAG.sub(lambda tag: tag[0] if is_element(tag[1]) else f"&lt;{tag[1]}>", html)
    page, builder = parse_html(html), TextBuilder()
    add_html(builder, page)
    heading = page.css_first("body > h1:first-child")
    document = builder.document(
        title=details.get("title") or (heading.text() if heading else None),
        author=details.get("author"),
        date=written_date(details.get("date")),
    )
    return prose_layout(given, document)


def _scalar(value: str) -> str:
    items = (item.removeprefix("name:").strip(" []\"'|>") for item in re.split(r"\n *- ", value))
    return ", ".join(filter(None, items)).replace('", "', ", ")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    parser = MarkdownIt("commonmark", {"breaks": True, "xhtmlOut": False, "maxNesting": 40})
    return parser.enable(["table", "strikethrough"]).use(footnote_plugin).use(tasklists_plugin)
