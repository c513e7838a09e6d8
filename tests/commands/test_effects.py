"""A command can do what it declares, and no more."""

from pathlib import Path

import pytest

from workbench.commands.call import Call
from workbench.commands.catalogue import all_features
from workbench.commands.effects import (
    NOTES,
    Changes,
    Effect,
    Writes,
    declared_by,
    effects,
    without_consent,
)
from workbench.commands.parser import call_named, parse_command
from workbench.files.writing import new_file
from workbench.results.result import Result
from workbench_storage.notes import annotate
from workbench_storage.store import SealBroken


def test_a_command_writes_to_the_store_only_once_it_says_so(wb, load):
    def flag(study):
        annotate(study.store, 1, mark="flagged")
        return Result({})

    load("c", ["one"])
    with pytest.raises(SealBroken, match="`flag` has not declared"):
        wb.study.run(Call(flag))
    assert not wb.notes("c").rows
    wb.study.run(Call(effects(Changes(NOTES))(flag)))
    assert wb.notes("c").rows[0]["mark"] == "flagged"


def test_a_command_cannot_write_by_way_of_another(wb, load):
    def flag(study):
        return study.run(call_named("mark", document=1))

    load("c", ["one"])
    with pytest.raises(SealBroken):
        wb.study.run(Call(flag))


def test_a_command_writes_only_the_files_that_it_declares(wb, tmp_path):
    @effects(Writes("path"))
    def dump(study, path: Path):
        for each in (path, path.with_suffix(".log")):
            with new_file(each, overwrite=False) as draft:
                draft.write_text("dumped")
        return Result({})

    with pytest.raises(SealBroken, match=r"out\.log"):
        wb.study.run(Call(dump, path=tmp_path / "out.txt"))
    assert [path.name for path in tmp_path.glob("out.*")] == ["out.txt"]


def test_a_view_still_loads_a_bundled_corpus_and_keeps_a_split(wb):
    wb.sweep("tweets", model="multinomial-nb", values="1,2")
    assert wb.sql("SELECT count(*) AS n FROM splits").rows[0]["n"] == 1


@pytest.mark.parametrize("feature", list(all_features()), ids=lambda feature: feature.name)
def test_declarations_name_real_options_and_consent_is_marked(feature):
    for effect in declared_by(feature, Effect):
        named = [getattr(effect, name, None) for name in ("when", "named_by", "like")]
        assert {*filter(None, named), *getattr(effect, "at_once", ())} <= feature.options.keys()
    for name in feature.options.keys() & {"yes", "overwrite", "replace"}:
        assert feature.options[name].about.consent


def test_consent_can_be_taken_off_a_call():
    call = parse_command("add c rows.csv --replace --yes --label-case")
    assert str(without_consent(call)) == "workbench add c rows.csv --label-case"


def test_a_result_names_its_stale_models(wb, load):
    load("c", ["the cat sat .", "the dog sat ."])
    assert wb.lm("c", name="m", smoothing="add-k").stale == []
    load("c", ["a bird sang ."])
    assert wb.lm_summary("m").stale == [("lm", "m")]
