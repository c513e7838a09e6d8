"""The manual's study of "marry" gives the figures and tables that it prints."""

import re
from pathlib import Path

import workbench
from tests.docs.manual import blocks_of

PAGE = Path(__file__).parents[2] / "docs/marry.md"
LEMMA = '[lemma="marry"]'
FORMS = re.compile(r"(?i)(?<!\w-)\bmarr(?:y|ies|ied|ying)\b(?!-\w)")


def tables_in(text):
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        names, _, *rows = (line[2:-2].split(" | ") for line in table.splitlines())
        yield [dict(zip(names, row, strict=True)) for row in rows]


def test_from_the_query_to_the_cited_table(shell, tmp_path):
    for block in blocks_of(PAGE):
        for command in block:
            shell(command)
    page = PAGE.read_text("utf-8")
    counts, cited = tables_in(page)
    assert [counts] == list(tables_in((tmp_path / "counts.md").read_text("utf-8")))
    [lines] = tables_in((tmp_path / "lines.md").read_text("utf-8"))
    assert cited == [{name: line[name] for name in cited[0]} for line in lines]

    with workbench.open(tmp_path / "store.sqlite") as study:
        texts = {row["title"]: row["text"] for row in study.export("austen").rows}
        for line in lines:
            written = texts[line["title"]][int(line["start"]) : int(line["end"])]
            assert written.split() == line["match"].split()
        found = {title: len(FORMS.findall(text)) for title, text in texts.items()}
        hits = {row["group"]: row["hits"] for row in study.spread("austen", LEMMA).rows}
        quoted = study.kwic("austen", LEMMA, where="quote=true").summary["hits"]
        collocates = {row["collocate"] for row in study.sketch("austen", "marry").rows}
    assert hits == found
    assert (
        f"*Emma* has the most, {max(hits.values())}. Of the {sum(hits.values())}, {quoted} " in page
    )
    assert {"advantageously", "prudently", "well", "for", "from", "without"} <= collocates
