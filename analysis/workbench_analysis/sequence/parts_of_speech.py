"""The parts of speech of Universal Dependencies, and what people call them."""

from workbench_data.errors import WorkbenchError

NAMES = {
    **{"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"},
    **{"PROPN": "proper noun", "PRON": "pronoun", "DET": "determiner", "ADP": "adposition"},
    **{"AUX": "auxiliary", "CCONJ": "coordinator", "SCONJ": "subordinator", "PART": "particle"},
    **{"NUM": "numeral", "INTJ": "interjection", "PUNCT": "punctuation", "SYM": "symbol"},
    "X": "other",
}
CONTENT_WORDS = ("NOUN", "VERB", "ADJ", "ADV", "PROPN")
FUNCTION_WORDS = ("PRON", "DET", "ADP", "AUX", "CCONJ", "SCONJ", "PART")

_CALLED = {name: tag for tag, own in NAMES.items() for name in (tag.lower(), own)} | {
    **{"preposition": "ADP", "prep": "ADP", "article": "DET", "auxiliaries": "AUX"},
    **{"conjunction": "CCONJ", "coordinating conjunction": "CCONJ", "name": "PROPN"},
    **{"subordinating conjunction": "SCONJ", "number": "NUM", "n": "NOUN", "v": "VERB"},
}


def tag_called(typed: str) -> str | None:
    """ADJ for adj, Adjective or adjectives."""
    name = " ".join(typed.lower().replace("-", " ").replace("_", " ").split())
    return _CALLED.get(name) or _CALLED.get(name.removesuffix("s"))


def part_of_speech(typed: str) -> str:
    if tag := tag_called(typed):
        return tag
    choices = ", ".join(f"{tag} ({name})" for tag, name in NAMES.items())
    raise WorkbenchError(f"There is no part of speech {typed!r}.", f"Choose from: {choices}.")
