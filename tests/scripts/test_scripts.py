import json

import pytest

from workbench import WorkbenchError
from workbench.cli import main
from workbench.models.stored_model import find_model
from workbench.results import figures
from workbench.scripts.parser import parse_script
from workbench_storage.history import record_command

STUDY = """\
#!/bin/sh
## Pets

# Load the
# animals.
workbench add pets pets.txt --unit line

## Models
lm pets --name pairs --order 2 \\
    --smoothing add-k  # a pair model
embed-documents pets --name lines
generate pairs --count 2
zipf pets --limit 2
# That is all.
"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.txt").write_text("the cat sat .\nthe dog sat .\na <b>|bird|</b> sang .\n")

    def write(text):
        (tmp_path / "study.sh").write_text(text)
        return tmp_path / "study.sh"

    return write


def names(result):
    return [row["name"] for row in result.rows]


def test_notes_headings_and_continued_lines():
    parsed = parse_script(STUDY, "study.sh")
    assert parsed.title == "Pets"
    assert [(step.line, step.section) for step in parsed.steps[:3]] == [
        (6, ""),
        (9, "Models"),
        (11, "Models"),
    ]
    assert [note.text for note in parsed.steps[0].notes] == ["Load the animals."]
    assert parsed.steps[1].call.value("smoothing") == "add-k"
    assert [note.text for note in parsed.closing] == ["That is all."]


@pytest.mark.parametrize("text", ["a # b", "two\nlines", "it's | > ;", "-x", "a\\\nb", '"$HOME"'])
def test_a_saved_history_gives_back_any_text(wb, tmp_path, text):
    call = wb.tokenize(text).call
    record_command(wb.study.store, str(call))
    wb.history(save=tmp_path / "saved.sh")
    (step,) = parse_script((tmp_path / "saved.sh").read_text(), "saved.sh").steps
    assert step.call == call


def test_a_saved_history_repeats_a_lab_step_but_not_the_whole_lab(wb, tmp_path):
    for command in ("lab", "lab austen-collocations", "lab austen-collocations --step 2", "run x"):
        record_command(wb.study.store, f"workbench {command}")
    wb.history(save=tmp_path / "saved.sh")
    (step,) = wb.run(tmp_path / "saved.sh").rows
    assert [row["token"] for row in step["rows"]] == ["Well,", "is", "it", "raining?"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("frq pets", "Did you mean 'freq'"),
        ("freq pets --n two", "whole number"),
        ("freq", "needs CORPUS"),
        ("kwic pets 'open", "left open"),
        ("freq pets > out.txt", "--output"),
        ("run study.sh", "cannot run another"),
        ("freq pets --store other.sqlite", "one store"),
        ("add pets pets.txt --watch", "never end"),
    ],
)
def test_a_slip_is_found_before_anything_runs(wb, script, line, cause):
    with pytest.raises(WorkbenchError, match=f"(?s)study.sh, line 2: .*{cause}"):
        wb.run(script(f"add pets pets.txt\n{line}\n"))
    assert not wb.corpora().rows


def test_running_again_gives_the_same_report(wb, script, tmp_path):
    report = tmp_path / "my report.md"
    assert wb.run(script(STUDY), report=report).summary["ok"]
    first = report.read_text()
    with pytest.raises(WorkbenchError, match="overwrite=True"):
        wb.run("study.sh", report=report)
    assert wb.run("study.sh", report=report, overwrite=True).summary["ok"]
    assert report.read_text() == first
    assert first.startswith("# Pets\n\nLoad the animals.\n\n```sh\nworkbench add pets")
    assert "\n## Models\n" in first and "| --- |" in first and first.endswith("That is all.\n")
    assert "(my%20report-figures/step-5.png)" in first
    assert (tmp_path / "my report-figures/step-5.png").read_bytes()[1:4] == b"PNG"


def test_without_matplotlib_the_report_has_its_tables(wb, script, tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "can_draw", lambda: False)
    wb.run(script(STUDY), report="report.md")
    assert "With matplotlib installed" in (tmp_path / "report.md").read_text()
    assert not (tmp_path / "report-figures").exists()


def test_text_stays_text_in_a_report(wb, script, tmp_path):
    wb.run(
        script("add pets pets.txt --keep-markup\ndocuments pets\ntokenize '\n```\n'"),
        report="report.md",
    )
    report = (tmp_path / "report.md").read_text()
    assert r"\<b\>\|bird\|" in report and "<b>" not in report
    assert "````sh\nworkbench tokenize '\n```\n'\n````" in report


def test_a_script_may_remake_its_own_models(wb, script):
    script(
        "add tweets\n"
        "train tweets --name nb --model bernoulli-nb\n"
        "retrain nb --name again\n"
        "train tweets --name nb --model bernoulli-nb --alpha 9 --replace\n"
    )
    first, second = (list(wb.run("study.sh").rows) for _ in range(2))
    assert first == second
    assert first[1]["summary"]["accuracy"] == first[2]["summary"]["accuracy"]
    assert first[1]["summary"]["accuracy"] != first[3]["summary"]["accuracy"]


@pytest.mark.parametrize(
    "line",
    [
        "remove pets --yes",
        "forget mine --yes",
        "rename pets other --yes",
        "lm pets --name mine --order 1 --smoothing none --replace",
        "add pets pets.txt --unit file --replace",
        "note 1 other",
        "history --clear --yes",
        "freq pets --output kept.csv --overwrite",
        "export pets kept.csv --overwrite",
        "export-vectors lines kept.vecs --overwrite",
        "lab tweet-sentiment --save kept.csv --overwrite",
    ],
)
def test_only_the_user_can_agree_to_a_loss(wb, script, tmp_path, line):
    wb.run(script(STUDY))
    wb.lm("pets", name="mine", smoothing="add-k")
    for name in ("kept.csv", "kept.labels"):
        (tmp_path / name).write_text("kept")

    def state():
        return [path.read_bytes() for path in sorted(tmp_path.iterdir())]

    script(f"lm pets --name first --smoothing none\n{line}\n")
    before = state()
    for options in ({}, {"step": 2}):
        with pytest.raises(WorkbenchError, match=r"In this script, line 2 .* yes=True"):
            wb.run("study.sh", **options)
    assert state() == before
    assert wb.run("study.sh", yes=True).summary["ok"]


def test_a_script_stops_at_a_step_that_fails(wb, script, capsys):
    script("add pets pets.txt\nfreq nothing\nlm pets --name later --smoothing none\n")
    assert main(["--store", str(wb.study.store.path), "run", "study.sh"]) == 1
    printed = capsys.readouterr()
    assert "Step 2 failed: There is no corpus named 'nothing'" in printed.err
    assert "Not run" in printed.out
    assert not wb.models().rows


def test_the_command_prints_each_result(wb, script, capsys, tmp_path):
    script("add pets pets.txt\n# Words.\nfreq pets --limit 1\nfreq pets --output all.csv\n")
    command = ["--store", str(wb.study.store.path), "run", "study.sh"]
    assert main(command) == 0
    assert "Words.\n\n[2] $ workbench freq pets --limit 1\n" in capsys.readouterr().out
    assert "cat,1" in (tmp_path / "all.csv").read_text()
    assert main([*command, "--yes", "--format", "json"]) == 0
    (row,) = json.loads(capsys.readouterr().out)["rows"][1]["rows"]
    assert (row["ngram"], row["count"]) == (".", 3)


def test_one_step_runs_only_what_it_rests_on_and_is_missing(wb, script):
    result = wb.run(script(STUDY), step=4)
    assert result.rows == wb.generate("pairs", count=2).rows
    assert names(wb.models()) == ["pairs"]
    made = find_model(wb.study, "lm", "pairs").record.id
    wb.run("study.sh", step=4)
    assert find_model(wb.study, "lm", "pairs").record.id == made


@pytest.mark.parametrize("read", ["out", "./out/../out/pets.csv"])
def test_a_step_rests_on_a_file_however_it_reaches_it(wb, script, tmp_path, read):
    (tmp_path / "out").mkdir()
    lines = f"add pets pets.txt\nexport pets out/pets.csv\nadd back {read}\nfreq back\n"
    assert wb.run(script(lines), step=4).rows == wb.freq("pets").rows


async def test_the_tui_steps_through(wb, script, terminal):
    script(STUDY)
    async with terminal(wb) as screen:
        await screen.command("run study.sh")
        assert "Load the animals." in screen.text and "step 1 of 5" in screen.text
        assert not wb.corpora().rows
        await screen.press("j", "j", "j", "enter")
        assert "made up by pairs" in screen.text and "step 4 of 5" in screen.text
        await screen.press("]")
        assert "That is all." in screen.text and "] next" not in screen.text
        await screen.press("escape")
        assert "5 steps" in screen.text and "step 5 of 5" in screen.text
    assert names(wb.models()) == ["pairs"]


async def test_a_lesson_goes_past_a_failure_and_asks_before_a_loss(wb, script, terminal):
    script("add pets pets.txt\n### Nothing\nfreq none\n# Why?\nfreq pets\nremove pets --yes\n")
    async with terminal(wb) as screen:
        await screen.command("run study.sh --step 1")
        assert "] next: Nothing" in screen.text
        await screen.press("]")
        assert "Step 2 failed" in screen.text
        await screen.press("]", "enter")
        assert "the cat sat" in screen.text.replace("  ", " ") and "Why?" not in screen.text
        await screen.press("escape", "h")
        assert "Why?" in screen.text
        await screen.press("Q")
        assert "Why?" not in screen.text
        await screen.press("]")
        assert "line 6 removes" in screen.text
        await screen.press("n")
        assert "step 3 of 4" in screen.text
    assert names(wb.corpora()) == ["pets"]


def test_a_step_may_have_a_title(wb, script):
    listed = wb.run(script("## All\n## Part\n### Mine\ncorpora\nmodels\n"), list=True)
    assert [row["section"] for row in listed] == ["Part", "Part"]
    assert listed.rows[0]["title"] == "Mine" and listed.rows[1]["title"].startswith("List")
    assert "\n### Mine\n" in listed.view.as_markdown()


def test_copy_takes_a_part_and_another_tokenizer(wb, script):
    wb.add("pets", "pets.txt", unit="line", label_as="pet")
    options = {"where": "document<3", "token_pattern": "[a-z]at"}
    made = wb.copy("pets", "ats", **options).summary
    assert (made["added"], made["labels"]) == (2, {"pet": 2})
    assert [(r["ngram"], r["count"]) for r in wb.freq("ats").rows] == [("sat", 2), ("cat", 1)]
    assert wb.copy("pets", "ats", **options).summary["added"] == 0
    for name in ("ats", "pets", "austen"):
        with pytest.raises(WorkbenchError):
            wb.copy("pets", name)
    assert wb.check().summary["ok"]
