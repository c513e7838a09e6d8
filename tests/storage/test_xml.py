"""TEI, XML tables and other XML."""

import pytest

from tests.storage.marked_up import asides, one, read, spans
from workbench_data.errors import WorkbenchError
from workbench_storage.formats import decoding
from workbench_storage.formats.readers.documents import xml_trees

HEADER = """<teiHeader><fileDesc><titleStmt><title>Tides</title><author><persName>
<surname>Ames</surname><forename>Ann</forename></persName><idno>Q1</idno></author></titleStmt>
<publicationStmt><date>2020</date></publicationStmt><sourceDesc><bibl><date when="1901"/></bibl>
</sourceDesc></fileDesc><listPerson><person xml:id="k"><persName>The Keeper</persName></person>
</listPerson></teiHeader>"""
PLAY = """<div type="act"><head>Act I</head><div type="scene"><stage>Enter Ann.</stage>
<sp who="#a"><speaker>ANN.</speaker><l>Who <stage>aside</stage>is there?</l><l>Speak.</l></sp>
<sp who="#k"><speaker>Keep.</speaker><p>I.</p></sp></div></div><div type="act"><div type="scene">
<sp who="#a"><speaker>Ann</speaker><p>Go.</p></sp><sp who="#a"><speaker>A.</speaker><p>No.</p></sp>
</div></div>"""


def tei(body):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{HEADER}<text><body>{body}</body></text></TEI>'
    )


def test_a_play_keeps_its_structure_beside_what_is_said(write):
    play = one(write("a.xml", tei(PLAY)))
    assert play.text == "Who is there?\nSpeak.\n\nI.\n\nGo.\n\nNo."
    assert (play.fields, play.date) == ({"title": "Tides", "author": "Ann Ames"}, "1901")
    speakers = [fields["speaker"] for _, fields in spans(play, "speech")]
    assert speakers == ["Ann", "The Keeper", "Ann", "Ann"]
    assert spans(play, "act")[1] == ("Go.\n\nNo.", {"number": 2})
    assert spans(play, "scene")[1] == ("Go.\n\nNo.", {"number": 1})
    assert asides(play)[:3] == [("heading", "Act I"), ("stage", "Enter Ann."), ("speaker", "ANN.")]


def test_twelfth_night(shared):
    play = one(shared / "test-data/books/twelfth-night.tei.xml")
    assert [len(spans(play, kind)) for kind in ("act", "scene", "speech")] == [5, 18, 926]
    speeches = " ".join(text for text, _ in spans(play, "speech"))
    assert speeches.split() == play.text.split()


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("a <choice>\n<sic>teh</sic>\n<corr>the</corr>\n</choice>n", "a then"),
        ("<subst><del>cold</del> <add>warm</add></subst> sea<note>sic</note>s", "warm seas"),
        ("a <app><rdg>b</rdg><lem>c</lem></app> <app><rdg>d</rdg><rdg>e</rdg></app>", "a c d"),
        ("light-\n<lb break='no'/>house<lb/>kee¬<lb/>\nper<fw>12</fw>", "lighthouse keeper"),
        ("the well-<lb/>known and remem-<lb/>bered", "the well-known and remembered"),
        ("<hi>T</hi>he <name>Ann</name> <name>Ames</name>", "The Ann Ames"),
        ("<s><w>It </w><w>is</w><w>n't</w><c>, </c><mw><w>of </w><w>course</w></mw></s>",
         "It isn't, of course"),
        ("<s>\n<w>It</w>\n<w>is</w>\n<pc>,</pc>\n<w>so</w>\n</s><s><w>No</w></s>", "It is, so No"),
        ("<w>It</w><w>is</w><pc>(</pc><w>so</w><pc>)</pc>", "It is (so)"),
        ("<w join='right'>l'</w>\n<w>eau</w>\n<pc>!</pc>", "l'eau !"),
        ("<w>It</w>\n<c> </c>\n<w>is</w>\n<pc>,</pc>\n<c> </c>\n<w>so</w>", "It is, so"),
        ("<w>l'</w><w>eau</w> <w>est</w> <w>là</w><pc>.</pc>", "l'eau est là."),
        ("caf&eacute; &mdash; AT&T &#x2019;&#146;\x01", "café — AT&T ’’"),
    ],
)  # fmt: skip
def test_marked_words_read_as_they_were_written(write, marked, text):
    assert one(write("a.xml", tei(f"<p>{marked}</p>"))).text == text


def test_each_text_of_a_corpus_is_a_document(write):
    texts = tei("<u who='#b'>Yes</u>") + f"<teiCorpus>{tei('<p>No</p>')}</teiCorpus>"
    header = "<teiHeader><person xml:id='b'><persName>Bo</persName></person></teiHeader>"
    first, second = read(write("a.xml", f"<teiCorpus>{header}{texts}</teiCorpus>"))[0]
    assert spans(first, "speech") == [("Yes", {"speaker": "Bo"})] and second.text == "No"


