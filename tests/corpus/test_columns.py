"""Conditions and groups on columns, against a plain reading of one row at a time."""

import operator
import re
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from workbench import WorkbenchError
from workbench.corpus.conditions import parse_condition
from workbench.corpus.fields import Column
from workbench.corpus.groups import Groups
from workbench_data.numerals import as_number

ID = 1234567890123456789
IDS = [str(ID + n) for n in range(3)]
NUMBERS = [-1, 0, 5, 5.0, "5", "5.0", 2.5, "2.5", 10, "10", 2**53, 2**53 + 1, float(2**53), *IDS]
TEXTS = ["abc", "Abc", "5ish", "n/a yet", "inf"]
SIGNS = {
    **{"=": operator.eq, "!=": operator.ne, "<": operator.lt},
    **{"<=": operator.le, ">": operator.gt, ">=": operator.ge},
}


def compared(cell, sign, wanted):
    """True, False, or None where a number is ordered against a text."""
    if cell is None:
        return sign == "!="
    left, right = (x if x in TEXTS else Fraction(x) for x in (cell, wanted))
    if type(left) is not type(right) and sign not in ("=", "!="):
        return None
    return SIGNS[sign](left, right)


def random_condition(random, depth):
    """Its text, and a function that judges a row."""
    kind = random.choice(["compare", "compare", "is", *(["and", "or", "not"] if depth else [])])
    field = random.choice("ab")
    if kind == "compare":
        sign, wanted = random.choice(list(SIGNS)), str(random.choice(NUMBERS + TEXTS))
        return f"{field}{sign}'{wanted}'", lambda row: compared(row[field], sign, wanted)
    if kind == "is":
        name, values = random.choice([("number", NUMBERS), ("text", TEXTS)])
        return f"{field} is {name}", lambda row: row[field] in values
    (one, first), (other, second) = (random_condition(random, depth - 1) for _ in range(2))
    if kind == "not":
        return f"not ({one})", lambda row: None if first(row) is None else not first(row)

    def joined(row):
        answers, decisive = (first(row), second(row)), kind == "or"
        return decisive if decisive in answers else None if None in answers else not decisive

    return f"({one}) {kind} ({other})", joined


def test_columns_and_single_rows_agree_with_the_oracle():
    random, refused = Random(0), 0
    for _ in range(1500):
        cells = [None, *NUMBERS, *random.choice([[], TEXTS])]
        rows = [{name: random.choice(cells) for name in "ab"} for _ in range(12)]
        text, oracle = random_condition(random, 3)
        condition, expected = parse_condition(text), list(map(oracle, rows))
        columns = {name: Column.of(row[name] for row in rows) for name in "ab"}
        if None in expected:
            refused += 1
            with pytest.raises(WorkbenchError, match="compares the"):
                condition.matching(columns.get)
            with pytest.raises(WorkbenchError, match="compares the"):
                condition.holds(rows[expected.index(None)])
        else:
            assert condition.matching(columns.get).tolist() == expected, text
            assert list(map(condition.holds, rows)) == expected, text
    assert 200 < refused < 1000


@pytest.mark.parametrize("field", ["code", "key"])
def test_each_groups_condition_picks_that_group(field):
    odd = [
        "05",
        "005",
        "5,0",
        "2,5",
        "2,50",
        "2.50",
        "$5",
        "€5",
        '["5", "abc"]',
        '["abc", "5"]',
        2014,
        "2014-03",
        "2014-03-09 10:00",
        "",
        None,
    ]
    column = Column.of([*NUMBERS, *TEXTS, *odd, "2014-03-09 10:00:30", 0.1 + 0.2, 0.3, 1e22])
    groups = Groups.of(column, field, field)
    for group in range(len(groups.values)):
        picked = parse_condition(groups.condition(group)).matching(lambda _: column)
        assert (picked == (groups.of_document == group)).all(), groups.condition(group)


def test_groups_are_numbers_by_size_then_text_then_blanks():
    groups = Groups.of(Column.of(["b", "", 10, "9", IDS[1], None, 9.0, "09", IDS[0]]), "f", "f")
    assert groups.values == ["9", "09", 10, IDS[0], IDS[1], "b", None]
    assert groups.of_document.tolist() == [5, 6, 2, 0, 4, 6, 0, 1, 3]


