"""Seeded lives of a corpus, against a plain model that knows which row is really which.

The files are exports from one database, a window at a time. A third of its texts are stock answers.
"""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

import pytest

import workbench
from workbench.corpus import loading
from workbench_data.errors import ChoiceError
from workbench_storage.holdings import read_places
from workbench_storage.sources import read_sources

STOCK = ["Good", "Bad", "No comment", "Great service"]
GROUPS = 40


@dataclass(frozen=True)
class Record:
    number: int
    text: str
    label: str


@dataclass
class Stored:
    label: str
    owner: str
    number: int | None = None
    note: str | None = None
    correction: str | None = None


@dataclass
class Held:
    """A source's rows, each with the label that the source has for it."""

    current: dict = field(default_factory=dict)
    former: dict = field(default_factory=dict)

    def __contains__(self, row):
        return row in self.current or row in self.former


class Model:
    """Sources are sets of rows, and the corpus is their union."""

    def __init__(self, has_ids):
        self.has_ids, self.sources, self.documents = has_ids, {}, {}

    def rows(self, records):
        return {(r.number, r.text): r.label for r in records}

    def is_edited(self, name, records):
        old, new = self.sources.get(name, Held()).current, self.rows(records)
        numbers = {row[0] for row in new}
        low, high = min(numbers), max(numbers)
        return any(new.get(row) != label and low <= row[0] <= high for row, label in old.items())

    def add(self, name, records, mode):
        held, new = self.sources.setdefault(name, Held()), self.rows(records)
        gone = {row: label for row, label in held.current.items() if row not in new}
        if mode is None and gone and all(row in held for row in new):
            return  # The file is only cut short.
        if mode == "replace" and self.has_ids:
            for old in gone:
                edit = next((row for row in new if row[0] == old[0]), None)
                if edit and edit not in self.documents and self.holders(old) == [name]:
                    self.documents[edit] = self.documents.pop(old)
        for row, label in new.items():
            stored = self.documents.setdefault(row, Stored(label, name))
            if mode == "replace" and stored.label != label:
                stored.label, stored.owner = label, name
        former = {} if mode == "replace" else held.former | gone
        held.current, held.former = new, {r: v for r, v in former.items() if r not in new}
        self.settle()

    def rename(self, name, new_name):
        self.sources = {new_name if n == name else n: held for n, held in self.sources.items()}
        for stored in self.documents.values():
            stored.owner = new_name if stored.owner == name else stored.owner

    def holders(self, row):
        return [name for name, held in self.sources.items() if row in held]

    def settle(self):
        self.documents = {row: d for row, d in self.documents.items() if self.holders(row)}
        for row, stored in self.documents.items():
            if stored.owner not in self.holders(row):
                stored.owner = self.holders(row)[0]
                heir = self.sources[stored.owner]
                stored.label = (heir.current | heir.former)[row]
            if stored.correction == stored.label:
                stored.correction = None


