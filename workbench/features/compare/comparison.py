"""The two sides of a comparison: which documents or list each is, and their counts lined up."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from workbench.corpus.conditions import negated
from workbench.corpus.groups import group_documents
from workbench.corpus.search import counted_words
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tallies import Tallier, at_length
from workbench.corpus.terms import Terms
from workbench.corpus.tokenisation import are_cut_alike
from workbench.features.scope import Scope
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.counts.keyness import Contrast, contrast, lined_up
from workbench_analysis.counts.ngrams import NgramCounts, distinct_grams
from workbench_analysis.counts.tallies import Tally, tally
from workbench_analysis.query.steps import WORD
from workbench_analysis.stream import TAG, intern
from workbench_analysis.text.forms import is_punctuation
from workbench_data.errors import WorkbenchError
from workbench_storage.revisions import LAYERS

T = TypeVar("T")
_MOST_NGRAMS = 8_000_000
"""Of one side's. If it has more, the rarest are not listed."""
_BYTES_TO_LINE_UP = 90
_MOST_FOREIGN_TAGS = 0.1
_HOW_TO_CHOOSE = "Name a second corpus, or give --where, --against or --counts."


@dataclass(frozen=True)
class WordList:
    path: Path
    encoding: str | None
    total: int | None


@dataclass(frozen=True)
class Compared:
    """Two sides' n-grams. Where one side has too many, only the other's counts are all there."""

    both: Contrast
    set_aside: int
    """How many could not fairly be compared."""
    floor: int
    """The least count of those that are here from the leading side."""
    left_out: tuple[Ints, Ints]
    """Of the target and of the reference, as in a `Tally`."""


@dataclass(frozen=True)
class Sides:
    target: Selection
    reference: Selection | WordList

    @property
    def names(self) -> tuple[str, str]:
        target, other = self.target, self.reference
        if isinstance(other, WordList) or other.corpus.id != target.corpus.id:
            return _name(target), _name(other)
        ours, theirs = target.where or "all", other.where or "all"
        if theirs == negated(ours or ""):
            return ours, "the rest"
        return "the rest" if ours == negated(theirs or "") else ours, theirs

    @property
    def shared_documents(self) -> int:
        if isinstance(self.reference, WordList):
            return 0
        if self.reference.corpus.id != self.target.corpus.id:
            return 0
        ours, theirs = self.target.stretches, self.reference.stretches
        is_shared = theirs.kept_before(ours.ends) > theirs.kept_before(ours.starts)
        return int(np.logical_or.reduceat(is_shared, ours.row_bounds[:-1]).sum())

    def counted(self, terms: Terms, n: int, *, target_leads: bool) -> Compared:
        """Both counts of each n-gram that the leading side has often enough to be listed.

        Here and below, `terms` are the target's.
        """
        sides = (side for side in (self.target, self.reference) if isinstance(side, Selection))
        lead_matters = any(side.tokens > _MOST_NGRAMS for side in sides)
        key = n, lead_matters and target_leads
        return self.cached(terms, key, lambda: self._count(terms, n, target_leads))

    def cached(self, terms: Terms, key: Hashable, make: Callable[[], T]) -> T:
        other: Hashable
        if isinstance(self.reference, WordList):
            path = self.reference.path
            other = (self.reference, path.stat().st_mtime_ns, path.stat().st_size)
        else:
            other = self.reference.key(LAYERS)
        return self.target.cached(("sides", other, terms.key, key), make, LAYERS)

    def shown(self, terms: Terms, words: Sequence[str], scope: Scope) -> Bools | None:
        """Which of the two sides' words may be listed; None if all may."""
        if not scope.hides:
            return None
        if terms.attribute == WORD:
            further = words[len(self.target.vocabulary.words) :]
            return counted_words(self.target, **scope.hiding, further=further)
        shown = np.ones(len(words), bool)
        if isinstance(self.reference, Selection):
            sides = [terms, replace(terms, selection=self.reference)]
        else:
            sides, by_name = [terms], counted_words(self.target, **scope.hiding, further=words)
            if by_name is not None and not terms.are_tags:
                shown = by_name[-len(words) :]
        for side in sides:
            if (own := side.shown(**scope.hiding)) is not None:
                shown[lined_up(side.names, words)[0][~own]] = False
        return shown

    def _count(self, terms: Terms, n: int, target_leads: bool) -> Compared:
        other = self.reference
        if isinstance(other, WordList):
            entries, words = _listed(other, n, terms)
            listed = Tally(entries, 1, np.zeros(1, np.int64), int(entries.counts.sum()))
            theirs = _Counted(listed, words)
            ours = _counted(terms, n, None if target_leads else theirs)
        elif target_leads:
            ours = _counted(terms, n, None)
            theirs = _counted(reference := replace(terms, selection=other), n, ours)
        else:
            theirs = _counted(reference := replace(terms, selection=other), n, None)
            ours = _counted(terms, n, theirs)
        lining_up = partial(contrast, ours.tally.kept, ours.words, theirs.tally.kept, theirs.words)
        rows = len(ours.tally.kept) + len(theirs.tally.kept)
        both = replace(
            at_length(self.target, "Comparing", rows, lining_up, _BYTES_TO_LINE_UP),
            target_size=ours.tally.occurrences,
            reference_size=theirs.tally.occurrences,
        )
        if terms.attribute == TAG or (terms.are_tags and isinstance(other, WordList)):
            self._check_tag_sets(both, ours.words, theirs.words)
        if terms.pos:
            both = replace(both, target_size=terms.total(n), reference_size=reference.total(n))
        if isinstance(other, WordList) and other.total:
            if other.total < both.reference_size:
                raise WorkbenchError(
                    f"The counts in {other.path.name} add up to {both.reference_size:,}.",
                    "--total cannot be less than that.",
                )
            both = replace(both, reference_size=other.total)
        set_aside = 0
        if not terms.are_tags and (is_suspect := self._suspicion()):
            unfair = both.is_one_sided(np.fromiter(map(is_suspect, both.words), bool))
            both, set_aside = both.without(unfair), int(unfair.sum())
        for name, size in zip(self.names, (both.target_size, both.reference_size), strict=True):
            if not size:
                kind = "words" if n == 1 else f"{n}-grams"
                raise WorkbenchError(f"{name} has no {kind} to compare.", "Check --n and --where.")
        floor = (ours if target_leads else theirs).tally.floor
        return Compared(both, set_aside, floor, (ours.tally.left_out, theirs.tally.left_out))

    def _check_tag_sets(self, both: Contrast, ours: Sequence[str], theirs: Sequence[str]) -> None:
        """One set may lack a few of another's tags by chance, but not each many of the other's."""

        def strange(counts: Ints, known: Sequence[str]) -> bool:
            is_foreign = ~np.isin(both.words, known)[both.grams[:, 0]]
            return bool(counts[is_foreign].sum() > _MOST_FOREIGN_TAGS * counts.sum())

        if strange(both.target, theirs) and strange(both.reference, ours):
            raise WorkbenchError(
                "{} and {} are tagged with different sets of tags.".format(*self.names),
                "Compare their universal parts of speech, with --attribute pos.",
            )

    def _suspicion(self) -> Callable[[str], bool] | None:
        """Which tokens one side may lack only because it was cut by other rules."""
        if isinstance(self.reference, WordList):
            return lambda token: not token.isalpha()
        if not are_cut_alike(self.target.corpus, self.reference.corpus):
            return lambda token: "'" in token or is_punctuation(token)
        return None


