"""Run by CI against the built wheel, away from the source: is everything in the package?"""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import workbench
from workbench.tui.app import WorkbenchApp


def summary(command):
    program = Path(sys.executable).with_name("workbench")
    words = [program, *command.split(), "--store", "store.sqlite", "--format", "json"]
    return json.loads(subprocess.check_output(words))["summary"]


async def home_rows():
    async with WorkbenchApp(workbench.open("store.sqlite").study).run_test() as pilot:
        await pilot.pause()
        return [row["name"] for row in pilot.app.screen.table.rows]


assert Path(workbench.__file__).is_relative_to(sys.prefix)
recipe = "--model bernoulli-nb --preset count-vectorizer --test-last 331"
assert summary(f"train movie-sentences --name nb {recipe}")["correct"] == 529
assert summary("segment newrecords --method forward")["total"] == 1
assert summary("tokenize Hello. --tokenizer nltk")["total"] == 2
assert summary("tokenize z.B. --language de")["total"] == 1
assert summary("overview movie-sentences")["typical_words"][0] == "film"
assert summary("lab")["total"] == 5
assert {"austen", "nb"} <= set(asyncio.run(home_rows()))
print("The installed wheel works.")
