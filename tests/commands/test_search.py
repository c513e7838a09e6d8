"""Finding a task by the words of the field."""

import pytest

from workbench import WorkbenchError
from workbench.commands.catalogue import all_features, find_feature, task_search
from workbench.commands.parser import parse_command


@pytest.mark.parametrize(
    ("query", "command"),
    [
        ("naïve bayes", "train --model bernoulli-nb"),
        ("logisitc", "train --model logistic"),
        ("knn", "train --model knn"),
        ("stemming", "train --stem"),
        ("cross-validation", "train --folds 10"),
        ("chi squared", "collocations --measure chi-square"),
        ("stopwords", "freq --no-stop-words"),
        ("sentiment", "train"),
        ("concordence", "kwic"),
        ("pmi", "collocations"),
        ("TF-IDF", "embed-documents"),
        ("word2vec", "embed"),
        ("viterbi", "hmm"),
        ("metadata", "join"),
        ("grid search", "sweep"),
        ("pdf", "add --input-format pdf"),
        ("how do I load my CSV?", "add --input-format csv"),
        ("perplexty", "perplexity"),
    ],
)
def test_the_first_task_found(query, command):
    assert task_search().find(query)[0].command == command


def test_every_command_is_first_for_its_own_name():
    firsts = {each.name: task_search().find(each.name)[0].command for each in all_features()}
    assert {name: first for name, first in firsts.items() if name != first} == {}


def test_whatever_is_found_is_a_command():
    for letter in "cmst":
        assert all(parse_command(match.command) for match in task_search().find(letter))


@pytest.mark.parametrize(
    "query", ["", "?!", "zzzzqq", "\x1b[", pytest.param("x" * 100_000, id="long")]
)
def test_nonsense_finds_nothing(query):
    assert task_search().find(query) == []


def test_an_unknown_command_gets_suggestions_or_the_way_to_the_list():
    with pytest.raises(WorkbenchError, match="Did you mean 'train --model knn'"):
        find_feature("knn")
    with pytest.raises(WorkbenchError, match="--help"):
        find_feature("zzzzqq")
