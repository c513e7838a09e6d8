"""Word, OpenDocument and RTF, and the formats that are named but not read."""

import pytest

from tests.storage.marked_up import asides, one, read, spans, zipped
from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.decoding import NotTextError

TEXT = "Früh\n\nThe lighthouse keeper wrote.\nShe did not.\n\nBoxed\n\nLate\n\nAnn\n\nБ 😀"


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(content, style=None):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}{content}</w:p>"


BOX = f"<w:txbxContent>{paragraph(run('Boxed'))}</w:txbxContent>"
WORD = {
    "[Content_Types].xml": "<Types/>",
    "word/document.xml": "<w:document><w:body>"
    + paragraph(run("Früh 1"), "Verzeichnis1")
    + paragraph(run("Früh"), "berschrift1")
    + paragraph(
        run("The light")
        + f"<w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></w:r>"
        + run("house ")
        + "<w:del><w:r><w:delText>man</w:delText></w:r></w:del>"
        + f"<w:ins>{run('keeper')}</w:ins><w:r><w:tab/><w:instrText>PAGEREF</w:instrText></w:r>"
        + "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>"
        + run("wrote.")
        + '<w:r><w:footnoteReference w:id="2"/><w:br/></w:r>'
        + run("She did not.")
    )
    + paragraph(run("Late"), "berschrift1")
    + f"<w:tbl><w:tr><w:tc>{paragraph(run('Ann'))}</w:tc><w:tc>{paragraph(run('Б 😀'))}</w:tc>"
    + "</w:tr></w:tbl></w:body></w:document>",
    "word/styles.xml": '<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/>'
    '</w:style><w:style w:styleId="Verzeichnis1"><w:name w:val="toc 1"/></w:style></w:styles>',
    "word/footnotes.xml": f'<w:footnotes><w:footnote w:id="2">{paragraph(run("In ink."))}'
    "</w:footnote></w:footnotes>",
    "docProps/core.xml": "<cp:core><dc:title>Letters</dc:title><dc:creator>Zoë</dc:creator>"
    "<dcterms:created>1901-03-04T00:00:00Z</dcterms:created></cp:core>",
}
BODY = """<office:body><office:text><text:table-of-content><text:p>Früh 1</text:p>
</text:table-of-content><text:h text:outline-level="1">Früh</text:h><text:p>The light<draw:frame
><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame><text:span>house</text:span
><text:s/>keeper wrote.<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p
>In ink.</text:p></text:note-body></text:note><text:line-break/>She did not.</text:p>
<text:h text:outline-level="1">Late</text:h><table:table><table:table-cell><text:p>Ann</text:p>
</table:table-cell><table:table-cell><text:p>Б 😀</text:p></table:table-cell></table:table>
</office:text></office:body>"""
META = """<office:meta><dc:title>Letters</dc:title><meta:initial-creator>Zoë</meta:initial-creator>
<meta:creation-date>1901-03-04T00:00:00.123456789</meta:creation-date></office:meta>"""
ODT_TYPE = "application/vnd.oasis.opendocument.text"
ODT = {"mimetype": ODT_TYPE, "content.xml": f"<c>{BODY}</c>", "meta.xml": f"<m>{META}</m>"}
RTF = r"""{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Times;}{\f1\fcharset204 Arial;}}
{\stylesheet{\s1 heading 1;}{\s2 toc 1;}}{\*\generator Pen}{\header Running}
{\info{\title Letters}{\author Zo\'eb}{\creatim\yr1901\mo3\dy4}{\operator Bo}}
\pard\s2 Fr\'fch 1\par\pard\s1 Fr\u252\'3fh\par\pard The light{\b house}
 {\field{\*\fldinst HYPERLINK "http://example.org"}{\fldrslt keeper}}{\v hidden} wro
te.{\footnote\chftn In ink.}{\pict\bin3 }}}}\line She did not.\par Boxed\par
\pard\s1 Late\par\pard Ann\cell{\f1\'c1} \u-10179?\u-8704?\cell\row}"""
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.docx", zipped(WORD)),
        ("misnamed.odt", zipped(WORD)),
        ("a.odt", zipped(ODT)),
        ("a.xml", f'<office:document office:mimetype="{ODT_TYPE}">{META}{BODY}</office:document>'),
        ("a.rtf", RTF),
        ("really-rtf.doc", RTF),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_one_document_reads_alike_in_each_format(write, name, content):
    document = one(write(name, content))
    assert document.text == TEXT
    assert (document.fields, document.date) == ({"title": "Letters", "author": "Zoë"}, "1901-03-04")
    (note,) = (region for region in document.regions if region.kind == "note")
    assert note.aside == "In ink." and TEXT[: note.start].endswith("wrote.")
    assert spans(document, "chapter") == [
        (TEXT.partition("\n\nLate")[0], {"number": 1, "title": "Früh"}),
        ("Late\n\nAnn\n\nБ 😀", {"number": 2, "title": "Late"}),
    ]


def test_smaller_units_keep_their_share_of_the_regions(write):
    path = write("a.docx", zipped(WORD))
    lines, _ = read(path, unit="line")
    paragraphs, reading = read(path, unit="paragraph")
    assert [line.text for line in lines] == [line for line in TEXT.split("\n") if line]
    assert [each.text for each in paragraphs] == TEXT.split("\n\n")
    assert [spans(each, "chapter")[0][1]["number"] for each in paragraphs] == [1, 1, 1, 2, 2, 2]
    assert asides(paragraphs[1]) == [("deletion", "man"), ("note", "In ink.")]
    assert paragraphs[5].fields["author"] == "Zoë" and reading.report["unit"] == "paragraph"


def test_a_package_may_not_expand_past_the_limit(write, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 1000)
    bomb = zipped(WORD | {"word/document.xml": f"<d>{' ' * 2_000_000}</d>"})
    with pytest.raises(WorkbenchError, match="expands to more than 200 times"):
        read(write("a.docx", bomb))


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.docx", zipped(WORD | {"word/document.xml": "<w:document>"}), "not a Word document"),
        ("a.docx", "Not found", "not a Word document"),
        ("a.rtf", RTF[:300], "cut short"),
        ("a.odt", zipped(ODT | {"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "password"),
        ("a.docx", OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.doc", OLD_OFFICE + "WordDocument".encode("utf-16-le"), "Word 97-2003.*docx"),
        ("a.pptx", zipped({"ppt/presentation.xml": "<p/>"}), "PowerPoint.*PDF"),
        ("a.mobi", bytes(60) + b"BOOKMOBI", "Kindle.*EPUB"),
        ("a.txt", "% draft\n\\documentclass{article}\n", "LaTeX.*--input-format text"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_what_cannot_be_read_is_named(write, name, content, said):
    with pytest.raises(NotTextError, match=said):
        read(write(name, content))


def test_a_folder_of_documents_loads_and_names_what_it_passed_over(wb, write, tmp_path):
    write("letters/a.docx", zipped(WORD))
    write("letters/b.rtf", RTF)
    write("letters/c.doc", OLD_OFFICE)
    result = wb.add("letters", tmp_path / "letters")
    assert result.summary["documents"] == 2
    assert "c.doc (a Word 97-2003 document)" in f"{result.summary} {result.notices}"
