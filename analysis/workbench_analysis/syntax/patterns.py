"""Relations in English that has only parts of speech, by the order of its words.

Each token gets a letter for its class, and each rule looks to the left or right for some letters:

    N noun          M name              P pronoun        U I, he, they     O me, him, them
    D determiner    S my, their         G the 's ending  Q number          J adjective
    R adverb        ! not               V verb           I verb in -ing    B be
    X auxiliary     A preposition       Y by             Z particle        C and, or
    , comma         + comma or "and" between adjectives  " quotation mark  . anything else
"""

from functools import cache

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.stream import POS, TokenStream
from workbench_analysis.syntax.relations import Arcs, Found, Link

_BY_POS = {
    **{"NOUN": "N", "PROPN": "M", "PRON": "P", "DET": "D", "NUM": "Q", "ADJ": "J", "ADV": "R"},
    **{"VERB": "V", "AUX": "X", "ADP": "A", "PART": "t", "CCONJ": "c", "PUNCT": "p"},
}
"""The small letters are classes that no rule asks for, unless the word makes more of them."""
_BY_WORD = (
    ("P", "U", "i he she we they thou"),
    ("P", "O", "me him her us them thee myself himself herself ourselves themselves"),
    ("PD", "S", "my your his its our their thy whose"),
    ("P", ".", "there"),
    ("t", "G", "'s '"),
    ("tR", "!", "not n't"),
    ("X", "B", "be am is are was were been being 's 'm 're"),
    ("A", "Y", "by"),
    ("ARt", "Z", "up out off down"),
    ("c", "C", "and or nor &"),
    ("p", ",", ","),
    ("p", '"', "\" ” ' '' »"),
)
"""The letters that some words may have by their tags, and the letter that they get instead."""
_NOUN, _VERB, _PREPOSITION = "NM", "VI", "AY"
_SUBJECT, _OBJECT = "NMPU", "NMPO"
_LONGEST_SKIP = 8
_MARGIN = 4
"""Of "." at each end, so that a rule can look a few tokens past any sentence."""


def patterned_links(stream: TokenStream) -> Found:
    text = _Letters(stream)
    for rule in (_arguments, _modifiers, _coordination, _prepositions, _possessors, _predicates):
        for link, arcs in rule(text):
            yield link, Arcs(text.positions[arcs.heads], text.positions[arcs.dependents])


@cache
def _table(letters: str) -> Bools:
    return np.isin(np.arange(128), list(letters.encode()))


class _Letters:
    """A stream's letters, with a "." between sentences. Place 0 stands for nothing found."""

    def __init__(self, stream: TokenStream) -> None:
        sizes = np.diff(stream.sentence_bounds)
        places = np.arange(len(stream)) + np.repeat(np.arange(len(sizes)) + _MARGIN, sizes)
        self._letters = np.full(len(stream) + len(sizes) + 2 * _MARGIN, ord("."), np.uint8)
        self._letters[places] = _letters_of(stream)
        self.positions = np.zeros(len(self._letters), np.int64)
        self.positions[places] = np.arange(len(stream))

        joins = self.each(",C")
        self._rename(joins, self.are(joins - 1, "J") & self.are(joins + 1, "J"), "+")
        verbs = self.each(_VERB)  # "a married man"
        self._rename(verbs, self.are(verbs - 1, "DSG") & self.are(verbs + 1, "NJ"), "J")
        hers = self.each("O")  # Only "her" stands before a noun with no determiner.
        self._rename(hers, self.are(self.past(hers + 1, "J+Q"), "N"), "S")
        particles = self.each("Z")
        self._rename(particles, ~self.are(self.verb_before(particles), _VERB), "A")

    def _rename(self, places: Ints, which: Bools, letter: str) -> None:
        self._letters[places[which]] = ord(letter)

    def each(self, letters: str) -> Ints:
        return np.flatnonzero(_table(letters).take(self._letters))

    def are(self, places: Ints, letters: str) -> Bools:
        return _table(letters).take(self._letters.take(places))

    def past(self, places: Ints, letters: str, step: int = 1) -> Ints:
        """From each place, the first that has none of these letters."""
        places, moving = places.copy(), np.flatnonzero(self.are(places, letters))
        for _ in range(_LONGEST_SKIP):
            places[moving] += step
            moving = moving.compress(self.are(places[moving], letters))
        return places

    def phrase_head(self, starts: Ints) -> Ints:
        """Of the noun phrases that begin here: the last noun of "his old friend's town house"."""
        heads = np.where(self.are(starts, "PUO"), starts, 0)
        which, starts = np.arange(len(starts)), self.past(starts, "DS")
        for _ in range(2):
            is_graded = self.are(starts, "R") & self.are(starts + 1, "J")
            nouns = self.past(starts + is_graded, "QJ+")
            ends, is_found = self.past(nouns, _NOUN), self.are(nouns, _NOUN)
            heads[which[is_found]] = ends[is_found] - 1
            goes_on = is_found & self.are(ends, "G")
            which, starts = which[goes_on], ends[goes_on] + 1
        return heads

    def before_phrase(self, heads: Ints) -> Ints:
        """The place before each of the noun phrases that have these heads."""
        before = self.past(self.past(heads, "NMJ+QG", -1), "DS", -1)
        return np.where(self.are(heads, _NOUN), before, heads - 1)

    def subject_at(self, places: Ints) -> Ints:
        """Of phrases that end here. In "the owner of the house" it is not the last noun."""
        subjects = np.where(self.are(places, _SUBJECT), places, 0)
        for _ in range(2):
            before = self.before_phrase(subjects)
            owners = np.where(self.are(before - 1, _NOUN), before - 1, 0)
            subjects = np.where(self.are(before, _PREPOSITION), owners, subjects)
        return subjects

    def verb_before(self, places: Ints) -> Ints:
        """The place before each, or before the pronoun there: "gave it up"."""
        return np.asarray(places - 1 - self.are(places - 1, "PO"))


