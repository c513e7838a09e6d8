"""Building word vectors: context counts, then PPMI, then SVD."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from workbench.commands.about import FRONT, MORE, About, Choice
from workbench.commands.call import Call
from workbench.commands.effects import Makes, effects
from workbench.commands.options import (
    DEFAULT_SEED,
    Case,
    CorpusName,
    Punctuation,
    Replace,
    Seed,
    StopList,
    StopWords,
    Where,
)
from workbench.corpus.stop_lists import written_out
from workbench.corpus.study import Study
from workbench.features.scope import Scope
from workbench.features.vectors.word_lists import opened_on_similar_words
from workbench.models.kinds import WORD_SPACE
from workbench.models.saving import claim_name
from workbench.models.word_space import (
    Dims,
    EmbeddingRecipe,
    WordChoice,
    WordSpace,
    fewer_dimensions,
)
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.plot import Plot, Series
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.threads import attended
from workbench_analysis.vectors.embedding import reduce_rows, typical_contexts
from workbench_analysis.vectors.space import TypicalContexts
from workbench_analysis.vectors.vocabulary import suggested_min_count
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

_PRESETS: dict[str, dict[str, Any]] = {
    "tuned": {
        "within": "sentence",
        "weighting": "harmonic",
        "smoothing": 0.75,
        "power": 0.5,
        "length": "unit",
    },
    "textbook": {
        "within": "document",
        "weighting": "flat",
        "smoothing": 1.0,
        "power": 1.0,
        "length": "raw",
    },
}
_THRESHOLDS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


def _counts_for(study: Study, call: Call) -> Ints:
    selection = study.select(call.value("corpus"), call.value("where"))
    choice = WordChoice(*map(call.value, ("case", "punctuation", "stop_words", "stop_list")))
    return choice.counts(selection)


def _suggestion(study: Study, call: Call) -> list[Choice]:
    return [Choice(None, f"{suggested_min_count(_counts_for(study, call))}, by the corpus's size")]


def words_left(study: Study, call: Call) -> str:
    """What the threshold in an options form would leave."""
    counts = _counts_for(study, call)
    least = call.value("min_count") or suggested_min_count(counts)
    left = counts[counts >= least]
    return (
        f"A count of {least:,} or more leaves {len(left):,} of {np.count_nonzero(counts):,} "
        f"words, {percent(left.sum() / max(counts.sum(), 1), 0)} of the text."
    )


def by_preset(presets: Mapping[str, Mapping[str, Any]], option: str, label: str) -> About:
    """An option that a preset fills in."""
    return About(label=label, fold="Formula", unset=lambda c: presets[c.value("preset")][option])


MinCount = Annotated[int, About(least=1, preview=words_left, label="Least count", fold=FRONT)]
Window = Annotated[int, About(least=1, most=100, label="Words on each side", fold=FRONT)]
_PRESET_CHOICES = (
    Choice("tuned", meaning="better neighbours: near words count more, and PPMI is smoothed"),
    Choice("textbook", meaning="plain counts, PPMI and SVD, to check by hand"),
)


@dataclass(frozen=True)
class Embedding:
    """How words become vectors.

    Attributes:
        window: Tokens on each side that are contexts.
        min_count: Leave out rarer words. Default: by the corpus's size.
        dims: Dimensions to keep.
        preset: What the next five default to. tuned: sentence, harmonic, 0.75, 0.5, unit.
            textbook: document, flat, 1, 1, raw.
        within: What a window may not cross the end of.
        weighting: A context counts 1 (flat) or 1/distance (harmonic).
        smoothing: Raise the contexts' counts to this power in PPMI.
        power: Raise the singular values to this power.
        length: Scale vectors to unit length, or leave them.
        boundaries: Count <s> and </s> as contexts.
    """

    window: Window = 5
    min_count: Annotated[MinCount | None, About(offers=_suggestion)] = None
    dims: Dims = 100
    preset: Annotated[Literal["tuned", "textbook"], About(offers=_PRESET_CHOICES)] = "tuned"
    within: Annotated[
        Literal["sentence", "document"] | None, by_preset(_PRESETS, "within", "Keep within the")
    ] = None
    weighting: Annotated[
        Literal["flat", "harmonic"] | None, by_preset(_PRESETS, "weighting", "Weight by distance")
    ] = None
    smoothing: Annotated[
        float | None, About(least=0.1, most=1), by_preset(_PRESETS, "smoothing", "PPMI smoothing α")
    ] = None
    power: Annotated[
        float | None, About(least=0, most=1), by_preset(_PRESETS, "power", "Power of S")
    ] = None
    length: Annotated[
        Literal["unit", "raw"] | None, by_preset(_PRESETS, "length", "Vector length")
    ] = None
    boundaries: Annotated[bool, About(label="Count <s> and </s>", fold=MORE)] = False
    where: Where = None
    case: Case = False
    punctuation: Punctuation = True
    stop_words: StopWords = True
    stop_list: StopList = None
    seed: Seed = DEFAULT_SEED


def _recipe(options: Embedding, min_count: int) -> EmbeddingRecipe:
    given = asdict(replace(options, min_count=min_count, stop_list=written_out(options.stop_list)))
    preset = _PRESETS[given.pop("preset")]
    return EmbeddingRecipe(**given | {name: v for name, v in preset.items() if given[name] is None})


@effects(Makes("space"))
def embed(
    study: Study, corpus: CorpusName, *, name: str, options: Embedding, replace: Replace = False
) -> Result:
    """Build word vectors from the contexts that words occur in.

    Args:
        name: What to call the space.

    Example:
        workbench embed austen --name novels --replace
    """
    from workbench_analysis.vectors.contexts import ppmi

    claim = claim_name(study, WORD_SPACE, name, replace=replace)
    selection = study.select(corpus, options.where)
    choice = WordChoice(options.case, options.punctuation, options.stop_words, options.stop_list)
    recipe = _recipe(options, options.min_count or suggested_min_count(choice.counts(selection)))
    vocabulary, counts = recipe.count(selection, study.progress)
    if not counts.nnz:
        raise WorkbenchError(
            f"No two words of count {recipe.min_count:,} or more share a window.",
            "Give a lower --min-count or a wider --window.",
        )

    def reduce(progress: Progress) -> tuple[int | None, Sparse, TypicalContexts, Floats, Floats]:
        nonlocal counts
        progress("Weighting contexts", 0, None)
        pairs = round(counts.data.sum(dtype=np.float64)) if recipe.weighting == "flat" else None
        weights = ppmi(counts, recipe.smoothing)
        progress("Choosing typical contexts", 0, None)
        typical = typical_contexts(counts, weights)
        del counts  # Its indices are shared with the weights, and are about to change.
        weights.eliminate_zeros()
        is_unit = recipe.length == "unit"
        reduced = reduce_rows(weights, recipe.dims, recipe.power, is_unit, recipe.seed, progress)
        return pairs, weights, typical, *reduced

    pairs, weights, typical, vectors, values = attended(reduce, study.progress)
    saved = WordSpace.save(claim, selection, recipe, vocabulary, vectors, typical)
    made = spectrum(
        {"space": name, **saved.summary, **({} if pairs is None else {"pairs": pairs})},
        values,
        weights,
        definition=recipe.definition(),
        notices=fewer_dimensions(recipe.dims, len(values)),
        headline=f"{len(vocabulary.words):,} words in {len(values)} dimensions",
    )
    return opened_on_similar_words(study, made)


def spectrum(summary: dict[str, Any], values: Floats, weights: Sparse, **rest: Any) -> Result:
    """A result whose rows are an SVD's dimensions."""
    total = np.einsum("i,i->", weights.data, weights.data, dtype=np.float64)
    kept = (np.cumsum(np.square(values, dtype=np.float64)) / total).clip(max=1)
    dimensions = range(1, len(values) + 1)
    rows = zip(dimensions, values.tolist(), kept.tolist(), strict=True)
    columns = ("dimension", "singular_value", "squares_kept")
    return Result(
        summary,
        columns,
        Rows.of(dict(zip(columns, row, strict=True)) for row in rows),
        formats={"squares_kept": ".1%"},
        bar="singular_value",
        plot=Plot("dimension", "singular value", [Series("S", dimensions, values.tolist())]),
        **rest,
    )


def thresholds(study: Study, corpus: CorpusName, *, scope: Scope) -> Result:
    """Show how many words each --min-count would leave.

    Example:
        workbench thresholds austen
    """
    choice = WordChoice(scope.case, scope.punctuation, scope.stop_words, scope.stop_list)
    counts = choice.counts(study.select(corpus, scope.where))
    suggested = suggested_min_count(counts)
    rows = [
        Row({"min_count": least, "words": len(left), "text": float(left.sum() / counts.sum())})
        for least in sorted({*_THRESHOLDS, suggested})
        if len(left := counts[counts >= least])
    ]

    def with_threshold(row: Row) -> Call:
        same = {name: study.current.value(name) for name in ("corpus", "where", *asdict(choice))}
        return Call(embed, **same, min_count=row["min_count"])

    return Result(
        {"default": suggested},
        (
            ResultColumn("min_count", caption="least count"),
            ResultColumn("words", caption="words left"),
            ResultColumn("text", caption="share of the text"),
        ),
        Rows.of(rows),
        "`text` is the share of tokens that those words make up. `embed` takes the default.",
        formats={"text": ".1%"},
        bar="words",
        actions=[Action(Key.VECTORS, "make vectors", with_threshold, "form")],
    )
