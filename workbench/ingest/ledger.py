"""What a corpus holds, or is about to, of the texts that a load may meet twice."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

import numpy as np

from workbench.ingest.identity import plain_id
from workbench.ingest.survey import Survey
from workbench_analysis.arrays import Ints
from workbench_storage import holdings
from workbench_storage.blocks import read_digests, read_document_ids
from workbench_storage.corpora import Corpus
from workbench_storage.holdings import Holding
from workbench_storage.sources import Source
from workbench_storage.store import Store

_FEWEST_COMPARED = 20


@dataclass(eq=False)
class Edition:
    """The rows that one source holds, in order: those in its file, or those that have left it."""

    source: Source
    length: int
    former: bool = False
    rows: dict[int, Holding] = field(default_factory=dict)
    """By place, those whose texts are in question."""
    digests: dict[int, int] = field(default_factory=dict)


class Ledger:
    def __init__(
        self,
        store: Store,
        corpus: Corpus,
        sources: Mapping[int, Source],
        surveys: Sequence[Survey],
        *,
        with_former: bool,
    ) -> None:
        """In question are the texts that occur twice, and all of each file that is read again.

        Args:
            with_former: So are the rows that have left those files.
        """
        self.editions: dict[tuple[int, bool], Edition] = {}
        self.holders: dict[int, list[Holding]] = defaultdict(list)
        self._by_id: dict[tuple[int, str], Holding] = {}
        self._by_text: dict[int, dict[Edition, list[int]]] = defaultdict(dict)

        ids, digests = read_document_ids(store, corpus), read_digests(store, corpus)
        arriving = _joined(survey.digests for survey in surveys)
        is_met = np.isin(digests, arriving)
        met, counts = np.unique(digests[is_met], return_counts=True)
        self.stock: set[int] = set(met[counts > 1].tolist())
        """The arriving texts that several documents have, and so can tell none apart."""
        self.shared: set[int] = {*met.tolist(), *_met_twice(surveys)}
        """The digests of the arriving texts that are in question."""
        known = (survey for survey in surveys if survey.incoming.is_known and not survey.after.size)
        own = holdings.read_places(store, (survey.incoming.source.id for survey in known))
        asked = np.union1d(ids[is_met], own[(own[:, 1] == 0) | with_former, 3])
        digest_of = dict(
            zip(asked.tolist(), digests[ids.searchsorted(asked)].tolist(), strict=True)
        )
        found, self.shown = holdings.read_holdings(store, list(digest_of))
        found.sort(key=lambda held: held[:3])
        positions = _positions(holdings.read_places(store, {held.source_id for held in found}))
        for held in found:
            key = held.source_id, held.former
            if key not in self.editions:
                self.editions[key] = Edition(sources[key[0]], len(positions[key]), held.former)
            place = int(positions[key].searchsorted(held.position))
            self.enter(self.editions[key], place, held, digest_of[held.document_id])

    def enter(self, edition: Edition, place: int, held: Holding, digest: int) -> None:
        edition.rows[place], edition.digests[place] = held, digest
        self.holders[held.document_id].append(held)
        self._by_text[digest].setdefault(edition, []).append(place)
        if held.cells.key:
            self._by_id.setdefault((digest, plain_id(held.cells.key)), held)

    def withdraw(self, held: Holding, digest: int) -> None:
        """Make a document unknown by the text that it is about to lose."""
        for holder in self.holders[held.document_id]:
            self._by_id.pop((digest, plain_id(holder.cells.key or "")), None)
        for edition, places in self._by_text[digest].items():
            places[:] = [p for p in places if edition.rows[p].document_id != held.document_id]

    def with_id(self, digest: int, key: str | None) -> Holding | None:
        return self._by_id.get((digest, plain_id(key))) if key else None

    def first_with_text(self, digest: int) -> Holding | None:
        each = (e.rows[places[0]] for e, places in self._by_text[digest].items() if places)
        return next(each, None)

    def with_texts(self, digests: set[int], rows: int) -> dict[Edition, list[int]]:
        """The places of some of a file's texts in each edition that has any, the fullest first.

        A text that very many files have says little, so only the latest few of them are taken.
        """
        most = max(_FEWEST_COMPARED, rows // _FEWEST_COMPARED)
        telling, others = set[Edition](), set[Edition]()
        for digest in digests:
            holders = self._by_text[digest]
            (telling if len(holders) <= most else others).update(islice(reversed(holders), most))
        latest = sorted(others - telling, key=lambda edition: -edition.source.id)[:most]
        found: dict[Edition, list[int]] = {edition: [] for edition in (*telling, *latest)}
        for digest in digests:
            holders = self._by_text[digest]
            for edition in holders.keys() & found.keys():
                found[edition] += holders[edition]
        return dict(
            sorted(
                found.items(), key=lambda pair: (-len(pair[1]), -pair[0].source.id, pair[0].former)
            )
        )


def _joined(columns: Iterable["array[int] | Ints"]) -> Ints:
    return np.frombuffer(b"".join(column.tobytes() for column in columns), np.int64)


def _met_twice(surveys: Sequence[Survey]) -> list[int]:
    """The texts that are in two of these files, or that may be twice in one with the same id."""
    each = (s.digests if len(s) < 2 or _repeats_ids(s) else np.unique(s.digests) for s in surveys)
    digests, counts = np.unique(_joined(each), return_counts=True)
    return list(digests[counts > 1].tolist())


def _repeats_ids(survey: Survey) -> bool:
    return len(np.unique(survey.identities)) < len(survey.identities)


def _positions(places: Ints) -> dict[tuple[int, bool], Ints]:
    starts = np.flatnonzero(np.diff(places[:, :2], axis=0, prepend=-1).any(axis=1)).tolist()
    return {
        (int(places[start, 0]), bool(places[start, 1])): places[start:stop, 2].copy()
        for start, stop in pairwise([*starts, len(places)])
    }
