"""What a file's name and folders say of its class and its split."""

import re
from itertools import islice

from workbench_storage.formats.files import File
from workbench_storage.formats.values import SPLITS

CLASS_SUFFIXES = (".pos", ".neg")

_CLASS_NAMES = {"pos", "neg", "positive", "negative", "neutral", "spam", "ham"}
_NO_CLASS = {"", "unsup", "unsupervised", "unlabeled", "unlabelled"}
_IN_NAMES = SPLITS | {"testa": "dev", "testb": "test"}  # as the CoNLL tasks have them
_SPLIT_WORD = re.compile(rf"(?i)(?<![a-z])({'|'.join(_IN_NAMES)})(?![a-z])")
_SHARD = re.compile(r"(.+)-\d{5}-of-\d{5}(?:-[0-9a-f]+)?")
"""How the Hugging Face hub names the files of a split."""
_SIBLINGS_EXAMINED = 1000


def class_in_name(file: File) -> str | None:
    """The class that a file is plainly named for, as are reviews.pos, pos/1.txt and spam.txt."""
    if file.suffix in CLASS_SUFFIXES:
        return file.suffix[1:]
    for name in (file.folder_name, file.stem):
        if name.lower() in _CLASS_NAMES:
            return name
    return None


def class_in_folders(file: File) -> str | None:
    for name in reversed(file.folders):
        if name.lower() not in SPLITS:
            return None if name.lower() in _NO_CLASS else name
    return None


def split_in_folders(file: File) -> str | None:
    for name in file.folders:
        if split := SPLITS.get(name.lower()):
            return split
    return None


def split_in_name(file: File) -> str | None:
    """Of sst_train.csv beside sst_test.csv. A lone test.csv may be no data set's test."""
    split = _split_word(file.name)
    if shard := _SHARD.fullmatch(file.stem):
        return split or (None if shard[1] in ("data", "part") else shard[1])
    if split is None:
        return None
    if file.in_collection:
        others = islice((file.siblings or {}).values(), _SIBLINGS_EXAMINED)
        is_one_of_several = any(_split_word(other.name) not in (None, split) for other in others)
        return split if is_one_of_several or file.stem.lower() in SPLITS else None
    words = (word for word, meaning in _IN_NAMES.items() if meaning != split)
    spellings = (spelling for word in words for spelling in (word, word.title(), word.upper()))
    return split if any(file.sibling(_SPLIT_WORD.sub(s, file.name)) for s in spellings) else None


def without_split(stem: str) -> str:
    """What else a name says: sport, of sport_train."""
    return _SPLIT_WORD.sub("", stem).strip("-_. ")


def _split_word(name: str) -> str | None:
    if not (words := _SPLIT_WORD.findall(name)):
        return None
    splits = {_IN_NAMES.get(word.lower()) for word in words}
    return splits.pop() if len(splits) == 1 else None


def prefix_of(file: File) -> str:
    """The author, where files are named as for stylo: Austen_Emma.txt."""
    return file.stem.strip("_").partition("_")[0].strip() or file.stem
