"""A document keeps its part of a split, whatever happens to the others."""

import random
from collections import Counter

import numpy as np
import pytest

import workbench
from workbench import WorkbenchError
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.classify.examples import Examples
from workbench.features.classify.options import SplitOptions
from workbench.features.classify.partition import Partition
from workbench.features.classify.sweeps import sweep
from workbench.models.trial import ExampleOptions
from workbench_analysis.classify import splits
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.splits import DEV, TEST, TRAIN, UNDEALT
from workbench_data.documents import Document

SHARES = {"train": 0.7, "dev": 0.15, "test": 0.15}


def posts(numbers, classes="aab", **more):
    labelled = ((n, classes[n % len(classes)]) for n in numbers)
    return [Document(f"post w{n} on {k}{n % 3}", k, fields={"n": n}, **more) for n, k in labelled]


def train(wb, name, **options):
    wb.train("c", name=name, model="bernoulli-nb", **options)
    return parts(wb, name)


def parts(wb, run):
    return {row["document"]: row["part"] for row in wb.parts(run).rows}


def moved(before, after):
    return [document for document, part in before.items() if after.get(document, part) != part]


def assert_in_proportion(wb, run, shares=SHARES):
    rows = list(wb.parts(run).rows)
    counts = Counter((row["label"], row["part"]) for row in rows)
    for label, size in Counter(row["label"] for row in rows).items():
        for part, share in shares.items():
            assert abs(counts[label, part] - share * size) <= 1.5, (label, part)


@pytest.mark.parametrize("options", [{}, {"folds": 4}, {"seed": 3, "tune": True}, {"dev": 0}])
def test_added_documents_move_no_other(wb, load, options):
    load("c", posts(range(90)))
    before = train(wb, "first", **options)
    shares = {"train": 0.85, "test": 0.15} if "dev" in options else SHARES
    if "folds" in options:
        shares = {f"fold {number}": 0.25 for number in range(1, 5)}
    for step, added in enumerate(
        [posts([90]), posts(range(91, 140), "b"), posts(range(140, 170), "az")]
    ):
        load("c", added)
        wb.retrain("first", name=f"again{step}")
        after = train(wb, f"new{step}", **options)
        assert parts(wb, f"again{step}") == after
        assert (moved(before, after), len(after)) == ([], len(before) + len(added))
        assert_in_proportion(wb, f"new{step}", shares)
        before = after


def test_labelling_one_at_a_time_keeps_parts_and_proportions(wb, load):
    load("c", [Document(f"unread w{n}") for n in range(25)] + posts(range(30)))
    before, chance = train(wb, "run"), random.Random(0)
    for document in chance.sample(range(1, 26), 25):
        wb.relabel(document, chance.choice("ab"))
        wb.forget("run", yes=True)
        after = train(wb, "run")
        assert moved(before, after) == []
        assert_in_proportion(wb, "run")
        before = after


def test_corrections_and_removals_move_no_other(wb, add_rows):
    rows = {n: (f"post w{n}", "ab"[n % 2]) for n in range(80)}
    add_rows(dict(list(rows.items())[:30]), "one.csv")
    add_rows(dict(list(rows.items())[30:]), "two.csv")
    before = train(wb, "first")
    wb.relabel(41, "b")
    wb.remove("c", "one.csv", yes=True)
    after = train(wb, "second")
    assert (moved(before, after), len(after)) == ([], 50)


def test_a_new_copy_joins_its_original(wb, load):
    originals = posts(range(40))
    load("c", originals)
    before = train(wb, "first")
    load("c", [Document(f"RT @ann {each.text.upper()}!", each.label) for each in originals])
    after = train(wb, "second")
    assert [after[document + 40] for document in before] == list(before.values())
    assert moved(before, after) == []


def test_a_class_of_one_is_trained_on_and_said_to_be_untested(wb, load):
    load("c", posts(range(60)))
    before = train(wb, "first")
    load("c", posts([60], "z"))
    assert "No test document is of class 'z'" in wb.retrain("first", name="second").notices[0]
    assert parts(wb, "second") == before | {61: "train"}


def test_a_class_made_of_corrected_test_documents_gets_one_to_train_on(wb, load):
    load("c", posts(range(60)))
    before = train(wb, "first")
    tested = [document for document, part in before.items() if part == "test"][:3]
    for document in tested:
        wb.relabel(document, "z", new=True)
    assert moved(before, train(wb, "second")) == tested[:1]


@pytest.mark.parametrize("options", [{"map": "a b"}, {"where": "label!=z"}, {"min_class_size": 3}])
def test_leaving_out_a_new_class_moves_nothing(wb, load, options):
    load("c", posts(range(60)))
    before = train(wb, "first")
    load("c", posts(range(60, 70)) + posts([70], "z"))
    after = train(wb, "second", **options)
    assert (moved(before, after), len(after)) == ([], 70)


def test_other_labels_get_their_own_split_if_they_would_be_out_of_proportion(wb, load):
    load("c", posts(range(100)))
    before = train(wb, "first")
    for document, part in before.items():
        wb.relabel(document, "x" if part == "test" else "y", field="n", new=True)
    train(wb, "second", label="n")
    assert_in_proportion(wb, "second")


