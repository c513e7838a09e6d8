"""Launching, and every feature through the CLI, Python and the TUI."""

import json
import os
import pty
import select
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path

import workbench
from benchmarks.driving import WORKLOAD, in_python, in_shell, in_tui
from benchmarks.timing import Bench, Figure, cli, python
from workbench.commands.catalogue import all_features
from workbench.commands.parser import parse_command, split_command
from workbench_data.corpora import BUNDLED

EMPTY_APP = """
from textual.app import App
from textual.widgets import Label
class Empty(App):
    def compose(self): yield Label("austen")
Empty().run()
"""
OUTPUT_FLAGS = ("--format", "--limit", "--output", "--plot")
ON_MIXED = (
    *("documents c", "fields c", "read c 5", "zipf c", "freq c --n 5", "freq c --documents"),
    *("kwic c 'not {0,3} /^un.*/'", "spread c the", "dispersion c whale", "collocations c --n 3"),
    *("style c", "measures c", "sql 'SELECT * FROM bigrams ORDER BY count DESC LIMIT 9'"),
    *("perplexity m c", "surprises m c", "playground m 'it was the'", "lm-ngrams m --n 2"),
    *("hashtags c", "analogy s he his she", "cluster s --k 20", "map s good", "search c whale"),
    *("similar-documents c 5", "slices r", "weights r", "usage r good", "nearest r good"),
    *("explain r good", "check"),
)


def launch(*command: object) -> float:
    """Seconds until a program in a terminal has drawn the name of the first corpus."""
    ours, theirs = pty.openpty()
    start, seen = time.perf_counter(), b""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    size = {"COLUMNS": "80", "LINES": "24", "TERM": "xterm-256color"}
    child = subprocess.Popen([sys.executable, *map(str, command)], env=os.environ | size, **streams)
    while b"austen" not in seen:
        if not select.select([ours], [], [], 30)[0]:
            raise RuntimeError(f"nothing was drawn: {seen[-500:]!r}")
        seen += os.read(ours, 65536)
    seconds = time.perf_counter() - start
    child.kill()
    child.wait()
    os.close(ours), os.close(theirs)
    return seconds


def launch_figure(label: str, store: Path) -> Figure:
    pairs = [
        (launch("-m", "workbench", "--store", store), launch("-c", EMPTY_APP)) for _ in range(7)
    ]
    ours, empty = map(statistics.median, zip(*pairs, strict=True))
    return Figure(f"launch, {label}", ours, "an empty Textual app", empty, 0.5)


def through_all(label: str, store: Path, commands: Sequence[str], folder: Path) -> Iterator[Figure]:
    """Each interface gets its own copy of the store and of the folder's files."""
    times = []
    for interface in (in_shell, in_python, in_tui):
        copy = Path(shutil.copytree(folder, folder.with_name(f"{folder.name}-copy")))
        with chdir(copy):
            times.append(interface(Path(shutil.copy(store, copy / "store.sqlite")), commands))
        shutil.rmtree(copy)
    for command, (seconds, peak), in_process, painted in zip(commands, *times, strict=True):
        note = f"Python {in_process:.2f} s, TUI {painted:.2f} s"
        yield Figure(
            f"{label}: `{command.replace('|', chr(92) + '|')}`", seconds, megabytes=peak, note=note
        )


def examples(store: Path, folder: Path) -> list[str]:
    """Every feature's examples, less their output flags, with the files that they read."""
    commands = []
    shutil.copy(Path(__file__).parents[1] / "README.md", folder)
    for line in dict.fromkeys(line for feature in all_features() for line in feature.examples):
        if not line.startswith("workbench "):
            subprocess.run(line, shell=True, cwd=folder, check=True)
            continue
        if "--output" in line:
            with chdir(folder):
                in_shell(store, [c for c in commands if c.startswith("train")] + [line])
        for flag in OUTPUT_FLAGS:
            line = line.partition(f" {flag} ")[0]
        call = parse_command(line)
        if call.value("corpus") and call.value("document"):
            with workbench.open(store) as opened:
                call = call.changed(
                    document=opened.documents(call.value("corpus")).rows[0]["document"]
                )
        commands.append(str(call).removeprefix("workbench "))
    # What takes a corpus away goes last, and labs and scripts only repeat other commands.
    kept = (c for c in commands if c.split()[0] not in ("lab", "run", "completion", "rename"))
    return sorted(dict.fromkeys(kept), key=lambda command: command.startswith("remove"))


def labelled(bench: Bench) -> Path:
    """The benchmark text as corpus `c`, labelled by its quarters and dated by its lines."""
    lines = bench.text.read_text("utf-8").split("\n")[:-1]
    path, store = bench.folder / "mixed.jsonl", bench.folder / "labelled.sqlite"
    with path.open("w") as file:
        for number, text in enumerate(lines):
            label, date = f"quarter{4 * number // len(lines)}", f"{2005 + number % 17}-01-01"
            file.write(json.dumps({"text": text, "label": label, "date": date}) + "\n")
    cli(store, "add", "c", path)
    return store


def measure(bench: Bench) -> Iterator[Figure]:
    yield launch_figure("the benchmark text's store", bench.store)
    (folder := bench.folder / "files").mkdir()
    small = bench.folder / "small.sqlite"
    with workbench.open(small) as opened:
        # The examples that mark a document by its number mean a tweet.
        for name in ("tweets", *BUNDLED):
            opened.add(name)
    scratch = Path(shutil.copy(small, bench.folder / "scratch.sqlite"))
    yield from through_all("bundled", small, examples(scratch, folder), folder)

    store = labelled(bench)
    workload = [command.format(common="the", rare="whale") for command in WORKLOAD]
    yield from through_all("mixed", store, [*workload, *ON_MIXED], folder)

    in_shell(store, [command for command in workload if "--name" in command])
    for command in ("scores r", "predict r 'a fine film'", "lm-summary m", "similar s good"):
        floor, _ = python("import nltk", repeats=5)
        seconds, peak = cli(store, *split_command(command), repeats=5)
        yield Figure(f"mixed: `{command}`", seconds, "import nltk", floor, 2, peak)
