"""Whatever is pressed, on whatever page, the app goes on and no task fails unexplained."""

import random

import pytest

from workbench.commands.parser import parse_command
from workbench.tui.app import WorkbenchApp
from workbench_data.documents import Document

PAGES = [
    *("freq c", "kwic c the", "read c 1 --query the", "collocations c", "documents c", "zipf c"),
    *("dispersion c the", "pairs 'a b a'", "keywords c --where label=x", "trends c the", "style c"),
    *("profile c the", "sql", "errors r", "scores r", "predict r good", "slices r", "weights r"),
    *("playground m the", "generate m", "hmm ice-cream 3 1", "hashtags c", "similar s the"),
    *("map s the", "cluster s --k 2", "models", "history", "sources c", "add d"),
]
KEYS = [
    *("up", "down", "left", "right", "pagedown", "tab", "backspace", "space", "ctrl+p"),
    *("slash", "colon", "question_mark", "full_stop", "plus", "minus", "left_square_bracket"),
    *["enter", "escape"] * 5,
    *"abcdefgGijkmnNoprstuvwxyz19U",
]


@pytest.mark.parametrize("seed", range(2))
async def test_random_keys_find_no_crash(wb, load, terminal, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance = random.Random(seed)
    words = [
        "the",
        "the",
        "good",
        "bad",
        ".",
        "[/",
        "[b]",
        "日本",
        "#a",
        "\x1b[2J",
        "don’t",
        "👍🏽",
    ]
    texts = [" ".join(chance.choices(words, k=chance.randrange(1, 30))) for _ in range(60)]
    load("c", [Document(t, "xy"[n % 2], f"{2000 + n % 5}") for n, t in enumerate(texts)])
    wb.train("c", name="r", model="bernoulli-nb")
    wb.lm("c", name="m")
    wb.embed("c", name="s", dims=3)
    failures, notify = [], WorkbenchApp.notify

    def watched(app, message, **options):
        if options.get("severity") == "warning":
            failures.append(message)
        notify(app, message, **options)

    monkeypatch.setattr(WorkbenchApp, "notify", watched)
    async with terminal(wb) as screen:
        for command in PAGES[seed::3]:
            while len(screen.app.screen_stack) > 1:
                await screen.app.pop_screen()
            await screen.pilot.resize_terminal(*chance.choice([(80, 24), (200, 60), (30, 8)]))
            screen.app.open(parse_command(command))
            await screen.settle()
            pressed = chance.choices(KEYS, k=12)
            for key in pressed:
                if len(screen.app.screen_stack) > 1:
                    await screen.press(key)
            assert screen.app.is_running and not failures, (command, pressed)
            assert "\x1b" not in screen.text
