"""Relations from a parse in the labels of Universal Dependencies, or of spaCy's English models."""

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.stream import DEP, HEAD, POS, TokenStream
from workbench_analysis.syntax.relations import Arcs, Found, Link, is_named

_DIRECT = {
    Link.SUBJECT: ("nsubj", "obl:agent"),
    Link.OBJECT: ("obj", "dobj", "nsubj:pass", "nsubjpass"),
    Link.PARTICLE: ("compound:prt", "prt"),
    Link.POSSESSOR: ("nmod:poss", "det:poss", "poss"),
    Link.PREPOSITION: ("prep", "agent", "dative"),
    Link.COMPLEMENT: ("pobj",),
}
_MODIFIERS = ("amod", "advmod", "compound", "compound:nn", "nn")
_OBLIQUES = ("obl", "nmod")
KNOWN_LABELS = frozenset(("nsubj", "obj", "dobj", "amod", "advmod", "conj", "case", "prep"))
"""A parse with none of these is in some other scheme."""


def heads_of(stream: TokenStream) -> Ints:
    """A root is its own head, and so is a token whose head a subcorpus has cut away."""
    layer, bounds = stream.layers[HEAD], stream.sentence_bounds
    distances = np.array([int(name or 0) for name in layer.names])
    own, sizes = np.arange(len(stream)), np.diff(bounds)
    heads = own + distances[layer.ids]
    is_kept = (heads >= np.repeat(bounds[:-1], sizes)) & (heads < np.repeat(bounds[1:], sizes))
    return np.where(is_kept, heads, own)


def parsed_links(stream: TokenStream) -> Found:
    """The subject of a passive is an object, and its agent a subject."""
    heads, labels, pos = heads_of(stream), stream.layers[DEP], stream.layers[POS]
    attached = np.flatnonzero(heads != np.arange(len(stream)))

    def labelled(*names: str) -> Arcs:
        dependents = attached.compress(is_named(labels, names, attached))
        return Arcs(heads[dependents], dependents)

    def hang_by(positions: Ints, *names: str) -> Bools:
        return np.asarray(is_named(labels, names, positions) & (heads[positions] != positions))

    for link, names in _DIRECT.items():
        yield link, labelled(*names)
    arcs = labelled(*_MODIFIERS)
    is_a_name = is_named(pos, ["PROPN"], arcs.heads) & is_named(pos, ["PROPN"], arcs.dependents)
    yield Link.MODIFIER, arcs.take(~is_a_name)
    yield Link.AND_OR, _chained(labelled("conj"))

    # In Universal Dependencies a preposition hangs from its noun, and a subject from its adjective.
    nouns, prepositions = labelled("case")
    yield Link.COMPLEMENT, Arcs(prepositions, nouns)
    obliques = [name for name in labels.names if name.partition(":")[0] in _OBLIQUES]
    yield Link.PREPOSITION, Arcs(heads[nouns], prepositions).take(hang_by(nouns, *obliques))
    subjects = labelled("nsubj")
    yield Link.PREDICATE, Arcs(subjects.dependents, subjects.heads)

    # In spaCy's scheme the agent hangs from "by", and subject and adjective from "be".
    prepositions, nouns = labelled("pobj")
    yield Link.SUBJECT, Arcs(heads[prepositions], nouns).take(hang_by(prepositions, "agent"))
    subject_of = np.full(len(stream), -1)
    subject_of[subjects.heads] = subjects.dependents
    verbs, adjectives = labelled("acomp")
    is_copular = (subject_of[verbs] >= 0) & is_named(pos, ["AUX"], verbs)
    yield Link.PREDICATE, Arcs(subject_of[verbs], adjectives).take(is_copular)


def _chained(conjuncts: Arcs) -> Arcs:
    """Each with the one before it, though Universal Dependencies hangs all from the first."""
    order = np.argsort(conjuncts.heads, kind="stable")
    heads, dependents = conjuncts.heads[order], conjuncts.dependents[order]
    is_first = np.diff(heads, prepend=-1) != 0
    return Arcs(np.where(is_first, heads, np.roll(dependents, 1)), dependents)