class Life:
    def __init__(self, folder, seed, has_ids):
        self.folder, self.chance, self.model = folder, random.Random(seed), Model(has_ids)
        self.names, self.words, self.numbers = map("f{}.csv".format, count()), count(), count()
        self.database = [self.new_group() for _ in range(GROUPS)]
        self.windows, self.parts, self.used_numbers, self.patience = {}, {}, set(), None
        self.bench = workbench.open(folder / "store.sqlite", progress=self.progress)

    def new_text(self):
        verdict = self.chance.choice(["fine", "grim"])
        return f"Visit v{next(self.words)} was {verdict}, all told, I would say."

    def new_group(self):
        """Stock answers between two texts of their own, of which only the last is ever edited."""
        stock = self.chance.choices(STOCK, k=self.chance.randint(0, 2))
        texts = [self.new_text(), *stock, self.new_text()]
        return [Record(next(self.numbers), text, self.chance.choice("ab")) for text in texts]

    def progress(self, *_):
        if self.patience is not None and next(self.patience, None) is None:
            raise KeyboardInterrupt

    def perhaps_interrupted(self, work):
        if self.chance.random() < 0.3:
            self.patience = iter(range(self.chance.randrange(8)))
            with suppress(KeyboardInterrupt):
                work()
            self.patience = None
            assert self.bench.check().summary["ok"]
        work()

    def write(self, name, window):
        self.windows[name] = window
        records = [record for group in window for record in self.database[group]]
        rows = [
            ["review_id", "text", "label"],
            *([f"r{r.number}", r.text, r.label] for r in records),
        ]
        lines = (";".join(row if self.model.has_ids else row[1:]) + "\n" for row in rows)
        (self.folder / name).write_text("".join(lines))
        return records

    def add(self, name, records):
        path, mode = self.folder / name, self.chance.choice([None, None, None, "replace"])
        if mode is None and self.model.is_edited(name, records):
            with pytest.raises(ChoiceError, match=r"replace=True would .* merge=True would"):
                self.bench.add("c", path)
            self.compare()
            mode = self.chance.choice(["replace", "merge"])
        options = {mode: True, "yes": True} if mode else {}
        self.perhaps_interrupted(lambda: self.bench.add("c", path, **options))
        self.model.add(name, records, mode)

    def some_window(self):
        start = self.chance.randrange(GROUPS - 4)
        return range(start, min(start + self.chance.randint(4, 14), GROUPS))

    def export(self):
        name = next(self.names)
        self.add(name, self.write(name, self.some_window()))

    def export_again(self, name):
        """Under an old name, and grown, or moved on by some days or by many."""
        old = self.windows[name]
        start = min(old.start + self.chance.choice([0, 0, 1, 3, 20]), GROUPS - 4)
        stop = min(max(old.stop, start + 4) + self.chance.randint(0, 4), GROUPS)
        self.add(name, self.write(name, range(start, stop)))

    def edit(self, name):
        group = self.database[self.chance.choice(self.windows[name][1:-1])]
        if len(group) > 1 and group[-1].text not in STOCK:
            last = group.pop()
            other = "b" if last.label == "a" else "a"
            edits = [[], [replace(last, text=self.new_text())]]
            if self.model.has_ids:
                edits.append([replace(last, label=other)])
            group += self.chance.choice(edits)
        self.add(name, self.write(name, self.windows[name]))

    def rename(self, name):
        if self.is_as_added(name):
            new_name = next(self.names)
            (self.folder / name).rename(self.folder / new_name)
            self.windows[new_name] = self.windows.pop(name)
            self.bench.add("c", self.folder / new_name)
            self.model.rename(name, new_name)

    def is_as_added(self, name):
        lines = (self.folder / name).read_text().count("\n")
        return lines - 1 == len(self.model.sources[name].current)

    def remove(self, name):
        def remove():
            if any(row["path"].endswith(name) for row in self.bench.sources("c").rows):
                self.bench.remove("c", name, yes=True)

        if len(self.windows) > 1:
            self.perhaps_interrupted(remove)
            (self.folder / name).unlink()
            del self.windows[name], self.model.sources[name]
            self.model.settle()

    def annotate(self, _):
        for stored in self.chance.sample(list(self.model.documents.values()), 3):
            if self.chance.random() < 0.5:
                stored.note = f"note {next(self.words)}"
                self.bench.note(stored.number, stored.note)
            else:
                stored.correction = "b" if stored.label == "a" else "a"
                self.bench.relabel(stored.number, stored.correction, new=True)

    def retrain(self, _):
        sizes = Counter(d.correction or d.label for d in self.model.documents.values())
        if min(sizes["a"], sizes["b"]) >= 12:
            self.bench.train("c", name="run", model="bernoulli-nb", replace=True)
            for row in self.bench.parts("run").rows:
                assert self.parts.setdefault(row["document"], row["part"]) == row["part"]

    def compare(self):
        store = self.bench.study.store
        for source in read_sources(store, self.bench.study.corpus("c").id):
            if source.unbroken_rows is not None:
                places = read_places(store, [source.id])[:, 1:3].tolist()
                assert places == [[0, position] for position in range(source.unbroken_rows)]
        found = {row["document"]: row for row in self.bench.export("c").rows}
        notes = {row["document"]: row["note"] for row in self.bench.notes("c").rows}
        new = sorted(found.keys() - self.used_numbers)
        unnumbered = [stored for stored in self.model.documents.values() if not stored.number]
        assert len(new) == len(unnumbered)
        for stored, number in zip(unnumbered, new, strict=True):
            stored.number = number
        self.used_numbers |= found.keys()
        assert {n: (row["text"], row["label"], notes.get(n)) for n, row in found.items()} == {
            stored.number: (row[1], stored.correction or stored.label, stored.note)
            for row, stored in self.model.documents.items()
        }

    def step(self):
        steps = [self.export_again, self.edit] * 2
        steps += [self.rename, self.remove, self.annotate, self.retrain]
        if len(self.windows) < 2 or self.chance.random() < 0.2:
            self.export()
        else:
            self.chance.choice(steps)(self.chance.choice(list(self.windows)))
        self.compare()


@pytest.mark.parametrize("has_ids", [True, False], ids=["ids", "no ids"])
@pytest.mark.parametrize("seed", range(2))
def test_a_corpus_is_the_union_of_its_sources(tmp_path, monkeypatch, seed, has_ids):
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 300)
    monkeypatch.setattr("workbench.ingest.loader._ROWS_BETWEEN_REPORTS", 7)
    if seed % 2:
        monkeypatch.setattr("workbench.ingest.survey.BYTES_KEPT", 0)
    life = Life(tmp_path, seed, has_ids)
    with life.bench as bench:
        for _ in range(40):
            life.step()
        assert bench.check().summary["ok"]
        bench.copy("c", "afresh")
        for n in (1, 3):
            assert bench.freq("c", n=n).rows == bench.freq("afresh", n=n).rows
        words = (
            "SELECT token FROM vocabulary v JOIN corpora c ON c.id = corpus_id WHERE name = '{}'"
        )
        assert bench.sql(words.format("c")).rows == bench.sql(words.format("afresh")).rows
