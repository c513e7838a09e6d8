"""Labels that people have typed in more than one way."""

from collections import Counter
from collections.abc import Iterable

from workbench_storage.reading.reader import Reading
from workbench_storage.reading.values import as_label, plain_label


class Spellings(dict[str, str]):
    """Each label's spelling in the corpus: the one that it has, else the first to be looked up."""

    def __init__(self, held: Iterable[str]) -> None:
        super().__init__((label, label) for label in held)
        self._usual = {plain_label(label): label for label in self}

    def __missing__(self, label: str) -> str:
        self[label] = self._usual.setdefault(plain_label(label), label)
        return self[label]

    def prefer_commonest(self, reading: Reading) -> None:
        """Let a table's first rows vote, so that a slip in the very first does not name a class."""
        if reading.columns and reading.columns.label:
            labels = Counter(map(as_label, reading.sample.values[reading.columns.label]))
            for label, _ in labels.most_common():
                self._usual.setdefault(plain_label(label), label or "")

    def merged(self) -> dict[str, str]:
        return {label: usual for label, usual in self.items() if label != usual}
