"""A script asks before it writes outside the current folder, or over a file."""

from dataclasses import replace
from pathlib import Path

import pytest

from workbench import WorkbenchError


@pytest.fixture
def home(wb, load, tmp_path, monkeypatch):
    """A home folder beside the current one, which holds a link to it."""
    load("c", ["the cat sat .", "the dog sat .", "a cat sang ."])
    for name in ("home", "work"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "work")
    Path("link").symlink_to(tmp_path / "home")
    return tmp_path / "home"


def run(wb, text, **options):
    Path("s.sh").write_text(text)
    return wb.run("s.sh", **options)


def answering(wb, *answers):
    """The list of the questions that get these answers."""
    questions = []

    def ask(question):
        questions.append(question)
        return answers[len(questions) - 1]

    wb.study = replace(wb.study, ask=ask)
    return questions


@pytest.mark.parametrize("folder", ["~", "../home", "link", "link/../home"])
@pytest.mark.parametrize(
    "line",
    [
        "freq c --output {}/out.csv",
        "zipf c --plot {}/out.svg",
        "export c {}/out.csv",
        "backup {}/out.sqlite",
        "lab tweet-sentiment --save {}/out.sh",
        "lab tweet-sentiment --report {}/out.md",
        "history --save {}/out.sh",
        "arpa m {}/out.arpa",
        "export-vectors s {}/out.vecs",
    ],
)
def test_with_nobody_to_ask_it_names_the_file_and_refuses(wb, home, line, folder):
    with pytest.raises(WorkbenchError, match=rf"{home}/out\.\w+, outside the current .* yes=True"):
        run(wb, line.format(folder))
    assert not any(home.iterdir())


def test_one_yes_covers_the_files_that_the_question_named(wb, home):
    questions = answering(wb, True)
    assert run(wb, "".join(f"freq c --output ~/{n}.csv\n" for n in range(20))).summary["ok"]
    assert len(list(home.iterdir())) == 20
    assert all(str(path) in questions[0] for path in home.iterdir())


def test_new_files_here_need_no_question_but_hidden_ones_do(wb, home):
    assert run(wb, "freq c --output a.csv\nexport c a.csv --overwrite\nbackup b").summary["ok"]
    with pytest.raises(WorkbenchError, match=r"the hidden file \.envrc"):
        run(wb, "freq c --format csv --output .envrc")


def test_a_path_through_a_folder_that_the_script_would_make(wb, home):
    Path("thesis.md").write_text("mine")
    lines = (
        "lab austen-collocations --report r.md\ncorpora --output r-figures/../thesis.md --overwrite"
    )
    with pytest.raises(WorkbenchError, match=r"line 2 overwrites thesis\.md"):
        run(wb, lines)


@pytest.mark.parametrize("answer", [False, True])
@pytest.mark.parametrize("is_link", [False, True])
def test_a_file_is_judged_when_it_is_opened(wb, home, answer, is_link):
    target = home / "kept.csv" if is_link else Path("late.csv")

    def meddle(stage, done, total):
        if not target.exists():
            target.write_text("kept")
            if is_link:
                Path("late.csv").symlink_to(target)

    wb.study = replace(wb.study, progress=meddle)
    questions = answering(wb, answer)
    assert run(wb, "corpora\nfreq c --output late.csv --overwrite").summary["ok"] == answer
    assert questions == [f"This script overwrites {target}. Let it?"]
    assert (target.read_text() == "kept") != answer


def test_a_report_goes_where_its_user_says_but_its_plots_follow_no_link(wb, home):
    assert run(wb, "zipf c", report="~/r.md").summary["ok"]
    assert run(wb, "zipf c", report="~/r.md", overwrite=True).summary["ok"]
    Path("r-figures").symlink_to(home)
    with pytest.raises(WorkbenchError, match=rf"writes {home}/step-1\.png, outside"):
        run(wb, "zipf c", report="r.md")


def test_agreeing_to_a_script_is_not_agreeing_to_a_file_that_the_store_names(wb, home):
    (home / "words").write_text("the")
    wb.add("tweets")
    wb.train("tweets", name="r", model="bernoulli-nb", stop_words=str(home / "words"))
    questions = answering(wb, True, False)
    with pytest.raises(WorkbenchError, match="Nothing was changed"):
        run(wb, "refresh r --yes")
    assert str(home / "words") in questions[1]
