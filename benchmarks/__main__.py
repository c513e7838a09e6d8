"""Time the workbench beside its peers, and print one table in Markdown."""

import argparse
import os
import platform
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

import workbench
from benchmarks.inputs import write_nltk_data, write_text
from benchmarks.timing import Bench, Figure, Skipped

PARTS = (
    *(
        "loading",
        "appending",
        "exploring",
        "lists",
        "classifiers",
        "language",
        "vectors",
        "solvers",
    ),
    *("trust", "curves", "serving", "fields", "labelling", "meaning", "topics", "regions"),
    *("authorship", "queries", "lines", "annotation", "interfaces", "shapes", "folders", "wholes"),
)
ON_REQUEST = ("encoding", "pretrained", "topics_encoder", "headline", "blocks", "scale")


def line(figure: Figure | Skipped) -> str:
    if isinstance(figure, Skipped):
        return f"| {figure.work} | | | | | | skipped: {figure.reason} |"
    ratio = figure.peer_seconds / figure.seconds if figure.peer_seconds else None
    verdict = ""
    if ratio and figure.target:
        verdict = f"{figure.target:.3g}x {'met' if ratio >= figure.target else 'MISSED'}"
    cells = (
        figure.work,
        _seconds(figure.seconds),
        f"{figure.megabytes:,.0f}" if figure.megabytes else "",
        f"{figure.peer}: {_seconds(figure.peer_seconds)}" if figure.peer_seconds else figure.peer,
        "" if ratio is None else f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.2f}x",
        verdict,
        figure.note,
    )
    return f"| {' | '.join(cells)} |"


def _seconds(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    known = ", ".join(PARTS + ON_REQUEST)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {known}")
    parser.add_argument("--text", type=Path, help="English text to use, one document a line")
    parser.add_argument("--hashtags", type=Path, help="lines of a hashtag, a tab and its words")
    parser.add_argument(
        "--labelled", type=Path, action="append", default=[], help="for the parts that classify"
    )
    parser.add_argument(
        "--treebank", type=Path, action="append", default=[], help="for annotation: en_x.conllu"
    )
    given = parser.parse_args()
    if unknown := set(given.parts) - {*PARTS, *ON_REQUEST}:
        parser.error(f"there is no part {min(unknown)!r}; choose from {known}")
    for path in (given.text, given.hashtags):
        if path and not path.is_file():
            parser.error(f"{path} is not a file")

    with tempfile.TemporaryDirectory() as scratch:
        text, store, tables = (Path(scratch, n) for n in ("mixed.txt", "mixed.sqlite", "nltk"))
        if given.text:
            shutil.copy(given.text, text)
        else:
            write_text(text)
        write_nltk_data(tables)
        folders = (str(tables), os.environ.get("NLTK_DATA"))
        os.environ["NLTK_DATA"] = os.pathsep.join(filter(None, folders))
        with workbench.open(store) as wb:
            size = wb.add("mixed", text, unit="line").summary
        print(
            f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}. "
            f"The text has {size['documents']:,} documents, {size['tokens']:,} tokens "
            f"and {text.stat().st_size / 1e6:.0f} MB.\n"
        )
        print("| work | time | peak MB | beside | ratio | target | note |")
        print("| --- | --- | --- | --- | --- | --- | --- |", flush=True)
        for part in given.parts or PARTS:
            (folder := Path(scratch, part)).mkdir()
            bench = Bench(
                folder, text, store, given.hashtags, (*given.labelled,), (*given.treebank,)
            )
            for figure in import_module(f"benchmarks.{part}").measure(bench):
                print(line(figure), flush=True)
            shutil.rmtree(folder)


if __name__ == "__main__":
    main()
