"""Labels that people have typed in more than one way."""

from collections import Counter
from collections.abc import Iterable

from workbench_data.labels import each_label, joined_labels, labels_in
from workbench_storage.formats.columns.label_cells import UNLABELLED
from workbench_storage.formats.reader import FileReader
from workbench_storage.formats.values import plain_label


class Spellings(dict[str, str]):
    """Each label's spelling in the corpus: the one that it has, else the first to be looked up."""

    def __init__(self, held: Iterable[str]) -> None:
        super().__init__((label, label) for value in held for label in each_label(value))
        self._usual = {plain_label(label): label for label in self}
        self._held = set(self._usual)
        self._keeps_spellings = False

    def __missing__(self, label: str) -> str:
        if several := labels_in(label):
            self[label] = joined_labels(map(self.__getitem__, several)) or label
            return self[label]
        plain = plain_label(label)
        usual = self._usual.setdefault(plain, label)
        self[label] = label if self._keeps_spellings and plain not in self._held else usual
        return self[label]

    def prefer_commonest(self, reading: FileReader) -> None:
        """Let a table's first rows vote, so that a slip in the very first does not name a class."""
        # The labels of an export were kept apart on purpose.
        self._keeps_spellings = reading.layout.is_export
        if not (labelling := reading.labelling):
            return
        # A corpus that has the classes by number would otherwise come to have each twice.
        if self._held and self._held <= {*labelling.class_names, UNLABELLED}:
            self.update({name: number for number, name in labelling.class_names.items()})
        cells = reading.sample.values.get((reading.columns and reading.columns.label) or "", ())
        labels = Counter(each for cell in cells for each in each_label(labelling.label(cell)))
        for label, _ in labels.most_common():
            self._usual.setdefault(plain_label(label), label)

    def merged(self) -> dict[str, str]:
        return {a: usual for a, usual in self.items() if a != usual and not labels_in(a)}
