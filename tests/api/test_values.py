"""Python's own values go in, and results come out as a notebook expects."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from workbench import WorkbenchError
from workbench.commands.parser import call_named, parse_command
from workbench.results import figures


@pytest.fixture
def study(wb):
    words = {"1": "awful", "2": "poor", "4, or so": "fine", "5": "superb"}
    rows = [{"text": f"the {w} film n{n}", "label": s} for n in range(12) for s, w in words.items()]
    wb.add("c", documents=rows)
    return wb


@pytest.mark.parametrize(
    ("command", "given", "line"),
    [
        ("train", {"ngrams": (1, 2), "char_ngrams": [2, 5]}, "--ngrams 1-2 --char-ngrams 2-5"),
        ("train", {"ngrams": np.int64(2), "stem": np.True_}, "--ngrams 2 --stem"),
        ("train", {"stop_words": {"the", "a"}}, "--stop-words 'words:a the'"),
        ("train", {"stop_words": Path("stop.txt")}, "--stop-words stop.txt"),
        ("train", {"extra": pd.Series(["a", "b"])}, "--extra a --extra b"),
        ("sweep", {"values": np.array([0.5, 1])}, "--values 0.5,1.0"),
        ("sweep", {"variant": {"stem": True, "ngrams": (1, 2)}}, "--variant 'ngrams=1-2 stem'"),
        ("sweep", {"variant": [{"case": False}, "stem"]}, "--variant no-case --variant stem"),
        ("add", {"min_per": {"user": 5, "shop": 2}}, "--min-per user=5 --min-per shop=2"),
        ("kwic", {"sort": ("R1", "L1")}, "--sort R1,L1"),
        ("style", {"word_list": ["a", "b"]}, "--word-list 'a|b'"),
        ("freq", {"n": np.float64(2)}, "--n 2"),
        ("hmm", {"model": "ice-cream", "observations": np.array([3, 1])}, "ice-cream 3 1"),
    ],
)
def test_a_value_is_the_same_call_as_its_text(command, given, line):
    call = call_named(command, **given)
    assert call == parse_command(f"{command} {line}") == parse_command(str(call))


@pytest.mark.parametrize(
    "given",
    [
        {"ngrams": (1, 2, 3)},
        {"stop_words": ["new york"]},
        {"stop_words": ["a", None]},
        {"map": ["a", "b"]},
        {"map": {1: "a", (1, 2): "b"}},
        {"values": []},
        {"label": np.nan},
        {"folds": 2.5},
        {"stem": 1},
        {"limit": "few"},
    ],
)
def test_a_value_that_does_not_fit_names_its_option(wb, given):
    with pytest.raises(WorkbenchError, match=f"^`{next(iter(given))}` takes "):
        wb.sweep("c", **given)


def test_a_run_keeps_its_map_and_stop_words(study):
    classes = {(1, 2.0): "neg", "4, or so": "a=b"}
    study.train("c", name="r", model="multinomial-nb", map=classes, stop_words=iter(["The"]))
    assert not any("read again" in notice for notice in study.retrain("r", name="s").notices)
    assert [row["predicted"] for row in study.predict("s", ["poor", "fine"])] == ["neg", "a=b"]
    features = {row["feature"] for row in study.weights("s")}
    assert "film" in features and not {"the", "superb"} & features


def test_a_list_of_texts_is_labelled_as_each_is_alone(study):
    study.train("c", name="r", model="multinomial-nb")
    texts = ["awful", "", "a superb film", "awful"]
    assert list(study.predict("r", pd.Series(texts))) == [
        study.predict("r", t).rows[0] for t in texts
    ]
    assert len(study.predict("r", [])) == 0
    for unfit in (["a", np.nan], pd.DataFrame({"text": texts})):
        with pytest.raises(WorkbenchError, match="`text` takes text or a list of strings"):
            study.predict("r", unfit)


def test_limit_keeps_the_first_rows_and_the_total(study):
    whole, first = study.freq("c"), study.freq("c", limit=3)
    assert (len(first), first.summary["total"]) == (3, len(whole))
    assert list(first) == whole.rows[:3]
    assert len(first.to_dataframe()) == 3
    assert len(study.freq("c", limit=0)) == len(study.freq("c", limit=999)) == len(whole)
    with pytest.raises(WorkbenchError, match="`limit` must be at least 0"):
        study.freq("c", limit=-1)


def test_rows_are_saved_but_never_over_a_file(study, tmp_path):
    path = tmp_path / "words.jsonl"
    study.freq("c", limit=2).save(path)
    assert [json.loads(line)["ngram"] for line in path.read_text().splitlines()] == ["film", "the"]
    with pytest.raises(WorkbenchError, match="add overwrite=True"):
        study.freq("c").save(str(path))
    study.freq("c").save(path, format="tsv", overwrite=True)
    assert "\tfilm\t" in f"\t{path.read_text('utf-8-sig')}".replace("\n", "\t")
    with pytest.raises(WorkbenchError, match="or give `format`"):
        study.freq("c").save(tmp_path / "words")


def test_a_plot_shows_and_is_saved(study, tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    plot = study.zipf("c").plot
    assert plot._repr_png_().startswith(b"\x89PNG")
    plot.save(tmp_path / "zipf.svg")
    assert "<svg" in (tmp_path / "zipf.svg").read_text()
    with pytest.raises(WorkbenchError, match="add overwrite=True"):
        plot.save(tmp_path / "zipf.svg")
    monkeypatch.setattr(figures, "can_draw", lambda: False)
    assert plot._repr_png_() is None
    assert "needs matplotlib" in repr(plot)
