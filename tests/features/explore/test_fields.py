from collections import Counter
from random import Random

from workbench_data.documents import Document
from workbench_storage import documents


def test_all_fields_at_once_are_what_each_gives_alone(wb, load, monkeypatch):
    monkeypatch.setattr(documents, "_VALUES_AT_A_TIME", 30)
    random = Random(0)
    values = [None, "", "x", "5", 5, 0.1 + 0.2, True, 2**62, '{"a": 1}', [1]]
    names = ["a", "b.c", 'd"', "é", "source"]

    def document(n):
        fields = {name: random.choice(values) for name in random.sample(names, n % 5)}
        return Document("text", label=random.choice("pq"), fields=fields)

    load("c", map(document, range(80)))
    for where in (None, "label=p"):
        chosen = wb.study.select("c", where)
        expected = {}
        for name in chosen.field_names:
            if seen := Counter(value for value in chosen.field(name) if value is not None):
                commonest = ", ".join(str(value)[:40] for value, _ in seen.most_common(5))
                expected[name] = [name, seen.total(), len(seen), commonest]
        rows = wb.fields("c", where=where).rows
        assert [list(row.values()) for row in rows] == list(expected.values())


def test_a_wide_table_is_not_read_again_for_each_column(wb, load, monkeypatch):
    wide = [{f"c{i}": n % 2 for i in range(300)} for n in range(60)]
    load("c", (Document(f"t{n} w{n % 3}", label=str(n % 2), fields=f) for n, f in enumerate(wide)))
    wb.train("c", name="r", model="multinomial-nb", folds=2)
    queries, fetch = [], documents._read_batches

    def counted(*query, with_fields):
        queries.extend([query] if with_fields else [])
        return fetch(*query, with_fields=with_fields)

    monkeypatch.setattr(documents, "_read_batches", counted)
    assert wb.fields("c").rows[-1] == {
        "field": "c299",
        "documents": 60,
        "values": 2,
        "commonest": "0, 1",
    }
    assert "c299=1" in {row["slice"] for row in wb.slices("r", repeats=True).rows}
    assert len(queries) == 3  # One is for the values that are shown.


def test_values_that_python_hashes_alike_are_told_apart(wb, load):
    values = [-1, -2, -2, "", 0, 0, 0.0, None, hash(None)]
    load("c", [Document("text", fields={"n": value}) for value in values])
    row = wb.fields("c").rows[-1]
    assert (row["documents"], row["values"]) == (8, 5)
    assert row["commonest"] == f"0, -2, -1, , {hash(None)}"
