"""Where a line is from: the fields of its regions and its document, and its citation."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any, Self

import numpy as np

from workbench.corpus.fields import Column, label_text
from workbench.corpus.regions import INSIDE, OUTSIDE
from workbench.corpus.selection import Selection
from workbench.results.citations import Citation
from workbench_analysis.arrays import Ints
from workbench_data.labels import each_label
from workbench_storage import documents
from workbench_storage.revisions import FIELDS

_VOLUMES = ("volume", "book", "part")
_DIVISIONS = (*_VOLUMES, "chapter", "act", "scene", "section")
"""The usual ones, from the largest down."""
_ABBREVIATIONS = {"volume": "vol.", "chapter": "ch.", "section": "§"}
_FEW_DOCUMENTS = 2_000


@dataclass(frozen=True)
class Provenance:
    whole: Selection
    of_regions: Sequence[str]
    of_documents: Sequence[str]

    @classmethod
    def of(cls, whole: Selection, document_ids: Ints) -> Self:
        """For the lines of these documents. A label or a date that none of them has is left out."""
        in_use = partial(documents.standard_fields_in_use, whole.store, whole.corpus.id)
        is_few = len(document_ids) <= _FEW_DOCUMENTS
        standard = in_use(document_ids) if is_few else whole.cached("in use", in_use, FIELDS)
        names = dict.fromkeys([*standard, *whole.corpus.fields])
        return cls(whole, list(whole.region_fields), [name for name in names if name != "document"])

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.cited, *self.of_regions, *self.of_documents]))

    @property
    def cited(self) -> list[str]:
        """The fields that a citation gives."""
        every = [*self.of_regions, *self.of_documents]
        return [name for name in ("title", *self._divisions, "speaker") if name in every]

    @property
    def _divisions(self) -> list[str]:
        """A copy may have as fields of its documents what were regions of the original."""
        kinds = self.whole.corpus.regions
        usual = [name for name in _DIVISIONS if name in (*self.of_regions, *self.of_documents)]
        others = [name for name in self.of_regions if "number" in kinds.get(name, ())]
        return list(dict.fromkeys([*usual, *others]))

    def at(self, positions: Ints) -> tuple[Column, dict[str, Column]]:
        """The citation of each of some tokens of the corpus, and its fields."""
        whole = self.whole
        ids, which = np.unique(whole.in_documents(positions)[0], return_inverse=True)
        read = documents.read_facts(whole.store, whole.corpus, ids, self.of_documents)
        facts = dict(zip(self.of_documents, read, strict=True))
        fields = {name: Column.of(values).take(which) for name, values in facts.items()}
        fields |= {name: whole.values_at(name, positions) for name in self.of_regions}
        works = Column(self._works(ids.tolist(), facts), which)
        names = [name for name in self.cited if name != "title"]
        if not names:
            return works, fields
        is_plain = np.isin(ids, self._numbered_through())[which]
        parts = [
            works,
            *(fields[n].blanked(is_plain) if n in _VOLUMES else fields[n] for n in names),
        ]
        for part in parts[1:]:
            pairs = which.astype(np.int64) * len(part.values) + part.codes
            _, firsts, which = np.unique(pairs, return_index=True, return_inverse=True)
        rows = zip(*(Column(part.values, part.codes[firsts]) for part in parts), strict=True)
        cited = [_cited(work, dict(zip(names, own, strict=True))) for work, *own in rows]
        return Column(cited, which), fields

    def _numbered_through(self) -> list[int]:
        """The documents that have no chapter's number twice, and so are cited without volumes."""
        if "chapter" not in self.of_regions or set(_VOLUMES).isdisjoint(self.of_regions):
            return []
        chapters = self.whole.regions("chapter")
        ids = self.whole.in_documents(chapters.starts)[0].tolist()
        counts = Counter(zip(ids, chapters.values(None), strict=False))
        return list(set(ids) - {id_ for (id_, _), count in counts.items() if count > 1})

    def _works(self, ids: list[int], facts: Mapping[str, list[Any]]) -> list[str]:
        """A document's title; or the name of its file, if it is all of that; or what is known."""
        lone = partial(documents.lone_documents, self.whole.store, self.whole.corpus.id)
        titles, blanks = facts.get("title"), [None] * len(ids)
        paths = {} if titles and all(titles) else self.whole.cached("lone", lone, FIELDS)

        def work(id_: int, title: object, label: str | None, date: str | None) -> str:
            if title is not None and (name := " ".join((label_text(title) or "").split())):
                return name
            if id_ in paths and (path := PurePath(paths[id_])).is_absolute():
                return path.name
            if not (label or date):
                return f"no. {id_}"
            return _listed([f"no. {id_}", *each_label(label), date and date[: len("2014-03-09")]])

        labels, dates = (facts.get(name, blanks) for name in ("label", "date"))
        return list(map(work, ids, titles or blanks, labels, dates))


def _cited(work: str, fields: Mapping[str, Any]) -> Citation:
    """As in "Emma, ch. 12" and "Hamlet 3.1, Ophelia"."""
    known = {n: t for n, v in fields.items() if (t := label_text(v)) not in (None, INSIDE, OUTSIDE)}
    speaker = known.pop("speaker", None)
    numbers = ".".join(str(value) for value in known.values())
    if list(known) == ["act", "scene"] and numbers.replace(".", "").isdigit():
        return Citation(_listed([f"{work} {numbers}", speaker]), work, numbers, speaker or "")
    places = (
        f"{_ABBREVIATIONS.get(name, name)} {value}" if str(value)[0].isdigit() else value
        for name, value in known.items()
    )
    return Citation(_listed([work, *places, speaker]), work, numbers, speaker or "")


def _listed(parts: Iterable[str | None]) -> str:
    return ", ".join(filter(None, parts))
