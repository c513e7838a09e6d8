"""Erasing deleted text: its words leave the vocabulary and the models, and its bytes the file."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from workbench_analysis.lm.vocabulary import MARKS
from workbench_analysis.text import forms
from workbench_data.progress import Progress
from workbench_storage import erasure, models
from workbench_storage.store import Store

_PIECE = re.compile(r"[^\W_]{3,}")
_CLUE = re.compile(r"^(?:[~=]|.\.\d)")
"""What a tagger writes before a word or its ending."""
_ENDINGS = (3, 4, 5)
_FORMS: dict[str, Callable[[str], str]] = {"stem": forms.stem, "lemma": forms.lemma}


def erase_deleted_text(store: Store, progress: Progress) -> list[str]:
    """Finish what deletions have left to do, and give notices. The caller is the sole writer."""
    if not (corpus_ids := erasure.awaiting(store)):
        return []
    for corpus_id in corpus_ids:
        progress("Erasing deleted words", 0, None)
        _erase_words(store, corpus_id)
    return erasure.rewrite_file(store, progress)


def erase_in_copy(path: Path, progress: Progress) -> None:
    """A store may be copied after a deletion and before its erasure."""
    copy = Store(path)
    try:
        erase_deleted_text(copy, progress)
    finally:
        copy.close()


def models_notice(store: Store, corpus: str, *, is_whole: bool) -> list[str]:
    """What still knows of text that is about to be, or has just been, deleted from a corpus."""
    names = ", ".join(record.name for record in models.all_models(store) if record.corpus == corpus)
    if not names:
        return []
    if is_whole:
        return [f"Its models stay, and hold its words: {names}. `forget` removes them."]
    return [
        f"Words that only the deleted text had are erased from its models too: {names}. "
        "They still reflect it in their counts and weights, until you `refresh` or `forget` them."
    ]


def _erase_words(store: Store, corpus_id: int) -> None:
    unused, kept = erasure.word_use(store, corpus_id)
    if not unused:
        return
    made = erasure.model_details(store, corpus_id)
    used_forms = {(details.get("recipe") or {}).get("form") for details in made.values()}
    derive = [form for name, form in _FORMS.items() if name in used_forms]
    traces = set(_traces(unused.values(), derive)) - set(_traces(kept, derive)) if made else set()

    def erased(words: list[str]) -> list[str]:
        return [f"<removed-{n}>" if _shows(word, traces) else word for n, word in enumerate(words)]

    erasure.erase_words(store, corpus_id, list(unused), erased)


def _traces(words: Iterable[str], derive: list[Callable[[str], str]]) -> Iterator[str]:
    """The forms in which a model may hold these words."""
    for word in words:
        for form in (word, *_PIECE.findall(word)):
            yield form
            yield from (form[-length:] for length in _ENDINGS)
            yield from (derived(form) for derived in derive)


def _shows(entry: str, traces: set[str]) -> bool:
    """Single characters stay, as character n-grams are made of them."""
    if len(entry) < 2 or entry in MARKS or entry.startswith("<removed-"):
        return False
    bare = _CLUE.sub("", entry)
    return not traces.isdisjoint([entry, bare, *_PIECE.findall(bare)])
