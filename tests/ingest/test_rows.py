"""A row is one document, in however many files it is seen, and no two rows are one."""

import gzip
import json
import random
from itertools import permutations

import pytest

import workbench
from workbench_data.errors import ChoiceError, WorkbenchError

ANSWERS = ["Good", "Fine", "No comment", "Too slow", "Great service", "OK", "Bad"]


def table(header, rows):
    return "".join(f"{','.join(map(str, row))}\n" for row in [header.split(), *rows])


def visits(numbers, ids=False):
    rows = [[f"r{n}", f"Visit {n} was fine", ("neg", "pos")[n % 2]] for n in numbers]
    return (
        table("review_id text label", rows) if ids else table("text label", [r[1:] for r in rows])
    )


def survey(seed, size, answers=ANSWERS):
    return random.Random(seed).choices(answers, k=size)


def answered(answers):
    return table("text", zip(answers))


def rows(bench):
    return {row["document"]: row for row in bench.export("c").rows}


def texts(bench):
    return [row["text"] for row in bench.export("c").rows]


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("together", [True, False])
def test_overlapping_files_give_their_union_in_any_order(wb, write, ids, together):
    shuffled = random.Random(0).sample(range(30, 90), 60)
    parts = {"a": range(50), "b": range(79, 39, -1), "c": shuffled}
    for order in permutations(parts):
        paths = [write(f"{name}.csv", visits(parts[name], ids)) for name in order]
        name = "".join(order)
        results = [wb.add(name, some).summary for some in ([paths] if together else paths)]
        assert sum(summary.get("already_loaded", 0) for summary in results) == 60
        assert results[-1]["documents"] == 90
        assert wb.remove(name, "a.csv", yes=True).summary["documents"] == 60
    assert wb.check().summary["ok"]


@pytest.mark.parametrize("answers", [ANSWERS, ["Yes", "No"]])
@pytest.mark.parametrize("size", [30, 2000])
@pytest.mark.parametrize("names", ["{}.csv", "export.csv"])
def test_other_peoples_short_answers_are_other_rows(wb, write, answers, size, names):
    for week in range(5):
        path = write(names.format(week), answered(survey(week, size, answers)))
        assert wb.add("c", path).summary["added"] == size


@pytest.mark.parametrize("names", ["{}.csv", "export.csv"])
def test_the_same_answers_under_other_names_are_other_rows(wb, write, names):
    for week in range(3):
        respondents = enumerate(survey(0, 20), 1 + 20 * week)
        path = write(names.format(week), table("respondent text", respondents))
        assert wb.add("c", path).summary["added"] == 20


@pytest.mark.parametrize(
    "window",
    [slice(190, 300), slice(0, 300), slice(60, 120), slice(299, 99, -1)],
    ids=["later", "grown", "excerpt", "newest first"],
)
@pytest.mark.parametrize("name", ["a.csv", "b.csv"])
def test_short_answers_are_known_in_a_run(wb, write, window, name):
    answers = survey(1, 300)
    wb.add("c", write("a.csv", answered(answers[:200])))
    wb.add("c", write(name, answered(answers[window])))
    assert sorted(texts(wb)) == sorted(answers[n] for n in {*range(200), *range(300)[window]})


def test_a_long_text_that_returns_beyond_an_overlap_is_another_row(wb, write):
    messages = [f"Message number {n} of the day came in" for n in range(160)]
    messages[5] = messages[150] = "You have won a prize: call this number now"
    wb.add("c", write("mon.csv", answered(messages[:100])))
    assert wb.add("c", write("tue.csv", answered(messages[60:]))).summary["added"] == 60


