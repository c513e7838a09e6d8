"""Labels that people have typed in more than one way."""

from collections import Counter
from collections.abc import Iterable

from workbench_storage.formats.reader import FileReader
from workbench_storage.formats.values import as_label, plain_label


class Spellings(dict[str, str]):
    """Each label's spelling in the corpus: the one that it has, else the first to be looked up."""

    def __init__(self, held: Iterable[str]) -> None:
        super().__init__((label, label) for label in held)
        self._usual = {plain_label(label): label for label in self}
        self._held = set(self._usual)
        self._keeps_spellings = False

    def __missing__(self, label: str) -> str:
        plain = plain_label(label)
        usual = self._usual.setdefault(plain, label)
        self[label] = label if self._keeps_spellings and plain not in self._held else usual
        return self[label]

    def prefer_commonest(self, reading: FileReader) -> None:
        """Let a table's first rows vote, so that a slip in the very first does not name a class."""
        # The labels of an export were kept apart on purpose.
        self._keeps_spellings = reading.layout.is_export
        if reading.columns and reading.columns.label:
            labels = Counter(map(as_label, reading.sample.values[reading.columns.label]))
            for label, _ in labels.most_common():
                self._usual.setdefault(plain_label(label), label or "")

    def merged(self) -> dict[str, str]:
        return {label: usual for label, usual in self.items() if label != usual}
