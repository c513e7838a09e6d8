"""A change puts out of date only the models and cached values that read what it changed."""

import pytest

from workbench_data.documents import Document
from workbench_storage.models import all_models

HEADER = "id,text,label,date,town\n"
ROWS = [f"{n},the good dog ran {n % 7},{'ab'[n % 2]},{2010 + n % 8},Ayr\n" for n in range(1, 41)]


def stale(wb):
    return {record.name for record in all_models(wb.study.store) if record.stale}


@pytest.fixture
def file(wb, write):
    path = write("t.csv", HEADER + "".join(ROWS))
    wb.add("t", path)
    wb.lm("t", name="lm")
    wb.lm("t", name="late", where="date>2014")
    wb.lm("t", name="of-a", where="label=a")
    wb.lm("t", name="in-ayr", where="town=Ayr")
    wb.embed("t", name="space", min_count=1)
    wb.train("t", name="run", model="multinomial-nb")
    return path


def test_a_corrected_label_touches_only_what_read_labels(wb, file):
    streams = {where: wb.study.select("t", where).stream().ids for where in (None, "date>2014")}
    dates = wb.study.select("t").field("date")
    assert len(wb.study.select("t", "label=a")) == 20
    wb.relabel(1, "a")
    assert stale(wb) == {"run", "of-a"}
    assert wb.contexts("space", "dog").rows
    assert all(wb.study.select("t", where).stream().ids is kept for where, kept in streams.items())
    assert wb.study.select("t").field("date") is dates
    assert len(wb.study.select("t", "label=a")) == 21
    wb.relabel(1, restore=True)
    assert len(wb.study.select("t", "label=a")) == 20


def test_an_edited_cell_touches_only_what_read_its_field(wb, file):
    assert len(wb.study.select("t", "town=Ayr")) == 40
    file.write_text(file.read_text().replace("Ayr", "Oban", 1))
    wb.add("t", file, replace=True, yes=True)
    assert stale(wb) == {"in-ayr"}
    assert len(wb.study.select("t", "town=Ayr")) == 39


def test_a_run_is_touched_only_by_the_fields_that_it_read(wb, file):
    wb.set_field("t", "size", "1")
    wb.train("t", name="sized", model="logistic", extra=["size"])
    wb.train("t", name="dated", model="multinomial-nb", test_where="date>2015")
    wb.apply("run", "t", field="guess")
    assert stale(wb) == set()
    wb.set_field("t", "size", "2", where="label=a")
    assert stale(wb) == {"sized"}
    wb.set_field("t", "date", "2001", where="date=2010")
    assert stale(wb) == {"sized", "dated", "late"}


def test_a_new_document_touches_everything(wb, file):
    file.write_text(file.read_text() + "41,a cat,a,2001,Oban\n")
    wb.add("t", file)
    assert stale(wb) == {"lm", "late", "of-a", "in-ayr", "space", "run"}


def test_a_moved_file_changes_the_source_field_and_no_model(wb, file):
    assert wb.fields("t", "source").rows[0]["value"].endswith("t.csv")
    wb.add("t", file.rename(file.with_name("moved.csv")))
    assert wb.fields("t", "source").rows[0]["value"].endswith("moved.csv")
    assert stale(wb) == set()


def test_tagging_touches_only_what_read_tags(wb, load):
    for corpus, tag in (("nouns", "NOUN"), ("verbs", "VERB")):
        sentences = [[("dogs", tag), (f"run{n}", tag)] for n in range(20)]
        load(corpus, [Document(f"dogs {s[1][0]}", "a", tagged=[s]) for s in sentences])
        wb.tagger(corpus, name=corpus)
    wb.lm("nouns", name="lm")
    ids = wb.study.select("nouns").stream().ids
    assert len(wb.kwic("nouns", "<NOUN>").rows) == 40
    wb.tag_corpus("verbs", "nouns", replace=True)
    assert stale(wb) == {"nouns"}
    assert wb.study.select("nouns").stream().ids is ids
    assert len(wb.kwic("nouns", "dogs|<NOUN>").rows) == 20


def test_a_stale_run_says_so_when_it_reads_a_text(reviews):
    reviews.relabel(1, "pos")
    for result in (reviews.explain("nb", "warm"), reviews.predict("nb", "warm")):
        assert result.stale == [("run", "nb")]
