"""Similar words, why they are similar, and analogies."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.features.vectors.stages import contexts
from workbench.models.kinds import WORD_SPACE, kind_of
from workbench.models.word_space import (
    SpaceName,
    TypedWord,
    WordSpace,
)
from workbench.results.keys import Key
from workbench.results.result import Action, Block, Result, Row, Rows
from workbench_analysis.vectors.embedding import TYPICAL_CONTEXTS
from workbench_analysis.vectors.space import AnalogyMethod
from workbench_data.errors import WorkbenchError
from workbench_storage.models import all_models

_CONTEXTS_IN_A_CELL = 6
_CONTEXTS_IN_A_PANE = 12
_COMPARED = 10

ANALOGY_FORMULAS = {
    "3cosadd": "3CosAdd: cos(d, b - a + c), over unit vectors.",
    "3cosmul": "3CosMul: s(d, b)·s(d, c) / (s(d, a) + 0.001), with s = (cos + 1) / 2.",
}
_SHARED = (
    f"Shared contexts are among both words' {TYPICAL_CONTEXTS} of highest count·PPMI, "
    "in order of the product of the two PPMIs."
)


def similar(
    study: Study,
    space: SpaceName,
    word: TypedWord = "",
    *,
    beside: Annotated[str, About(names=WORD_SPACE.family)] | None = None,
) -> Result:
    """List the words nearest to a word, with the contexts that they share.

    Args:
        word: A word; without one, the space's words are listed.
        beside: Show another space's list next to this one.

    Example:
        workbench embed austen --name novels --replace
        workbench similar novels happy
    """
    words = WordSpace.open(study, space)
    if not word.strip():
        return _word_list(study, words)
    if beside:
        return _side_by_side(study, word, words, WordSpace.open(study, beside))
    asked, names = words.find(word), words.space.words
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
        )

    actions = [
        Action(Key.PLOT, "plot a map", call_named("map", source=space, word=names[asked])),
        Action(Key.COMPARE, "compare spaces", _with_other_space(study, space), "form"),
    ]
    if not words.is_imported:
        actions += [
            Action(
                Key.EXPLAIN,
                "explain",
                lambda row: Call(shared_contexts, space=space, word=word, other=row["word"]),
            ),
            Action(Key.COLLOCATES, "collocates", Call(contexts, space=space, word=names[asked])),
        ]
    count = {} if words.is_imported else {"count": int(words.counts[asked])}
    return Result(
        {"word": names[asked], **count},
        ("word", "similarity", *(() if words.is_imported else ("shared_contexts",))),
        Rows.each(len(order), row, similarity=cosines[order]),
        f"Similarity is the cosine. {'' if words.is_imported else _SHARED + ' '}"
        + words.details.definition,
        words.model.notices,
        formats={"similarity": ".3f"},
        actions=actions,
    )


def _with_other_space(study: Study, space: str) -> Call:
    spaces = (each.name for each in all_models(study.store) if kind_of(each) is WORD_SPACE)
    others = (name for name in spaces if name != space)
    return study.current.changed(beside=next(others, None))


def _word_list(study: Study, words: WordSpace) -> Result:
    names = words.space.words
    counts = {} if words.is_imported else {"count": words.counts}

    def row(place: int) -> Row:
        values = {"word": names[place], **{name: int(v[place]) for name, v in counts.items()}}
        return Row(values, opens=study.current.changed(word=names[place]), word=names[place])

    return Result(
        {"words": len(names), "dims": words.space.vectors.shape[1]},
        ("word", *counts),
        Rows.each(len(names), row, word=names, **counts),
        words.details.definition,
        words.model.notices,
    )


def _side_by_side(study: Study, word: str, left: WordSpace, right: WordSpace) -> Result:
    def nearest(words: WordSpace) -> tuple[list[str], list[float]]:
        asked = words.find(word)
        cosines = words.space.cosines(asked)
        order = words.space.ranked(cosines, [asked])
        return list(map(words.space.words.__getitem__, order.tolist())), cosines[order].tolist()

    (ours, our_cosines), (theirs, their_cosines) = nearest(left), nearest(right)
    columns = ("word", "similarity", "other_word", "other_similarity")
    common = len(set(ours[:_COMPARED]) & set(theirs[:_COMPARED]))

    def row(place: int) -> Row:
        found = ours[place]
        cells = found, our_cosines[place], theirs[place], their_cosines[place]
        return Row(
            zip(columns, cells, strict=True), opens=study.current.changed(word=found), word=found
        )

    return Result(
        {"word": word, "space": left.name, "other_space": right.name, "common_to_top_10": common},
        columns,
        Rows.each(min(len(ours), len(theirs)), row),
        f"Similarity is the cosine. {left.name}: {left.details.definition} "
        f"{right.name}: {right.details.definition}",
        [*left.model.notices, *right.model.notices],
        headline=f"{left.name} beside {right.name}: {common} of the first {_COMPARED} in common",
        formats={"similarity": ".3f", "other_similarity": ".3f"},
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
        workbench embed austen --name novels --replace
        workbench shared-contexts novels mother father
    """
    words = WordSpace.open(study, space)
    first, second = words.find(word), words.find(other)
    return Result(
        {"word": word, "other": other, "similarity": float(words.space.cosines(first)[second])},
        ("context", "ppmi", "other_ppmi"),
        Rows.of(Row(row, word=row["context"]) for row in _shared_rows(words, first, second)),
        f"{_SHARED} {words.details.definition}",
        words.model.notices,
        empty="No context is typical of both words.",
    )


def analogy(
    study: Study,
    space: SpaceName,
    words: Annotated[Sequence[str], About(live=True)],
    *,
    method: AnalogyMethod = "3cosadd",
) -> Result:
    """Complete an analogy: A is to B as C is to what?

    Args:
        words: A, B and C, such as: man king woman
        method: Add the similarities, or multiply them.

    Example:
        workbench embed austen --name novels --replace
        workbench analogy novels he his she
    """
    stored = WordSpace.open(study, space)
    if len(words) != 3:
        raise WorkbenchError(
            f"An analogy takes three words, not {len(words)}.",
            "`man king woman` asks: man is to king as woman is to what?",
        )
    asked, names = list(map(stored.find, words)), stored.space.words
    scores = stored.space.analogy_scores(np.array([asked]), method)[0]
    order = stored.space.ranked(scores, asked)
    parts = {f"cos_{n}": stored.space.cosines(row) for n, row in zip("abc", asked, strict=True)}

    def row(place: int) -> Row:
        answer = int(order[place])
        return Row(
            {"word": names[answer], "similarity": float(scores[answer])}
            | {name: float(cosines[answer]) for name, cosines in parts.items()},
            opens=Call(similar, space=space, word=names[answer]),
            word=names[answer],
        )

    question = "{} is to {} as {} is to".format(*(names[row] for row in asked))
    other = "3cosmul" if method == "3cosadd" else "3cosadd"
    return Result(
        {"question": question, "method": method},
        ("word", "similarity", *parts),
        Rows.each(len(order), row, similarity=scores[order]),
        f"{ANALOGY_FORMULAS[method]} The three words asked about are left out. The last "
        "columns are each answer's cosine with A, B and C.",
        stored.model.notices,
        headline=f"{question} ... ({method})",
        empty="The space has no other words.",
        formats=dict.fromkeys(("similarity", *parts), ".3f"),
        actions=[
            Action(Key.METHOD, f"method {other}", study.current.changed(method=other), "replace")
        ],
    )