def test_on_an_unchanged_corpus_earlier_runs_make_no_difference(wb, load):
    load("c", posts(range(100)))
    load("twin", posts(range(100)))
    train(wb, "whole")
    wb.train("twin", name="alone", model="bernoulli-nb", where="n>0")
    assert list(train(wb, "part", where="n>0").values()) == list(parts(wb, "alone").values())


def test_the_dev_part_that_tuning_sets_aside_lasts(wb, load):
    def dev_documents():
        examples = Examples.gather(wb.study, "c", ExampleOptions(), Recipe())
        partition = Partition(examples, SplitOptions(test_where="n<10"))
        return set(examples.document_ids[partition.with_dev(partition.splits()[0][0]).dev])

    load("c", posts(range(70)))
    before = dev_documents()
    load("c", posts(range(70, 110)))
    after = dev_documents()
    assert (len(before), len(after)) == (9, 15)
    assert {document for document in after if document <= 70} == before


def test_sweep_scores_the_dev_part_of_train_even_if_it_may_not_store_it(wb, load):
    load("c", posts(range(60)))
    before = train(wb, "first")
    load("c", posts(range(60, 100)))
    path, call = wb.study.store.path, Call(sweep, corpus="c", model="bernoulli-nb", values="1")
    unchanged = path.read_bytes()
    looked = Study(wb.study.store.for_reading()).run(call).summary
    path.chmod(0o400)
    with workbench.open(path) as read_only:
        assert read_only.study.run(call).summary == looked
    assert path.read_bytes() == unchanged
    path.chmod(0o600)
    after = train(wb, "second")
    assert moved(before, after) == []
    assert Counter(after.values())["dev"] == looked["tested"]


def test_a_remade_run_keeps_its_last_documents_as_the_test(wb, load):
    load("c", posts(range(30), "ab"))
    before = train(wb, "first", test_last=3)
    load("c", posts(range(30, 40), "ab"))
    wb.retrain("first", name="again")
    assert parts(wb, "again") == before | {n: "test" if n >= 35 else "train" for n in range(31, 41)}
    new = train(wb, "new", test_last=3)
    assert [document for document, part in new.items() if part == "test"] == [*range(35, 41)]


def test_a_file_with_its_own_split_leaves_a_remade_runs_documents_alone(wb, load):
    load("c", posts(range(40)))
    before = train(wb, "first")
    load("c", posts(range(40, 44), split="test"))
    wb.retrain("first", name="again")
    assert parts(wb, "again") == before | dict.fromkeys(range(41, 45), "test")


def test_refresh_keeps_the_old_run_unless_told_not_to(wb, load):
    load("c", posts(range(40)))
    before = train(wb, "run")
    load("c", posts(range(40, 60)))
    result = wb.refresh("run")
    assert '`study.compare("run-before-1", "run")`' in result.notices[0]
    assert (parts(wb, "run-before-1"), moved(before, parts(wb, "run"))) == (before, [])
    assert wb.compare("run-before-1", "run").summary["tested"] == 6
    assert wb.refresh("run").summary["kept"] == "run-before-2"
    wb.refresh("run", replace=True)
    assert wb.study.names("run") == ["run", "run-before-1", "run-before-2"]


def test_a_refresh_that_fails_renames_nothing(wb, load):
    load("c", posts(range(40)))
    train(wb, "run", folds=3)
    load("c", posts([40], "z"))
    with pytest.raises(WorkbenchError, match="'z' is too small"):
        wb.refresh("run")
    assert wb.study.names("run") == ["run"]


async def test_the_update_key_keeps_the_old_run_and_offers_to_compare(reviews, load, terminal):
    load("reviews", [Document("A lovely, clever cast", "pos")])
    async with terminal(reviews) as screen:
        await screen.command("errors nb")
        await screen.press("U")
        assert "The old run is kept as 'nb-before-1'" in screen.text
        await screen.press("c")
        assert "nb-before-1 and nb" in screen.text and "fixed 0" in screen.text


@pytest.mark.parametrize("seed", range(30))
def test_dealing_on_keeps_parts_copies_and_shares(seed):
    chance, shares = np.random.default_rng(seed), {TRAIN: 0.7, DEV: 0.1, TEST: 0.2}
    copies = np.arange(300)
    repeats = chance.choice(np.arange(1, 300), 12, replace=False)
    for row in sorted(repeats):
        copies[row] = copies[chance.integers(row)]
    labels, parts = chance.choice(3, 300, p=[0.6, 0.3, 0.1])[copies], np.zeros(0, int)
    for size in [*sorted(chance.integers(1, 300, 6)), 300]:
        known = np.append(parts, np.full(size - len(parts), UNDEALT))
        before, parts = parts, splits.continued(known, labels[:size], copies[:size], shares, seed)
        assert (parts[: len(before)] == before).all() and (parts == parts[copies[:size]]).all()
    for part, share in shares.items():
        dealt = np.bincount(labels[parts == part], minlength=3)
        assert np.abs(dealt - share * np.bincount(labels)).max() < 3
