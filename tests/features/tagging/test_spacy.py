"""`annotate` on spaCy itself. These need the extra [spacy]: `make test-spacy`."""

import pytest

from workbench.corpus.layers import layered_chunks
from workbench.pretrained.pipelines import installed_pipelines
from workbench_data.errors import WorkbenchError

spacy = pytest.importorskip("spacy", reason="the extra [spacy] is not installed")


def column(wb, layer):
    values = layered_chunks(wb.study.select("c"), [layer], case=True).read(0).layers[layer]
    return [values.names[at] for at in values.ids]


def test_a_pipeline_of_rules_that_cuts_and_merges_its_own_way(wb, load, tmp_path):
    nlp = spacy.blank("en")
    rules = nlp.add_pipe("attribute_ruler")
    rules.add([[{}]], {"POS": "X", "DEP": "ROOT"})
    rules.add([[{"LOWER": "left"}]], {"POS": "VERB", "TAG": "VBD", "LEMMA": "depart"})
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "New York"}])
    nlp.add_pipe("merge_entities")
    nlp.to_disk(tmp_path / "rules")
    load("c", ["Well-known men;--they left New\nYork."])
    wb.annotate("c", spacy=str(tmp_path / "rules"))
    assert column(wb, "lemma")[1:8] == ["man", ";", "--", "they", "depart", "new", "York"]
    assert column(wb, "ent") == [""] * 6 + ["GPE", "GPE", ""]
    assert column(wb, "head")[6:8] == ["0", "-1"]
    found = wb.kwic("c", '[tag="VBD"] [ent="GPE"]{2}')
    assert (found.summary["hits"], found.notices) == (1, [])

    wb.add("c", documents=["She left."])
    assert wb.kwic("c", '[lemma="depart"]').summary["hits"] == 2


def test_a_folder_that_is_of_no_use_is_explained(wb, load, tmp_path):
    load("c", ["They left."])
    spacy.blank("en").to_disk(folder := tmp_path / "blank")
    with pytest.raises(WorkbenchError, match="only cuts text"):
        wb.annotate("c", spacy=str(folder))
    (folder / "config.cfg").write_text("nonsense")
    with pytest.raises(WorkbenchError, match="could not load"):
        wb.annotate("c", spacy=str(folder))


@pytest.mark.skipif("en_core_web_sm" not in installed_pipelines(), reason="needs en_core_web_sm")
def test_a_trained_pipeline(wb, load):
    load("c", ["Jane Smith married\na well-known lawyer. They didn't stay in London."])
    wb.annotate("c", spacy="en_core_web_sm")
    assert column(wb, "dep")[1:6] == ["nsubj", "ROOT", "det", "amod", "dobj"]
    assert column(wb, "head")[1:6] == ["1", "0", "2", "1", "-3"]
    assert column(wb, "lemma")[7:10] == ["they", "do", "not"]
    assert [row["match"] for row in wb.kwic("c", '[ent="GPE"]').rows] == ["London"]