@pytest.mark.parametrize(
    "mangle",
    [lambda n: f"{n:.5E}", lambda n: n // 1000 * 1000, lambda n: int(float(n)), lambda n: "#NAME?"],
    ids=["exponent", "15 digits", "float", "error"],
)
@pytest.mark.parametrize("column", ["tweet_id", "id"])
def test_ids_that_a_spreadsheet_mangled(wb, write, mangle, column):
    ids = [624000000000000001 + 7919 * n for n in range(40)]
    posts = [f"Tweet {n}" if n % 3 else "Good" for n in range(40)]
    whole = table(
        f"{column} text date",
        [[*row, "2024-03-19 10:31:07"] for row in zip(ids, posts, strict=True)],
    )
    saved = table(
        f"{column} text date",
        [[mangle(i), post, "3/19/2024 10:31"] for i, post in zip(ids, posts, strict=True)],
    )
    for name, files in {
        "c": [("a.csv", whole), ("b.csv", saved)],
        "saved first": [("b.csv", saved), ("a.csv", whole)],
        "saved over": [("a.csv", whole), ("a.csv", saved)],
    }.items():
        assert [wb.add(name, write(*file)).summary["added"] for file in files] == [40, 0]
        assert [row[column] for row in wb.export(name).rows] == list(map(str, ids))


def test_row_numbers_do_not_part_rows(wb, write):
    for name, numbers in (("a.csv", range(20)), ("b.csv", range(10, 30))):
        wb.add(
            "c", write(name, table("id text", enumerate(f"Visit {n} was fine" for n in numbers)))
        )
    assert len(texts(wb)) == 30


def test_one_id_on_two_texts_and_two_ids_on_one(wb, write):
    wb.add("c", write("a.csv", "review_id,text\n1,Lovely soup\n1234567890123456789,Good\n"))
    wb.add("c", write("b.csv", "review_id,text\n1,Comfy bed\n1234567890123456790,Good\n"))
    assert len(texts(wb)) == 4


def test_a_repeated_id_and_text_with_another_label_is_reported(wb, write):
    header = "review_id,text,label\n"
    for name, content in (("a.csv", "r1,Soup,pos\nr1,Soup,neg\n"), ("b.csv", "r1,Soup,neg\n")):
        result = wb.add("c", write(name, header + content))
        assert (result.summary["labels"], result.summary["label_conflicts"]) == ({"pos": 1}, 1)
        assert any("r1 (pos, then neg)" in notice for notice in result.notices)
    wb.remove("c", "a.csv", yes=True)
    assert rows(wb)[1]["label"] == "neg"


def test_rows_that_differ_in_a_count_are_pointed_out_and_joined_by_an_id(wb, write):
    def export(name, likes):
        posts = [[f"u{n}", f"A post about the weather on day {n} of May", likes] for n in range(9)]
        return write(name, table("url text likes", posts))

    wb.add("c", export("mon.csv", 1))
    assert any("differ in likes: 9" in n for n in wb.add("c", export("tue.csv", 2)).notices)
    wb.remove("c", "tue.csv", yes=True)
    assert wb.add("c", export("tue.csv", 2), id="url").summary["added"] == 0
    assert wb.add("c", export("tue.csv", 2), replace=True).summary["updated"] == 9
    assert {row["likes"] for row in rows(wb).values()} == {2}


EDITS = {
    "first text": lambda text: text.replace("Visit 0 was", "Visit 0 is"),
    "last text": lambda text: text.replace("Visit 19 was", "Visit 19 is"),
    "label": lambda text: text.replace("Visit 6 was fine,neg", "Visit 6 was fine,pos"),
    "deletion": lambda text: "".join(x for x in text.splitlines(True) if "Visit 6 " not in x),
}


@pytest.mark.parametrize(
    ("edit", "ids", "replacing", "merging"),
    [
        ("first text", True, "add 0 documents, update 1 and delete none", 1),
        ("first text", False, "add 1 document and delete 1", 1),
        ("last text", False, "add 1 document and delete 1", 1),
        ("label", True, "add 0 documents, update 1 and delete none", 0),
        ("label", False, "add 0 documents, update 1 and delete none", 1),
        ("deletion", True, "add 0 documents and delete 1", 0),
        ("deletion", False, "add 0 documents and delete 1", 0),
    ],
)
def test_an_edit_stops_and_each_offer_does_as_it_said(wb, write, edit, ids, replacing, merging):
    path = write("a.csv", visits(range(20), ids))
    for name in ("c", "merged"):
        wb.add(name, path)
    write("a.csv", EDITS[edit](path.read_text()))
    with pytest.raises(ChoiceError) as stop:
        wb.add("c", path)
    assert stop.value.effects["replace"] == replacing
    assert stop.value.effects["merge"].startswith(f"add {merging} doc")
    assert wb.add("merged", path, merge=True).summary["documents"] == 20 + merging
    wb.add("c", path, replace=True)
    wb.add("afresh", path)

    def contents(name):
        return sorted((row["text"], row["label"]) for row in wb.export(name).rows)

    assert contents("c") == contents("afresh")
    assert [wb.add(name, path).summary["added"] for name in ("c", "merged")] == [0, 0]
    assert wb.check().summary["ok"]


def test_replacing_keeps_numbers_notes_corrections_and_tags(wb, write):
    before = (
        "review_id,text,label\nr1,Great,pos\nr2,Cold chips,neg\nr3,Great,pos\nr4,Fine soup,pos\n"
    )
    wb.add("c", write("a.csv", before))
    wb.tagger(
        wb.add("t", write("t.txt", "great/ADJ chips/NOUN\n" * 20)).summary["corpus"], name="t"
    )
    wb.tag_corpus("t", "c")
    tags = wb.study.select("c").stream(layers=["tag"]).layers["tag"].ids.tolist()
    wb.note(3, "sarcastic"), wb.relabel(3, "neg"), wb.note(4, "mine")
    after = before.replace("r1,Great,pos\n", "").replace("Fine soup", "Fine broth!")
    wb.add("c", write("a.csv", after), replace=True)
    assert [(n, row["text"], row["label"]) for n, row in rows(wb).items()] == [
        (2, "Cold chips", "neg"),
        (3, "Great", "neg"),
        (4, "Fine broth!", "pos"),
    ]
    assert [(r["document"], r["note"]) for r in wb.notes("c").rows] == [
        (3, "sarcastic"),
        (4, "mine"),
    ]
    now = wb.study.select("c").stream(layers=["tag"]).layers["tag"].ids.tolist()
    assert now[:3] == tags[1:4] and len(now) == 6 and all(now)
    assert wb.kwic("c", "broth").rows[0]["document"] == 4


def test_new_rows_under_an_old_name_stand_beside_the_old(wb, write):
    wb.add("c", write("export.csv", visits(range(20))))
    path = write("export.csv", visits(range(20, 80)))
    assert wb.add("c", path).summary["documents"] == 80
    with pytest.raises(WorkbenchError, match=r"delete 20\. Go ahead\? Add yes=True"):
        wb.add("c", path, replace=True)
    assert wb.add("c", path, replace=True, yes=True).summary["documents"] == 60


@pytest.mark.parametrize(
    ("name", "whole", "cut"),
    [
        ("a.csv", "text,label\nOne row,pos\nAnother row,neg\n", "row,n"),
        ("a.csv", "label,text\npos,One row\nneg,Another row\n", "Anot"),
        ("a.csv", "text,label\nOne row,pos\nAnother row,neg\n", "Anot"),
        ("a.jsonl", '{"text": "One row"}\n{"text": "Another row"}\n', "Anot"),
        ("a.csv", 'text,more\nOne row,x\nAnother row,"two\nlines"\n', "lin"),
        ("a.pos", "One row\nAnother row\n", "Anot"),
    ],
)
def test_a_file_that_is_still_being_written(wb, write, name, whole, cut):
    wb.add("c", write(name, whole[: whole.rindex(cut) + len(cut)]))
    wb.add("c", write(name, whole))
    wb.add("afresh", write(name, whole))
    assert texts(wb) == ["One row", "Another row"]
    assert (
        wb.add("c", write(name, whole)).summary["labels"]
        == wb.add("afresh", write(name, whole)).summary["labels"]
    )
    assert wb.check().summary["ok"]


def test_a_folder_of_rotated_logs(wb, write, tmp_path):
    lines = survey(2, 100, ["Started", "Connection reset by peer while reading", "Stopped"])
    logs = tmp_path / "logs"
    for turn in range(4):
        for age in range(min(turn, 2), 0, -1):
            (logs / f"app.log{f'.{age - 1}' if age > 1 else ''}").replace(logs / f"app.log.{age}")
        path = write("logs/app.log", "".join(f"{x}\n" for x in lines[25 * turn :][:20]))
        wb.add("c", logs, unit=None if turn else "line")
        path.write_text("".join(f"{x}\n" for x in lines[25 * turn :][:25]))
    assert sorted(texts(wb)) == sorted(lines[:95])
    assert {row["label"] for row in rows(wb).values()} == {"app"}


@pytest.mark.parametrize("options", [{}, {"replace": True}, {"as_new": True}, {"merge": True}])
def test_watching_follows_a_rotation(tmp_path, write, monkeypatch, options):
    monkeypatch.setattr("workbench.ingest.watch._PAUSE", 0)
    path = write("app.csv", visits(range(20)))

    def script():
        write("app.csv", visits(range(22))).rename(tmp_path / "app.1.csv")
        yield
        yield write("app.csv", "")
        yield write("app.csv", 'label,text\npos,One whole row\nneg,"A half\nwri')
        yield write("app.csv", path.read_text() + 'tten row"\n')
        raise KeyboardInterrupt

    steps = script()

    def progress(stage, *_):
        if stage.startswith("Watching"):
            next(steps)

    with workbench.open(tmp_path / "store.sqlite", progress=progress) as bench:
        bench.add("c", path, watch=True, **options)
        assert texts(bench)[21:] == ["Visit 21 was fine", "One whole row", "A half\nwritten row"]


def test_a_folder_is_mirrored_and_its_documents_keep_their_numbers(wb, write, tmp_path):
    paths = [write(f"r/{n}.txt", f"Essay {n}.") for n in range(1, 5)]
    wb.add("c", tmp_path / "r")
    for old, new in zip(paths[1:], paths, strict=False):
        old.replace(new)
    assert any("1.txt (earlier" in notice for notice in wb.add("c", tmp_path / "r").notices)
    paths[2].write_text("Essay 4, revised.")
    with pytest.raises(ChoiceError, match="its text has changed"):
        wb.add("c", tmp_path / "r")
    wb.add("c", tmp_path / "r", replace=True)
    assert [(n, row["file"], row["text"]) for n, row in rows(wb).items()] == [
        (2, "1.txt", "Essay 2."),
        (3, "2.txt", "Essay 3."),
        (4, "3.txt", "Essay 4, revised."),
    ]
    assert wb.remove("c", str(paths[0]), yes=True).summary["removed"] == 1


def test_short_files_in_two_folders_are_one_only_if_the_folder_is_a_copy(wb, write, tmp_path):
    for folder, seed, added in (("week1", 1, 30), ("week2", 2, 30), ("copy", 1, 0)):
        for number, answer in enumerate(survey(seed, 30)):
            write(f"{folder}/{number}.txt", answer)
        assert wb.add("c", tmp_path / folder).summary["added"] == added


@pytest.mark.parametrize("choices", [4, 150])
@pytest.mark.parametrize("answer", ["Answer {}", "I was satisfied to degree {} with the service"])
@pytest.mark.parametrize("names", ["{}.csv", "export.csv"])
def test_what_two_samples_share_by_chance_is_not_known(wb, write, choices, answer, names):
    for week in range(6):
        answers = [
            *survey(week, 100, [answer.format(n) for n in range(choices)]),
            f"Seen once: {answer}",
        ]
        random.Random(week).shuffle(answers)
        assert wb.add("c", write(names.format(week), answered(answers))).summary["added"] == 101


def test_days_of_real_messages(wb, write, shared):
    wb.add("all", shared / "test-data/user-files/spam.csv")
    messages = [json.dumps({"text": row["text"]}) + "\n" for row in wb.export("all").rows]
    for start in range(0, 5000, 500):
        wb.add("c", write("day.jsonl", "".join(messages[start : start + 600])))
    assert len(texts(wb)) == 5100


def test_notes_follow_their_texts_when_ids_are_dealt_afresh(wb, write):
    posts = [f"A post about the weather on day {n} of May" if n % 4 else "Good" for n in range(20)]

    def export(texts):
        return write("a.csv", table("review_id text", ([f"r{n}", t] for n, t in enumerate(texts))))

    wb.add("c", export(posts))
    before = rows(wb)
    wb.add("c", export(posts[:6] + posts[7:]), replace=True)
    assert {n: row["text"] for n, row in rows(wb).items()} == {
        n: row["text"] for n, row in before.items() if n != 7
    }


@pytest.mark.parametrize(
    ("first", "second", "added"),
    [
        ("date,text\n2024-01-01 10:00:05,{}\n", "date,text\n2024-01-01 10:00:48,{}\n", 1),
        ("name,phone,text\nAnn,4.47E+11,{}\n", "name,phone,text\nCy,4.41E+11,{}\n", 1),
        ("stars,text\n3.0,{}\n", "stars;text\n3,0;{}\n", 0),
        ("index,text\n7,{}\n", "index,text\n107,{}\n", 0),
        ("date,seen,text\n2024,2024-03-19,{}\n", "date,seen,text\n2024,3/19/2024,{}\n", 0),
    ],
)
def test_cells_that_part_rows_and_cells_that_do_not(wb, write, first, second, added):
    text = "The delivery arrived on time and as described"
    wb.add("c", write("a.csv", first.format(text)))
    assert wb.add("c", write("b.csv", second.format(text))).summary["added"] == added


@pytest.mark.parametrize("how", ["compressed", "copied"])
def test_watching_reads_the_end_of_a_log_that_is_not_just_renamed(tmp_path, write, how):
    path, steps = write("app.log", "one a\ntwo b\n"), iter([True, False])

    def progress(stage, *_):
        if stage.startswith("Watching") and not next(steps):
            raise KeyboardInterrupt
        if stage.startswith("Watching"):
            whole = path.read_bytes() + b"three c\n"
            write(
                *(
                    ("app.log.1", whole)
                    if how == "copied"
                    else ("app.log.1.gz", gzip.compress(whole))
                )
            )
            write("app.log", "four d\n")

    with workbench.open(tmp_path / "store.sqlite", progress=progress) as bench:
        bench.add("c", path, watch=True, unit="line")
        assert texts(bench) == ["one a", "two b", "three c", "four d"]


def test_check_compares_a_source_with_its_file(wb, write):
    wb.add("c", [write("a.csv", visits(range(9))), path := write("b.csv", visits(range(3, 12)))])
    with wb.study.store.writing() as connection:
        connection.exec_driver_sql("DELETE FROM holdings WHERE source_id = 2 AND position = 1")
    assert wb.check().rows[0]["faults"] == [f"{path} and the corpus differ in 1 row"]
    assert wb.add("c", path, replace=True).summary["added"] == 0
    assert wb.check().summary["ok"]
