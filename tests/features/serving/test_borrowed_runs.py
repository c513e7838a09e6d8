"""Every command that takes a run either works on one that was not trained here, or says why not."""

import io
import shutil

import pytest

import workbench
from tests.reviews import review_documents
from workbench import WorkbenchError
from workbench.commands.call import Call
from workbench.commands.catalogue import all_features
from workbench.corpus.study import Study
from workbench.results import exports

RUNS = (
    *("brought", "brought-sets", "brought-sets:warm"),
    *("tested", "brought-tested", "orphan", "voted", "sets-tested", "sets-tested:warm"),
)
ON_A_RUN = [
    feature
    for feature in all_features()
    if any(option.about.names == "run" and option.required for option in feature.options.values())
]
ALWAYS_WORK = {"predict", "explain", "pipeline", "evaluate", "drift"}


@pytest.fixture(scope="module")
def store(tmp_path_factory, empty_store):
    folder = tmp_path_factory.mktemp("borrowed")
    with workbench.open(shutil.copy(empty_store, folder)) as wb:
        for corpus, ending in (("old", ""), ("new", " indeed")):
            rows = [
                {"text": each.text + ending, "label": each.label}
                | {"tags": f'["{each.label}", "warm"]' if "warm" in each.text else each.label}
                for each in review_documents()
            ]
            wb.add(corpus, documents=rows)
        wb.train("old", name="first")
        wb.train("old", name="sets", label="tags")
        wb.train("old", name="gone", model="multinomial-nb")
        wb.train("old", name="knn", model="knn")
        for run, name in (("first", "brought"), ("sets", "brought-sets")):
            wb.export_model(run, folder / name)
            wb.import_model(folder / name, name=name)
        tests = {"tested": "first", "brought-tested": "brought", "orphan": "gone", "voted": "knn"}
        for name, run in (tests | {"sets-tested": "sets"}).items():
            wb.evaluate(run, "new", name=name)
        wb.forget("gone", yes=True)
        return wb.study.store.path


@pytest.mark.parametrize("run", RUNS)
def test_no_command_fails_without_saying_why(store, tmp_path, run):
    given = {"text": "a warm film", "word": "warm", "corpus": "new", "field": "said"}
    given |= {"name": "made", "path": tmp_path / "made.model", "first": "tested", "replace": True}
    worked = set()
    with workbench.open(shutil.copy(store, tmp_path)) as wb:
        study = Study(wb.study.store, interactive=True)
        for feature in ON_A_RUN:
            named = {name: run for name, o in feature.options.items() if o.about.names == "run"}
            wanted = (
                n for n, o in feature.options.items() if o.required or n in ("text", "replace")
            )
            arguments = named | {name: given[name] for name in wanted if name in given}
            if feature.name == "drift":
                arguments["corpus"] = "new"
            try:
                result = study.run(Call(feature.function, **arguments))
            except WorkbenchError as fault:
                assert fault.hint, (feature.name, fault)
                continue
            exports.write(result, io.StringIO(), "json")
            worked.add(feature.name)
    assert worked >= ALWAYS_WORK
    assert worked.isdisjoint({"retrain", "tune"})
    assert ("errors" in worked) == ("brought" not in run or "tested" in run)
