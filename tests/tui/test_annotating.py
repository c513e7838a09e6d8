"""The keys that label, mark and note a document, wherever one is selected."""

import pytest

from workbench_data.documents import Document

TEXTS = ["cold soup", "rude waiter", "dear soup", "slow waiter"]


def values(wb, field="label", corpus="c"):
    selection = wb.study.select(corpus)
    return list(selection.field(field)) if field in selection.field_names else None


@pytest.mark.parametrize(
    ("command", "document"), [("documents c", 0), ("kwic c waiter", 1), ("read c 3", 2)]
)
async def test_a_corpus_without_labels_is_labelled_and_unlabelled(
    wb, load, terminal, command, document
):
    load("c", TEXTS)
    async with terminal(wb) as screen:
        await screen.command(command)
        await screen.press("l", "n")
        await screen.type("[b]x")
        await screen.press("enter", "j", "k")
        assert values(wb)[document] == "[b]x" and "[b]x" in screen.text
        await screen.press("u", "j", "k")
        assert values(wb) == [None] * 4 and "[b]x" not in screen.text


async def test_the_corpus_and_field_are_those_that_the_list_is_about(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("cluster-members reviews --k 2")
        await screen.press("l")
        assert "1 neg" in screen.text
        await screen.press("escape")
        await screen.command("agreement reviews stars label")
        await screen.press("shift+tab", "l", "3")
    assert values(reviews, "stars", "reviews")[0] == 5


async def test_a_search_shows_the_new_giver_and_labels_all_in_the_same_field(wb, load, terminal):
    load("c", TEXTS)
    wb.label("c", field="kind", classes="a,b")
    wb.set_field("c", "kind", "b")
    async with terminal(wb) as screen:
        await screen.command("kwic c soup")
        await screen.press("l", "1")
        assert "kind_given_by person" in screen.text
        await screen.press("ctrl+l")
        assert "set-field c kind" in screen.text


async def test_classes_keep_their_digits_in_the_field_that_was_chosen(wb, load, terminal):
    load("c", TEXTS)
    async with terminal(wb) as screen:
        await screen.command("documents c")
        # In one burst, as over a slow link.
        await screen.type("lF")
        await screen.press("down", "enter", *"kind", "enter", "n", *"zest", "enter")
        await screen.type("jlnair")
        await screen.press("enter")
        await screen.type("jl1jl2")
    async with terminal(wb) as screen:
        await screen.command("read c 1")
        await screen.press("l", "plus", "2", "1", "enter")
    assert values(wb, "kind") == ['["air", "zest"]', "air", "zest", "air"]
    assert values(wb, "kind_given_by") == ["person"] * 4


async def test_undo_goes_back_through_marks_and_notes_and_spares_other_changes(wb, load, terminal):
    load("c", [Document(text, "xy"[n % 2]) for n, text in enumerate(TEXTS)])
    wb.note(1, "first")
    async with terminal(wb) as screen:
        await screen.command("documents c")
        await screen.press("N", "s", "enter", "asterisk", "l", "2", "j", "l", "2")
        wb.relabel(3, "y")
        assert next((r["mark"], r["note"]) for r in wb.notes("c")) == ("check", "firsts")
        await screen.press(*"uuuuu")
    assert values(wb) == ["x", "y", "y", "y"]
    assert next((r["mark"], r["note"]) for r in wb.notes("c")) == (None, "first")


@pytest.mark.parametrize(("key", "label"), [("Y", "pos"), ("K", "neg")])
async def test_a_suspect_is_judged_by_one_key_and_not_raised_again(reviews, terminal, key, label):
    def raised():
        return [row["document"] for row in reviews.suspects("nb")]

    async with terminal(reviews) as screen:
        await screen.command("suspects nb")
        await screen.press(key)
        assert values(reviews, corpus="reviews")[60] == label and 61 not in raised()
        await screen.press("u")
        assert values(reviews, corpus="reviews")[60] == "neg" and 61 in raised()
        await screen.press("Y", "g", "K")
        assert values(reviews, corpus="reviews")[60] == "neg" and 61 not in raised()
