"""Dividing examples into train, dev and test, or folds. A document keeps the part that it has."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from workbench.corpus.conditions import equals
from workbench.corpus.draws import chosen_by_hand, drawn_for_testing
from workbench.corpus.splits import lasting_parts, parts_of
from workbench.features.classify.examples import Examples
from workbench.features.classify.options import SplitOptions
from workbench.features.classify.works import Works
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Ints, distinct, places_in
from workbench_analysis.classify import splits
from workbench_analysis.classify.splits import DEV, TEST, TRAIN, UNDEALT, Shares, Split
from workbench_analysis.classify.targets import are_sets, memberships
from workbench_analysis.threads import interruptibly
from workbench_data.errors import WorkbenchError, listed
from workbench_storage.documents import read_edits
from workbench_storage.splits import Dealt, StoredSplit

_PARTS = {"train", "dev", "test"}
_STEPS = ("tokenizer", "case", "drop", "hashtags", "stop_list", "form")
_LEAVE_ONE_OUT = "leave-one-out"
_USUAL_FOLDS, _FEW_WORKS, _MOST_LEFT_OUT = 10, 30, 100


@dataclass(frozen=True)
class Partition:
    examples: Examples
    options: SplitOptions
    earlier: Dealt | None = None
    """The parts that a run gave its documents, if this is to make that run again."""

    def splits(self) -> tuple[list[Split], str]:
        """One split or one for each fold, and how it was made."""
        options = self.options
        ways = [n for n in ("test_last", "test_where", "folds", "split") if getattr(options, n)]
        if len(ways) > 1:
            flags = " and ".join(f"--{way.replace('_', '-')}" for way in ways)
            raise WorkbenchError(f"{flags} each choose the split.", "Give only one of them.")
        made, how = self._splits()
        for split in made:
            self._report()
            self._check(split)
        return made, how

    @cached_property
    def works(self) -> Works:
        return Works.among(self.examples, self.options.together)

    @property
    def folds(self) -> int:
        """0 without cross-validation."""
        if self._leaves_one_out:
            return self._testable_works
        return self.options.folds or (_USUAL_FOLDS if self._cross_validates_unasked else 0)

    def for_the_baseline(self, made: list[Split]) -> list[Split]:
        """Holding out a whole work can make its class the rarest, which no baseline would say."""
        if not (self.folds and (self._spares_lone_works or self._leaves_one_out)):
            return made
        tested = np.flatnonzero(self._is_testable)
        return [Split(np.arange(len(self.examples.rows)), tested[:0], tested)]

    @property
    def _spares_lone_works(self) -> bool:
        """Whether a class with one work is only learnt, and is not refused as too small."""
        return self.examples.recipe.learner.is_delta or bool(self.works.field)

    @cached_property
    def _leaves_one_out(self) -> bool:
        if not self._cross_validates_unasked:
            return self.options.split == _LEAVE_ONE_OUT
        is_quick = self.examples.recipe.learner.is_delta
        return self._testable_works <= (_FEW_WORKS if is_quick else _USUAL_FOLDS)

    @cached_property
    def _cross_validates_unasked(self) -> bool:
        """A share of a few works would be one work or none, and so no test."""
        learner, works = self.examples.recipe.learner, self.works
        if replace(self.options, together=None) != SplitOptions() or learner.tunes_encoder:
            return False
        has_few = works.field and (works.total <= _FEW_WORKS or not self._is_testable.all())
        return bool(learner.is_delta or has_few) and not (self.drawn or self._as_given())

    @cached_property
    def _is_testable(self) -> Bools:
        return splits.can_be_held_out(self.examples.labels, self.works.firsts)

    @property
    def _testable_works(self) -> int:
        return len(distinct(self.works.firsts[self._is_testable]))

    def with_dev(self, split: Split, fold: int = 0) -> Split:
        """The split itself if it has a dev part, else with one taken from its training part."""
        examples, rows, share = self.examples, split.train, self.options.dev
        if share and not len(split.dev):

            def first() -> list[Split]:
                labels, copies = examples.strata[rows], self.works.firsts[rows]
                return [splits.stratified(labels, copies, share, 0, examples.recipe.seed)]

            within = {n: v for n, v in asdict(self.options).items() if n != "together"}
            method = {"within": within, "fold": fold}
            parts = self._dealt(rows, method, {TRAIN: 1 - share, DEV: share}, first)
            split = Split(rows[parts == TRAIN], rows[parts == DEV], split.test)
        if not len(split.dev):
            raise WorkbenchError("Tuning needs dev documents, and has none.", "Raise --dev.")
        self._check(split)
        return split

    def notices(self, parts: Ints) -> Iterator[str]:
        known, examples = self._earlier_parts, self.examples
        yield from self.works.notices
        moved = int(((known != UNDEALT) & (known != parts)).sum())
        if moved and not self._leaves_one_out:
            yield (
                f"In another part of the split than before: {quantity(moved, 'document')}. One "
                "moves only to join a copy, to give its class a document to train on, or because "
                "its file, --test-where or the draw of `label` says so."
            )
        labelled = examples.selection, examples.options.label, examples.document_ids
        if chosen := int(chosen_by_hand(*labelled)[parts >= TEST].sum()):
            yield (
                f"Tested, though not drawn at random by `label`: {quantity(chosen, 'document')}. "
                "It asks about the hardest, so these scores understate the model."
            )
        tested = int((parts >= TEST).sum())
        if self.options.test_last and tested > (left := len(parts) - tested):
            yield f"--test-last holds out {tested:,} documents, and only {left:,} are learnt from."
        if self.works.field and not self.folds:
            cut = splits.straddling(splits.splits_of(parts)[0], self.works.firsts)
            if len(cut):
                yield (
                    f"Tested, though the model learnt from the same {self.works.noun}, which "
                    f"flatters it: {quantity(len(cut), 'document')}."
                )
        is_tested = memberships(examples.targets[parts >= TEST], len(examples.classes)).any(axis=0)
        if len(untested := np.flatnonzero(~is_tested)):
            names = listed((examples.classes[label] for label in untested), 5, quoted=True)
            yield f"No test document is of class {names}, so the scores say nothing of its recall."
            if self.folds:
                apart = " --together none tests its pieces too." if self.works.field else ""
                yield f"A class with only one work is learnt from it, and stays a candidate.{apart}"

    def _report(self) -> None:
        self.examples.study.progress("Splitting", 0, None)

    def _check(self, split: Split) -> None:
        """Among sets, a label with nothing to learn from only goes unsaid."""
        examples = self.examples
        needed = np.zeros_like(examples.labels) if are_sets(examples.targets) else examples.labels
        splits.check_trainable(split, needed, examples.classes)

    def _check_class_sizes(self, parts: int) -> None:
        examples = self.examples
        if are_sets(examples.targets):
            return
        splits.check_splittable(examples.strata, examples.copies, examples.classes, parts)
        firsts = distinct(self.works.firsts)
        sizes = np.bincount(examples.strata[firsts], minlength=len(examples.classes))
        if self.works.field and len(small := np.flatnonzero(sizes < parts)):
            raise WorkbenchError(
                f"Documents of one {self.works.noun} stay together, so a class needs {parts} of "
                f"those. Too few: {listed([examples.classes[code] for code in small[:5]])}.",
                "Give --split leave-one-out or --folds; or --together none, which flatters it.",
            )

    @cached_property
    def _earlier_parts(self) -> Ints:
        ids = self.examples.document_ids
        return np.full(len(ids), UNDEALT) if self.earlier is None else parts_of(ids, self.earlier)

    def _splits(self) -> tuple[list[Split], str]:
        examples, options = self.examples, self.options
        if self._leaves_one_out:
            return self._each_work_in_turn()
        if self.folds:
            return self._folds(self.folds)
        if options.test_last:
            return self._last(options.test_last)
        if options.test_where:
            is_test = examples.selection.matching(options.test_where)[examples.rows]
            return [Split.given(is_test)], f"tested where {options.test_where}"
        if self.drawn:
            return [self.drawn], "tested on those drawn at random while labelling"
        if options.split != "random" and (given := self._as_given()):
            return given
        if options.split == "given":
            raise WorkbenchError(
                "The files gave no split into training and test documents.",
                "Add them with --split COLUMN, or leave out --split here.",
            )
        return self._stratified(options.dev, options.test)

    def _last(self, count: int) -> tuple[list[Split], str]:
        """When a run is made again, only its new documents go by their place in their class."""
        examples, earlier = self.examples, self._earlier_parts
        last = splits.parts_in([splits.last_of_each_class(examples.strata, count)], len(earlier))
        known = earlier, splits.parts_of_copies(earlier, examples.copies)
        parts = np.select([each != UNDEALT for each in known], known, last)
        how = f"the last {count:,} of each class"
        return splits.splits_of(parts), how if (parts == last).all() else f"{how} when they came"

    def _folds(self, count: int) -> tuple[list[Split], str]:
        examples, seed = self.examples, self.examples.recipe.seed
        rows: Ints = np.arange(len(examples.rows))
        parts, earlier = np.full(len(rows), TRAIN), self.earlier
        if self._spares_lone_works:
            rows = self._testable_rows()
        else:
            self._check_class_sizes(2)

        def first() -> list[Split]:
            return splits.k_folds(examples.strata[rows], self.works.firsts[rows], count, seed)

        if earlier is not None:  # It may have had other folds, or works that none could test.
            is_fold = (earlier.parts >= 0) & (earlier.parts < count)
            earlier = Dealt(earlier.documents[is_fold], earlier.parts[is_fold])
        shares = dict.fromkeys(range(count), 1 / count)
        parts[rows] = self._dealt(rows, {"folds": count}, shares, first, earlier)
        how = f"{count} stratified folds, seed {seed}{self._kept_together}"
        return splits.splits_of(parts, count), how

    def _each_work_in_turn(self) -> tuple[list[Split], str]:
        rows, count = self._testable_rows(), self._testable_works
        if count > _MOST_LEFT_OUT:
            raise WorkbenchError(
                f"Leaving one out would train {count:,} models, and the limit is {_MOST_LEFT_OUT}.",
                "Give --folds 10.",
            )
        parts = np.full(len(self.examples.rows), TRAIN)
        parts[rows] = np.unique(self.works.firsts[rows], return_inverse=True)[1]
        return splits.splits_of(parts, count), f"leave one out, of {count}{self._kept_together}"

    def _testable_rows(self) -> Ints:
        if not self._testable_works:
            corpus = shlex.quote(self.examples.selection.corpus.name)
            raise WorkbenchError(
                f"Each class has only one {self.works.noun}, so none can be held out "
                "to test the model.",
                "Add another, or give --together none, which flatters a model."
                if self.works.field
                else f"Add another, or train on pieces: `copy {corpus} pieces --words 5000`. "
                f"`style {corpus} --show tree` needs no training.",
            )
        return np.flatnonzero(self._is_testable)

    @property
    def _kept_together(self) -> str:
        return f", each {self.works.noun} kept together" if self.works.field else ""

    def _stratified(self, dev: float, test: float) -> tuple[list[Split], str]:
        examples, seed = self.examples, self.examples.recipe.seed
        if dev + test >= 1:
            raise WorkbenchError("--dev and --test leave nothing to train on.", "Lower them.")

        def first() -> list[Split]:
            self._check_class_sizes(3 if dev else 2)
            return [splits.stratified(examples.strata, self.works.firsts, dev, test, seed)]

        rows, shares = np.arange(len(examples.rows)), {TRAIN: 1 - dev - test, DEV: dev, TEST: test}
        parts = self._dealt(rows, {"dev": dev, "test": test}, shares, first, self.earlier)
        percentages = "/".join(f"{100 * share:.3g}" for share in shares.values())
        return splits.splits_of(
            parts
        ), f"stratified {percentages}, seed {seed}{self._kept_together}"

    def _dealt(
        self,
        rows: Ints,
        method: dict[str, Any],
        shares: Shares,
        first: Callable[[], list[Split]],
        earlier: Dealt | None = None,
    ) -> Ints:
        """The parts of some rows. `first` makes the split if none of them has a part yet."""
        examples, seed = self.examples, self.examples.recipe.seed
        selection, ids = examples.selection, examples.document_ids[rows]
        method = (
            method | {"seed": seed} | ({"together": self.works.field} if self.works.field else {})
        )
        stored = StoredSplit(selection.store, selection.corpus, method, self._scope)
        self._report()
        labels, originals = examples.labels[rows], self._originals(rows)
        strata = examples.strata[rows]

        def deal(known: Ints) -> Ints:
            if (known != UNDEALT).any():
                return splits.continued(known, labels, originals, shares, seed)
            # A new class or file may call for another --map or --where, which should move nothing.
            for forerunner in stored.forerunners():
                if ((known := parts_of(ids, forerunner)) != UNDEALT).any():
                    parts = deal(known)
                    if splits.is_in_proportion(parts, strata, shares):
                        return parts
            return deal(splits.parts_in(first(), len(rows)))

        def patiently(known: Ints) -> Ints:
            return interruptibly(partial(deal, known), self._report)

        self._report()
        return lasting_parts(stored, ids, patiently, earlier)

    @property
    def _scope(self) -> dict[str, Any]:
        """The options that choose the examples."""
        options, recipe = self.examples.options, self.examples.recipe
        scope = {n: getattr(options, n) for n in ("where", "label", "map", "min_class_size")}
        steps = [getattr(recipe, step) for step in _STEPS]
        return scope | {"drop_empty": steps if recipe.drop_empty else None}

    def _originals(self, rows: Ints) -> Ints:
        """Among some rows, the copy of each that has had that text the longest."""
        selection, copies = self.examples.selection, self.works.firsts[rows]
        edits = read_edits(selection.store, selection.corpus.id)
        places = places_in(self.examples.document_ids[rows], np.array(list(edits), np.int64))
        revisions = np.zeros(len(rows), np.int64)
        revisions[places[places >= 0]] = np.array(list(edits.values()), np.int64)[places >= 0]
        order = np.argsort(revisions, kind="stable")
        ranks = np.full(copies.max() + 1, len(rows))
        np.minimum.at(ranks, copies[order], np.arange(len(rows)))
        return order[ranks[copies]]

    @cached_property
    def drawn(self) -> Split | None:
        """The split that tests on the random draw of `label`, unless another is asked for.

        The documents that `label` chose are its hardest, and would understate any model.
        """
        if replace(self.options, dev=SplitOptions.dev, together=None) != SplitOptions():
            return None
        examples, labels = self.examples, self.examples.labels
        split = drawn_for_testing(examples.selection, examples.options.label, examples.document_ids)
        if split is None:
            return None
        # A class that has been met only among the drawn documents needs one of them to learn from.
        unlearnt = np.setdiff1d(
            labels, labels if are_sets(examples.targets) else labels[split.train]
        )
        firsts = [np.argmax(labels == label) for label in unlearnt]
        moved = np.flatnonzero(np.isin(examples.copies, examples.copies[firsts]))
        split = Split(np.union1d(split.train, moved), split.dev, np.setdiff1d(split.test, moved))
        return split if len(split.test) else None

    def _as_given(self) -> tuple[list[Split], str] | None:
        examples = self.examples
        given = examples.selection.field("split").take(examples.rows)
        _check_part_names(set(given.present))

        def named(name: str | None) -> Bools:
            return np.array([part == name for part in given.values])[given.codes]

        is_test, is_dev = named("test"), named("dev")
        if (is_test | is_dev).all() or not (is_test | is_dev).any():
            return None
        how = "as the files gave it"
        if not is_test.any():
            is_test, is_dev, how = is_dev, is_test, f"{how}, with dev as the test"
        kept = np.where(named(None), self._earlier_parts, UNDEALT)
        if np.isin(kept, (DEV, TEST)).any():
            how += ", and as before where they gave none"
        return [Split.given(is_test | (kept == TEST), is_dev | (kept == DEV))], how


def _check_part_names(names: set[str]) -> None:
    """A part of another name may be meant for testing, so it is never trained on unasked."""
    if names & _PARTS and (others := sorted(names - _PARTS)):
        condition = shlex.quote(equals("split", others[0]))
        raise WorkbenchError(
            f"Besides train, dev or test, the files give the split {others[0]!r}.",
            f"Test on it with --test-where {condition}, leave it out with --where, "
            "or ignore the files' split with --split random.",
        )
