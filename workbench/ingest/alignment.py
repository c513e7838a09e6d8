"""Which rows of two files are the same rows, where no id says so.

Equal rows need not be one row: two people can both answer "Good". So a match is believed only
where chance does not explain it, and its evidence is counted in bits:

- a row that occurs once in each file gives a bit for each character, which is about what English
  carries, and a few more for following the same row in both;
- a row that repeats gives -log2 of its share of the rows.

Rows that stand in no run are weighed against how often the new file repeats itself: two samples
of one population share about 2·D·m/n rows by chance, if D rows occur twice among the n of one.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, pairwise
from math import ceil, log2
from typing import NamedTuple, TypeVar

from workbench.ingest.looking import looked_through
from workbench_data.progress import Progress

T = TypeVar("T")

LONG = 32
"""From this many characters on, a row that does not repeat is its own evidence."""
ANY_REPEAT = 0.1
"""What a sign that rows can repeat is worth, beside a row that occurs exactly twice."""
_NEEDED_BITS = 16
_NEIGHBOUR_BITS = 8
_LONGEST_SEED = 64

Pair = tuple[int, int]


@dataclass(frozen=True)
class Side:
    """A file's rows. Those that the other file cannot have are left out of `kinds`."""

    length: int
    kinds: Mapping[int, Hashable]
    """By place, a value that is equal for equal rows."""
    has_ends: bool = True
    """False for rows that were read from the middle of a file on."""
    taken: set[int] = field(default_factory=set)
    """The places that are paired already, with whatever file."""

    @cached_property
    def places(self) -> dict[Hashable, list[int]]:
        found = defaultdict(list)
        for place in sorted(self.kinds):
            found[self.kinds[place]].append(place)
        return dict(found)

    def is_end(self, place: int) -> bool:
        return self.has_ends and place in (0, self.length - 1)

    def ends_before(self, place: int) -> bool:
        return self.has_ends and not 0 <= place < self.length


class Stretch(NamedTuple):
    """Rows that follow each other in both files. The old file's go backwards if `step` is -1."""

    new: int
    old: int
    length: int
    step: int

    def at(self, offset: int) -> Pair:
        return self.new + offset, self.old + offset * self.step

    def pairs(self) -> Iterator[Pair]:
        return map(self.at, range(self.length))


