"""Similar words, why they are similar, and analogies."""

from collections.abc import Sequence
from typing import Annotated, Any

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.features.vectors.analogies import nearest_to_sum, sum_scores
from workbench.features.vectors.stages import contexts
from workbench.features.vectors.word_lists import in_context, lines_of_word, space_keys, word_list
from workbench.models.kinds import WORD_SPACE, kind_of
from workbench.models.word_space import (
    SpaceName,
    TypedWord,
    WordSpace,
)
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.vectors.embedding import TYPICAL_CONTEXTS
from workbench_storage.models import all_models

_CONTEXTS_IN_A_CELL = 6
_CONTEXTS_IN_A_PANE = 12
_COMPARED = 10

_SHARED = (
    f"Shared contexts are among both words' {TYPICAL_CONTEXTS} of highest count·PPMI, "
    "in order of the product of the two PPMIs."
)


def similar(
    study: Study,
    space: Annotated[SpaceName, About(replaces_typing=True)],  # Until then, its words are listed.
    word: Annotated[Sequence[str], About(live=True)] = (),
    *,
    beside: Annotated[str, About(names=WORD_SPACE.family, label="Beside")] | None = None,
) -> Result:
    """List the words nearest to a word, with the contexts that they share.

    Without a word, it lists the space's words.

    Args:
        word: A word, or a sum such as: king - man + woman
        beside: Show another space's list next to this one.

    Example:
        workbench embed austen --name novels --min-count 50 --replace
        workbench similar novels happy
        workbench similar novels father - he + she
    """
    words, typed = WordSpace.open(study, space), " ".join(word)
    if not typed.strip():
        return word_list(study, words)
    if beside:
        return _side_by_side(study, typed, words, WordSpace.open(study, beside))
    if terms := words.sum_in(typed):
        return nearest_to_sum(words, terms)
    return _neighbours(study, words, typed)


def _neighbours(study: Study, words: WordSpace, word: str) -> Result:
    space, asked, names = words.name, words.find(word), words.space.words
    cosines = words.space.cosines(asked)
    order = words.space.ranked(cosines, [asked])

    def row(place: int) -> Row:
        other = int(order[place])
        values: dict[str, Any] = {"word": names[other], "similarity": float(cosines[other])}
        if not words.is_imported:
            shared = words.typical.shared(asked, other)[0][:_CONTEXTS_IN_A_CELL]
            values["shared_contexts"] = " ".join(words.contexts[c] for c in shared.tolist())
        return Row(
            values,
            opens=study.current.changed(word=names[other]),
            word=names[other],
            detail=None if words.is_imported else lambda: _reason(words, asked, other),
            preview=in_context(words, names[other]),
        )

    actions = [
        Action(Key.PLOT, "plot a map", call_named("map", source=space, word=names[asked])),
        Action(Key.COMPARE, "compare spaces", _with_other_space(study, words), "form"),
    ]
    if not words.is_imported:
        actions += [
            Action(Key.WORD, "find lines", lambda row: lines_of_word(words, row["word"])),
            Action(
                Key.EXPLAIN,
                "explain",
                lambda row: Call(shared_contexts, space=space, word=word, other=row["word"]),
            ),
            Action(Key.COLLOCATES, "collocates", Call(contexts, space=space, word=names[asked])),
        ]
    actions += [action for action in space_keys(space) if action.key is not Key.PLOT]
    count = {} if words.is_imported else {"count": int(words.counts[asked])}
    return Result(
        {"word": names[asked], **count},
        ("word", "similarity", *(() if words.is_imported else ("shared_contexts",))),
        Rows.each(len(order), row, similarity=cosines[order]),
        f"Similarity is the cosine. {'' if words.is_imported else _SHARED + ' '}"
        + words.details.definition,
        words.model.notices,
        headline=f"{count['count']:,} times in the text" if count else "",
        formats={"similarity": ".3f"},
        actions=actions,
    )


