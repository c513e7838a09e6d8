"""Chapters and quoted speech in plain text."""

import pytest

from workbench_storage.formats.readers.documents.headings import divisions
from workbench_storage.formats.readers.documents.ordinals import number_of
from workbench_storage.formats.readers.documents.quotations import quotations

PROSE = "The keeper lit the lamp, and the boats came home one by one.\n" * 8


def book(*headings, body=PROSE):
    return "".join(f"{heading}\n\n{body}\n" for heading in headings)


def outline(text):
    return [(r.kind, *r.fields.values()) for r in divisions(text) if r.kind != "heading"]


@pytest.mark.parametrize(
    ("written", "number"),
    [("14", 14), ("XLIV", 44), ("iv", 4), ("Twenty-One", 21), ("THIRTY TWO", 32), ("Fortieth", 40),
     ("Drittes", 3), ("二十一", 21), ("十", 10), ("一百零五", 105), ("IIII", None), ("Civil", None),
     ("", None), ("one-two", None)],
)  # fmt: skip
def test_numbers(written, number):
    assert number_of(written) == number


@pytest.mark.parametrize(
    "headings",
    [
        ("CHAPTER I.", "CHAPTER II.", "CHAPTER III."),
        ("Chapter One", "Chapter Two", "Chapter Three"),
        ("   Chap. 1", "   Chap. 2", "   Chap. 3"),
        ("CHAPTER THE FIRST", "CHAPTER THE SECOND", "CHAPTER THE THIRD"),
        ("Kapitel 1", "Kapitel 2", "Kapitel 3"),
        ("Erstes Kapitel", "Zweites Kapitel", "Drittes Kapitel"),
        ("1. Kapitel", "2. Kapitel", "3. Kapitel"),
        ("CHAPITRE PREMIER", "CHAPITRE II", "CHAPITRE III"),
        ("Глава 1", "Глава 2", "Глава 3"),
        ("第一章", "第二章", "第三章"),
        ("I.", "II.", "III."),
        ("1", "2", "3"),
    ],
)
def test_headings_of_chapters(headings):
    text = book("A Title", *headings)
    assert outline(text) == [("chapter", 1), ("chapter", 2), ("chapter", 3)]
    second = [region for region in divisions(text) if region.kind == "chapter"][1]
    assert text[second.start : second.stop] == f"{headings[1]}\n\n{PROSE}".strip()


def test_titles_beside_and_below():
    text = book("Chapter 1: The Lamp", "CHAPTER II.\nTHE BOATS", "Chapter 3--Home", "Chapter 4")
    assert [found[2:] for found in outline(text)] == [("The Lamp",), ("THE BOATS",), ("Home",), ()]


def test_chapters_count_on_through_books_and_scenes_do_not():
    text = book("BOOK I\n\nChapter 1", "Chapter 2", "BOOK II\n\nChapter 1", "Chapter 2")
    assert outline(text) == [
        *(("book", 1), ("chapter", 1), ("chapter", 2)),
        *(("book", 2), ("chapter", 3), ("chapter", 4)),
    ]
    play = book("ACT I. SCENE 1. A quay", "ACT I. SCENE 2.", "ACT II. SCENE 1.")
    assert outline(play) == [
        *(("act", 1), ("scene", 1, "A quay"), ("scene", 2)),
        *(("act", 2), ("scene", 1)),
    ]


@pytest.mark.parametrize("body", [PROSE, "It rained."])
@pytest.mark.parametrize(
    "contents",
    [
        "CHAPTER I. Lamp\nCHAPTER II. Boats\nCHAPTER III. Home\n",
        "Contents\n\nChapter 1\n  Lamp\n\nChapter 2\n  Boats\n\nChapter 3\n  Home\n",
        "PART ONE\n Chapter 1 ... 3\n Chapter 2 ... 9\n\nPART TWO\n Chapter 3 ... 14\n",
    ],
)
def test_a_list_of_contents_makes_no_chapters(contents, body):
    chapters = book("CHAPTER I.", "CHAPTER II.", "CHAPTER III.", body=body)
    text = f"{contents}\nA preface.\n\n{chapters}"
    found = [region for region in divisions(text) if region.kind != "heading"]
    assert [region.fields["number"] for region in found] == [1, 2, 3]
    assert found[0].start == text.index(chapters)
    assert len(outline(f"{book('CHAPTER I.', 'CHAPTER II.', 'CHAPTER III.')}\n{contents}")) == 3


@pytest.mark.parametrize(
    "text",
    [
        book("Chapter 1 was slow, I thought", "Chapter 2 picks up"),
        book("Part 2", "Part 5"),
        book("1", "2", "3", body="Good soup."),
        book("5", "3", "4"),
        book("1", "2", "3", body=f"{PROSE}and so the page ends in the"),
        f"{PROSE}as is shown in\nChapter 2. The rest, in\nChapter 3. That is all.",
        "Loved it!\nChapter 7\nwas the best.",
    ],
)
def test_what_only_looks_like_headings(text):
    assert divisions(text) == []


def spoken(text):
    return [text[region.start : region.stop] for region in quotations(text)]


@pytest.mark.parametrize(
    "marks", ['""', "“”", "„“", "«»", "»«", "‘’", "''", "「」", "””", ("« ", " »")]
)
def test_each_languages_marks(marks):
    first, second = (f"{marks[0]}{words}{marks[1]}" for words in ("Don't go,", "It’s late."))
    assert spoken(f"{first} said the boys' aunt. {second} He's gone.") == [first, second]


def test_a_speech_over_paragraphs_is_one():
    assert spoken('"Never closed.\n\nHe left. "Well?"') == ['"Never closed.', '"Well?"']
    long = '"First this.\n\n"Then that.\n\nAnd the end."'
    assert spoken(f'"So." She wrote:\n\n{long} He read it.') == ['"So."', long]


def test_marks_beside_dashes_and_within_others():
    text = '''He said--"Go;"--and then, "She cried 'No!' at once"--so it ended--"--"'''
    assert spoken(text)[:2] == ['"Go;"', '''"She cried 'No!' at once"''']


def test_the_text_of_a_plain_file_stays_as_it_is(wb, write):
    text = book("CHAPTER I", "CHAPTER II", body='"Light it," he said.').strip()
    assert wb.add("tale", write("tale.txt", text)).summary["regions"] == [
        *("chapter", "heading", "quote")
    ]
    assert wb.read("tale", 1).rows[0]["text"] == text
    assert len(wb.kwic("tale", "light|said", where="chapter=2 and quote=true").rows) == 1
    assert "regions" not in wb.add("lines", write("tale.txt", text), unit="line").summary


@pytest.mark.parametrize(("name", "chapters"), [("105-8", 24), ("65238-0", 31), ("863-0", 13)])
def test_published_books(wb, shared, name, chapters):
    wb.add("book", shared / f"test-data/books/{name}.txt")
    groups = [row["group"] for row in wb.spread("book", "the", by="chapter", limit=0).rows]
    assert [group for group in groups if group is not None] == list(range(1, chapters + 1))
