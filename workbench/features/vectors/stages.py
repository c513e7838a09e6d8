"""The matrix at each stage of making a space, to read or to check by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.commands.options import Positive
from workbench.corpus.study import Study
from workbench.models.document_space import AnySpace, StoredDocumentSpace, open_space
from workbench.models.word_space import SpaceName, TypedWord, WordSpace
from workbench.results.columns import UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.arrays import Floats
from workbench_analysis.matrices.sparse import Matrix, Sparse, dense
from workbench_analysis.threads import interruptibly
from workbench_data.errors import WorkbenchError

StageName = Literal["counts", "ppmi", "tfidf", "final"]
_STAGES = (
    Choice("counts", meaning="how often each row meets each column"),
    Choice("ppmi", "PPMI", "the weights of a space of words"),
    Choice("tfidf", "TF-IDF", "the weights of a space of documents"),
    Choice("final", meaning="after any SVD"),
)
StageOption = Annotated[StageName, About(offers=_STAGES)]
FirstPoints = Annotated[Positive | None, About(label="Only the first", unset="all")]


@dataclass(frozen=True)
class Stage:
    labels: Sequence[str]
    columns: Sequence[str]
    matrix: Matrix
    definition: str


def stages_of(opened: AnySpace) -> list[StageName]:
    if isinstance(opened, StoredDocumentSpace):
        return ["counts", "tfidf", "final"]
    return ["final"] if opened.is_imported else ["counts", "ppmi", "final"]


def open_stage(opened: AnySpace, stage: StageName) -> Stage:
    if stage not in stages_of(opened):
        raise WorkbenchError(
            f"The space {opened.name!r} has no {stage} stage.",
            f"Choose from: {', '.join(stages_of(opened))}.",
        )
    definition = opened.details.definition
    if isinstance(opened, StoredDocumentSpace):
        space = opened.space
        ids, terms = list(map(str, space.ids.tolist())), space.matrix.terms
        if stage == "counts":
            return Stage(ids, terms, space.matrix.counts, "How often a document holds a term.")
        if stage == "tfidf" or space.matrix.svd is None:
            return Stage(ids, terms, space.matrix.weights, definition)
        return Stage(ids, numbered(space.matrix.vectors), space.matrix.vectors, definition)
    names, final = opened.space.words, opened.space.vectors
    if stage == "final":
        return Stage(names, opened.details.columns or numbered(final), final, definition)
    counts, weights = _recounted(opened)
    if stage == "counts":
        return Stage(names, opened.contexts, counts, opened.recipe.counts_definition())
    return Stage(names, opened.contexts, weights, opened.recipe.ppmi_definition())


def numbered(matrix: Floats) -> list[str]:
    return [f"d{dimension}" for dimension in range(1, matrix.shape[1] + 1)]


def _recounted(words: WordSpace) -> tuple[Sparse, Sparse]:
    """Counts and PPMI are many times the size of the vectors, so they are not stored."""
    from workbench_analysis.vectors.contexts import ppmi

    study, recipe, record = words.study, words.recipe, words.model.record
    if record.corpus is None or record.stale:
        raise WorkbenchError(
            f"The corpus of {words.name!r} has {'changed' if record.stale else 'been removed'}, "
            "and a space's counts are read from its corpus.",
            "`refresh` remakes the space." if record.stale else "Add it and `embed` it again.",
        )
    selection = study.select(record.corpus, recipe.where)

    def count() -> tuple[Sparse, Sparse]:
        _, counts = recipe.count(selection, study.progress)
        report = partial(study.progress, "Weighting contexts", 0, None)
        return counts, interruptibly(partial(ppmi, counts, recipe.smoothing), report)

    return selection.cached(recipe, count)


def vectors(
    study: Study,
    space: SpaceName,
    *,
    stage: StageOption = "final",
    columns: Annotated[int, About(least=0)] = 10,
) -> Result:
    """Show a space's matrix at any stage: counts, PPMI or TF-IDF, or final.

    Args:
        stage: How far to take it.
        columns: How many columns to show, or 0 for all.

    Example:
        workbench embed austen --name novels --min-count 50 --replace
        workbench vectors novels --stage ppmi
    """
    opened = open_space(study, space)
    shown = open_stage(opened, stage)
    height, width = shown.matrix.shape
    names = shown.columns[: columns or None]
    corner, across = ("word", "context") if isinstance(opened, WordSpace) else ("document", "term")
    # A heading with spaces, because "word" or "document" may well head a column of numbers.
    if stage != "final" or not isinstance(shown.matrix, np.ndarray):
        corner += f" / {across}"
    elif corner in names:
        corner += " / term"
    has_contexts = "ppmi" in stages_of(opened)

    def fetch(indices: Sequence[int]) -> list[Row]:
        cells = dense(shown.matrix[np.array(indices)][:, : len(names)]).tolist()
        return [
            Row(
                {corner: label, **dict(zip(names, values, strict=True))},
                opens=Call(contexts, space=space, word=label) if has_contexts else None,
            )
            for label, values in zip((shown.labels[i] for i in indices), cells, strict=True)
        ]

    stage_name = next(each.name or each.value for each in _STAGES if each.value == stage)
    next_stage = study.current.cycled("stage", stages_of(opened))
    wider = study.current.changed(columns=2 * len(names))
    is_cut_unsaid = len(names) < width and not study.interactive
    cut = f"These are the first {len(names)} of {width:,} columns; --columns 0 gives them all."
    return Result(
        {"stage": stage, "rows": height, "columns": width},
        (ResultColumn(corner, number_format=UNGROUPED), *names),
        Rows(height, fetch, {corner: lambda: shown.labels}),
        shown.definition,
        [*opened.model.notices, cut] if is_cut_unsaid else opened.model.notices,
        headline=f"{stage_name}: {height:,} rows of {width:,} columns",
        formats=dict.fromkeys(names, ",.7g") if stage == "counts" else {},
        actions=[
            Action(Key.NEXT, "next stage", next_stage, "replace"),
            *([Action(Key.MORE, "more columns", wider, "replace")] if len(names) < width else []),
        ],
    )


def contexts(study: Study, space: SpaceName, word: TypedWord) -> Result:
    """List a word's contexts, with the working of each PPMI.

    Example:
        workbench embed austen --name novels --min-count 50 --replace
        workbench contexts novels tea
    """
    words = WordSpace.open(study, space)
    stage, recipe = open_stage(words, "ppmi"), words.recipe
    counts, weights = _recounted(words)
    asked = words.find(word) if (row_of := words.lookup(word)) is None else row_of
    totals = words.model.cached("totals", lambda: counts.sum(axis=0, dtype=np.float64))
    shares = totals**recipe.smoothing / (totals**recipe.smoothing).sum()
    cells = np.arange(counts.indptr[asked], counts.indptr[asked + 1])
    cells = cells[np.argsort(-counts.data[cells] * weights.data[cells], kind="stable")]
    ids, seen, ppmi = counts.indices[cells], counts.data[cells], weights.data[cells]
    total = float(seen.sum(dtype=np.float64))
    columns = {"count": seen, "expected": total * shares[ids], "ppmi": ppmi}

    def working(place: int) -> Sequence[Block]:
        count, share = seen[place], shares[ids[place]]
        power = "" if recipe.smoothing == 1 else f"^{recipe.smoothing:g}"
        return [
            f"P(c|w) = {count:,.7g} / {total:,.9g} = {count / total:.4g}\n"
            f"P(c) = {totals[ids[place]]:,.9g}{power} / "
            f"{(totals**recipe.smoothing).sum():,.9g} = {share:.4g}\n"
            f"PPMI = max(0, log2({count / total:.4g} / {share:.4g})) = {ppmi[place]:.4f}"
        ]

    def row(place: int) -> Row:
        context = stage.columns[ids[place]]
        is_word = ids[place] < len(stage.labels)
        return Row(
            {"context": context, **{name: float(v[place]) for name, v in columns.items()}},
            opens=study.current.changed(word=context) if is_word else None,
            word=context if is_word else None,
            detail=lambda: working(place),
        )

    return Result(
        {"word": stage.labels[asked], "contexts": total},
        ("context", "count", "expected", ResultColumn("ppmi", caption="PPMI")),
        Rows.each(len(cells), row, **columns),
        f"{stage.definition} Expected is the word's total · P(c). Rows run by count·PPMI.",
        empty="No word of the space occurs near it.",
        formats={"count": ",.7g", "contexts": ",.9g"},
    )
