"""Files that give their own tokens, tags or labels."""

import json

import pytest

from tests.storage.reading import read, spans, texts
from workbench_data.errors import WorkbenchError


def tabbed(text):
    return "".join(
        (line if line.startswith(("#", "<")) else line.replace(" ", "\t")) + "\n"
        for line in text.split("\n")
    )


FRENCH = tabbed("""# sent_id = s1
# text = Il parle du film d'Anna.
1 Il il PRON _ _ 2 nsubj _ _
2 parle parler VERB V Mood=Ind 0 root _ _
3-4 du _ _ _ _ _ _ _ _
3 de de ADP _ _ 5 case _ _
4 le le DET _ _ 5 det _ _
5 film film NOUN _ _ 2 obl _ _
5.1 parle parler VERB _ _ _ _ _ _
6 d' de ADP _ _ 7 case _ SpaceAfter=No
7 Anna Anna PROPN _ _ 5 nmod _ SpaceAfter=No
8 . . PUNCT _ _ 2 punct _ _
""")
WRITTEN = "Il parle du film d'Anna."


@pytest.mark.parametrize("comment", [f"# text = {WRITTEN}\n", "", "# text = Something else\n"])
def test_conllu_keeps_its_text_and_layers(write, comment):
    (document,), _ = read(write("a.conllu", FRENCH.replace(f"# text = {WRITTEN}\n", comment)))
    assert (document.text, document.fields) == (WRITTEN, {"sent_id": "s1"})
    assert document.tagged[0][1:3] == [("parle", "VERB"), ("du", "ADP+DET")]
    layers = {name: " ".join(values) for name, values in document.layers.items()}
    assert layers["lemma"] == "il parler de+le film de Anna ."
    assert layers["pos"] == "PRON VERB ADP NOUN ADP PROPN PUNCT"
    assert layers["head"] == "1 0 1 -2 1 -2 -5"
    assert document.layers["xpos"][1] == "V"


def test_conllu_verbatim_has_a_token_for_each_word_line(write):
    assert texts(write("a.conllu", FRENCH), verbatim=True) == ["Il parle de le film d' Anna ."]


def test_conllu_documents_have_their_comments_and_paragraphs(write):
    opening = "# newdoc id = d{}\n# meta::genre = {}\n# newpar\n"
    content = opening.format(1, "news") + FRENCH + "# newpar\n" + FRENCH
    path = write("a.conllu", content + opening.format(2, "blog") + FRENCH)
    documents, _ = read(path, label="genre")
    assert [(d.fields["title"], d.label) for d in documents] == [("d1", "news"), ("d2", "blog")]
    assert sorted(spans(documents[0])) == [("paragraph", WRITTEN)] * 2 + [("sentence", WRITTEN)] * 2
    assert [d.fields["genre"] for d in read(path, unit="line")[0]] == ["news", "news", "blog"]
    assert "no 'gnre'" in read(path, label="gnre")[1].layout.notices[0]


def test_words_of_conllu_are_found_as_written(wb, write):
    wb.add("fr", write("a.conllu", FRENCH))
    assert [wb.kwic("fr", word).rows[0]["match"] for word in ("du", "d'Anna")] == ["du", "d'Anna"]


COLUMNS = {
    "2003": (
        "-DOCSTART- -X- -X- O\n\nHull NNP B-NP B-LOC\nsleeps VBZ B-VP O\n. . O O\n",
        "NNP",
        {"chunk": "B-NP", "ent": "B-LOC"},
    ),
    "2000": ("Hull NNP B-NP\nsleeps VBZ B-VP\n. . O\n", "NNP", {"chunk": "B-NP"}),
    "2002": ("Hull N B-LOC\nsleeps V O\n. Punc O\n", "N", {"ent": "B-LOC"}),
    "wnut": ("Hull\tB-location\nsleeps\tO\n.\tO\n\t\n", "B-location", {"ent": "B-location"}),
    "treetagger": ("Hull\tNP\t<unknown>\nsleeps\tVVZ\tsleep\n.\tSENT\t.\n", "NP", {"lemma": ""}),
    "numbered": (
        "#\thttp://a.example\n1\tHull\tB-LOC\tO\n2\tsleeps\tO\tO\n3\t.\tO\tO\n",
        "B-LOC",
        {"ent": "B-LOC", "column_4": "O"},
    ),
    "x": (
        tabbed("1 Hull hull N NP _ 2 su _ _\n2 sleeps _ V VV _ 0 ROOT _ _\n3 . _ P P _ 2 p _ _"),
        "N",
        {"lemma": "hull", "xpos": "NP", "dep": "su", "head": "1"},
    ),
    "plus": (
        "# global.columns = ID FORM UPOS NE\n1\tHull\tPROPN\tLOC\n2\tsleeps\tVERB\t_\n3\t.\tX\t_\n",
        "PROPN",
        {"ent": "LOC"},
    ),
}


@pytest.mark.parametrize("name", ["a.txt", "a.conll"])
@pytest.mark.parametrize("layout", COLUMNS)
def test_columns_are_told_by_what_they_hold(write, layout, name):
    content, tag, layers = COLUMNS[layout]
    (document,), _ = read(write(name, content))
    assert (document.text, document.tagged[0][0]) == ("Hull sleeps .", ("Hull", tag))
    assert {name: values[0] for name, values in document.layers.items()} == layers


