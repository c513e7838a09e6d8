"""The texts that `style` compares by their frequent words, and the options for that."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np

from workbench.commands.about import FRONT, About, Choice, described, folded, given
from workbench.commands.call import Call
from workbench.commands.options import Positive, StopList
from workbench.corpus.fields import label_text
from workbench.corpus.groups import Groups, divided, fields_in, group_documents
from workbench.corpus.search import counted_words, openings
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.delta_options import DISTANCES, Culling, Mfw
from workbench.features.explore.concordance import kwic
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Floats, Ints, bounds_of
from workbench_analysis.chunks import Chunks
from workbench_analysis.query.parser import exact_query
from workbench_analysis.stylometry.delta import NAMES, USUAL_WORDS, Distance, deltas
from workbench_analysis.stylometry.table import WordCounts, WordTable
from workbench_analysis.stylometry.tree import Linkage
from workbench_analysis.text.forms import has_letter
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.revisions import FIELDS

MOST_TEXTS = 500
_MOST_COLOURS = 10
_TYPES_FOR_A_ROOT, _BYTES_FOR_A_CELL = 8, 70
_USUAL_COLOURS = ("author", "label", "genre")
_MIXED = "(several)"

Show = Literal["measures", "tree", "map", "distances", "words"]
_VIEWS = (
    Choice("measures", meaning="vocabulary, sentence length and the like"),
    Choice("tree", meaning="texts clustered by Delta"),
    Choice("map", meaning="principal components of the frequent words"),
    Choice("distances", meaning="the Delta between each two texts"),
    Choice("words", meaning="the frequent words, and where they pull on the map"),
)


def goes_by_words(call: Call) -> bool:
    return call.value("show") != "measures" or bool(call.value("near"))


@described(
    folded(
        FRONT,
        show=About(offers=_VIEWS, rank=-1),
        colour=About(label="Colour by", takes="field", unset="the author", applies=goes_by_words),
        mfw=About(applies=goes_by_words),
        distance=About(offers=DISTANCES, applies=goes_by_words),
    )
    | folded(
        "Delta",
        culling=About(applies=goes_by_words),
        stop_list=About(
            "Keep these out of the frequent words: pronouns, a file, or 'words:a an the'.",
            label="Leave out",
            offers=(Choice("pronouns"),),
            applies=goes_by_words,
        ),
        min_words=About(label="Shortest text", applies=goes_by_words),
        linkage=About(applies=given("show", "tree")),
        near=About(label="Texts nearest to", unset="none"),
        against=About(unset="none", applies=given("near")),
    )
)
@dataclass(frozen=True)
class DeltaOptions:
    """
    Attributes:
        show: The measures; or by the most frequent words a tree, a map, the table of distances,
            or those words.
        colour: Mark each text by this field. Default: author, label or genre, if there is one.
        mfw: How many of the most frequent words are compared.
        distance: Burrows's Delta, or cosine Delta.
        culling: Take only words that are in at least this per cent of the texts.
        min_words: Leave out texts that have fewer words, or fewer than half of --first.
        linkage: How the tree measures between two of its branches.
        near: List the texts that are nearest to this one by Delta.
        against: With --near, list the words in which that text differs from this one.
    """

    show: Show = "measures"
    colour: str | None = None
    mfw: Mfw = USUAL_WORDS
    distance: Distance = "burrows"
    culling: Culling = 0
    stop_list: StopList = None
    min_words: Positive = 1_000
    linkage: Linkage = "ward"
    near: Annotated[str | None, About(words="neighbours")] = None
    against: str | None = None


@dataclass(frozen=True)
class StyledTexts:
    study: Study
    selection: Selection
    groups: Groups
    options: DeltaOptions
    kept: Ints
    """The groups that are compared. A text is a place in this."""
    lengths: Ints
    table: WordTable
    notices: Sequence[str]

    @classmethod
    def gather(
        cls,
        study: Study,
        selection: Selection,
        groups: Groups,
        options: DeltaOptions,
        first: int | None,
        *,
        case: bool,
    ) -> Self:
        # Numbers are among the first words, but are not counted here.
        least = min(options.min_words, (first + 1) // 2) if first else options.min_words

        def count() -> WordCounts:
            counted = _counted(study, selection, groups, first, least, case)
            return counted.keeping(_are_words(selection)[counted.words])

        counted = selection.cached(
            ("style", groups.field, first and (first, least), case), count, FIELDS
        )
        lengths = np.bincount(counted.texts, counted.counts, len(groups.values)).astype(np.int64)
        kept, notices = _long_enough(groups, lengths, least)
        counted = counted.keeping(np.isin(counted.texts, kept))
        counted = counted._replace(texts=np.searchsorted(kept, counted.texts))
        names = selection.vocabulary.words
        allowed = counted_words(selection, stop_list=options.stop_list)
        allowed = np.ones(len(names), bool) if allowed is None else allowed
        table = WordTable.of(counted, lengths[kept], names, allowed, options.mfw, options.culling)
        if not table.words:
            raise WorkbenchError("No word is left to compare.", "Lower --culling, or stop fewer.")
        return cls(study, selection, groups, options, kept, lengths[kept], table, notices)

    def __len__(self) -> int:
        return len(self.kept)

    @cached_property
    def names(self) -> list[str]:
        return [_name(self.groups, group) for group in self.kept.tolist()]

    def named(self, name: str) -> int:
        if name in self.names:
            return self.names.index(name)
        if any(name == _name(self.groups, group) for group in range(len(self.groups.values))):
            raise WorkbenchError(
                f"{name!r} is too short to be among the texts that are compared.",
                "Lower --min-words, or keep to fewer texts with --where.",
            )
        raise unknown(self.groups.field, name, self.names)

    @cached_property
    def distances(self) -> Floats:
        self.study.progress("Comparing", 0, None)
        return deltas(self.table.z, self.table.z, self.options.distance)

    @cached_property
    def colours(self) -> tuple[str | None, list[str]]:
        """The field that marks the texts, if there is one, and each text's value."""
        if self.options.colour:
            return self.options.colour, self._values_of(self.options.colour)
        crossed = fields_in(self.selection, self.groups.field)[:-1]
        telling: list[tuple[str | None, list[str]]] = []
        for field in (*(f for f in _USUAL_COLOURS if f in self.selection.field_names), *crossed):
            values = self._values_of(field)
            is_telling = 1 < len(set(values)) <= min(_MOST_COLOURS, len(self))
            if field != self.groups.field and is_telling and _MIXED not in values:
                if _without(field) not in values:
                    return field, values
                telling.append((field, values))
        return telling[0] if telling else (None, [""] * len(self))

    def _values_of(self, field: str) -> list[str]:
        finer = divided(self.selection, field)
        marks, own = group_documents(finer, field), group_documents(finer, self.groups.field)
        pairs = np.unique(np.column_stack([own.of_document, marks.of_document]), axis=0)
        found: dict[str, str] = {}
        for group, mark in pairs.tolist():
            name = _name(own, group)
            found[name] = _MIXED if name in found else _name(marks, mark)
        return [found[name] for name in self.names]

    @property
    def method(self) -> str:
        return f"{NAMES[self.options.distance]}, {quantity(len(self.table.words), 'word')}"

    def lines(self, word: str, text: int | None = None) -> Call:
        """A word's concordance in one text, or in all the documents."""
        here = self.study.current
        same = {name: here.value(name) for name in ("corpus", "case", "where")}
        if text is not None:
            where = self.groups.condition(int(self.kept[text]))
            same |= {"where": where, "first": here.value("first")}
        return Call(kwic, query=exact_query([word], self.selection.language), **same)


