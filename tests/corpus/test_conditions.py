import pytest

from workbench import WorkbenchError
from workbench.corpus.conditions import all_of, equals, parse_condition
from workbench_data.documents import Document

FIELDS = {
    "label": "pos",
    "date": "2014-03-09T10:00:00",
    "stars": 5.0,
    "n": "10",
    "title": "It's, (a)",
}


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("label=pos and date<2014", False),
        ("date=2014 and date<=2014 and date>=2014-03 and not date>2014", True),
        ("date>'2014-03-09 09:59'", True),
        ("stars=5 and stars in (1, 5) and n>9", True),
        ("label=neg and stars=1 or n=10", True),
        ("label=neg AND (stars=1 OR n=10)", False),
        ("label not in (neg, 'pos')", False),
        ('title="It\'s, (a)"', True),
        ("absent!=x and absent='' and not absent<5", True),
    ],
)
def test_conditions(condition, holds):
    assert parse_condition(condition).holds(FIELDS) is holds


@pytest.mark.parametrize("value", ["a b", 'say "x"', "it's", "or", "", "a=b", "-1", "x) or (1=1"])
def test_any_value_can_be_written_as_a_condition(value):
    condition = parse_condition(equals("my field", value))
    assert condition.holds({"my field": value}) and not condition.holds({"my field": "other"})


@pytest.mark.parametrize("first", ["a=1 or b=1", "(a=1)or(b=1)", "a=1\tOR b=1"])
def test_joined_conditions_keep_their_meaning(first):
    assert not parse_condition(all_of(first, None, "c=1")).holds({"a": 1, "c": 0})


@pytest.mark.parametrize(
    "condition", ["label", "label<", "a!=1 b", "a=1 b=2", "(a=1", "a='x", "date<9/3/14", "(" * 999]
)
def test_a_bad_condition_says_what_it_needs(condition):
    with pytest.raises(WorkbenchError, match=r"needs|not a date"):
        parse_condition(condition)


def test_where_on_a_corpus(wb, load):
    load("c", [Document("a b c", "x", fields={"n": 1}), Document("d", "y"), Document("e,f g\n\nh")])

    def texts(where):
        return [row["text"] for row in wb.documents("c", where=where).rows]

    assert texts("words=3 and label!=x") == ["e,f g h"]
    assert texts("n=1 or label=y") == ["a b c", "d"]
    with pytest.raises(WorkbenchError, match="Did you mean 'label'"):
        texts("lable=x")
    with pytest.raises(WorkbenchError, match="No document"):
        texts("label=z")
