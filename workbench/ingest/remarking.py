"""Giving known documents the regions that their files have when they are read in a new way."""

from collections.abc import Iterable
from itertools import islice

from workbench.corpus.loading import region_tokens
from workbench.corpus.selection import Selection
from workbench.corpus.texts import written_tokens
from workbench.ingest.survey import Survey
from workbench_analysis.text.offsets import token_offsets
from workbench_data.documents import Document, storable
from workbench_data.progress import Progress
from workbench_storage.documents import read_texts
from workbench_storage.holdings import read_places
from workbench_storage.regions import mark_again, read_regions

_AT_A_TIME = 2_000


def bring_regions_up_to_date(
    whole: Selection, surveys: Iterable[Survey], first_new: int, progress: Progress
) -> int:
    """Say for how many documents. Those from the number `first_new` on have just been added."""
    store, changed = whole.store, dict[int, Document]()
    for survey in surveys:
        _, is_former, positions, ids = read_places(store, [survey.source.id]).T
        is_known = (is_former == 0) & (ids < first_new)
        held = dict(zip(positions[is_known].tolist(), ids[is_known].tolist(), strict=True))
        indices = [
            index
            for index, position in enumerate(survey.positions)
            if position in held and (survey.wanted[index] or survey.incoming.is_known)
        ]
        rows = survey.rows(indices)
        while some := {held[row.position]: row for row in islice(rows, _AT_A_TIME)}:
            progress(f"Marking {survey.incoming.file.relative}", len(changed), None)
            stored = read_regions(store, list(some))
            other = sorted(n for n, row in some.items() if list(row.regions) != stored.get(n, []))
            for number, text in zip(other, read_texts(store, other), strict=True):
                if text == storable(some[number].text):
                    changed[number] = some[number]
    ids, tokens_of = sorted(changed), written_tokens(whole, len(changed))
    spans = []
    for number in ids:
        starts, _ = token_offsets(changed[number].text, tokens_of(number))
        spans += region_tokens(changed[number], starts)
    if ids:
        mark_again(store, whole.corpus.id, ids, [changed[number] for number in ids], spans)
    return len(ids)
