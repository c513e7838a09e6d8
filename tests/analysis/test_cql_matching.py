"""Random CQL queries on random text, against a scan that tries every way from every position.

Each part of a query is made twice: as it is typed, and as a function from a position, and the
furthest that the match may go, to the positions at which the part can end.
"""

import math
import random
import re
from contextlib import suppress
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pytest
import regex

from workbench_analysis.query import budget, finding, matcher, word_sets
from workbench_analysis.query.finding import Finder, find_hits
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.lexicon import Lexicon
from workbench_analysis.query.literals import required_text
from workbench_analysis.query.parser import parse_query
from workbench_analysis.query.steps import Region
from workbench_analysis.stream import POS, TokenStream, intern
from workbench_data.errors import WorkbenchError

VALUES = {"word": ["a", "b", "ab", "a|c", "a.*", "[bc]"], "pos": ["NOUN", "VERB", "ADJ|NOUN"]}
REPEATS = {
    **{"?": (0, 1), "*": (0, math.inf), "+": (1, math.inf), "{2}": (2, 2)},
    **{"{0,2}": (0, 2), "{1,3}": (1, 3), "{2,}": (2, math.inf), "{,7}": (0, 7)},
}


class Part(NamedTuple):
    typed: str
    ends: object


class Text:
    def __init__(self, rng):
        documents = [
            [
                rng.choices(["a", "b", "ab", "c"], [5, 3, 1, 1], k=rng.randint(1, 9))
                for _ in range(n)
            ]
            for n in (3, 0, 1, 4)
        ]
        stream = TokenStream.from_documents(documents)
        tags = rng.choices(["NOUN", "VERB", "ADJ"], k=len(stream))
        self.stream = stream.with_layer(POS, *intern(tags))
        self.values = {"word": stream.tokens(0, len(stream)), "pos": tags}
        self.documents = list(pairwise(stream.document_bounds.tolist()))
        self.spans = {"s": list(pairwise(stream.sentence_bounds.tolist())), "q": []}
        for start, end in self.documents:
            cuts = sorted(rng.sample(range(start, end + 1), min(end - start, 4)))
            self.spans["q"] += [span for span in pairwise(cuts) if rng.random() < 0.7]

    def found(self, query):
        """Some documents are searched as a chunk, and the others as if picked by an index."""
        regions = {Region("q"): Hits(*np.array(self.spans["q"], np.int64).reshape(-1, 2).T)}
        parsed = parse_query(query, str.split, str, kinds=["q"])
        finder = Finder(self.stream.words, parsed, case=True, regions=regions)
        first, last = (self.stream.take_documents(np.array(some)) for some in ([0, 1], [2, 3]))
        starts = self.stream.document_bounds[2:4]
        hits = Hits.joined([finder.in_chunk(first, 0, int), finder.in_documents(last, starts, int)])
        return list(zip(hits.starts.tolist(), hits.ends.tolist(), strict=True))


class Maker:
    def __init__(self, rng, text):
        self.rng, self.text = rng, text

    def condition(self, depth):
        """As it is typed, and the positions that meet it."""
        every = set(range(len(self.text.stream)))
        kind = self.rng.choice(["=", "=", "=", "!=", "&", "|", "!"][: 7 if depth else 4])
        if kind in ("=", "!="):
            name = self.rng.choice(list(VALUES))
            value = self.rng.choice(VALUES[name])
            met = {at for at in every if re.fullmatch(value, self.text.values[name][at])}
            return f'{name}{kind}"{value}"', met if kind == "=" else every - met
        (one, first), (other, second) = self.condition(depth - 1), self.condition(depth - 1)
        if kind == "!":
            return f"!({one})", every - first
        return f"({one} {kind} {other})", first & second if kind == "&" else first | second

    def element(self, depth):
        kind = self.rng.choice(
            ["any", "token", "token", "token", "group", "region"][: 4 + 2 * depth]
        )
        if kind == "group":
            options = [self.sequence(depth - 1) for _ in range(self.rng.randint(1, 2))]
            typed = " | ".join(option.typed for option in options)
            return Part(f"({typed})", lambda *at: set().union(*(o.ends(*at) for o in options)))
        if kind == "region":
            return self.region(self.sequence(depth - 1))
        if kind == "any":
            return Part("[]", lambda at, limit: {at + 1} if at < limit else set())
        typed, met = self.condition(2)
        return Part(f"[{typed}]", lambda at, limit: {at + 1} if at < limit and at in met else set())

    def region(self, inner):
        kind, is_closed = self.rng.choice("sq"), self.rng.random() < 0.5
        end_of = dict(self.text.spans[kind])

        def ends(at, limit):
            found = inner.ends(at, min(limit, end_of[at])) if at in end_of else set()
            return {end for end in found if end == end_of[at] or not is_closed}

        return Part(f"(<{kind}> {inner.typed}{f' </{kind}>' if is_closed else ''})", ends)

    def repeated(self, part):
        sign = self.rng.choice(list(REPEATS))
        least, most = REPEATS[sign]

        @cache
        def ends(at, limit):
            found, reached = set(), {at}
            for times in range(min(most, least + limit - at) + 1):
                found |= reached if times >= least else set()
                reached = {end for start in reached for end in part.ends(start, limit)}
            return found

        return Part(part.typed + sign, ends)

    def sequence(self, depth):
        parts = [self.element(depth) for _ in range(self.rng.randint(1, 3))]
        parts = [self.repeated(part) if self.rng.random() < 0.4 else part for part in parts]

        @cache
        def ends(at, limit):
            reached = {at}
            for part in parts:
                reached = {end for start in reached for end in part.ends(start, limit)}
            return reached

        return Part(" ".join(part.typed for part in parts), ends)


