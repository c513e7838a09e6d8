"""What a form makes of a feature's description, without a screen."""

import pytest
from rich.cells import cell_len

from workbench.commands.about import FRONT, descriptions_by
from workbench.commands.call import Call
from workbench.commands.catalogue import all_features
from workbench.commands.form import Form
from workbench.commands.form_layout import label_of
from workbench.commands.parser import parse_command
from workbench.features.offers import found_values
from workbench_data.documents import Document


def form_of(line):
    return Form(parse_command(line))


def in_view(form):
    return {option.name: form.told(option) for held in form.groups().values() for option in held}


def choose(form, name, choice_name):
    option = form.options[name]
    form.choose(option, next(each for each in form.choices(option) if each.name == choice_name))


def test_every_form_is_short_plain_and_can_take_each_of_its_choices():
    for feature in all_features():
        form = Form(Call(feature.function))
        assert descriptions_by(feature.function).keys() <= feature.options.keys()
        assert len(form.groups().get(FRONT, ())) <= 9, feature.name
        labels = [label_of(option) for held in form.groups().values() for option in held]
        assert len(set(labels)) == len(labels), feature.name
        assert all(cell_len(label) <= 26 for label in labels), feature.name
        assert "default" not in in_view(form).values(), feature.name
        for option in feature.options.values():
            for choice in form.choices(option):
                form.choose(option, choice)
                assert not form.faults, feature.name


@pytest.mark.parametrize(
    ("options", "shown", "hidden"),
    [
        ("", {"c": "100", "ngrams": "1-2", "max_features": "200000"}, {"alpha", "k", "folds"}),
        ("--model knn", {"k": "7", "weights": "TF-IDF"}, {"alpha", "c", "across_words"}),
        ("--model bernoulli-nb", {"alpha": "1", "ngrams": "1"}, {"weights", "svd", "extra"}),
        ("--preset tweet-frequencies", {"model": "logistic regression", "stem": "yes"}, {"k"}),
        ("--model svm --tune", {"tune": "yes"}, {"c"}),
        ("--folds 5", {"split": "cross-validation", "folds": "5"}, {"test"}),
    ],
)
def test_train_shows_the_defaults_of_its_model_and_only_what_applies(options, shown, hidden):
    fields = in_view(form_of(f"train c {options}"))
    assert shown.items() <= fields.items() and not hidden & fields.keys()


def test_a_value_that_stops_applying_is_left_out_but_not_forgotten():
    form = form_of("train c --name r --model bernoulli-nb --alpha 0.5")
    choose(form, "model", "k nearest neighbours")
    assert str(form.call) == "workbench train c --name r --model knn"
    choose(form, "model", "Naive Bayes, multinomial")
    assert form.call.value("alpha") == 0.5


def test_a_call_keeps_all_that_it_came_with():
    call = parse_command("train c --name r --alpha 0.5 --drop urls --no-case --test-last 3")
    assert Form(call).call == call


def test_one_way_of_testing_replaces_another():
    form = form_of("train c --name r --folds 3")
    choose(form, "split", "a condition")
    assert form.first_fault()[0].name == "test_where" and form.call.value("folds") is None
    choose(form, "split", "a random share")
    assert str(form.call) == "workbench train c --name r --split random"


def test_the_store_offers_values_and_loads_nothing_for_that(wb, load):
    load("c", [Document(f"w{n}", "ab"[n % 2], fields={"id": n, "t": n % 3}) for n in range(9)])

    def offered(line, name):
        call = parse_command(line)
        return [each.value for each in found_values(wb.study, call, call.feature.options[name])]

    assert offered("train c", "label") == ["label", "t"]
    assert {"label=a", "t=2"} <= set(offered("freq c", "where"))
    assert offered("train tweets", "label") == offered("train absent", "label") == []
    assert [row["name"] for row in wb.corpora().rows] == ["c"]
