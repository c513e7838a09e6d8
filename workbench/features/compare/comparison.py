"""The two sides of a comparison: which documents or list each is, and their counts lined up."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.corpus.conditions import negated
from workbench.corpus.counting import count_selection
from workbench.corpus.groups import group_documents
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import are_cut_alike
from workbench_analysis.counts.keyness import Contrast, contrast
from workbench_analysis.counts.ngrams import NgramCounts
from workbench_analysis.stream import intern
from workbench_analysis.text.forms import is_punctuation
from workbench_analysis.text.language import Language
from workbench_data.errors import WorkbenchError
from workbench_storage.revisions import LAYERS

_MOST_NGRAMS = 40_000_000
_HOW_TO_CHOOSE = "Name a second corpus, or give --where, --against or --counts."


@dataclass(frozen=True)
class WordList:
    path: Path
    encoding: str | None
    total: int | None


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

    def counted(self, study: Study, n: int, case: bool) -> tuple[Contrast, int]:
        """Their n-grams side by side, and how many could not fairly be compared."""
        key: object
        if isinstance(self.reference, WordList):
            path = self.reference.path
            key = (self.reference, path.stat().st_mtime_ns, path.stat().st_size)
        else:
            key = self.reference.key(LAYERS)
        return self.target.cached(
            ("sides", key, n, case), lambda: self._count(study, n, case), LAYERS
        )

    def _count(self, study: Study, n: int, case: bool) -> tuple[Contrast, int]:
        def count(side: Selection) -> tuple[NgramCounts, Sequence[str]]:
            study.progress(f"Counting {_name(side)}", 0, None)
            chunks = side.chunks(case=case)
            return count_selection(side, chunks, n, progress=study.progress), chunks.words

        other = self.reference
        theirs = (
            _listed(study, other, n, case, self.target.language)
            if isinstance(other, WordList)
            else count(other)
        )
        ours = count(self.target)
        if len(ours[0]) + len(theirs[0]) > _MOST_NGRAMS:
            raise WorkbenchError(
                f"The two sides may have at most {_MOST_NGRAMS:,} different n-grams between them.",
                "Use a smaller --n, or narrow them with --where and --against.",
            )
        both = contrast(*ours, *theirs)
        if isinstance(other, WordList) and other.total:
            if other.total < both.reference_size:
                raise WorkbenchError(
                    f"The counts in {other.path.name} add up to {both.reference_size:,}.",
                    "--total cannot be less than that.",
                )
            both = replace(both, reference_size=other.total)
        set_aside = 0
        if is_suspect := self._suspicion():
            unfair = both.is_one_sided(np.fromiter(map(is_suspect, both.words), bool))
            both, set_aside = both.without(unfair), int(unfair.sum())
        for name, size in zip(self.names, (both.target_size, both.reference_size), strict=True):
            if not size:
                kind = "words" if n == 1 else f"{n}-grams"
                raise WorkbenchError(f"{name} has no {kind} to compare.", "Check --n and --where.")
        return both, set_aside

    def _suspicion(self) -> Callable[[str], bool] | None:
        """Which tokens one side may lack only because it was cut by other rules."""
        if isinstance(self.reference, WordList):
            return lambda token: not token.isalpha()
        if not are_cut_alike(self.target.corpus, self.reference.corpus):
            return lambda token: "'" in token or is_punctuation(token)
        return None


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


def _listed(
    study: Study, source: WordList, n: int, case: bool, language: Language
) -> tuple[NgramCounts, list[str]]:
    """The list's entries of n words, in the form in which a corpus counts them."""
    from workbench_storage.formats.word_counts import read_word_counts

    entries = read_word_counts(source.path, source.encoding, study.progress)
    if case and (all(map(str.islower, filter(str.isalpha, entries)))):
        raise WorkbenchError(f"{source.path.name} has no capitals.", "Leave out --case.")
    form = language.form(case)
    counts: Counter[tuple[str, ...]] = Counter()
    for entry, count in entries.items():
        if len(tokens := tuple(map(form, entry.split()))) == n:
            counts[tokens] += count
    ids, words = intern(token for tokens in counts for token in tokens)
    return NgramCounts(ids.reshape(-1, n), np.fromiter(counts.values(), np.int64)), words