def _letters_of(stream: TokenStream) -> Ints:
    pos = stream.layers[POS]
    letters = np.array([ord(_BY_POS.get(name, ".")) for name in pos.names], np.uint8)[pos.ids]
    rules, changes = _word_rules()
    used = np.flatnonzero(stream.counts())
    words = (stream.words[word].lower() for word in used.tolist())
    rule_of = np.zeros(len(stream.words), np.uint8)
    rule_of[used] = [rules.get(word) or word.endswith("ing") for word in words]
    return np.asarray(changes[rule_of.take(stream.ids), letters])


@cache
def _word_rules() -> tuple[dict[str, int], Ints]:
    """A number for each listed word, and a table from that and a letter to a letter.

    Number 0 is for other words, and 1 for those of them that end in -ing.
    """
    listed = dict.fromkeys(word for *_, words in _BY_WORD for word in words.split())
    numbers = {word: number for number, word in enumerate(listed, 2)}
    changes = np.tile(np.arange(128, dtype=np.uint8), (len(numbers) + 2, 1))
    changes[1, ord("V")] = ord("I")
    for olds, new, words in _BY_WORD:
        for word in words.split():
            changes[numbers[word], list(olds.encode())] = ord(new)
    return numbers, changes


def _arcs(heads: Ints, dependents: Ints, holds: Bools | bool = True) -> Arcs:
    return Arcs(heads, dependents).take((heads > 0) & (dependents > 0) & holds)


def _arguments(text: _Letters) -> Found:
    verbs = text.each(_VERB)
    before, after = text.past(verbs - 1, "R!", -1), text.past(verbs + 1, "Z")
    follows_be, is_ing = text.are(before, "B"), text.are(verbs, "I")
    has_agent = text.are(by := text.past(after, "R"), "Y")
    is_passive = follows_be & ~is_ing
    subjects = text.subject_at(text.past(before, "XBR!", -1))
    # "A man walking" and "a letter written by" have no clause of their own.
    is_participle = text.are(before, _SUBJECT) & (is_ing | (has_agent & text.are(before, _NOUN)))
    yield Link.SUBJECT, _arcs(verbs, subjects, ~is_passive & ~is_participle)
    yield Link.OBJECT, _arcs(verbs, subjects, is_passive)
    is_done_by = has_agent & (is_passive | (is_participle & ~is_ing))
    yield Link.SUBJECT, _arcs(verbs[is_done_by], text.phrase_head(by[is_done_by] + 1))

    objects = text.phrase_head(after)
    follows_speech = text.are(verbs - 1, '"') & text.are(verbs - 2, ",p") & ~is_ing
    yield Link.SUBJECT, _arcs(verbs, objects, follows_speech & text.are(objects, _SUBJECT))
    is_indirect = text.are(objects, "POM") & text.are(objects + 1, "DS")  # "gave him a book"
    objects[is_indirect] = text.phrase_head(objects[is_indirect] + 1)
    begins_a_clause = text.are(objects + 1, "XB")  # "thinks the man is"
    is_object = text.are(objects, _OBJECT) & ~(is_passive | follows_speech | begins_a_clause)
    yield Link.OBJECT, _arcs(verbs, objects, is_object)


