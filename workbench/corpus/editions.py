"""Bundled corpora that a store loaded before their text was repaired. It keeps what it has."""

from workbench_data.corpora import BUNDLED
from workbench_data.errors import WorkbenchError
from workbench_storage.corpora import Corpus
from workbench_storage.sources import read_sources
from workbench_storage.store import Store


def edition_of(store: Store, corpus: Corpus) -> int:
    return max((source.state.edition for source in read_sources(store, corpus.id)), default=1)


def is_outdated(store: Store, corpus: Corpus) -> bool:
    """Whether it is a bundled corpus that holds text of an earlier edition."""
    bundled = BUNDLED.get(corpus.name)
    if bundled is None or bundled.edition == 1 or not corpus.documents:
        return False
    return edition_of(store, corpus) < bundled.edition


def edition_notices(store: Store, corpus: Corpus) -> list[str]:
    if not is_outdated(store, corpus):
        return []
    fault = BUNDLED[corpus.name].earlier_fault
    return [f"`add {corpus.name} --replace` brings the new text. This earlier one {fault}."]


def check_can_be_completed(store: Store, corpus: Corpus) -> None:
    size = BUNDLED[corpus.name].size
    if corpus.documents < size and is_outdated(store, corpus):
        raise WorkbenchError(
            f"Only {corpus.documents:,} of the {size:,} documents of {corpus.name!r} were loaded, "
            "and the rest of that earlier text is no longer bundled.",
            f"`add {corpus.name} --replace` brings the new text, and keeps these beside it.",
        )