class _Counted(NamedTuple):
    tally: Tally
    words: Sequence[str]


def _counted(side: Terms, n: int, leader: _Counted | None) -> _Counted:
    """However rare they are on this side, the leader's n-grams are kept."""
    selection, also = side.selection, None

    def progress(stage: str, done: float, total: float | None) -> None:
        side.progress(f"{stage} of {_name(selection)}", done, total)

    if leader and selection.tokens > _MOST_NGRAMS:
        also = leader.tally.kept.grams
        if leader.words is not side.names:
            moved = lined_up(leader.words, side.names)[0][also]
            also = at_length(selection, "Sorting", len(moved), lambda: distinct_grams(moved)[0])
    tallier = Tallier(replace(selection, progress=progress), side.kept, n, side.shown())
    return _Counted(tally(tallier.parts(), n, _MOST_NGRAMS, also), side.names)


def choose_sides(
    study: Study,
    corpus: str,
    where: str | None,
    reference: str | WordList | None,
    against: str | None,
) -> Sides:
    """Within one corpus, a side that is not given is the rest of it."""
    if isinstance(reference, WordList):
        return Sides(study.select(corpus, where), reference)
    if reference and (reference != corpus or where):
        return Sides(study.select(corpus, where), study.select(reference, against))
    if against and not where:
        other = study.select(corpus, against)
        return Sides(_rest(study, other), other)
    if not where:
        groups = group_documents(study.select(corpus))
        if len(groups.values) < 2 or groups.field == "document":
            raise WorkbenchError(f"There is nothing to compare {corpus} with.", _HOW_TO_CHOOSE)
        where = groups.condition(0)
    target = study.select(corpus, where)
    return Sides(target, study.select(corpus, against) if against else _rest(study, target))


def _rest(study: Study, part: Selection) -> Selection:
    if len(part) == part.corpus.documents and part.tokens == part.corpus.tokens:
        raise WorkbenchError(
            f"Every document of {part.corpus.name} has {part.where}, so none is left to compare.",
            _HOW_TO_CHOOSE,
        )
    return study.select(part.corpus.name, negated(part.where or ""))


def _name(side: Selection | WordList) -> str:
    if isinstance(side, WordList):
        return side.path.name
    return f"{side.corpus.name} {side.where}" if side.where else side.corpus.name


def _listed(source: WordList, n: int, terms: Terms) -> tuple[NgramCounts, Sequence[str]]:
    """The list's entries of n words, in the form in which a corpus counts them."""
    from workbench_storage.formats.word_counts import read_word_counts

    if terms.pos:
        raise WorkbenchError(
            f"{source.path.name} does not say which part of speech its words are.",
            "Leave out --pos, or compare with a corpus.",
        )
    entries = read_word_counts(source.path, source.encoding, terms.progress)
    if terms.case and (all(map(str.islower, filter(str.isalpha, entries)))):
        raise WorkbenchError(f"{source.path.name} has no capitals.", "Leave out --case.")
    form = terms.selection.language.form(terms.case)
    tags = {form(tag): tag for tag in terms.names} if terms.are_tags else {}
    counts: Counter[tuple[str, ...]] = Counter()
    for entry, count in entries.items():
        if len(tokens := tuple(map(form, entry.split()))) == n:
            counts[tuple(map(tags.get, tokens, tokens)) if tags else tokens] += count
    ids, words = intern(token for tokens in counts for token in tokens)
    return NgramCounts(ids.reshape(-1, n), np.fromiter(counts.values(), np.int64)), words
