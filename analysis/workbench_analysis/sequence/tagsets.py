"""From Brown's or the Penn Treebank's tags to the twelve universal ones, or to UD's seventeen."""

import re
from collections.abc import Sequence

import numpy as np

from workbench_analysis.stream import TAG, TokenStream, intern
from workbench_data import lexicons
from workbench_data.errors import WorkbenchError

UD_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
"""The parts of speech of Universal Dependencies."""

PENN_TAGS = (
    *("CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "MD", "NN", "NNP", "NNPS", "NNS"),
    *("PDT", "POS", "PRP", "PRP$", "RB", "RBR", "RBS", "RP", "SYM", "TO", "UH", "VB", "VBD"),
    *("VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB", "ADD", "HYPH", "NFP"),
    *("$", "''", "``", ",", ".", ":", "-LRB-", "-RRB-"),
)
"""Those of the Penn Treebank, as extended for the web, that the shipped tagger gives."""

_LEAST_COVERED = 0.95
_LEAST_NAMES_KNOWN = 0.8
_BROWN_MARKS = re.compile(r"-(?:TL|HL|NC|T|N)\b")
"""For a word in a title, in a headline, or cited."""


def _options(table: dict[str, str]) -> dict[str, list[str]]:
    return {tag: options.split() for options, tags in table.items() for tag in tags.split()}


_UD = {tag: [tag] for tag in UD_TAGS}
_TWELVE = _UD | _options(
    {
        "PUNCT SYM": ".",
        "ADP SCONJ": "ADP",
        "ADV PART INTJ": "ADV",
        "CCONJ": "CONJ",
        "DET PRON": "DET",
        "NOUN PROPN PRON": "NOUN",
        "PART ADP ADV PRON DET INTJ": "PRT",
        "VERB AUX": "VERB",
    }
)
_BROWN_AND_PENN = _options(
    {
        "ADJ": "JJ JJR JJS JJT OD AP AFX",
        "ADP ADV": "RP",
        "ADP SCONJ": "IN",
        "ADV": "RBR RBS RBT RN QL QLP WQL WRB",
        "ADV PART INTJ": "RB",
        "AUX": "MD",
        "AUX VERB": "BE BED BEDZ BEG BEM BEN BER BEZ DO DOD DOZ HV HVD HVG HVN HVZ",
        "CCONJ": "CC",
        "DET": "AT ABN ABX DTI DTX PDT",
        "DET ADV": "ABL",
        "DET PRON": "DT DTS WDT",
        "INTJ": "UH",
        "NOUN PRON SYM": "NN",
        "NOUN": "NNS",
        "NOUN PROPN ADV": "NR NRS",
        "NUM": "CD",
        "PART": "POS *",
        "PART ADP": "TO",
        "PRON": "EX PN PP PPL PPLS PPO PPS PPSS PRP WP WPO WPS",
        "PROPN": "NP NPS NNP NNPS ADD",
        "PUNCT": ". , : ( ) `` '' ' \" -- -LRB- -RRB- HYPH SENT",
        "SCONJ ADP": "CS",
        "SYM": "$ # SYM",
        "SYM PUNCT": "NFP",
        "VERB AUX": "VB VBD VBG VBN VBP VBZ",
        "X": "FW LS GW XX NIL",
    }
)


def with_universal_tags(stream: TokenStream) -> TokenStream:
    """Uses whichever map covers most tokens. A tag that it lacks becomes X."""
    tags = stream.layers[TAG]
    brown, penn = lexicons.universal_tags("brown"), lexicons.universal_tags("ptb")
    counts = np.bincount(tags.ids, minlength=len(tags.names))

    def covered(table: dict[str, str]) -> float:
        return float(counts[[name.upper() in table for name in tags.names]].sum() / len(stream))

    table = max(brown, penn, {tag: tag for tag in brown.values()}, key=covered)
    if covered(table) < _LEAST_COVERED:
        raise WorkbenchError(
            "Only Brown's tags and the Penn Treebank's have a map to the universal ones.",
            "Use --tags full to keep them as they are.",
        )
    numbers, names = intern(table.get(name.upper(), "X") for name in tags.names)
    return stream.with_layer(TAG, numbers[tags.ids], names)


def penn_tag(label: str) -> str:
    """Of one of the shipped tagger's labels, such as "VBD AUX"."""
    return label.partition(" ")[0]


def ud_tag(label: str) -> str:
    return label.partition(" ")[2]


def bare_brown_tag(tag: str) -> str:
    return "FW" if tag.startswith("FW") else _BROWN_MARKS.sub("", tag)


def ud_options(tags: Sequence[str], *, is_english: bool) -> list[list[str]]:
    """For each of a corpus's tags, the UD tags that it may stand for, the likeliest first.

    There are none for any tag of a set that is not known.
    """
    names = [tag.upper() for tag in tags]
    is_ud = any(name in _UD for name in names) and not {".", "CONJ", "PRT"} & set(names)
    universal = [(_UD if is_ud else _TWELVE).get(name.partition("+")[0], []) for name in names]
    candidates = [universal, list(map(_brown_or_penn, names))] if is_english else [universal]
    best = max(candidates, key=lambda options: sum(map(bool, options)))
    is_known = sum(map(bool, best)) >= _LEAST_NAMES_KNOWN * sum(map(bool, names))
    return best if is_known else [[] for _ in names]


def _brown_or_penn(tag: str) -> list[str]:
    """A word that Brown leaves joined, as "don't" and "John's", goes by its first part."""
    first = bare_brown_tag(tag).partition("+")[0]
    options = _BROWN_AND_PENN.get(first) or _BROWN_AND_PENN.get(first.rstrip("$*"), [])
    return [*options, "PROPN"] if "-TL" in tag and "NOUN" in options else options
