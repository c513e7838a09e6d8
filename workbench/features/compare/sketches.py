"""A word's grammatical profile, alone or beside another's."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from workbench.commands.about import MORE, About, Choice
from workbench.commands.call import Call
from workbench.commands.options import Case, CorpusName, Positive, Where
from workbench.corpus.conditions import negated
from workbench.corpus.study import Study
from workbench.features.compare.comparison import choose_sides
from workbench.features.compare.sketch_panes import SketchView, titles
from workbench.features.compare.sketch_words import (
    BOTH_SOURCES,
    PARTS_OF_SPEECH,
    Sketched,
    Word,
    look_up,
)
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.tables import quantity
from workbench_analysis.sequence.parts_of_speech import tag_called
from workbench_analysis.syntax.relations import RELATIONS
from workbench_analysis.syntax.sketch import side_by_side
from workbench_data.errors import WorkbenchError, listed, unknown

_DEFINITION = """\
Each entry has its count, and then its logDice: 14 + log2(2 f / (w + c)), where f is that count, \
w is the word's count in the relation with any collocate, and c is the collocate's count in any \
relation with any word. 14 is the most, and 1 less is half as typical. \
A pane lists last what was seen only once.

The subject of a passive is an object, and its agent a subject."""
_OF_A_COMPARISON = """

