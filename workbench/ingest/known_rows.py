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
    def __init__(self, match: Match, index: int, shown: Cells, *, may_update: bool) -> None:
        """`shown` are the document's cells, before any correction."""
        self._match, self._shown = match, shown
        held, read = match.found[index], match.cells[index]
        self._is_own = match.is_own(held)
        self._has_changed = index in match.changed
        self.cells = read
        """What its source is to hold."""
        if self._is_own and read != held.cells:
            self.cells = with_sound_cells(read, held.cells)
            if may_update and match.survey.is_trusted:  # It may have been half written.
                self._has_changed |= match.values(self.cells) != match.values(held.cells)
            if not self._has_changed:
                place = {
                    name: read.fields[name] for name in match.path_fields if name in read.fields
                }
                self.cells = held.cells.with_values(place)
        self._may_update = may_update

    def differences(self) -> list[str]:
        return differing_columns(self._match, self.cells, self._shown)

    def is_update(self, *, is_replacing: bool) -> bool:
        """Whether it changes its document, beyond where that is and what a spreadsheet ruined."""
        if self._is_own and self._has_changed:
            return self._may_update
        return is_replacing and bool(self.differences())

    def adopted(self, *, is_replacing: bool, is_sole_holder: bool) -> Cells | None:
        """The cells that the document is to take, if any."""
        cells, shown = self.cells, self._shown
        if cells == shown:
            return None
        if self._is_own and (
            self._may_update if self._has_changed else self._has_moved(is_sole_holder)
        ):
            return cells
        if is_replacing and self.differences():
            sound = with_sound_cells(cells, shown)
            given = {name: value for name, value in sound._asdict().items() if value is not None}
            return shown._replace(**given)._replace(fields=shown.fields | sound.fields)
        repaired = with_sound_cells(shown, cells)
        return None if self._is_own or repaired == shown else repaired

    def _has_moved(self, is_sole_holder: bool) -> bool:
        return is_sole_holder and self._match.values(self.cells) == self._match.values(self._shown)
