"""Pack the bundled corpora and lexicons from their published files.

    python data/pack.py FOLDER

FOLDER holds `austen/`, `shakespeare/`, `tweets/` and an `nltk_data/`; see CREDITS.md for origins.
"""

import html
import json
import lzma
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

PACKAGE = Path(__file__).parent / "workbench_data"
Record = dict[str, Any]

AUSTEN = {
    "Sense and Sensibility": 1811,
    "Pride and Prejudice": 1813,
    "Mansfield Park": 1814,
    "Emma": 1815,
    "Northanger Abbey": 1817,
    "Persuasion": 1817,
}
# Where a file's name does not spell the title by which the work is known.
SHAKESPEARE = {
    "alls-well-that-ends-well": "All's Well That Ends Well",
    "as-you-like-it": "As You Like It",
    "john": "King John",
    "lear": "King Lear",
    "lovers-complaint": "A Lover's Complaint",
    "loves-labours-lost": "Love's Labour's Lost",
    "midsummer-nights-dream": "A Midsummer Night's Dream",
    "tragedy-of-titus-andronicus": "Titus Andronicus",
    "winters-tale": "The Winter's Tale",
}
SMALL_WORDS = {"and", "for", "of", "the"}
NEUTRAL_RATING = 0.05


def members(folder: Path, archive: str, pattern: str) -> Iterator[tuple[str, bytes]]:
    with ZipFile(folder / "nltk_data" / "corpora" / f"{archive}.zip") as zipped:
        for name in sorted(zipped.namelist()):
            if re.fullmatch(pattern, short := name.removeprefix(f"{archive}/")):
                yield short, zipped.read(name)


def member(folder: Path, archive: str, name: str) -> str:
    return next(members(folder, archive, re.escape(name)))[1].decode()


def austen(folder: Path) -> Iterator[Record]:
    for title, year in AUSTEN.items():
        text = (folder / "austen" / f"{title.lower().replace(' ', '-')}.txt").read_text("utf-8")
        yield {"text": text, "fields": {"title": title, "year": year}}


def shakespeare(folder: Path) -> Iterator[Record]:
    def capitalised(word: str) -> str:
        if re.fullmatch("[iv]+", word):
            return word.upper()
        return word if word in SMALL_WORDS else word.capitalize()

    for path in sorted((folder / "shakespeare").glob("*.txt")):
        title = SHAKESPEARE.get(path.stem) or " ".join(map(capitalised, path.stem.split("-")))
        yield {"text": path.read_text("utf-8"), "fields": {"title": title}}


def brown(folder: Path) -> Iterator[Record]:
    genres = dict(line.split() for line in member(folder, "brown", "cats.txt").splitlines())
    for name, content in members(folder, "brown", r"c[a-r]\d\d"):
        lines = [" ".join(line.split()) for line in content.decode().splitlines() if line.strip()]
        yield {"tagged": lines, "label": genres[name], "fields": {"title": name}}


def movie_sentences(folder: Path) -> Iterator[Record]:
    for label in ("pos", "neg"):
        for line in member(folder, "sentence_polarity", f"rt-polarity.{label}").split("\n"):
            if line.strip():
                yield {"text": line.strip(), "label": label}


def movie_reviews(folder: Path) -> Iterator[Record]:
    for name, content in members(folder, "movie_reviews", r"(neg|pos)/.+\.txt"):
        yield {"text": content.decode().strip(), "label": name[:3]}


def tweets(folder: Path) -> Iterator[Record]:
    for line in (folder / "tweets" / "tweets_GroundTruth.txt").read_text("utf-8").split("\n"):
        if line:
            _, written, text = line.split("\t")
            rating = float(written)
            label = None if abs(rating) < NEUTRAL_RATING else "pos" if rating > 0 else "neg"
            fields = {"rating": round(rating, 3)}
            yield {"text": html.unescape(text).strip(), "label": label, "fields": fields}


def speeches(folder: Path) -> Iterator[Record]:
    def repaired(content: bytes) -> str:
        try:
            return content.decode()
        except UnicodeDecodeError:
            return content.decode("big5" if b"\xa1X" in content else "cp1252")

    addresses = [
        (name, kind, content)
        for archive, kind in (("inaugural", "inaugural"), ("state_union", "state-of-the-union"))
        for name, content in members(folder, archive, r"\d{4}-.+\.txt")
    ]
    for name, kind, content in sorted(addresses):
        year, president = name.removesuffix(".txt").split("-")[:2]
        if president == "Bush" and int(year) > 2000:
            president = "GWBush"
        fields = {"title": f"{president} {year}", "president": president, "kind": kind}
        yield {"text": repaired(content).strip(), "date": year, "fields": fields}


def lexicons(folder: Path) -> Iterator[tuple[str, str]]:
    yield "stop-words", member(folder, "stopwords", "english")
    words = member(folder, "words", "en").split() + member(folder, "words", "en-basic").split()
    yield "words", "\n".join(sorted({word.lower() for word in words}))
    for part in ("noun", "verb"):
        lines = member(folder, "wordnet", f"index.{part}").splitlines()
        yield f"wordnet-{part}", "\n".join(line.split()[0] for line in lines if line[0] != " ")
        yield f"wordnet-{part}-exceptions", member(folder, "wordnet", f"{part}.exc")
    nltk_data = folder / "nltk_data"
    for path in (nltk_data / "tokenizers" / "punkt_tab" / "english").iterdir():
        yield f"punkt-{path.stem.replace('_', '-')}", path.read_text("utf-8")
    for tagset in ("brown", "ptb"):
        path = nltk_data / "taggers" / "universal_tagset" / f"en-{tagset}.map"
        yield f"universal-tags-{tagset}", path.read_text("utf-8")


def write(path: Path, text: str) -> None:
    path.write_bytes(lzma.compress(text.encode()))


def main(folder: Path) -> None:
    for read in (austen, shakespeare, brown, movie_sentences, movie_reviews, tweets, speeches):
        lines = [json.dumps(record, ensure_ascii=False) for record in read(folder)]
        write(PACKAGE / "packed" / f"{read.__name__.replace('_', '-')}.jsonl.xz", "\n".join(lines))
    for name, text in lexicons(folder):
        write(PACKAGE / "lexicons" / f"{name}.txt.xz", text)
    terms = PACKAGE / "terms"
    (terms / "wordnet.txt").write_text(member(folder, "wordnet", "LICENSE"), "utf-8")
    (terms / "tweets.txt").write_bytes((folder / "tweets" / "LICENSE.txt").read_bytes())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