Side by side, each entry has its count on each side. It is typical of one (◀ or ▶) if the other \
lacks it, or if its logDice there is 2 or more higher. Otherwise it is shared (=)."""
_PARTS = tuple(Choice(pos, name) for pos, name in PARTS_OF_SPEECH.items())
_RELATIONS = tuple(Choice(name, name.replace("_", " ")) for name in RELATIONS)


def sketch(
    study: Study,
    corpus: CorpusName,
    lemma: Annotated[str, About(label="Word")],
    other: Annotated[str | None, About(label="Beside the word", unset="none")] = None,
    *,
    pos: Annotated[
        str | None, About(label="Part of speech", offers=_PARTS, unset="its commonest")
    ] = None,
    where: Where = None,
    against: Annotated[
        str | None, About(label="Beside where", takes="condition", unset="none")
    ] = None,
    relation: Annotated[
        str | None, About(label="Only the relation", offers=_RELATIONS, unset="all", fold=MORE)
    ] = None,
    min_count: Annotated[Positive, About(label="Seen at least", fold=MORE)] = 1,
    case: Case = False,
) -> Result:
    """Show a word's subjects, objects, modifiers and companions, or compare two words'.

    Relations come from dependencies where the text has them, and otherwise from patterns of tags.

    Args:
        lemma: A word in its dictionary form. Another form of it will do.
        other: A second word to set beside it.
        pos: A universal tag, such as NOUN or VERB. Default: the word's commonest.
        against: Set the text that meets this condition beside that of --where, or beside the rest.
        relation: Only this one, such as object, subject_of, modifier or and_or.
        min_count: The least count of an entry, on either side.

    Example:
        workbench sketch austen marry
        workbench sketch austen handsome pretty
        workbench sketch austen love --pos NOUN --against title=Emma
    """
    if relation and relation not in RELATIONS:
        raise unknown("relation", relation, RELATIONS)
    selections, places = [study.select(corpus, where)] * (2 if other else 1), ["", ""]
    if against:
        sides = choose_sides(study, corpus, where, None, against)
        selections, places = [sides.target, study.select(corpus, against)], list(sides.names)
    typed = (lemma, other or lemma)
    words = [look_up(study, *each, case=case) for each in zip(selections, typed, strict=False)]
    possible = _parts_of_speech(words)
    chosen = _chosen(pos, possible, words)
    sketched = [
        word.sketched(chosen, f"{word.lemma if other or not place else ''} {place}".strip())
        for word, place in zip(words, places, strict=False)
    ]
    if len(sketched) > 1 and sketched[0].name == sketched[1].name:
        raise WorkbenchError("The two sides are the same.", "Change a word, or --against.")

    first, view = sketched[0], _view(sketched, relation, min_count)
    summary = {"lemma": first.word.lemma, "pos": chosen, "hits": first.hits, "source": first.source}
    for second in sketched[1:]:
        summary |= {"other": second.name, "other_hits": second.hits, "other_source": second.source}
    return Result(
        summary,
        view.columns,
        view.rows(),
        _DEFINITION + (_OF_A_COMPARISON if view.is_comparison else ""),
        list(dict.fromkeys(notice for each in sketched for notice in each.notices())),
        headline=_headline(sketched),
        empty=f"{first.word.lemma} has no such relation here, this often.",
        lead=[view.legend()] if study.interactive else view.digest(),
        panels=list(map(view.panel, range(len(view.relations)))) if study.interactive else (),
        view=view if study.interactive and view.relations else None,
        actions=list(_actions(study.current, view, possible)),
    )


def _view(sketched: Sequence[Sketched], relation: str | None, min_count: int) -> SketchView:
    relations = {}
    for name, title in titles(sketched[0].pos).items():
        entries, *others = (side.entries.get(name, ()) for side in sketched)
        entries = side_by_side(entries, *others) if others else entries
        often = [each for each in entries if max(each.together, each.other_together) >= min_count]
        if often and relation in (None, name):
            relations[title] = often
    return SketchView(sketched, relations)


def _parts_of_speech(words: Sequence[Word]) -> list[str]:
    """Those that all the words can be, the commonest first."""
    return [
        pos
        for pos in words[0].parts_of_speech
        if pos in PARTS_OF_SPEECH and all(pos in word.parts_of_speech for word in words)
    ]


def _chosen(typed: str | None, possible: Sequence[str], words: Sequence[Word]) -> str:
    pos = (tag_called(typed) or typed) if typed else next(iter(possible), "")
    if pos in possible:
        return pos
    if typed and pos not in PARTS_OF_SPEECH:
        raise unknown("part of speech with a sketch", typed, PARTS_OF_SPEECH)
    facts = dict.fromkeys(f"{w.lemma!r} is {listed(w.parts_of_speech)}" for w in words)
    raise WorkbenchError(
        f"In this text {', and '.join(facts)}.",
        f"Give --pos {' or '.join(possible)}."
        if possible
        else f"A sketch needs one of {listed(PARTS_OF_SPEECH)}, the same on both sides. "
        "`collocates` takes any word.",
    )


def _headline(sketched: Sequence[Sketched]) -> str:
    first = sketched[0]
    sources = {each.source for each in sketched}
    hits = f" · {quantity(first.hits, 'hit')}" if len(sketched) == 1 else ""
    source = first.source if len(sources) == 1 else BOTH_SOURCES
    return f"{PARTS_OF_SPEECH[first.pos]}{hits} · from {source}"


def _actions(call: Call, view: SketchView, possible: Sequence[str]) -> Iterator[Action]:
    first, is_single = view.sides[0], not view.is_comparison
    if is_single:
        yield Action(Key.WORD, "find all its lines", first.lines())
    else:
        yield Action(Key.WORD, "find on the other side", view.other_lines)
    if len(possible) > 1:
        following = possible[(possible.index(first.pos) + 1) % len(possible)]
        label = f"next: as {PARTS_OF_SPEECH[following]}"
        yield Action(Key.NEXT, label, call.changed(pos=following), "replace")
    if is_single and (where := call.value("where")):
        yield Action(None, "beside the rest of the corpus", call.changed(against=negated(where)))
    if likelier := first.word.likelier:
        yield Action(None, f"the sketch of {likelier}", call.changed(lemma=likelier, pos=None))
    least = call.value("min_count")
    yield Action(Key.LESS, "less noise", call.changed(min_count=least + 1), "replace")
    if least > 1:
        yield Action(Key.MORE, "more", call.changed(min_count=least - 1), "replace")