def _with_other_space(study: Study, words: WordSpace) -> Call:
    """One of the same corpus if there is one, since it is likeliest to know the word."""
    spaces = (each for each in all_models(study.store) if kind_of(each) is WORD_SPACE)
    others = [each for each in spaces if each.name != words.name]
    others.sort(key=lambda each: each.corpus != words.model.record.corpus)
    return study.current.changed(beside=others[0].name if others else None)


def _side_by_side(study: Study, word: str, left: WordSpace, right: WordSpace) -> Result:
    def nearest(words: WordSpace) -> tuple[list[str], list[float]]:
        if terms := words.sum_in(word):
            cosines, asked = sum_scores(words, terms)
        else:
            asked = [words.find(word)]
            cosines = words.space.cosines(asked[0])
        order = words.space.ranked(cosines, asked)
        return list(map(words.space.words.__getitem__, order.tolist())), cosines[order].tolist()

    (ours, our_cosines), (theirs, their_cosines) = nearest(left), nearest(right)
    columns = (
        ResultColumn("word", caption=left.name),
        "similarity",
        ResultColumn("other_word", caption=right.name),
        ResultColumn("other_similarity", caption="similarity"),
    )
    common = len(set(ours[:_COMPARED]) & set(theirs[:_COMPARED]))

    def row(place: int) -> Row:
        found = ours[place]
        cells = found, our_cosines[place], theirs[place], their_cosines[place]
        return Row(
            zip(map(str, columns), cells, strict=True),
            opens=study.current.changed(word=found),
            word=found,
        )

    return Result(
        {"word": word, "space": left.name, "other_space": right.name, "common_to_top_10": common},
        columns,
        Rows.each(min(len(ours), len(theirs)), row),
        f"Similarity is the cosine. {left.name}: {left.details.definition} "
        f"{right.name}: {right.details.definition}",
        [*left.model.notices, *right.model.notices],
        headline=f"{common} of the first {_COMPARED} in common",
        formats={"similarity": ".3f", "other_similarity": ".3f"},
        actions=[Action(Key.COMPARE, "compare with another", study.current, "form")],
    )


def _shared_rows(words: WordSpace, first: int, second: int) -> list[dict[str, Any]]:
    shared, these, those = (part.tolist() for part in words.typical.shared(first, second))
    return [
        {"context": words.contexts[context], "ppmi": this, "other_ppmi": that}
        for context, this, that in zip(shared, these, those, strict=True)
    ]


def _reason(words: WordSpace, first: int, second: int) -> Sequence[Block]:
    this, that = words.space.words[first], words.space.words[second]
    rows = [
        {"context": row["context"], f"PPMI {this}": row["ppmi"], f"PPMI {that}": row["other_ppmi"]}
        for row in _shared_rows(words, first, second)[:_CONTEXTS_IN_A_PANE]
    ]
    return [rows] if rows else [f"No context is typical of both {this!r} and {that!r}."]


def shared_contexts(study: Study, space: SpaceName, word: str, other: TypedWord) -> Result:
    """Show the contexts that make two words similar.

    Args:
        word: One word.
        other: Another.

    Example:
        workbench embed austen --name novels --min-count 50 --replace
        workbench shared-contexts novels mother father
    """
    words = WordSpace.open(study, space)
    first, second = words.find(word), words.find(other)

    def row(values: dict[str, Any]) -> Row:
        if words.lookup(context := values["context"]) is None:  # <s> or </s>
            return Row(values)
        return Row(values, opens=Call(similar, space=space, word=context), word=context)

    return Result(
        {"word": word, "other": other, "similarity": float(words.space.cosines(first)[second])},
        (
            "context",
            ResultColumn("ppmi", caption=f"PPMI {word}"),
            ResultColumn("other_ppmi", caption=f"PPMI {other}"),
        ),
        Rows.of(map(row, _shared_rows(words, first, second))),
        f"{_SHARED} {words.details.definition}",
        words.model.notices,
        empty="No context is typical of both words.",
        formats={"similarity": ".3f"},
        bar="ppmi",
    )