def holds(outer, inner):
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def scan(part, rooms, strategy):
    pick = max if strategy == "longest" else min
    spans = [
        (start, pick(ends))
        for first, limit in rooms
        for start in range(first, limit)
        if (ends := part.ends(start, limit) - {start})
    ]
    if strategy == "traditional":
        return spans
    if strategy == "shortest":
        return [one for one in spans if not any(holds(one, o) for o in spans if o != one)]
    return [one for one in spans if not any(holds(o, one) for o in spans if o != one)]


@pytest.mark.parametrize("seed", range(4))
def test_hits_equal_those_of_a_plain_scan(seed, monkeypatch):
    monkeypatch.setattr(finding, "_ENDS_AT_A_TIME", 7 if seed % 2 else 1_000)
    monkeypatch.setattr(matcher, "_SHORT_RUN", 1 + seed // 2)
    rng, total = random.Random(seed), 0
    for _ in range(120):
        maker = Maker(rng, text := Text(rng))
        part, other = maker.sequence(rng.randrange(3)), maker.sequence(0)
        strategy = rng.choice(["standard", "shortest", "longest", "traditional"])
        clause = rng.choice(["", "", "within s", "within <q/>", "!within q", "containing"])
        rooms = {"within s": text.spans["s"], "within <q/>": text.spans["q"]}
        expected = scan(part, rooms.get(clause, text.documents), strategy)
        if clause == "!within q":
            expected = [one for one in expected if not any(holds(q, one) for q in text.spans["q"])]
        if clause == "containing":
            clause, held = f"containing {other.typed}", scan(other, text.documents, "traditional")
            expected = [one for one in expected if any(holds(one, each) for each in held)]
        query = f"(?{strategy}) {part.typed} {clause}"
        assert text.found(query) == expected, query
        total += len(expected)
    assert total > 500


def test_a_query_with_too_many_ways_is_stopped(monkeypatch):
    monkeypatch.setattr(budget, "_BESIDES", 100_000)
    stream = TokenStream.from_documents([[["a"] * 500]])
    query = parse_query("(?longest) (([] []?)+ []){2,}", str.split, str)
    with pytest.raises(WorkbenchError, match="too many ways"):
        find_hits(stream, query, case=True)


def test_a_runaway_query_is_stopped_in_its_first_piece(monkeypatch):
    monkeypatch.setattr(budget, "_BESIDES", 0)
    monkeypatch.setattr(finding, "_ENDS_AT_A_TIME", 1_000)
    stream, steps = TokenStream.from_documents([[["a"] * 1_000]] * 100), []
    query = parse_query("[]{900}", str.split, str)
    with pytest.raises(WorkbenchError, match="too many ways"):
        find_hits(stream, query, case=True, progress=lambda *report: steps.append(report))
    assert len(steps) < 200


def test_a_lexicon_answers_alike_before_and_after_it_has_an_index():
    rng = random.Random(0)
    words = ["".join(rng.choices("abé", k=rng.randrange(5))) for _ in range(200)]
    lexicon = Lexicon(words)
    for text in words[:40]:
        assert lexicon.among({text, "z"}).tolist() == [word == text for word in words]
        assert lexicon.holding(text) == [at for at, w in enumerate(words) if w and text in w]


def test_a_query_with_too_many_expressions_is_stopped(monkeypatch):
    monkeypatch.setattr(word_sets, "_TRIES_BESIDES", 0)
    query = parse_query(" | ".join(f'[word=".{{{n}}}"]' for n in range(50)), str.split, str)
    with pytest.raises(WorkbenchError, match="too many regular expressions"):
        find_hits(TokenStream.from_documents([[["a"]]]), query, case=True)


def test_every_match_of_an_expression_holds_its_required_text():
    rng, checked = random.Random(0), 0
    words = ["".join(letters) for size in range(5) for letters in product("ab", repeat=size)]
    pieces = [*"aaabbb.?*+|()", "[ab]", "[^a]", "[]a]", "{0,1}", "(?i)", r"\b", "(a|b)"]
    for _ in range(3_000):
        pattern = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        if needed := required_text(pattern):
            with suppress(regex.error):
                assert all(needed in w for w in words if regex.fullmatch(pattern, w)), pattern
                checked += 1
    assert checked > 200
