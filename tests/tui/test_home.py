"""The home page, and the strip of a corpus's tools."""

from workbench.features.contents import contents
from workbench.features.session import record_command
from workbench.tui.pages.strip import TABS
from workbench.tui.widgets.label_names import listed_names
from workbench_data.documents import Document

PETS = [Document("the cat purred", "cat"), Document("the dog barked", "dog")] * 3


def work(wb):
    return [item.name for item in contents(wb.study) if item.stored]


def test_recent_work_is_first_with_each_model_under_its_corpus(wb, load):
    for name in ("old", "my notes"):
        load(name, PETS)
    assert work(wb) == ["my notes", "old"]
    record_command(wb.study, "workbench freq 'my notes'")
    record_command(wb.study, "workbench freq old")
    assert work(wb) == ["old", "my notes"]
    wb.lm("old", name="a", smoothing="add-k")
    wb.lm("old", name="b", smoothing="add-k")
    load("new", PETS)
    assert work(wb) == ["new", "old", "b", "a", "my notes"]
    wb.remove("old", yes=True)
    assert work(wb) == ["new", "my notes", "b", "a"]


def test_training_is_offered_only_where_labels_differ(wb, load):
    load("pets", PETS), load("cats", PETS[::2]), load("plain", ["a cat"])
    trainable = {i.name for i in contents(wb.study) if "train" in (t.command for t in i.tools)}
    assert trainable == {"pets", "brown", "movie-reviews", "movie-sentences", "tweets"}


async def test_the_filter_takes_every_key_and_what_was_just_made_is_selected(wb, load, terminal):
    load("pets", PETS)
    async with terminal(wb) as screen:
        await screen.rest()
        assert "cat  3 █" in screen.text and "purred" in screen.text
        await screen.type("/yelp")
        assert ">yelp" in screen.text and "austen" not in screen.text
        await screen.press("escape")
        assert ">yelp" in screen.text and "austen" in screen.text and not wb.models().rows
        await screen.command("lm pets --name pairs --smoothing add-k")
        await screen.press("escape")
        assert ">└ pairs" in screen.text
        await screen.press("j")
        assert ">austen" in screen.text


async def test_a_subcorpus_chosen_from_a_list_holds_for_every_tab(wb, load, terminal):
    load("pets", PETS)
    async with terminal(wb) as screen:
        await screen.press("enter", "5", "2")
        assert "purred" in screen.text and "barked" in screen.text, "Compare's part is its own"
        await screen.press("W")
        await screen.type("dog")
        await screen.press("enter")
        for number in (8, 1, 4, 5, 6, 7, 2):
            await screen.press(str(number))
            assert screen.app.screen.call.feature.name == TABS[str(number)].command
            assert len(screen.app.pages) == 2
            assert number == 8 or screen.text.startswith(" pets (label=dog)")
        await screen.press("W", "enter")
        assert screen.text.startswith(" pets › words")


async def test_long_labels_stay_apart_and_the_chart_opens_its_period(wb, load, terminal):
    kinds = [f"questions from customers about their {kind}" for kind in ("bill", "bill", "order")]
    days = ["2020-01-05", "2020-01-06", "2020-01-06"]
    load("c", [Document("Please call.", k, date=day) for k, day in zip(kinds, days, strict=True)])
    async with terminal(wb) as screen:
        await screen.press("enter")
        assert "…bill   2 █" in screen.text and "…order  1 █" in screen.text
        await screen.press("tab", "tab", "left", "enter")
        assert str(screen.app.screen.call) == "workbench documents c --where date=2020-01-05"


async def test_the_mouse_opens_a_corpus_a_word_and_a_tab(wb, load, terminal):
    load("pets", PETS)
    async with terminal(wb) as screen:

        async def click(text):
            await screen.rest()
            y, line = next(each for each in enumerate(screen.text.split("\n")) if text in each[1])
            await screen.pilot.click(offset=(line.index(text), y))
            await screen.settle()

        await click("Ready to load")
        assert ">pets" in screen.text
        await click("look around")
        await click("dog 3")
        await click("dog 3")
        assert str(screen.app.screen.call) == "workbench kwic pets dog"
        await click("Words")
        assert screen.app.screen.call.feature.name == "freq"


async def test_a_tab_that_cannot_work_says_why(wb, load, terminal):
    load("note", ["The lamp is lit."])
    async with terminal(wb) as screen:
        await screen.press("enter", "5")
        assert "no labels or fields" in screen.text
        await screen.press("6")
        assert "One document has no trend." in screen.text


async def test_a_corpus_without_labels_says_how_to_get_some(wb, load, terminal):
    load("note", ["The lamp is lit."])
    async with terminal(wb) as screen:
        await screen.press("enter")
        assert screen.app.screen.row is not None
        await screen.press("t")
        assert "two labels or more" in screen.text


def test_what_all_labels_begin_with_gives_way_first():
    labels = [f"Customer feeling - {name}" for name in ("admiration", "disapproval")]
    assert listed_names(labels, 18) == ["…admiration", "…disapproval"]
    assert listed_names(labels, 30) == labels
