"""PDF: from characters at places back to running text."""

import pytest

from tests.storage.marked_up import asides, one, read, spans
from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.readers.documents.printed.hyphens import Hyphens

PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
LEFT = [
    "The keeper of the light wrote",
    "to his sister when the storm",
    "had blown itself out, and",
]
RIGHT = ["she never answered him, so", "that the winter was as long as", "any that he had known."]


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def column(x, lines, top=700):
    return [at(x, top - 12 * number, line) for number, line in enumerate(lines)]


def pdf(*pages, trailer=""):
    """Each page is a list of drawing commands."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in map("".join, pages):
        objects += (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(page)}>>stream\n{page}\nendstream",
        )
    objects.append("<</Title(Tides)/Author(Ann Ames)/CreationDate(D:19010304120000Z)>>")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info {len(objects)} 0 R{trailer}>>\n%%EOF"


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4, 5), (0, 3, 1, 4, 2, 5), (3, 4, 5, 0, 1, 2)])
def test_columns_are_read_in_order_however_they_are_drawn(write, order):
    lines = column(50, LEFT) + column(220, RIGHT)
    title = at(50, 730, "The Keeper and His Sister in Winter", 18)
    document = one(write("a.pdf", pdf([title, *(lines[number] for number in order)])))
    assert document.text.split("\n\n")[1].split() == " ".join(LEFT + RIGHT).split()
    assert document.fields == {"title": "Tides", "author": "Ann Ames"}
    assert document.date == "1901-03-04"


def test_a_table_is_read_by_rows(write):
    rows = [at(50, 700 - 12 * n, "Ann") + at(200, 700 - 12 * n, LEFT[n]) for n in range(3)]
    assert one(write("a.pdf", pdf(rows))).text.split()[6:9] == ["wrote", "Ann", "to"]


def test_heads_page_numbers_and_footnotes_are_not_text(write):
    def page(number, lines, *more):
        return [at(50, 770, "Tides"), at(300, 30, f"- {number} -"), *column(50, lines), *more]

    sign, note = at(164, 680, "1", 6), at(50, 90, "1 In ink.", 8)
    document = one(write("a.pdf", pdf(page(7, LEFT, sign, note), page(8, RIGHT))))
    assert document.text == " ".join(LEFT + RIGHT)
    assert spans(document, "page")[1] == (" ".join(RIGHT), {"number": 2})
    assert asides(document) == [("note", "In ink.")]


def test_line_numbers_are_not_text(write):
    rows = zip(column(20, "123456"), column(50, LEFT + RIGHT), strict=True)
    document = one(write("a.pdf", pdf([number + line for number, line in rows])))
    assert document.text.split() == " ".join(LEFT + RIGHT).split()


def test_a_chapters_heading_is_no_running_head(write):
    pages = ([at(50, 750, f"Chapter {n}", 14), *column(50, LEFT, 600)] for n in (1, 2, 3))
    assert one(write("a.pdf", pdf(*pages))).text.count("Chapter") == 3


def test_broken_words_are_mended_and_compounds_kept(write):
    lines = ["The keeper of the light-", "house was a well-", "known man, and his Anglo-"]
    lines += ["Irish sister had remem-", "bered the pre-", "and post-war years."]
    assert one(write("a.pdf", pdf(column(50, lines)))).text == (
        "The keeper of the lighthouse was a well-known man, and his Anglo-Irish sister had "
        "remembered the pre- and post-war years."
    )


@pytest.mark.parametrize(
    ("lines", "joint"),
    [
        (["der Leucht-", "turm"], ""),
        (["der Ein-", "und Ausgang"], "- "),
        (["il est peut-", "être là, peut-être"], "-"),
        (["que dit-", "il"], "-"),
        (["the co-", "operation, a co-operation"], "-"),
        (["un porte-", "clés", *["une ligne"] * 40], "-"),
        (["1914-", "18"], "-"),
    ],
)
def test_a_document_shows_how_it_spells(lines, joint):
    assert Hyphens(lines).joint(*lines[:2]) == joint


def test_scanned_pages_among_others_get_a_notice(write):
    _, reading = read(write("a.pdf", pdf(column(50, LEFT), [PICTURE])))
    assert "1 of 2 pages are scans" in reading.layout.notices[0]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (pdf([PICTURE], [PICTURE]), "a scan.*ocrmypdf"),
        (pdf([PICTURE, "\n", at(50, 20, "Digitised by the library")]), "a scan"),
        (pdf(column(50, LEFT), trailer=LOCK), "with a password"),
        (pdf(column(50, LEFT))[:60], "damaged"),
    ],
    ids=["scan", "stamped scan", "encrypted", "cut short"],
)
def test_what_cannot_be_read_is_named(write, content, said):
    with pytest.raises(NotTextError, match=said):
        read(write("a.pdf", content))
