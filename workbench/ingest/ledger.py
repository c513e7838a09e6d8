"""What a corpus holds, or is about to, of the texts that a load may meet twice."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice

from workbench.ingest.doubts import Doubts
from workbench.ingest.identity import plain_id
from workbench.ingest.looking import LOOKING, looked_through
from workbench_data.progress import Progress
from workbench_storage import holdings
from workbench_storage.holdings import Cells, Holding
from workbench_storage.sources import Source
from workbench_storage.store import Store

_DOCUMENTS_BETWEEN_REPORTS = 10_000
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
        self, store: Store, sources: Mapping[int, Source], doubts: Doubts, progress: Progress
    ) -> None:
        self.editions: dict[tuple[int, bool], Edition] = {}
        self.holders: dict[int, list[Holding]] = defaultdict(list)
        self.shown: dict[int, Cells] = {}
        """The cells that each document was given."""
        self._by_id: dict[tuple[int, str], Holding] = {}
        self._by_text: dict[int, dict[Edition, list[int]]] = defaultdict(dict)
        self.doubts = doubts
        self.shared: set[int] = set(doubts.texts.tolist())
        """The digests of the arriving texts that are in question."""
        self.stock: set[int] = set(doubts.stock.tolist())
        """The arriving texts that several documents have, and so can tell none apart."""

        digest_of = dict(zip(doubts.documents.tolist(), doubts.digests.tolist(), strict=True))
        found: list[Holding] = []
        for some in holdings.in_parts(list(digest_of), _DOCUMENTS_BETWEEN_REPORTS):
            progress(LOOKING, len(self.shown), len(digest_of))
            theirs, shown = holdings.read_holdings(store, some)
            found += theirs
            self.shown |= shown
        for length, rows in holdings.place_rows(store, sources, found):
            first = next(iter(rows.values()))
            edition = Edition(sources[first.source_id], length, first.former)
            self.editions[first.source_id, first.former] = edition
            for place, held in looked_through(rows.items(), progress):
                self.enter(edition, place, held, digest_of[held.document_id])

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