def _modifiers(text: _Letters) -> Found:
    adjectives = text.each("J")
    nouns = text.past(adjectives, "J+")
    yield Link.MODIFIER, _arcs(text.past(nouns, _NOUN) - 1, adjectives, text.are(nouns, _NOUN))

    nouns = text.each(_NOUN)
    nouns = nouns.compress(text.are(nouns + 1, "N"))
    yield Link.MODIFIER, _arcs(text.past(nouns + 1, "N") - 1, nouns)

    adverbs = text.each("R")
    grades = text.are(adverbs + 1, "JR")
    later, earlier = text.past(adverbs, "R!XB"), text.verb_before(text.past(adverbs, "R", -1) + 1)
    verbs = np.where(text.are(earlier, _VERB), earlier, np.where(text.are(later, _VERB), later, 0))
    yield Link.MODIFIER, _arcs(np.where(grades, adverbs + 1, verbs), adverbs)


def _coordination(text: _Letters) -> Found:
    joins = text.each("+")
    yield Link.AND_OR, Arcs(joins - 1, joins + 1)

    joins = text.each("C")
    firsts = joins - 1 - text.are(joins - 1, ",")
    seconds = text.past(joins + 1, "R!")
    yield Link.AND_OR, _arcs(firsts, seconds, text.are(firsts, _VERB) & text.are(seconds, _VERB))
    for letter in "JR":
        seconds = seconds if letter == "J" else joins + 1
        is_pair = text.are(joins - 1, letter) & text.are(seconds, letter)
        yield Link.AND_OR, _arcs(joins - 1, seconds, is_pair)

    # A list is followed back from its "and". A comma alone before that more often ends a clause.
    seconds = text.phrase_head(joins + 1)
    is_listed = text.are(text.before_phrase(firsts), ",")
    holds = text.are(seconds, _NOUN) & (is_listed | (firsts == joins - 1))
    for _ in range(_LONGEST_SKIP):
        firsts, seconds = _arcs(firsts, seconds, holds & text.are(firsts, _NOUN))
        yield Link.AND_OR, Arcs(firsts, seconds)
        commas = text.before_phrase(firsts)
        firsts, seconds, holds = commas - 1, firsts, text.are(commas, ",")


def _prepositions(text: _Letters) -> Found:
    particles = text.each("Z")
    yield Link.PARTICLE, Arcs(text.verb_before(particles), particles)

    prepositions = text.each(_PREPOSITION)
    yield Link.COMPLEMENT, _arcs(prepositions, text.phrase_head(prepositions + 1))
    heads = text.verb_before(text.past(prepositions - 1, "RZ", -1) + 1)
    heads = np.where(text.are(heads, _VERB), heads, prepositions - 1)
    yield Link.PREPOSITION, _arcs(heads, prepositions, text.are(heads, "VINMJ"))


def _possessors(text: _Letters) -> Found:
    marks = text.each("SG")
    nouns = text.past(marks + 1, "RQJ+")
    owners = marks - text.are(marks, "G")
    yield Link.POSSESSOR, _arcs(text.past(nouns, _NOUN) - 1, owners, text.are(nouns, _NOUN))


def _predicates(text: _Letters) -> Found:
    copulas = text.each("B")
    adjectives = text.past(copulas + 1, "R!")
    is_alone = text.are(adjectives, "J") & ~text.are(text.past(adjectives, "J+"), _NOUN)
    subjects = text.subject_at(text.past(copulas, "XBR!", -1))
    yield Link.PREDICATE, _arcs(subjects, adjectives, is_alone)
