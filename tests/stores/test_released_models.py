"""Models outlive the release that made them, its defaults and its fields."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import workbench
from workbench import WorkbenchError
from workbench.commands.catalogue import find_feature
from workbench.commands.parser import parse_command
from workbench.features.classify.options import SplitOptions
from workbench.features.lm.training import lm
from workbench.features.vectors import embedding
from workbench_analysis.classify import recipe


@pytest.fixture
def bench(released_store):
    with workbench.open(released_store) as opened:
        yield opened


def change(bench, statement, *values):
    with closing(sqlite3.connect(bench.study.store.path)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def parts(bench, run):
    return {row["document"]: row["part"] for row in bench.parts(run).rows}


def test_old_and_new_calls_are_stored_whole(bench):
    bench.lm("reviews", name="new")
    calls = {
        name: json.loads(call) for name, call in change(bench, "SELECT name, call FROM models")
    }
    assert calls["new"]["arguments"] | {"name": "trigrams", "test_every": 10} == (
        calls["trigrams"]["arguments"] | {"prune": None}
    )
    assert (calls["new"]["arguments"]["order"], calls["bayes"]["arguments"]["test"]) == (3, 0.15)


@pytest.fixture
def other_defaults(monkeypatch):
    """Makes this a release in which some defaults have changed."""

    def default(command, option, value):
        options = find_feature(command).options
        monkeypatch.setitem(options, option, replace(options[option], default=value))

    def change_them():
        default("lm", "order", 2)
        monkeypatch.setitem(lm.__kwdefaults__, "order", 2)
        default("train", "test", 0.4)
        defaults = tuple(vars(SplitOptions(test=0.4)).values())
        monkeypatch.setattr(SplitOptions.__init__, "__defaults__", defaults)
        monkeypatch.setattr(recipe, "NB_LOGISTIC_C", 0.5)
        monkeypatch.setitem(recipe.FEATURES_OF_MODEL, "nb-logistic", {})
        monkeypatch.setitem(embedding._PRESETS["tuned"], "weighting", "flat")

    return change_them


@pytest.mark.parametrize("made_today", [False, True])
def test_a_model_is_remade_as_it_was_made_though_defaults_change(bench, other_defaults, made_today):
    if made_today:
        bench.lm("reviews", name="trigrams", replace=True)
        bench.train("reviews", name="general", replace=True)
    before = bench.scores("general").summary
    other_defaults()
    assert bench.lm("reviews", name="new").summary["order"] == 2
    assert bench.train("reviews", name="new").summary["tested"] == 48
    assert bench.refresh("trigrams").summary["order"] == 3
    assert "each counting 1/distance" in bench.refresh("words").definition
    for remade in (bench.retrain("general", name="again"), bench.refresh("general")):
        for fact in ("model", "pipeline", "split", "tested"):
            assert remade.summary[fact] == before[fact]


@pytest.mark.parametrize(
    ("name", "group", "line"),
    [
        ("bayes", "recipe", "errors bayes"),
        ("bayes", "examples", "suspects bayes"),
        ("trigrams", "tokenisation", "next-words trigrams 'The ferry'"),
        ("words", "settings", "similar words ferry"),
        ("texts", "settings", "search reviews ferry --space texts"),
    ],
)
def test_settings_that_a_model_lacks_take_their_defaults(bench, released_store, name, group, line):
    before = list(bench.study.run(parse_command(line)).rows)
    emptied = "UPDATE models SET details = json_set(details, ?, json(?)) WHERE name = ?"
    change(bench, emptied, f"$.{group}", '{"since_dropped": 1}', name)
    with workbench.open(released_store) as later:
        assert later.study.run(parse_command(line)).rows == before


def test_a_model_of_a_newer_format_can_only_be_listed_and_forgotten(bench):
    change(bench, "UPDATE models SET format = 99 WHERE name = 'bayes'")
    for command in (bench.errors, bench.refresh):
        with pytest.raises(WorkbenchError, match="'bayes' was made by a newer release"):
            command("bayes")
    assert "bayes" in [row["name"] for row in bench.models().rows]
    assert bench.forget("bayes", yes=True).summary["forgotten"] == "bayes"


@pytest.mark.parametrize(
    ("run", "options"),
    [("bayes", {}), ("folded", {"folds": 3}), ("tuned", {"seed": 4, "where": "date>=2021"})],
)
def test_an_old_runs_split_becomes_its_corpuss(bench, tmp_path, run, options):
    before = parts(bench, run)
    bench.forget(run, yes=True)
    lines = (f"Word {n} was new.,{1 + n % 2 * 4},2022-01-01\n" for n in range(9))
    (tmp_path / "more.csv").write_text(f"text,stars,date\n{''.join(lines)}")
    bench.add("reviews", tmp_path / "more.csv", label="stars")
    bench.train("reviews", name="new", model="bernoulli-nb", **options)
    after = parts(bench, "new")
    assert before.items() < after.items() and len(after) == len(before) + 9
    assert len(change(bench, "SELECT 1 FROM splits")) == 3


def test_retrain_follows_its_own_run_where_old_runs_disagree(bench):
    """The first release reshuffled whenever documents were added, so its runs can differ."""
    stored = parts(bench, "knn")
    run = "(SELECT id FROM models WHERE name = 'bayes') AND name = 'roles'"
    [(roles,)] = change(bench, f"SELECT data FROM model_arrays WHERE model_id = {run}")
    roles = bytearray(roles[::-1])
    roles[100] = roles[10]  # These two are copies.
    change(bench, f"UPDATE model_arrays SET data = ? WHERE model_id = {run}", roles)
    bench.retrain("bayes", name="again")
    bench.train("reviews", name="new", model="bernoulli-nb")
    assert parts(bench, "again") == parts(bench, "bayes") != stored == parts(bench, "new")


def test_a_run_takes_a_threshold_though_it_kept_no_dev_probabilities(released_store):
    with workbench.open(released_store) as bench:
        chosen = bench.threshold("bayes", recall=1, save=True).summary
        for part in ("test", "dev"):
            [row] = (r for r in bench.scores("bayes", part=part) if r["label"] == chosen["label"])
            assert row["recall"] == chosen[f"{part}_recall"]
        assert row["recall"] == 1