def test_what_makes_a_document_in_columns(write):
    sentence = "# NN O\nHull NNP B-LOC\n. . O\n\n"
    marked = write("a.conll", ("-DOCSTART- -X- O\n\n" + sentence * 2) * 2)
    assert texts(marked) == ["# Hull .\n# Hull ."] * 2
    assert texts(marked, unit="line") == texts(write("b.conll", sentence * 4)) == ["# Hull ."] * 4
    unparted = write("c.tsv", "It\tPP\tit\nrains\tVVZ\train\n.\tSENT\t.\n" * 2)
    assert texts(unparted) == ["It rains .\nIt rains ."]
    with pytest.raises(WorkbenchError, match="line 5: 'Hull' is not a token"):
        read(write("d.conll", f"{sentence}Hull\n"))


VERTICAL = tabbed("""<corpus lang="en">
<text id="t1" genre="news &amp; views" date="2014-03-09" source="a>b">
<p n="1">
<s>
<name type="place">
Hull NP Hull
</name>
&amp; CC and
&lt; SYM &lt;
<g/>
3 CD @card@
</s>
<s>
Ferries NNS ferry
sail VVP sail
</s>
</p>
</text>
<text id="t2" genre='blog' year=1999>
<s>
Rain NN rain
</s>
</text>
</corpus>""")


@pytest.mark.parametrize("name", ["a.vrt", "a.txt", "a.xml"])
def test_a_vertical_file_keeps_its_structures(write, name):
    (first, second), _ = read(write(name, f'<?xml version="1.0"?>\n{VERTICAL}'), label="genre")
    assert (first.text, first.label) == ("Hull & <3\nFerries sail", "news & views")
    assert (first.date, second.date, second.label) == ("2014-03-09", "1999", "blog")
    assert first.fields.items() >= {"lang": "en", "id": "t1", "column_source": "a>b"}.items()
    assert first.tagged[1] == [("Ferries", "NNS"), ("sail", "VVP")]
    assert first.layers["lemma"][4] == "ferry"
    assert spans(first) == [("paragraph", first.text), ("name", "Hull")]


def test_the_sentences_of_a_vertical_file_have_their_texts_fields(write):
    documents, _ = read(write("a.vrt", VERTICAL), unit="line")
    assert [d.fields["id"] for d in documents] == ["t1", "t1", "t2"]


@pytest.mark.parametrize(
    ("content", "tag"),
    [
        ("The_DT ferry_NN sank_VBD ._.\n", "NN"),
        ("<s>\nThe_AT ferry_NN1 \nsank_VVD ._. \n</s>\n", "NN1"),
        ("^ The_AT0 ferry_NN1-VVB sank_VVD ._PUN\n", "NN1-VVB"),
        ("The_DT_the ferry_NN_ferry sank_VBD_sink ._SENT_.\n", "NN"),
        ("The/AT0 ferry/NN1 sank/VVD ./PUN\n", "NN1"),
    ],
)
def test_words_with_their_tags(write, content, tag):
    (document,), _ = read(write("a.txt", content))
    assert (document.text, document.tagged[0][1]) == ("The ferry sank .", ("ferry", tag))


def test_lines_that_begin_with_their_labels(write):
    questions = write("a.label", "LOC:city Where is it ?\nNUM:date When is it ?\n")
    documents, _ = read(questions)
    assert (documents[0].text, documents[0].label) == ("Where is it ?", "LOC:city")
    assert [d.label for d in read(questions, label="coarse")[0]] == ["LOC", "NUM"]
    documents, _ = read(write("stsa.train", "1 a fine film\n0 a dull film\n" * 4))
    assert [(d.text, d.label) for d in documents[:2]] == [
        ("a fine film", "1"),
        ("a dull film", "0"),
    ]


def test_fasttext_labels_are_a_set(write):
    (document,), _ = read(write("a.txt", "__label__tea __label__cake Scones?\n"))
    assert (json.loads(document.label), document.fields) == (
        ["tea", "cake"],
        {"labels": "tea cake"},
    )


@pytest.mark.parametrize(
    "content",
    [
        "MAX_SIZE MIN_SIZE\nTOP_SPEED LOW_GEAR\n",
        "new_york los_angeles san_diego\nNew_York Los_Angeles\n",
        "Blue sky\nGreen field\nRed barn\nOld Tom\n",
        "1 Mix the flour\n2 Add the eggs\n3 Bake it well\n",
        "good\tPOS\nbad\tNEG\nfine\tPOS\nawful\tNEG\n",
        "Good food .\tPOS\nBad food .\tNEG\n.\tNEG\n",
        "Oh I\nSo I\nAnd I\n",
        "<list>\n<item>one</item>\n<item>two</item>\n</list>\n",
        "<poem>\nRoses\nViolets\n</poem>\n",
        "19/03/2024 10:00 - Went to the market\n20/03/2024 11:00 - Stayed at home\n",
        "From: Ann\nTo: Bob\nSubject: Lunch\n\nShall we eat?\n",
        "From the hill at 10:00 we saw it in 1999\nand were glad.\n",
    ],
)
def test_no_false_alarms(write, content):
    _, reading = read(write("a.txt", content), text="1" if "\t" in content else None)
    assert reading.report["format"] in ("text", "tsv", "xml")
