"""The files that `add` and `preview` are pointed at, with the corpora that users bring."""

import os
import stat
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TextIO

from workbench.corpus.study import Study
from workbench.ingest.joining.folder_sheets import find_sheets
from workbench_data.corpora import BROUGHT, BUNDLED, TWITTER_SAMPLES, YELP
from workbench_data.errors import WorkbenchError
from workbench_storage.formats.files import STDIN, File, Listing, find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.readers.exports.extras import without_extras
from workbench_storage.formats.readers.text.parallel import without_companions

_BYTES_KEPT = 200_000_000
"""Small files past this much memory are opened whenever they are read."""
_TWEET_LABELS = {"negative_tweets.json": "neg", "positive_tweets.json": "pos"}
_YELP_PREFIX = "yelp_academic_dataset_"


@dataclass
class Inputs(Listing):
    sheets: list[tuple[File, str]] = field(default_factory=list)
    """Sheets of metadata, each with the column that names the files."""


def list_files(
    study: Study, corpus: str, paths: Sequence[Path], options: ReadOptions, stack: ExitStack
) -> Inputs:
    """The files with text behind all the paths."""
    if study.interactive and Path(STDIN) in paths:
        raise WorkbenchError("Standard input cannot be read from here.", "Give a file's path.")
    listing, room = Inputs(), _BYTES_KEPT
    for path in paths:
        found = find_files(path, stack, room=room, progress=study.progress)
        room -= sum(len(file.content) for file in found.files if file.content)
        wanted = _wanted(corpus, found.files)
        listing.files += wanted
        listing.passed_over += found.passed_over
        if len(wanted) < len(found.files):
            kept = {file.path for file in wanted}
            listing.passed_over += [file.relative for file in found.files if file.path not in kept]
    files = without_companions(listing.files, options)
    columns = find_sheets(files)
    listing.files = [file for file in files if file.path not in columns]
    listing.sheets = [(file, columns[file.path]) for file in files if file.path in columns]
    return listing


def place_of(path: Path) -> str:
    """A path as a source's location spells it."""
    return (path.resolve() if path.is_dir() else path.parent.resolve() / path.name).as_posix()


def _wanted(corpus: str, files: list[File]) -> list[File]:
    """Of a known data set's files, those that hold its documents."""
    tweets = [file for file in files if file.name in _TWEET_LABELS]
    if len(tweets) == len(_TWEET_LABELS) or (tweets and corpus == TWITTER_SAMPLES):
        return [replace(file, folders=(_TWEET_LABELS[file.name],)) for file in tweets]
    if corpus == YELP or any(file.name.startswith(_YELP_PREFIX) for file in files):
        return [file for file in files if "review" in file.name.lower()] or files
    return without_extras(files)


def usual_paths(study: Study, corpus: str, *, yes: bool) -> list[Path]:
    """Where a corpus's text is when no path is given."""
    if corpus == TWITTER_SAMPLES:
        return [_twitter_samples(study, yes=yes)]
    if corpus == YELP:
        raise WorkbenchError("Yelp's terms do not allow it to be bundled.", BROUGHT[YELP])
    if study.interactive or sys.stdin is None or not _is_piped(sys.stdin):
        raise WorkbenchError(
            f"No file was given, and {corpus!r} is not a bundled corpus.",
            f"Run `add NAME PATH`, or choose from: {', '.join([*BUNDLED, TWITTER_SAMPLES])}.",
        )
    return [Path(STDIN)]


def _is_piped(stream: TextIO) -> bool:
    try:
        mode = os.fstat(stream.fileno()).st_mode
    except (OSError, ValueError):  # a notebook's stand-in for standard input
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)


def _twitter_samples(study: Study, *, yes: bool) -> Path:
    import nltk

    def installed() -> Path | None:
        names = ("twitter_samples", "twitter_samples.zip")
        places = (Path(folder, "corpora", name) for folder in nltk.data.path for name in names)
        return next((place for place in places if place.exists()), None)

    if installed() is None:
        study.confirm("Your NLTK data has no twitter_samples. Download it with NLTK?", yes=yes)
        study.progress("Downloading twitter_samples", 0, None)
        nltk.download("twitter_samples", quiet=True)
    if (place := installed()) is None:
        raise WorkbenchError(
            "NLTK could not download twitter_samples.",
            "Fetch twitter_samples.zip elsewhere, and run `add twitter-samples FILE`.",
        )
    return place
