"""The archive that Twitter gives a user: the tweets, and nothing that was private."""

import re
from collections.abc import Iterator

from workbench_storage.formats.columns.text_cells import words_in
from workbench_storage.formats.dates import is_date, parse_date
from workbench_storage.formats.decoding import NotTextError, Text
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.json import json_files
from workbench_storage.formats.readers.json.json_files import ARCHIVE_PREFIX
from workbench_storage.formats.readers.json.json_scanner import Scanner
from workbench_storage.formats.readers.json.json_shapes import object_at
from workbench_storage.formats.readers.json.json_shapes.tweets import unescaped
from workbench_storage.formats.readers.json.nested import RowMaker
from workbench_storage.formats.records import Layout, Offset, Record, Row

# Deleted tweets and those to a circle have other names.
_PUBLIC = re.compile(r"(?:tweets?|community_tweet)\.part\d+|tweets_\d{4}_\d\d")
_DATA_FOLDER = re.compile(r"/data(?:/js/tweets)?$")
_SHARED_OPENING = 30
_TO_THE_SECOND = slice(19)


def has_signature(file: File) -> bool:
    return _part(file) is not None


def holds_tweets(file: File) -> bool:
    return bool(_PUBLIC.fullmatch(_part(file) or ""))


def root_shown_by(file: File) -> str | None:
    """The archive's folder, unless this could be a file of tweets that was taken out of it."""
    if file.name == "Your archive.html":
        return file.folder
    part = _part(file) if file.suffix == ".js" else None
    if part is None or (holds_tweets(file) and not file.folder.endswith("/js/tweets")):
        return None
    return _DATA_FOLDER.sub("", file.folder)


def read(given: Input) -> Layout:
    file = given.file
    if not holds_tweets(file):
        if given.options.text and not file.in_collection:
            return json_files.read(given)
        raise NotTextError(
            file.relative,
            "a part of a Twitter archive that is not its public tweets",
            "Add the whole archive, or its tweets.js. To read this part, name its --text.",
        )
    maker, long_texts = RowMaker(given.options), _long_texts(file)

    def rows(offset: Offset) -> Iterator[Row]:
        for line, value in _values(given.text):
            for row in maker.rows(value):
                yield line, _completed(row, long_texts) if isinstance(row, dict) else row

    return Layout(rows, report={"unit": "tweet"}, notices=maker.notices)


def _part(file: File) -> str | None:
    head = file.head(100).removeprefix(b"\xef\xbb\xbf")
    if not head.startswith((b"window.", b"Grailbird.")):
        return None
    prefix = ARCHIVE_PREFIX.match(head.decode("latin-1"))
    return prefix[1] if prefix else None


def _values(text: Text) -> Iterator[tuple[int, Record]]:
    scanner = Scanner(text)
    scanner.skip(ARCHIVE_PREFIX)
    return scanner.objects()


def _long_texts(file: File) -> dict[str | None, str]:
    """By their time, the tweets that are too long for the file of tweets."""
    notes = file.sibling("note-tweet.js")
    found = (object_at(v, "noteTweet") for _, v in _values(Text(notes, "utf-8"))) if notes else ()
    return {
        str(note.get("createdAt"))[_TO_THE_SECOND]: words_in(note.get("core")) for note in found
    }


def _completed(tweet: Record, long_texts: dict[str | None, str]) -> Record:
    if not (long_texts and is_date(tweet.get("created_at"))):
        return tweet
    whole, text = long_texts.get(parse_date(tweet["created_at"], None), ""), str(tweet.get("text"))
    whole = unescaped(whole)
    # Only the short text begins with the names that it replies to.
    at = text.find(whole[:_SHARED_OPENING]) if whole else -1
    return tweet | {"text": text[:at] + whole} if at >= 0 else tweet
