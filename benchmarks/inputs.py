"""What the benchmarks read, made from the bundled corpora and lexicons."""

import re
from pathlib import Path

from workbench_data import lexicons
from workbench_data.corpora import BUNDLED

_PUNKT_FILES = ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt")


def write_text(path: Path) -> None:
    """The benchmark text: each distinct paragraph of every bundled corpus, on a line of its own."""
    paragraphs = (
        " ".join(paragraph.split())
        for corpus in BUNDLED.values()
        for document in corpus.documents()
        for paragraph in re.split(r"\n\s*\n", document.text)
    )
    lines = dict.fromkeys(filter(None, paragraphs))
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def write_nltk_data(folder: Path) -> None:
    """The Punkt tables that `nltk.word_tokenize` loads, so that nothing need be downloaded."""
    english = folder / "tokenizers" / "punkt_tab" / "english"
    english.mkdir(mode=0o700, parents=True)
    for name in _PUNKT_FILES:
        lines = lexicons.lines(f"punkt-{Path(name).stem.replace('_', '-')}")
        (english / name).touch(0o600)  # NLTK refuses data that others may write to.
        (english / name).write_text("\n".join(lines), "utf-8")
