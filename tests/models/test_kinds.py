"""Each entry in the table of kinds is true, and a new entry is all that a new kind needs."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass, replace
from pkgutil import resolve_name

import pytest

import workbench
from workbench import WorkbenchError
from workbench.commands.catalogue import all_features, find_feature
from workbench.commands.effects import Makes, declared_by
from workbench.models import kinds
from workbench.models.calls import overview_of
from workbench.models.kinds import KINDS, LM, kind_of
from workbench.models.opened import OpenedModel, opened_as_its_kind
from workbench.models.saving import claim_name
from workbench.models.stored_model import Model
from workbench_storage.models import all_models

TAGGED = "".join(f"The/DET {noun}/NOUN ran/VERB w{n}/X\n" for n in range(20) for noun in "ab")
each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)


@pytest.fixture
def one_of_each(wb, write, tmp_path, network):
    for label in ("x", "y"):
        wb.add("c", write(f"{label}.txt", TAGGED.replace("ran", label * 3)), unit="line")
    wb.train("c", name="run", label="source", model="multinomial-nb")
    wb.evaluate("run", "c", name="evaluation")
    wb.export_model("run", tmp_path / "run.model")
    wb.import_model(tmp_path / "run.model", name="imported model")
    wb.train(
        "c", name="alone", label="source", encoder="default", ngrams="none", char_ngrams="none"
    )
    wb.export_model("alone", tmp_path / "alone.model")
    wb.import_model(tmp_path / "alone.model", name="imported network")
    wb.forget("alone", yes=True)
    wb.lm("c", name="lm", test_every=5)
    wb.tagger("c", name="tagger")
    wb.embed("c", name="word space", dims=2, min_count=2)
    wb.embed_documents("c", name="document space")
    wb.topics("c", name="topic model", k=2)
    return wb


def change(wb, statement):
    with closing(sqlite3.connect(wb.study.store.path)) as connection, connection:
        connection.execute(statement)


@each_kind
def test_the_names_in_an_entry_exist(kind):
    assert resolve_name(kind.opened_by).kind is kind
    keys = [tool.key for tool in kind.tools if tool.key]
    assert len(set(keys)) == len(keys)
    for command in (kind.overview, *(tool.command for tool in kind.tools)):
        named = {option.about.names for option in find_feature(command).options.values()}
        assert named & {kind.family, "model"}, command


def test_the_table_and_the_commands_agree_on_what_makes_a_model():
    declared = {(f.name, makes.kind) for f in all_features() for makes in declared_by(f, Makes)}
    assert declared >= {(kind.trainer, kind.family) for kind in KINDS}
    assert {family for _, family in declared} == set(kinds.FAMILIES)


def test_every_kind_is_stored_shown_and_remade_as_its_entry_says(one_of_each):
    study = one_of_each.study
    records = all_models(study.store)
    assert {record.name: kind_of(record) for record in records} == {k.name: k for k in KINDS}
    for record in records:
        model = Model.read(study, record)
        lists = {name for name, array in model.arrays.items() if isinstance(array, list)}
        assert set(filter(model.kind.holds_words, model.arrays)) == lists - {"test_tag_names"}
        for array in model.kind.document_arrays:
            assert set(model.arrays[array]) <= set(study.select("c").document_ids)
        before = list(study.run(overview_of(record)).rows)
        if record.corpus:
            one_of_each.refresh(record.name, replace=True)
        assert before and list(study.run(overview_of(record)).rows) == before


def test_the_two_kinds_of_space_share_their_names_but_not_their_uses(one_of_each):
    change(one_of_each, "UPDATE models SET summary = '{}', call = '{}' WHERE kind = 'space'")
    spaces = one_of_each.models(kind="space").rows
    assert [(row["name"], row["kind"], row.opens.feature.name) for row in spaces] == [
        ("document space", "space", "vectors"),
        ("word space", "space", "similar"),
    ]
    with pytest.raises(WorkbenchError, match="holds documents, not words"):
        one_of_each.similar("document space", "the")
    with pytest.raises(WorkbenchError, match="does not hold the documents"):
        one_of_each.search("c", "the", space="word space")
    with pytest.raises(WorkbenchError, match="already a space"):
        one_of_each.embed_documents("c", name="word space")
    one_of_each.embed_documents("c", name="word space", replace=True)
    assert one_of_each.search("c", "xxx", space="word space").rows


def test_a_kind_of_a_newer_release_can_be_listed_and_forgotten(one_of_each):
    change(one_of_each, "UPDATE models SET kind = 'net', exact_kind = 'net' WHERE name = 'lm'")
    [row] = (row for row in one_of_each.models().rows if row["kind"] == "net")
    assert row.opens is None
    with pytest.raises(WorkbenchError, match="newer release"):
        one_of_each.refresh("lm")
    assert one_of_each.forget("lm", yes=True).summary["kind"] == "net"


def test_a_name_that_is_taken_during_the_work_is_not_replaced(one_of_each):
    claim = claim_name(one_of_each.study, LM, "late", replace=False)
    one_of_each.lm("c", name="late")
    with pytest.raises(WorkbenchError, match="already"):
        claim.save(None, {}, GlossaryDetails("mine"), {})
    assert one_of_each.generate("late").rows


@dataclass(frozen=True)
class GlossaryDetails:
    title: str
    added_later: int = 7


class Glossary(OpenedModel[GlossaryDetails]):
    kind = replace(
        LM,
        name="glossary",
        family="glossary",
        opened_by=f"{__name__}:Glossary",
        word_arrays=("entries",),
        document_arrays={"seen in": "glossed documents"},
    )
    details_type = GlossaryDetails


def test_a_new_kind_needs_only_an_entry_and_a_class(one_of_each, monkeypatch):
    monkeypatch.setattr(kinds, "KINDS", (*KINDS, Glossary.kind))
    study = one_of_each.study
    source = study.select("c")
    arrays = {"entries": ["xxx", "yyy"], "headings": ["xxx"], "seen in": source.document_ids}
    claim_name(study, Glossary.kind, "g", replace=False).save(
        source, {"entries": 2}, GlossaryDetails("Mine"), arrays
    )
    change(one_of_each, "UPDATE models SET details = json_remove(details, '$.added_later')")
    one_of_each.remove("c", "x.txt", yes=True)

    with workbench.open(study.store.path) as later:
        [record] = all_models(later.study.store, "glossary")
        opened = opened_as_its_kind(later.study, Model.read(later.study, record))
        assert opened.details == GlossaryDetails("Mine", 7)
        assert opened.model.arrays["entries"] == ["<removed-0>", "yyy"]
        assert opened.model.arrays["headings"] == ["xxx"]
        assert "40 of its 80 glossed documents" in opened.model.notices[-1]
        assert later.forget("g", yes=True).summary["kind"] == "glossary"


def test_the_table_imports_no_kind_and_no_feature():
    code = "import sys, workbench.models.kinds; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if name.startswith("workbench.models.")] == [kinds.__name__]
    assert not [name for name in loaded if name.startswith("workbench.features.")]
