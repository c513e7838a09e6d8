"""The manual's walk from unlabelled reviews to a chart and a model file, TUI included."""

import re
from pathlib import Path

import workbench
from tests.docs.manual import blocks_of
from workbench.corpus.texts import texts_of

PAGE = Path(__file__).parents[2] / "docs/walkthrough.md"
THINGS = {
    "service": "waiter waitress host manager barman",
    "delivery": "driver courier parcel packaging rider",
}


def topic_of(text):
    return next(
        (topic for topic, words in THINGS.items() if text.split()[1] in words.split()), "food"
    )


async def test_every_step_with_a_reader_at_the_keyboard(shell, terminal, tmp_path):
    adding, seeding, *later = blocks_of(PAGE)
    for command in (*adding, *seeding):
        shell(command)
    with workbench.open(tmp_path / "store.sqlite") as study:
        texts = list(texts_of(study.study.select("cafe")))
        async with terminal(study) as screen:
            await screen.rest()
            await screen.press("l")
            for _ in range(30):
                topic = topic_of(texts[int(re.search(r"─ document (\d+)", screen.text)[1]) - 1])
                await screen.type(re.search(rf"(\d) {topic}\b", screen.text)[1])
        for command in (command for block in later for command in block):
            shell(command)
        assert study.scores("topics").summary["accuracy"] == 1
        shares = study.trends("cafe", "delivery", field="guess", by="year").rows
        assert [row["share"] > 0.25 for row in shares] == [False] * 4 + [True] * 4
    assert "delivery" in (tmp_path / "topics.svg").read_text("utf-8")
    model = workbench.load_model(tmp_path / "topics.model")
    assert model.predict(texts) == list(map(topic_of, texts))
