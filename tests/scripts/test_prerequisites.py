"""One step of a script gives what it gives in the whole script."""

import pytest

from workbench.scripts.parser import parse_script
from workbench.scripts.prerequisites import prerequisites


@pytest.mark.parametrize(
    ("lines", "needed"),
    [
        (["mark 1 odd", "freq c", "notes c"], [1]),
        (["note 1 odd", "errors r"], [1]),
        (["mark 1 odd", "freq c"], []),
        (["add c c.txt", "add d d.txt", "mark 1 odd", "notes c"], [1, 2, 3]),
        (["relabel 1 pos", "train c --name r"], [1]),
        (["lm c --name m", "refresh m", "generate m"], [1, 2]),
        (["lm c --name m", "forget m", "models"], [1, 2]),
        (["lm c --name m", "lm d --name m", "lm e --name n", "generate m"], [2]),
        (["add c c.txt", "rename c d", "freq d"], [1, 2]),
        (["export c c.csv", "export c d.csv", "add d d.csv"], [2]),
        (["export-vectors s s.vecs", "tokenize --file s.labels"], [1]),
        (["lab tweet-sentiment", "scores lab-tweets-nb"], [1]),
        (["lab tweet-sentiment", "scores mine"], []),
        (["history --clear", "corpora", "history"], [1]),
        (["note 1 odd", "backup copy.sqlite"], [1]),
    ],
)
def test_the_last_step_rests_on_whatever_changes_what_it_reads(lines, needed):
    script = parse_script("\n".join(lines), "study.sh")
    assert [step.number for step in prerequisites(script, script.steps[-1])] == needed


@pytest.mark.parametrize(("command", "count"), [("mark 2 odd", "marks"), ("note 2 odd", "notes")])
def test_a_step_sees_the_marks_and_notes_of_earlier_ones(wb, load, write, command, count):
    load("c", ["one", "two"])
    script = write("study.sh", f"{command}\nnotes c\n")
    assert wb.run(script, step=2, yes=True).summary[count] == 1


def test_a_bundled_corpus_is_loaded_before_its_documents_are_marked(wb, write):
    script = write("study.sh", "freq tweets\nmark 12 sarcasm\nnotes tweets --mark sarcasm\n")
    assert [row["document"] for row in wb.run(script, step=3, yes=True).rows] == [12]


def test_what_has_been_removed_is_not_removed_again(wb, load, write):
    load("old", ["one"])
    rows = write("rows.txt", "two\n")
    script = write("study.sh", f"remove old\nadd brief {rows}\nremove brief\ncorpora\n")
    for _ in range(2):
        assert not wb.run(script, step=4, yes=True).rows


def test_a_model_is_remade_if_an_earlier_step_makes_it_stale(wb, write):
    first, second = write("1.txt", "the cat sat .\n"), write("2.txt", "a dog ran .\n")
    training = "lm c --name m --smoothing add-k"
    wb.run(write("early.sh", f"add c {first}\n{training}\n"))
    script = write("study.sh", f"add c {first} {second}\n{training}\nlm-summary m\n")
    assert wb.run(script, step=3).stale == []
    made = wb.sql("SELECT id FROM models").rows[0]
    wb.run(script, step=3)
    assert wb.sql("SELECT id FROM models").rows[0] == made
