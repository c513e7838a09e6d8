"""HTML inside cells and lines, and writing that only looks like it."""

import pytest

from workbench_storage.formats.markup import without_markup


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("Fish &amp; chips<br /><br />Would go again", "Fish & chips\n\nWould go again"),
        ("It&#39;s cold &amp; wet &lt;3", "It's cold & wet <3"),
        ("it&amp;#39;s &amp;amp; caf&eacute; &#x2014; &#146;", "it's & café — ’"),
        ('<p>See <a href="/?a=1&b=2" rel=me>th<b>is</b></a>.</p>\n<p>Yes</p>', "See this.\n\nYes"),
        ("one<BR>two<p>three", "one\ntwo\n\nthree"),
        ("&lt;b&gt;Rain&lt;/b&gt; today", "Rain today"),
        ("<p>Use <code>&lt;br&gt;</code></p>", "Use <br>"),
        ("a<script>var x;</script><!-- b --><style>p{}</style> c", "a c"),
        ("one<img alt='a > b' src=x.png>two", "one two"),
    ],
)
def test_html_is_read_as_a_browser_shows_it(given, plain):
    assert without_markup(given) == plain


@pytest.mark.parametrize(
    "text",
    [
        "a<b",
        "if a<b and c>d",
        "x<a or y=2>z",
        " AT&T; R&D <3 ",
        "List<String> Set<A> Map<B, I>",
        "<unk> <user> <url> <link> <table> <s> so </s>",
        "http://example.org/?a=1&copy=2&reg=3",
        "<ann@example.org> wrote <!-- and <script>",
    ],
)
def test_other_brackets_and_ampersands_stay(text):
    assert without_markup(text) == text
