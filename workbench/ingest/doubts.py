"""Narrowing a load down, in arrays, to the rows that must be compared one by one.

In question are the texts that a load meets twice, and all of a file that may have been edited. The
other rows of a file that has only grown, or whose load was stopped, are settled: they stand where
they stood, and their documents count as that file's rows and not as the corpus's.
"""

from array import array
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from workbench.corpus import free_memory
from workbench.ingest.looking import LOOKING
from workbench.ingest.survey import Survey
from workbench_analysis.arrays import Bools, Ints, distinct, is_among, places_in, run_starts
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage import holdings
from workbench_storage.blocks import read_digests_by_block
from workbench_storage.corpora import Corpus
from workbench_storage.store import Store

_BYTES_FOR_A_ROW = 3_000
"""In a file or in the corpus. It follows the peak of replacing reviews of nine cells."""
_NONE: Ints = np.zeros(0, np.int64)


class _Digests:
    """A set of them. A table by their last bits turns most strangers away without a search."""

    def __init__(self, digests: Ints) -> None:
        self._ordered = np.sort(digests)
        self._may_have = np.zeros(1 << (len(digests).bit_length() + 4), bool)
        self._may_have[digests & (len(self._may_have) - 1)] = True

    def has(self, digests: Ints) -> Bools:
        found: Bools = self._may_have.take(digests & (len(self._may_have) - 1))
        found[found] = is_among(digests[found], self._ordered)
        return found


class Doubts:
    def __init__(
        self,
        store: Store,
        corpus: Corpus,
        surveys: Sequence[Survey],
        progress: Progress,
        *,
        is_mirroring: bool,
    ) -> None:
        """
        Args:
            is_mirroring: Nothing is settled, and the rows that have left a file are in question.
        """
        self._store, self._corpus, self._progress = store, corpus, progress
        reread = [s for s in surveys if s.incoming.is_known and not s.after.size]
        grown = {s: self._rows_held(s) for s in reread if not is_mirroring and _has_only_grown(s)}
        edited = {survey.source.id: survey for survey in reread if survey not in grown}
        places = holdings.read_places(store, edited)
        own = [places[(places[:, 1] == 0) | is_mirroring, 3], *(r[:, 1] for r in grown.values())]
        arriving = _joined(survey.digests for survey in surveys)
        ids, digests, is_met, is_own = self._documents_with(arriving, np.sort(np.concatenate(own)))

        self._settled: dict[Survey, Ints] = {}
        is_settled = np.zeros(len(ids), bool)
        for survey, rows in grown.items():
            progress(LOOKING, len(self._settled), len(grown))
            self._settled[survey], documents = _settle(survey, rows, ids, digests)
            is_settled[documents] = True
            is_own[documents] = ids[documents] == rows[-1:, 1]  # It may have been half written.

        self.texts = distinct(digests[is_met & ~is_settled], self._met_twice(surveys))
        """The digests of the arriving texts that are in question."""
        self._texts = _Digests(self.texts)
        has_such_text = self._texts.has(digests)
        is_asked = has_such_text | is_own
        self.documents, self.digests = ids[is_asked], digests[is_asked]
        """The documents that are in question, and the digest of each."""
        self.stock = _repeated(digests[has_such_text])
        """The arriving texts that several of those have."""
        compared_whole = sum(len(edited[id_]) for id_ in distinct(places[:, 0]).tolist())
        check_room(len(self.documents) + max(compared_whole, self._texts.has(arriving).sum()))

    def rows_of(self, survey: Survey, held: Sequence[int]) -> list[int]:
        """The indices of a file's rows in question, given the positions of its source's."""
        if held and survey not in self._settled:
            return list(range(len(survey)))
        is_asked = self._texts.has(np.asarray(survey.digests))
        if held:
            indices = places_in(np.asarray(survey.positions), np.array(held))
            is_asked[indices[indices >= 0]] = True
        else:
            is_asked &= np.frombuffer(survey.wanted, bool)
        return list(is_asked.nonzero()[0].tolist())

    def settled_rows(self, survey: Survey, *, but: Collection[int]) -> Ints:
        """The indices of the rows that its source holds already, and that need no matching."""
        if (settled := self._settled.get(survey)) is None:
            return _NONE
        return settled[~is_among(settled, np.array(sorted(but), np.int64))]

    def _rows_held(self, survey: Survey) -> Ints:
        parts = []
        for part in holdings.read_rows(self._store, survey.source.id):
            self._progress(LOOKING, part[0, 0] if len(part) else 0, survey.positions[-1] + 1)
            parts.append(part)
        return np.concatenate(parts)

    def _documents_with(self, texts: Ints, own: Ints) -> tuple[Ints, Ints, Bools, Bools]:
        """The documents that have one of these texts or rising ids: ids, digests, and which."""
        arriving, done = _Digests(texts if self._corpus.documents else _NONE), 0
        parts = [(_NONE, _NONE, np.zeros(0, bool), np.zeros(0, bool))]
        for ids, digests in read_digests_by_block(self._store, self._corpus):
            self._progress(LOOKING, done, self._corpus.documents)
            done += len(ids)
            is_met, is_own = arriving.has(digests), is_among(ids, own)
            [kept] = (is_met | is_own).nonzero()
            parts.append((ids[kept], digests[kept], is_met[kept], is_own[kept]))
        ids, digests, is_met, is_own = map(np.concatenate, zip(*parts, strict=True))
        return ids, digests, is_met, is_own

    def _met_twice(self, surveys: Sequence[Survey]) -> Ints:
        """The texts that are in two of these files, or twice in one with the same id."""
        each: list[array[int] | Ints] = []
        for survey in surveys:
            if len(survey) < 2:
                each.append(survey.digests)
                continue
            self._progress(LOOKING, 0, None)
            digests, identities = np.asarray(survey.digests), np.asarray(survey.identities)
            repeats = _Digests(_repeated(identities[identities != 0]))
            ordered = np.sort(digests)
            each += [ordered[run_starts(ordered)], digests[repeats.has(identities)]]
        self._progress(LOOKING, 0, None)
        return _repeated(_joined(each))


