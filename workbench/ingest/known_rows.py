"""A known row's cells: what its source keeps of them, and what its document takes."""

from workbench.ingest.identity import column_of, with_sound_cells
from workbench.ingest.matching import Match
from workbench_storage.holdings import Cells


def differing_columns(match: Match, cells: Cells, other: Cells) -> list[str]:
    """The columns in which one of a file's rows has a value that another row has not."""
    if cells == other:
        return []
    ours = match.values(with_sound_cells(cells, other))
    theirs = match.values(with_sound_cells(other, cells))
    if match.survey.is_labelled_by_stem:
        ours.pop("label", None)
    names = {column_of(name): name for name in cells.fields}
    return [names.get(column, column) for column in ours if ours[column] != theirs.get(column)]


class KnownRow:
    def __init__(
        self, match: Match, index: int, shown: Cells, *, is_replacing: bool, was_last: bool
    ) -> None:
        """
        Args:
            shown: The document's cells, before any correction.
            was_last: It ended a file that has only grown, so it may have been half written.
        """
        self._match, self._shown, self._is_replacing = match, shown, is_replacing
        held, read = match.found[index], match.cells[index]
        self._is_own = match.is_own(held)
        has_changed = self._is_own and index in match.changed
        self.cells = read
        """What its source is to hold."""
        if self._is_own and read != held.cells:
            self.cells = with_sound_cells(read, held.cells)
            has_changed |= was_last and match.values(self.cells) != match.values(held.cells)
            if not has_changed:
                place = {n: read.fields[n] for n in match.path_fields if n in read.fields}
                self.cells = held.cells.with_values(place)
        self._is_rewritten = has_changed and (is_replacing or was_last)

    def differences(self) -> list[str]:
        return differing_columns(self._match, self.cells, self._shown)

    @property
    def is_update(self) -> bool:
        """Whether it changes its document, beyond where that is and what a spreadsheet ruined."""
        return self._is_rewritten or (self._is_replacing and bool(self.differences()))

    def adopted(self, *, is_sole_holder: bool) -> Cells | None:
        """The cells that the document is to take, if any."""
        cells, shown, values = self.cells, self._shown, self._match.values
        if cells == shown:
            return None
        has_moved = self._is_own and is_sole_holder and values(cells) == values(shown)
        if self._is_rewritten or has_moved:
            return cells
        if self.is_update:  # What this file has no column for stays.
            sound = with_sound_cells(cells, shown)
            given = {name: value for name, value in sound._asdict().items() if value is not None}
            return shown._replace(**given)._replace(fields=shown.fields | sound.fields)
        repaired = with_sound_cells(shown, cells)
        return None if self._is_own or repaired == shown else repaired
