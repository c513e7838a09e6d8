import pytest

from workbench.models.class_order import ordered_classes, scale_of
from workbench_data.errors import WorkbenchError


@pytest.mark.parametrize(
    ("classes", "values"),
    [
        (["1", "9", "10"], [1, 9, 10]),
        (["-2", "-1", "0.5"], [-2, -1, 0.5]),
        (["1 star", "2 stars", "10 Stars"], [1, 2, 10]),
        (["1-star", "2-star", "3-star"], [1, 2, 3]),
        (["1 звезда", "2,5 звезды", "5 звёзд"], [1, 2.5, 5]),
        (["1/10", "7/10", "10/10"], [1, 7, 10]),
    ],
)
def test_numbers_are_taken_for_a_scale(classes, values):
    assert ordered_classes(reversed(classes), None) == classes
    assert scale_of(classes, None) == ([0, 1, 2], values, True)
    assert scale_of(classes, "none") is None


@pytest.mark.parametrize(
    "classes",
    [
        ["1", "5"],
        ["1 food", "2 service", "3 price"],
        ["topic 1", "topic 2", "topic 3"],
        ["1", "2", "other"],
        ["1", "01", "2"],
    ],
)
def test_other_classes_are_on_no_scale(classes):
    assert scale_of(classes, None) is None


def test_many_whole_numbers_are_codes_unless_the_option_says_otherwise():
    codes = list(map(str, range(28)))
    assert ordered_classes(sorted(codes), None) == codes
    assert scale_of(codes, None) is None
    assert scale_of(codes, "numbers").values == list(range(28))


def test_named_classes_keep_their_places_when_one_is_absent():
    classes = ordered_classes(["high", "low", "top"], "low, medium,high,top")
    assert classes == ["low", "high", "top"]
    assert scale_of(classes, "low, medium,high,top") == ([0, 2, 3], [0, 2, 3], False)


@pytest.mark.parametrize(
    ("order", "fault"),
    [
        ("low,hihg", "leaves out the class 'high'"),
        ("low,high,low", "twice"),
        ("numbers", "not all"),
    ],
)
def test_an_order_that_does_not_fit_is_refused(order, fault):
    with pytest.raises(WorkbenchError, match=fault):
        ordered_classes(["low", "high"], order)
