"""Erasing deleted text: its words leave the vocabulary and the models, and its bytes the file."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from workbench.corpus.study import Study
from workbench.models.kinds import EVALUATION, ModelKind, readable_kind
from workbench.models.opened import opened_as_its_kind
from workbench.models.stored_model import Model
from workbench_analysis.lm.vocabulary import MARKS
from workbench_analysis.stream import DEP, HEAD, POS, TAG
from workbench_data.progress import Progress
from workbench_storage import corpora, erasure, models
from workbench_storage.layers import erase_unused_values
from workbench_storage.schema import INNER_LAYERS
from workbench_storage.store import Store
from workbench_storage.vocabulary import pack_vocabulary

_PIECE = re.compile(r"[^\W_]{3,}")
_CLUE = re.compile(r"^(?:[~=]|.\.\d)")
"""What a tagger writes before a word or its ending."""
_QUOTATION = re.compile(r"""(?<!\w)(['"])(.+?)\1(?!\w)""")
_ENDINGS = (3, 4, 5)

_LAYERS_WITHOUT_WORDS = (TAG, POS, DEP, HEAD, *INNER_LAYERS)

_Form = Callable[[str], str]


def erase_deleted_text(store: Store, progress: Progress) -> list[str]:
    """Finish what deletions have left to do, and give notices. The caller is the sole writer."""
    if not (corpus_ids := erasure.awaiting(store)):
        return []
    for corpus_id in corpus_ids:
        progress("Erasing deleted words", 0, None)
        _erase_words(store, corpus_id, progress)
        erase_unused_values(store, corpus_id, kept=_LAYERS_WITHOUT_WORDS)
        pack_vocabulary(store, corpus_id, progress)  # The old pack has gone with the erased words.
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
    found = corpora.find_corpus(store, corpus)
    names = ", ".join(
        record.name
        for record in models.all_models(store)
        if found and found.id == _source_of_words(store, record)
    )
    if not names:
        return []
    if is_whole:
        return [f"Its models stay, and hold its words: {names}. `forget` removes them."]
    return [
        f"Words that only the deleted text had are erased from its models too: {names}. "
        "Their counts and weights still reflect it: `refresh` remakes one, and `forget` removes it."
    ]


def _erase_words(store: Store, corpus_id: int, progress: Progress) -> None:
    unused, kept = erasure.word_use(store, corpus_id, progress)
    if not unused:
        return
    study = Study(store)

    @cache
    def traces(form: _Form | None) -> set[str]:
        return set(_traces(unused.values(), form)) - set(_traces(kept, form))

    rewrites = {}
    for record in models.all_models(store):
        own = _source_of_words(store, record) == corpus_id
        if own or record.corpus_id == corpus_id:
            kind = readable_kind(record)
            form = kind and opened_as_its_kind(study, Model.read(study, record)).word_form
            rewrite = _without(traces(form), kind, models.read_details(store, record.id))
            rewrites[record.id] = rewrite if own else rewrite._replace(strings=lambda _, kept: kept)
    erasure.erase_words(store, corpus_id, list(unused), rewrites)


def _source_of_words(store: Store, record: models.ModelRecord) -> int | None:
    """The id of the corpus whose words a model holds. An evaluation's are not of its own."""
    if readable_kind(record) is not EVALUATION:
        return record.corpus_id
    source: int | None = models.read_details(store, record.id)["trainer_corpus_id"]
    return source


def _without(traces: set[str], kind: ModelKind | None, details: dict[str, Any]) -> models.Rewrite:
    """A model less these words, and any notice that quotes one."""

    def strings(name: str, words: list[str]) -> list[str]:
        # Any list in a newer release's model may hold words.
        return words if kind and not kind.holds_words(name) else _erased(words, traces)

    def is_clean(notice: str) -> bool:
        return not any(_shows(quoted[2], traces) for quoted in _QUOTATION.finditer(notice))

    notices = list(filter(is_clean, details.get("notices", ())))
    return models.Rewrite(details | {"notices": notices}, strings)


def _erased(words: list[str], traces: set[str]) -> list[str]:
    return [f"<removed-{n}>" if _shows(word, traces) else word for n, word in enumerate(words)]


def _traces(words: Iterable[str], derived: _Form | None) -> Iterator[str]:
    """The forms in which a model may hold these words."""
    for word in words:
        # A model that is older than its corpus's rules may only have lowered the case.
        for form in (word, word.lower(), *_PIECE.findall(word)):
            yield form
            yield from (form[-length:] for length in _ENDINGS)
            if derived:
                yield derived(form)


def _shows(entry: str, traces: set[str]) -> bool:
    """Single characters stay, as character n-grams are made of them."""
    if len(entry) < 2 or entry in MARKS or entry.startswith("<removed-"):
        return False
    bare = _CLUE.sub("", entry)
    return not traces.isdisjoint([entry, bare, *_PIECE.findall(bare)])