def test_part_of_a_column_has_only_its_own_values():
    part = Column.of("abcab").take(np.array([4, 2, 1]))
    assert (list(part), part.counts()) == (["b", "c", "b"], {"b": 2, "c": 1})


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[("7", 7), ("-007", -7), ("4,5", 4.5), (".5", 0.5), ("1e3", 1000), ("1.200,5", 1200.5)],
        *[(f"{ID}.0", ID), ("1,200", None), ("nan", None), ("1e999", None), ("1_0", None)],
        *[("5ish", None), ("", None), ("2014-03", None), ("1 200", 1200), ("1,200,000", 1200000)],
        *[("$5", 5), ("-$12.50", -12.5), ("£1,200", 1200), ("1.200 €", 1200), ("12,50 €", 12.5)],
        *[("USD 3", 3), ("$3.459", 3.459), ("45%", 45), ("4,125 %", 4.125), ("$", None)],
    ],
)
def test_what_is_a_number(text, number):
    assert as_number(text) == number


@pytest.fixture
def shop(write):
    rows = zip(IDS, ["5", "5ish", "200"], ["Ayr", "Oban", "Wick"], strict=True)
    lines = (f"{id_},tweet from {town},{id_},{price},{town},4\n" for id_, price, town in rows)
    return write("shop.csv", "tweet_id,text,user_id,price,town,stars\n" + "".join(lines))


def towns(wb, corpus, where=None):
    return [row["town"] for row in wb.export(corpus, where=where).rows]


def test_long_ids_are_told_apart(wb, shop):
    wb.add("t", shop)
    for field in ("user_id", "key"):
        assert towns(wb, "t", f"{field}={IDS[1]}") == ["Oban"]
        assert towns(wb, "t", f"{field}>{IDS[1]}") == ["Wick"]
        groups = wb.spread("t", "tweet", by=field).rows
        assert [(row["group"], row["hits"]) for row in groups] == [(id_, 1) for id_ in IDS]
    wb.add("one", shop, where=f"user_id={IDS[1]}")
    assert towns(wb, "one") == ["Oban"]


def test_a_decimal_keeps_every_digit(wb, write):
    stamps = [1503435956.000247, 1503435956.000248]
    wb.add("t", write("t.csv", f"text,town,ts\nhi you,Ayr,{stamps[0]}\nhi me,Oban,{stamps[1]}\n"))
    assert towns(wb, "t", f"ts={stamps[1]}") == ["Oban"]
    assert [row["value"] for row in wb.fields("t", "ts").rows] == stamps


@pytest.mark.parametrize(
    ("where", "named"),
    [("price<100", "the text '5ish'"), ("town<5", "the text 'Ayr'"), ("stars>abc", "the number 4")],
)
def test_ordering_a_number_against_a_text_names_the_value(wb, shop, where, named):
    with pytest.raises(WorkbenchError, match=rf"shop\.csv: .*{re.escape(named)}"):
        wb.add("none", shop, where=where)
    assert not wb.corpora().rows
    wb.add("t", shop)
    with pytest.raises(WorkbenchError, match=re.escape(named)):
        wb.documents("t", where=where)


def test_the_rest_of_a_condition_can_rule_the_text_out(wb, shop):
    wb.add("t", shop)
    with pytest.raises(WorkbenchError) as fault:
        wb.documents("t", where="price<100")
    remedy = fault.value.hint.partition(": ")[2]
    for where in (remedy, "price<100 and price!=5ish", "town!=Oban and price<100"):
        assert towns(wb, "t", where) == ["Ayr"]


def test_slices_and_extras_read_fields_by_the_same_rule(wb, write):
    rows = (
        f"good w{n} w{n % 5},{'ab'[n % 7 % 2]},{ID + n % 20},{n if n else '5ish'}\n"
        for n in range(200)
    )
    wb.add("t", write("t.csv", "text,label,user_id,price\n" + "".join(rows)))
    trained = wb.train("t", name="r", model="logistic", folds=2, extra=["price"])
    assert any("'5ish' that is no number: 1 document" in notice for notice in trained.notices)
    slices = [row for row in wb.slices("r", false_discovery=1).rows if "user_id" in row["slice"]]
    assert slices
    for row in slices:
        assert row["support"] == len(wb.documents("t", where=row["slice"]).rows) == 10
