"""Files' names, spelled alike on every system."""

import unicodedata


def stem_and_suffix(name: str) -> tuple[str, str]:
    stem, _, ending = name.rpartition(".")
    return (stem, f".{ending.lower()}") if stem and ending else (name, "")


def legible(name: str) -> str:
    """A name whose bytes are not UTF-8, with those bytes spelled out."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def composed(name: str) -> str:
    """macOS spells é as an e and an accent, which no one types."""
    return unicodedata.normalize("NFC", name)
