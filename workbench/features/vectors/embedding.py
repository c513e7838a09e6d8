"""Building word vectors: context counts, then PPMI, then SVD."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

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
from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.stop_lists import written_out
from workbench.corpus.study import Study
from workbench.features.scope import Scope
from workbench.models.kinds import WORD_SPACE
from workbench.models.saving import claim_name
from workbench.models.word_space import (
    Dims,
    EmbeddingRecipe,
    WordChoice,
    WordSpace,
    fewer_dimensions,
)
from workbench.results.keys import Key
from workbench.results.result import Action, Plot, Result, Row, Rows, Series
from workbench_analysis.arrays import Floats
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.vectors.embedding import reduce_rows, typical_contexts
from workbench_analysis.vectors.vocabulary import suggested_min_count
from workbench_data.errors import WorkbenchError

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


def words_left(study: Study, call: Call) -> str:
    """What the threshold in an options form would leave."""
    selection = study.select(call.value("corpus"), call.value("where"))
    choice = WordChoice(*map(call.value, ("case", "punctuation", "stop_words", "stop_list")))
    counts = choice.counts(selection)
    least = call.value("min_count") or suggested_min_count(counts)
    left = counts[counts >= least]
    return (
        f"A count of {least:,} or more leaves {len(left):,} of {np.count_nonzero(counts):,} "
        f"words, {left.sum() / max(counts.sum(), 1):.0%} of the text."
    )


MinCount = Annotated[int, About(least=1, preview=words_left)]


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

    window: Annotated[int, About(least=1, most=100)] = 5
    min_count: MinCount | None = None
    dims: Dims = 100
    preset: Literal["tuned", "textbook"] = "tuned"
    within: Literal["sentence", "document"] | None = None
    weighting: Literal["flat", "harmonic"] | None = None
    smoothing: Annotated[float, About(least=0.1, most=1)] | None = None
    power: Annotated[float, About(least=0, most=1)] | None = None
    length: Literal["unit", "raw"] | None = None
    boundaries: bool = False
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
    selection.check_room("Building word vectors", 11)
    choice = WordChoice(options.case, options.punctuation, options.stop_words, options.stop_list)
    recipe = _recipe(options, options.min_count or suggested_min_count(choice.counts(selection)))
    vocabulary, counts = recipe.count(selection, study.progress)
    if not counts.nnz:
        raise WorkbenchError(
            f"No two words of count {recipe.min_count:,} or more share a window.",
            "Give a lower --min-count or a wider --window.",
        )
    pairs = round(counts.data.sum(dtype=np.float64)) if recipe.weighting == "flat" else None
    study.progress("Weighting contexts", 0, None)
    weights = ppmi(counts, recipe.smoothing)
    typical = typical_contexts(counts, weights)
    del counts  # Its indices are shared with the weights, and are about to change.
    weights.eliminate_zeros()
    vectors, values = reduce_rows(
        weights, recipe.dims, recipe.power, recipe.length == "unit", recipe.seed, study.progress
    )
    saved = WordSpace.save(claim, selection, recipe, vocabulary, vectors, typical)
    return spectrum(
        {"space": name, **saved.summary, **({} if pairs is None else {"pairs": pairs})},
        values,
        weights,
        definition=recipe.definition(),
        notices=fewer_dimensions(recipe.dims, len(values)),
        headline=f"{len(vocabulary.words):,} words in {len(values)} dimensions",
        actions=space_keys(name),
    )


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
        plot=Plot("dimension", "singular value", [Series("S", dimensions, values.tolist())]),
        **rest,
    )


def space_keys(name: str) -> list[Action]:
    """The ways on from a space of words."""
    return [
        Action(Key.SIMILAR, "similar words", call_named("similar", space=name)),
        Action(None, "analogy", call_named("analogy", space=name)),
        Action(None, "clusters", call_named("cluster", source=name)),
        Action(Key.VECTORS, "vectors", call_named("vectors", space=name)),
    ]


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
    return Result(
        {"default": suggested},
        ("min_count", "words", "text"),
        Rows.of(rows),
        "`text` is the share of tokens that those words make up. `embed` takes the default.",
        formats={"text": ".1%"},
    )
