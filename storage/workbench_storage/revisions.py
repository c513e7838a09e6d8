"""When each part of a corpus last changed, so that only what read that part is out of date.

A corpus's `revision` counts its changes, and each part keeps the revision of its own last one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from sqlalchemy import Connection, select, update

from workbench_data.origins import value_field
from workbench_data.settings import restored
from workbench_storage.schema import corpora


@dataclass(frozen=True)
class Reads:
    """What a model or a cached value read of a corpus, besides the tokens, which all read."""

    layers: bool = False
    every_field: bool = False
    fields: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    """Fields of which it left out what models had guessed."""

    def __or__(self, other: "Reads") -> "Reads":
        names = tuple(dict.fromkeys(self.fields + other.fields))
        is_every, labels = self.every_field or other.every_field, self.labels + other.labels
        return Reads(self.layers or other.layers, is_every, names, labels)

    def has_field(self, name: str) -> bool:
        """A field and the one that says who gave its values count as one."""
        return self.every_field or value_field(name) in map(value_field, self.fields)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        return restored(cls, saved)


TOKENS = Reads()
LAYERS = Reads(layers=True)
FIELDS = Reads(every_field=True)
EVERYTHING = LAYERS | FIELDS


@dataclass(frozen=True)
class Revisions:
    tokens: int = 0
    """When documents were last added, deleted or edited."""
    layers: int = 0
    fields: Mapping[str, int] = field(default_factory=dict)
    """When each was last changed in documents that were there already."""
    guesses: Mapping[str, int] = field(default_factory=dict)
    """The same for changes that only put a model's guess where there was none, or another."""
    paths: int = 0
    """When a source last moved or was renamed, which changes only how `source` is spelt."""
    codes: int = 0
    """When a concordance line was last coded."""

    def last_change(self, reads: Reads) -> int:
        """A model made before this revision is stale."""
        changes = (*self.fields.items(), *self.guesses.items())
        fields = [revision for name, revision in changes if reads.has_field(name)]
        fields += [self.fields.get(name, 0) for name in reads.labels]
        return max(self.tokens, self.layers if reads.layers else 0, *fields)

    def cache_key(self, reads: Reads) -> int:
        return max(self.last_change(reads), self.paths if reads.has_field("source") else 0)


def record_change(
    connection: Connection,
    corpus_id: int,
    *,
    tokens: bool = False,
    layers: bool = False,
    fields: Iterable[str] = (),
    guesses: Iterable[str] = (),
    paths: bool = False,
    codes: bool = False,
) -> int:
    """Raise a corpus's revision, and that of each part which has changed. Give the new one."""
    this = corpora.c.id == corpus_id
    row = connection.execute(select(corpora.c.revision, corpora.c.revisions).where(this)).one()
    revision: int = row.revision + 1
    parts = {"tokens": tokens, "layers": layers, "paths": paths, "codes": codes}
    revisions = row.revisions | {part: revision for part, changed in parts.items() if changed}
    for part, names in (("fields", fields), ("guesses", guesses)):
        revisions[part] = revisions.get(part, {}) | dict.fromkeys(names, revision)
    connection.execute(update(corpora).where(this).values(revision=revision, revisions=revisions))
    return revision