def test_entities_are_neither_fetched_nor_expanded(write):
    secret = write("secret.txt", "hidden")
    declared = f"""<?xml version="1.0"?><!DOCTYPE TEI SYSTEM "{secret}" [<!-- it's ]> -->
    <!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY ha "haha"><!ENTITY more "&ha;&ha;">
    <!ENTITY longs "&#x17f;">]>"""
    (document,), reading = read(write("a.xml", declared + tei("<p n='&more;'>&longs;o&file;</p>")))
    assert document.text == "ſo"
    assert "never expanded. Left out: &more;, &file;" in reading.layout.notices[0]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("<?xml version='1.0'?>\n<!DOCTYPE a [\n]>\n<a><b></a>", "line 4: .*mismatched tag"),
        (tei("<div>" * 5000 + "</div>" * 5000), "more than 200 deep"),
    ],
    ids=["ill-formed", "deep"],
)
def test_faults_are_explained(write, content, said):
    with pytest.raises(WorkbenchError, match=said):
        read(write("a.xml", content))


def test_the_deepest_nesting_that_is_allowed_is_read(write):
    assert one(write("a.xml", tei("<div>" * 190 + "so" + "</div>" * 190))).text == "so"


TABLES = {
    "feed.rss": """<rss><channel><title>News</title><item><title>Flood</title><description>It rose
    fast.</description><pubDate>Mon, 04 Mar 1901 00:00:00 GMT</pubDate></item>
    <item><title>Ebb</title>
    <description>It</description><content:encoded><![CDATA[It fell.]]></content:encoded></item>
    </channel></rss>""",
    "posts.xml": """<posts><row Id="1" CreationDate="1901-03-04T00:00:00.000" Body="It rose fast."/>
    <row Id="2" Body="It fell."/></posts>""",
    "reviews.xml": """<Reviews><Review date="1901-03-04"><sentences><sentence id="1"><text>It rose
    </text><Opinions><Opinion polarity="good"/></Opinions></sentence><sentence><text>fast.</text>
    </sentence></sentences></Review><Review><sentences><sentence><text>It fell.</text></sentence>
    </sentences></Review></Reviews>""",
    "blog.xml": "<B><date>1901-03-04</date><post>It rose fast.</post><post>It fell.</post></B>",
    "wiki_00": '<doc id="1" date="1901-03-04">\nIt rose fast.\n</doc>\n<doc id="2">It fell.</doc>',
    "news.xml": """<all><story><date>1901-03-04</date><body><p>It <b>rose</b></p><p>fast.</p></body>
    </story><story><body><p>It fell.</p></body></story></all>""",
}


@pytest.mark.parametrize("name", TABLES)
def test_repeated_records_are_a_table(write, name):
    documents, _ = read(write(name, TABLES[name]))
    assert [" ".join(each.text.split()) for each in documents] == ["It rose fast.", "It fell."]
    assert documents[0].date == "1901-03-04"


def test_a_table_reads_the_same_wherever_its_chunks_end(write, monkeypatch):
    row = "<r><text>caf&eacute; <![CDATA[R&D; > é]]><!-- &x; > --></text></r>"
    path = write("a.xml", f"<rows>{row * 200}</rows>")
    for module in (decoding, xml_trees):
        monkeypatch.setattr(module, "CHUNK", 307)
    monkeypatch.setattr(decoding, "_SMALL", 1)
    documents, reading = read(path)
    assert [each.text for each in documents] == ["café R&D; > é"] * 200
    assert not reading.layout.notices


def test_a_file_may_be_one_record(write):
    record = "<it><id>7</id><date>1901-03-04</date><text><s><w>It</w><w>fell</w></s></text></it>"
    document = one(write("a.xml", record))
    assert (document.text, document.date, document.fields) == ("It fell", "1901-03-04", {"id": 7})


def test_other_xml_is_one_text(write):
    book = """<book><info><title>Tides</title><author>Ann</author></info><chapter><title>Flood
    </title><para>It <emphasis>ro</emphasis>se.<footnote><para>Ink.</para></footnote></para>
    </chapter>
    <chapter><title>Ebb</title><para>It fell.</para></chapter></book>"""
    document = one(write("a.xml", book))
    assert document.text == "Flood\n\nIt rose.\n\nEbb\n\nIt fell."
    assert document.fields == {"title": "Tides", "author": "Ann"}
    assert len(spans(document, "chapter")) == 2 and asides(document) == [("note", "Ink.")]