def check_room(rows: int) -> None:
    """Refuse to compare more rows, of files and of the corpus together, than memory can hold."""
    if shortage := free_memory.shortage(rows * _BYTES_FOR_A_ROW):
        raise WorkbenchError(
            f"Comparing so many rows with those that are known {shortage}. Nothing was added.",
            "If a file has only grown, or its load was stopped, add it with the options that it "
            "had, and without --replace. If it was edited, or repeats another, add a file of "
            "only its new rows, or load it into a new corpus.",
        )


def _has_only_grown(survey: Survey) -> bool:
    """The rows of a file that has moved among folders have another path to take."""
    incoming = survey.incoming
    has_moved = incoming.moved_from and incoming.file.in_collection
    return survey.is_trusted and len(survey) > 1 and not has_moved


def _settle(survey: Survey, rows: Ints, ids: Ints, digests: Ints) -> tuple[Ints, Ints]:
    """The settled rows, as indices in the survey and as places among these documents.

    A row that another source holds too is not settled, since it may begin a run of such rows.
    """
    positions, documents, is_shared = rows.T
    indices, places = (
        places_in(np.asarray(survey.positions), positions),
        ids.searchsorted(documents),
    )
    is_settled = (indices >= 0) & (np.asarray(survey.digests)[indices] == digests[places])
    is_settled &= is_shared == 0
    return indices[is_settled], places[is_settled]


def _repeated(values: Ints) -> Ints:
    ordered = np.sort(values)
    return distinct(ordered[1:][ordered[1:] == ordered[:-1]])


def _joined(columns: Iterable["array[int] | Ints"]) -> Ints:
    return np.frombuffer(b"".join(column.tobytes() for column in columns), np.int64)
