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
from zipfile import ZipFile

from packing.addresses import address
from packing.editions import Record
from packing.novels import austen
from packing.shakespeare import shakespeare

PACKAGE = Path(__file__).parent / "workbench_data"
NEUTRAL_RATING = 0.05


def members(folder: Path, archive: str, pattern: str) -> Iterator[tuple[str, bytes]]:
    with ZipFile(folder / "nltk_data" / "corpora" / f"{archive}.zip") as zipped:
        for name in sorted(zipped.namelist()):
            if re.fullmatch(pattern, short := name.removeprefix(f"{archive}/")):
                yield short, zipped.read(name)


def member(folder: Path, archive: str, name: str) -> str:
    return next(members(folder, archive, re.escape(name)))[1].decode()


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
        year, surname = name.removesuffix(".txt").split("-")[:2]
        yield address(repaired(content), surname, year, kind)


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