class Alignment:
    """Pairs of places in a new file and an old one, which each method adds to."""

    def __init__(
        self,
        new: Side,
        old: Side,
        sizes: Mapping[Hashable, int],
        may_pair: Callable[[int, int], bool],
        doubles: Mapping[bool, float],
        progress: Progress,
    ) -> None:
        """
        Args:
            sizes: The characters of each kind of row.
            doubles: How many of the new file's long (True) and short rows occur twice in it.
        """
        self._doubles, self._progress = doubles, progress
        self.new, self.old, self._sizes, self._may_pair = new, old, sizes, may_pair
        self.pairs: dict[int, int] = {}
        self.overlap = 0
        """How many rows are in runs that only the ends of the files stop."""
        self._spans: list[range] = []
        """Where the files meet, in each, if their runs show that they are in the same order."""
        self._shared = [kind for kind in self._each(new.places) if kind in old.places]
        self._single = {
            k for k in self._each(self._shared) if len(new.places[k]) == len(old.places[k]) == 1
        }
        self._known: dict[int, int] = {}

    def pair_runs(self, known: Mapping[int, int]) -> None:
        """Pair rows that stand in the same order, the longest runs first.

        Pairs that are `known` by other means vouch for their neighbours.
        """
        self._known = dict(known)
        runs: list[Stretch] = []
        covered: set[int] = set()
        for seed in self._each(chain(known.items(), self._seeds(covered))):
            if seed[0] not in covered and (run := self._believed_run(*seed)):
                runs.append(run)
                covered.update(range(run.new, run.new + run.length))
        for found in sorted(runs, key=lambda run: -run.length):
            # A longer run may have taken some of its rows.
            start = next((pair for pair in self._each(found.pairs()) if self._fits(*pair)), None)
            if start and (run := self._believed_run(*start)):
                self.pair(run.pairs())
                self.overlap += run.length if self._is_overlap(run) else 0
        pairs = sorted((self._known | self.pairs).items())
        steps = {later[1] > earlier[1] for earlier, later in pairwise(pairs)}
        # A few rows follow each other in both files by chance, however one was shuffled.
        long = [
            self.new.places[kind][0]
            for kind in self._each(self._single)
            if self._sizes[kind] >= LONG
        ]
        places = long or [self.new.places[kind][0] for kind in self._single]
        is_most = 2 * sum(place in self.new.taken for place in places) >= len(places)
        if len(steps) == 1 and is_most:
            self._spans = [range(min(side), max(side)) for side in zip(*pairs, strict=True)]

    def pair_scattered(self) -> None:
        """Pair rows that stand in no run, as far as the rest of the two files bears them out."""
        long, short = (self._beyond_chance(is_long=is_long) for is_long in (True, False))
        is_credible = len(long) > 1 or self._characters(short) >= 2 * LONG
        share = self._single_share if is_credible else 0
        if share >= 0.9 or (self.is_reordering and self._characters(self._shared) >= _NEEDED_BITS):
            self.pair_the_rest()
        elif share >= 0.25:
            telling = (k for k in self._shared if k in self._single or self._sizes[k] >= LONG)
            self._pair_in_turn(telling, self._spans)
        self.pair_long_singles()

    def expect_repeats(self) -> None:
        """Take it that long rows can repeat, though the new file does not show one that does."""
        self._doubles = {**self._doubles, True: max(self._doubles.get(True, 0), ANY_REPEAT)}

    def pair_long_singles(self) -> None:
        """Unless the files are windows on one sequence, so that all else in common is chance."""
        long = self._beyond_chance(is_long=True)
        strays = sum(self.new.places[kind][0] not in self.new.taken for kind in self._each(long))
        if self.overlap <= 2 * strays:
            self._pair_in_turn(long)

    def pair_the_rest(self) -> None:
        """Pair all equal rows, but for those beyond where files in the same order meet."""
        self._pair_in_turn(self._shared, () if self.is_reordering else self._spans)

    def pair_corners(self) -> None:
        """Pair the rows with which both files begin, and those with which both end."""
        for corner in ((0, 0), (self.new.length - 1, self.old.length - 1)):
            if self._fits(*corner):
                self.pair(self._run_through(Stretch(*corner, 1, 1)).pairs())

    def pair(self, pairs: Iterable[Pair]) -> None:
        """Pair those of these places that are equal and free."""
        for new, old in self._each(pairs):
            if self._is_free(new, old):
                self.pairs[new] = old
                self.new.taken.add(new)
                self.old.taken.add(old)

    @property
    def is_mostly_shared(self) -> bool:
        """Whether half of the smaller file is rows that occur once in each."""
        return 2 * len(self._single) >= min(self.new.length, self.old.length)

    def _beyond_chance(self, *, is_long: bool) -> list[Hashable]:
        """The long or the short rows that occur once in each file, unless chance explains them."""
        singles = [
            kind for kind in self._each(self._single) if (self._sizes[kind] >= LONG) == is_long
        ]
        chance = 2 * self._doubles.get(is_long, 0) * self.old.length / max(self.new.length, 1)
        are_few = 10 * len(singles) < min(self.new.length, self.old.length)
        is_chance = chance > 0 and len(singles) <= 2 * chance + 3 and (are_few or chance >= 5)
        return [] if is_chance else singles

    @property
    def _single_share(self) -> float:
        """Of the rows that do not repeat, in the file with fewer, the share that both have."""
        repeating = [kind for kind in self._shared if kind not in self._single]
        fewer = min(
            side.length - sum(len(side.places[kind]) for kind in repeating)
            for side in (self.new, self.old)
        )
        return len(self._single) / max(fewer, 1)

    @property
    def equal_rows(self) -> int:
        """How many rows could be paired, if equal rows were always the same row."""
        return sum(
            min(len(self.new.places[k]), len(self.old.places[k])) for k in self._each(self._shared)
        )

    @property
    def is_reordering(self) -> bool:
        return self.new.has_ends and self.new.length == self.old.length == self.equal_rows > 1

    def _each(self, items: Iterable[T]) -> Iterator[T]:
        return looked_through(items, self._progress)

    def _characters(self, kinds: Iterable[Hashable]) -> int:
        return sum(self._sizes[kind] for kind in kinds)

    def _pair_in_turn(self, kinds: Iterable[Hashable], spans: Iterable[range] = ()) -> None:
        """Of each kind, the first that is free with the first, the second with the second..."""
        sides = self.new, self.old
        within = list(zip(sides, spans or [range(side.length) for side in sides], strict=True))
        for kind in self._each(kinds):
            free = (
                [place for place in side.places[kind] if place in span and place not in side.taken]
                for side, span in within
            )
            self.pair(zip(*free, strict=False))

    def _is_free(self, new: int, old: int) -> bool:
        if new in self.new.taken or old in self.old.taken or new not in self.new.kinds:
            return False
        return self.new.kinds[new] == self.old.kinds.get(old) and self._may_pair(new, old)

    def _fits(self, new: int, old: int) -> bool:
        return self._known.get(new) == old or self._is_free(new, old)

    def _seeds(self, covered: Container[int]) -> Iterator[Pair]:
        """Pairs through which a believable run may pass."""
        new, old = self.new, self.old
        last_new, last_old = new.length - 1, old.length - 1
        yield from ((0, 0), (last_new, last_old))
        for kind in self._shared:
            if kind in self._single:
                yield new.places[kind][0], old.places[kind][0]
        repeated = [place for place, kind in new.kinds.items() if kind in self._bits]
        if all(place in covered for place in repeated):
            return
        # Rows that repeat are looked up several at a time: enough to be unlikely by chance.
        bits = sum(self._bits[new.kinds[place]] for place in repeated) / len(repeated)
        width = min(ceil(self._bits_anywhere / max(bits, 0.1)), _LONGEST_SEED)
        starts = {
            self._stretch(old, place, width): place for place in self._each(sorted(old.kinds)[::-1])
        }
        for place in self._each(repeated):
            if place not in covered and (stretch := self._stretch(new, place, width)):
                if stretch in starts:
                    yield place, starts[stretch]
                elif stretch[::-1] in starts:
                    yield place, starts[stretch[::-1]] + width - 1
        for overlap in reversed(range(width)):
            yield from ((0, last_old - overlap), (last_new, overlap))

    def _stretch(self, side: Side, start: int, width: int) -> tuple[Hashable, ...]:
        """These rows, if all of them repeat."""
        kinds = []
        for place in range(start, start + width):
            if (kind := side.kinds.get(place)) not in self._bits:
                return ()
            kinds.append(kind)
        return tuple(kinds)

    def _believed_run(self, new: int, old: int) -> Stretch | None:
        if not self._fits(new, old):
            return None
        runs = (self._run_through(Stretch(new, old, 1, step)) for step in (1, -1))
        run = max(runs, key=lambda run: run.length)
        return run if self._is_believed(run) else None

    def _run_through(self, seed: Stretch) -> Stretch:
        start = 1 + next(n for n in self._each(count(-1, -1)) if not self._fits(*seed.at(n)))
        stop = next(n for n in self._each(count(1)) if not self._fits(*seed.at(n)))
        return Stretch(*seed.at(start), stop - start, seed.step)

    def _is_overlap(self, run: Stretch) -> bool:
        """Whether nothing but the end of a file stops it, at either side."""
        beyond = run.at(-1), run.at(run.length)
        return all(self.new.ends_before(new) or self.old.ends_before(old) for new, old in beyond)

    def _is_believed(self, run: Stretch) -> bool:
        is_overlap = self._is_overlap(run)
        if run.length == 1 and not is_overlap:
            return False
        is_growth = is_overlap and run.new == run.old == 0 and run.step == 1 and run.length > 1
        if is_growth or any(new in self._known for new, _ in run.pairs()):
            return True
        # Any two logs of one program have stretches in common, so those must be long to count.
        repeats_count = is_overlap or 4 * run.length >= min(self.new.length, self.old.length)
        kinds = [self.new.kinds[new] for new, _ in run.pairs()]
        singles = (kind for kind in kinds if kind in self._single)
        bits = sum(self._single_bits(kind, is_first=not n) for n, kind in enumerate(singles))
        if repeats_count:
            bits += sum(self._bits.get(kind, 0) for kind in kinds)
        news, olds = zip(run.at(0), run.at(run.length - 1), strict=True)
        meets_ends = any(map(self.new.is_end, news)) and any(map(self.old.is_end, olds))
        return bits >= (_NEEDED_BITS if is_overlap and meets_ends else self._bits_anywhere)

    def _single_bits(self, kind: Hashable, *, is_first: bool) -> float:
        """At most what picks it from the n²/2D rows that a file with D doubles was drawn from."""
        bits = self._sizes[kind] + (0 if is_first else _NEIGHBOUR_BITS)
        doubles = self._doubles.get(self._sizes[kind] >= LONG, 0)
        return min(bits, log2(self.new.length**2 / (2 * doubles))) if doubles >= 3 else bits

    @property
    def _bits_anywhere(self) -> float:
        """What a run needs that could have stood at any place in either file."""
        return _NEEDED_BITS + log2(self.new.length * self.old.length)

    @cached_property
    def _bits(self) -> dict[Hashable, float]:
        """The evidence in one row of each kind that repeats."""
        return {
            kind: -log2(max(len(side.places[kind]) / side.length for side in (self.new, self.old)))
            for kind in self._shared
            if kind not in self._single
        }