def _name(groups: Groups, group: int) -> str:
    return label_text(groups.values[group]) or _without(groups.field)


def _without(field: str) -> str:
    return f"(no {field})"


def _are_words(selection: Selection) -> Bools:
    words = selection.vocabulary.words
    return selection.whole.cached("have letters", lambda: np.fromiter(map(has_letter, words), bool))


def _counted(
    study: Study, selection: Selection, groups: Groups, first: int | None, least: int, case: bool
) -> WordCounts:
    # A text's vocabulary grows about as the square root of its length.
    tokens = groups.total(np.diff(selection.document_bounds)).clip(0, first and 2 * first)
    cells = int(np.minimum(tokens, _TYPES_FOR_A_ROOT * np.sqrt(tokens)).sum())
    selection.check_room(
        f"Comparing {len(tokens):,} texts",
        0,
        besides=cells * _BYTES_FOR_A_CELL,
        instead="Group --by a field with fewer values.",
    )
    if first is None:
        return WordCounts.of(selection.chunks(case=case), groups.of_document, study.progress)
    opening, order = openings(selection, case=case), np.argsort(groups.of_document, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(groups.of_document))[:-1])
    # Of a great many short groups, none need be read.
    long = np.flatnonzero(groups.total(opening.document_words) >= least)
    streams = [opening.of(members[group], first).stream for group in long.tolist()]
    owners = np.repeat(long, [stream.document_count for stream in streams])
    bounds, words = bounds_of(list(map(len, streams))), selection.vocabulary.words
    return WordCounts.of(Chunks(words, bounds, streams.__getitem__), owners, study.progress)


def _long_enough(groups: Groups, lengths: Ints, least: int) -> tuple[Ints, list[str]]:
    kept, short, notices = np.flatnonzero(lengths >= least), np.flatnonzero(lengths < least), []
    if len(kept) < 2:
        raise WorkbenchError(
            f"Delta needs two texts of {least:,} words, and by {groups.field} there "
            f"{'is only one' if len(kept) else 'are none'}.",
            "Group --by another field, or lower --min-words.",
        )
    if len(short):
        longest = _name(groups, short[lengths[short].argmax()])
        notices.append(
            f"Left out, with under {least:,} words (--min-words): {len(short):,} of "
            f"{len(lengths):,}, such as {longest!r}."
        )
    if len(kept) > MOST_TEXTS:
        notices.append(
            f"Only the {MOST_TEXTS} longest of {len(kept):,} texts are compared. "
            "--where picks others."
        )
        kept = np.sort(np.argsort(-lengths, kind="stable")[:MOST_TEXTS])
    return kept, notices
