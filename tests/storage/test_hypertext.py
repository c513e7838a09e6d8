"""HTML, and the formats that are made of it or stand for it: EPUB and Markdown."""

import pytest

from tests.storage.marked_up import asides, one, read, spans, zipped
from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.readers.documents.hypertext import text_of_html

PAGE = """<!DOCTYPE html><html><head><title>Tides | Gazette</title><style>p{color:red}</style>
<meta property="og:title" content="Tides"><meta name="author" content="Ann Ames">
<script type="application/ld+json">{"datePublished": "2021-05-06T07:08:09+02:00"}</script></head>
<body class="has-sidebar"><a href="#main">Skip to content</a>
<div class="nav"><a href="/">Home</a></div>
<ul><li><a href="/a">News</a><li><a href="/b">Sport</a><li><a href="/c">Arts</a></ul>
<article><header><h1><a href="/tides">Tides</a></h1></header><script>var seen = 1;</script>
<p>The caf&eacute; keeper&#8217;s <em>ve</em>ry
old <a href="/f">friend</a>.<sup><a href="#n">1</a></sup><p>One<br>two<pre>a  b
 c</pre><aside class="footnote" id="n">In ink.</aside></article><footer>© Gazette</footer>"""
PROSE = "The keeper wrote to his sister. " * 20
GUTENBERG = """<html><body><section><p>The Project Gutenberg eBook of Tides</p><p>Title: Tides</p>
<p>Author: Ann Ames</p><div>*** START OF THE PROJECT GUTENBERG EBOOK TIDES ***</div></section>
<h2>CONTENTS</h2><table><tr><td><a href="#1">I.</a><td>The flood comes in at night</table>
<h2>Preface</h2><h2>Chapter I</h2>
<p>Fl<span class="pagenum">[Pg 2]</span>ood.</p><h2>Chapter II</h2>
<p>Ebb.</p><div>*** END OF THE PROJECT GUTENBERG EBOOK TIDES ***</div><h2>Licence</h2>"""


@pytest.mark.parametrize("name", ["a.html", "saved-as.txt", "really-html.doc", "failed.pdf"])
def test_a_page_gives_its_authors_text_and_its_details(write, name):
    document = one(write(name, PAGE))
    assert document.text == "Tides\n\nThe café keeper’s very old friend.\n\nOne\ntwo\n\na  b\n c"
    assert document.fields == {"title": "Tides", "author": "Ann Ames"}
    assert document.date == "2021-05-06T07:08:09"
    assert asides(document) == [("note", "In ink."), ("footer", "© Gazette")]


@pytest.mark.parametrize(
    "opening",
    [
        "<nav><a href='/'></a>",
        "<div class='menu'>",
        "<div id='footer'>",
        "<div hidden>",
        "<form><aside>",
        "<script src='a.js'/><title/>",
        "<font>" * 2000,
        "<ul><li>" * 50_000,
    ],
    ids=lambda opening: opening[:20],
)
def test_prose_is_kept_whatever_it_stands_in(opening):
    assert text_of_html(opening + PROSE) == PROSE.strip()


def test_a_page_that_scripts_fill_is_named(write):
    with pytest.raises(NotTextError, match="fetched by scripts"):
        read(write("a.html", "<html><div id='app'></div><script src='app.js'></script>"))


def test_project_gutenbergs_own_text_is_left_out(write):
    (book,), reading = read(write("a.htm", GUTENBERG))
    assert book.text == "Preface\n\nChapter I\n\nFlood.\n\nChapter II\n\nEbb."
    assert book.fields == {"title": "Tides", "author": "Ann Ames"}
    assert spans(book, "chapter")[1] == ("Chapter II\n\nEbb.", {"number": 2, "title": "Chapter II"})
    assert "Gutenberg" in reading.report["left_out"]


EPUB = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
    "b/book.opf": """<package><metadata><dc:title>Tides</dc:title><dc:creator>Ann</dc:creator>
    <dc:creator opf:role="ill">Bo</dc:creator><dc:date>1901</dc:date></metadata><manifest>
    <item id="n" href="nav.xhtml" properties="nav"/><item id="2" href="a.xhtml"/>
    <item id="1" href="../z%20z.xhtml"/></manifest>
    <spine><itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></spine></package>""",
    "b/nav.xhtml": "<p>Flood and ebb</p>",
    "b/a.xhtml": "<html><head><title/></head><body><p>Ebb.</p></body></html>",
    "z z.xhtml": "<p>Flood.</p>",
}


def test_a_book_is_read_in_the_order_of_its_spine(write):
    book = one(write("a.epub", zipped(EPUB)))
    assert (book.fields, book.date) == ({"title": "Tides", "author": "Ann"}, "1901")
    assert book.text == "Flood.\n\nEbb."
    assert spans(book, "chapter") == [("Flood.", {"number": 1}), ("Ebb.", {"number": 2})]


def test_a_book_with_drm_is_named(write):
    lock = {"META-INF/encryption.xml": '<e><enc:CipherReference URI="b/a.xhtml"/></e>'}
    with pytest.raises(NotTextError, match="DRM"):
        read(write("a.epub", zipped(EPUB | lock)))


def test_markdown_is_read_without_its_markup(write):
    source = (
        "---\ntitle: 'Tides'\nauthor:\n  - Ann\n  - Bo\ndate: 4 March 1901\n---\n# Flood {#f}\n\n"
        "It **rose**,[^1] [fast](http://example.org) ![](a.png)\nand 2 * 3 < 7.\n\n"
        "| a | b |\n|--|--|\n| c | d |\n\n[^1]: In ink.\n"
    )
    document = one(write("a.md", source))
    assert document.text == "Flood\n\nIt rose, fast\nand 2 * 3 < 7.\n\na b\nc d"
    assert document.fields == {"title": "Tides", "author": "Ann, Bo"}
    assert (document.date, asides(document)) == ("1901-03-04", [("note", "In ink.")])


def test_markdown_keeps_what_only_looks_like_a_tag(write):
    assert one(write("a.md", "A List<String> for <unk>.")).text == "A List<String> for <unk>."


def test_stray_tags_in_plain_text_are_not_kept(write):
    path = write("a.txt", "Good.<br /><br />Go &amp; see <3")
    assert one(path).text == "Good.\n\nGo & see <3"
    assert one(path, keep_markup=True).text == path.read_text()
