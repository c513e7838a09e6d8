"""Keywords: what sets one body of text apart from another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from workbench.commands.about import MORE, About, given
from workbench.commands.call import Call
from workbench.commands.options import CorpusName, Positive
from workbench.corpus.groups import group_documents
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.compare.comparison import Sides, WordList, choose_sides
from workbench.features.explore.concordance import kwic
from workbench.features.explore.previews import lines_preview
from workbench.features.explore.worked_example import filled_in
from workbench.features.scope import Scope, left_out, word_switches
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Block, Result, Row, Rows
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.counts.keyness import Contrast, ranks_among
from workbench_analysis.counts.ngrams import spelled
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.query.parser import exact_query
from workbench_data.errors import WorkbenchError

_DEFINITION = """\
A word occurs a times in the target's A tokens, and b times in the reference's B.

log likelihood  2 Σ O ln(O / E) over the cells a, A - a, b and B - b. By chance, 1 word in 100 \
passes 6.63, and 1 in 10,000 passes 15.13.
log ratio       log2((a / A) / (b / B)), with 0.5 for a count of 0. Each 1 is a doubling.
rank            1 + the number of commoner words on that side.

Hiding punctuation or stop words hides rows, and changes no score."""
_CAPTIONS = {"count": "here", "ref_count": "there", "ref_rank": "rank there"}
_FORMATS = {"log_likelihood": ",.1f", "log_ratio": "+.2f", "per_million": ",.1f"}


@dataclass(frozen=True)
class Reference:
    """
    Attributes:
        against: Only the reference's documents that meet a condition.
        counts: Compare with this file, which has a word and its count on each line.
        total: The size of the text behind a list that is cut short. Default: its counts' sum.
        encoding: The list's encoding, if it is not recognised.
    """

    against: Annotated[
        str | None, About(label="Against where", takes="condition", unset="the rest")
    ] = None
    counts: Annotated[Path | None, About(label="Or a word-count file", fold=MORE)] = None
    total: Annotated[
        int | None,
        About(
            least=1, most=10**15, label="Words behind that file", fold=MORE, applies=given("counts")
        ),
    ] = None
    encoding: Annotated[str | None, About(fold=MORE, applies=given("counts"))] = None


def keywords(
    study: Study,
    corpus: CorpusName,
    reference: CorpusName | None = None,
    *,
    scope: Scope,
    other: Reference,
    n: Annotated[int, About(least=1, most=3, label="Words in a row")] = 1,
    direction: Annotated[Literal["more", "less"], About(label="Words that it uses")] = "more",
    measure: Annotated[
        Literal["log-likelihood", "log-ratio"], About(label="Rank by")
    ] = "log-likelihood",
    min_count: Annotated[Positive, About(label="Seen at least", fold=MORE)] = 1,
) -> Result:
    """Find the words that set a corpus, or a part of one, apart from another.

    Args:
        reference: The corpus to compare with. Default: the rest of the same one.
        n: Words in each n-gram.
        direction: List the words that the corpus uses more than the reference does, or less.
        measure: Rank by the strength of the evidence, or by the size of the difference.
        min_count: The least count on the side where a word is commoner.

    Example:
        workbench keywords movie-sentences --where label=pos
        workbench keywords shakespeare brown --no-punctuation
    """
    if other.counts and (reference or other.against):
        raise WorkbenchError("--counts is a reference of its own.", "Leave out the other one.")
    if other.total and not other.counts:
        raise WorkbenchError("--total is the size of a word-count list.", "Name it with --counts.")
    source = WordList(other.counts, other.encoding, other.total) if other.counts else reference
    sides = choose_sides(study, corpus, scope.where, source, other.against)
    both, set_aside = sides.counted(study, n, scope.case)

    sign = 1 if direction == "more" else -1
    kept = (sign * both.excess() > 0) & ((both.target if sign > 0 else both.reference) >= min_count)
    allowed = scope.counted_words(
        sides.target, further=both.words[len(sides.target.vocabulary.words) :]
    )
    if allowed is not None:
        kept &= allowed[both.grams].all(axis=1)
    listed = both.take(kept)
    scores = listed.log_likelihood() if measure == "log-likelihood" else sign * listed.log_ratio()
    ranking = Ranking(scores, listed.grams, both.words, sides.target.language)
    ordered = np.sort(both.target), np.sort(both.reference)
    numbers: dict[str, Callable[[Contrast], Ints | Floats]] = {
        "count": lambda some: some.target,
        "ref_count": lambda some: some.reference,
        "log_likelihood": Contrast.log_likelihood,
        "log_ratio": Contrast.log_ratio,
    }

    lines = Call(kwic, corpus=corpus, where=sides.target.where, case=scope.case)

    def fetch(places: Sequence[int]) -> list[Row]:
        some = listed.take(ranking.at(places))
        values = {name: measured(some).tolist() for name, measured in numbers.items()}
        values["rank"] = _ranks(some.target, ordered[0])
        values["ref_rank"] = _ranks(some.reference, ordered[1])
        rows = []
        for place, gram in enumerate(some.grams.tolist()):
            tokens = [both.words[word] for word in gram]
            rows.append(
                Row(
                    {"ngram": " ".join(tokens)} | {name: v[place] for name, v in values.items()},
                    opens=(
                        opens := lines.changed(query=exact_query(tokens, sides.target.language))
                    ),
                    preview=lines_preview(study, opens, " ".join(tokens)),
                    word=" ".join(tokens),
                    detail=partial(_workings, sides, some, place),
                )
            )
        return rows

    def column(name: str) -> Any:
        return numbers[name](listed)[ranking.order()]

    columns: dict[str, Callable[[], Any]] = {
        "ngram": lambda: spelled(listed.grams[ranking.order()], both.words),
        **{name: partial(column, name) for name in numbers},
    }
    call, (ours, theirs) = study.current, sides.names
    turned = "less" if sign > 0 else "more"
    actions = [
        Action(None, f"words that are used {turned}", call.changed(direction=turned), "replace"),
        Action(Key.METHOD, "other method", call.cycled("measure"), "replace"),
        Action(Key.NGRAM, "n-gram size", call.cycled("n", (1, 2, 3)), "replace"),
        *_next_group(call, sides.target),
        *word_switches(call),
    ]
    if isinstance(side := sides.reference, Selection):
        actions.insert(0, Action(Key.WORD, "find in reference", partial(_same_lines_in, side)))
    return Result(
        {"target": ours, "target_size": both.target_size}
        | {"reference": theirs, "reference_size": both.reference_size},
        [
            ResultColumn(name, caption=_CAPTIONS.get(name, ""))
            for name in (*columns, "rank", "ref_rank")
        ],
        Rows(len(ranking), fetch, columns),
        _DEFINITION,
        _notices(sides, both, set_aside),
        headline=f"{direction} in {ours} than in {theirs}{left_out(call)}",
        empty=f"Nothing is used {direction} here than in the reference, this often.",
        formats=_FORMATS,
        bar=measure.replace("-", "_"),
        actions=actions,
    )


def _same_lines_in(side: Selection, row: Row) -> Call | None:
    return row.opens and row.opens.changed(corpus=side.corpus.name, where=side.where)


def _ranks(counts: Ints, ordered: Ints) -> list[int | None]:
    pairs = zip(counts.tolist(), ranks_among(counts, ordered).tolist(), strict=True)
    return [rank if count else None for count, rank in pairs]


def _next_group(call: Call, target: Selection) -> list[Action]:
    """A key that steps the target through the labels, titles or years."""

    def step(_: Row) -> Call:
        groups = group_documents(target.whole)
        conditions = list(map(groups.condition, range(len(groups.values))))
        now = conditions.index(target.where) if target.where in conditions else -1
        return call.changed(where=conditions[(now + 1) % len(conditions)])

    return [Action(Key.NEXT, "next group", step, "replace")]


def _notices(sides: Sides, both: Contrast, set_aside: int) -> list[str]:
    notices = []
    if isinstance(other := sides.reference, Selection):
        ours, theirs = sides.target.language, other.language
        if ours.code != theirs.code:
            notices.append(f"One side is in {ours.name}, and the other in {theirs.name}.")
    if shared := sides.shared_documents:
        notices.append(f"Both sides hold {shared:,} of the same documents, which lowers scores.")
    if isinstance(sides.reference, WordList):
        least = int(both.reference[both.reference > 0].min(initial=both.reference_size))
        if least > 1:
            notices.append(
                f"The list stops at a count of {least:,}. What it lacks counts as 0, and so may "
                "score too high."
            )
    if set_aside:
        notices.append(
            f"The sides were cut into tokens by different rules, so {set_aside:,} entries with "
            "signs that only one side has are left out."
        )
    return notices


def _workings(sides: Sides, some: Contrast, place: int) -> list[Block]:
    one = some.take(np.array([place]))
    counts = int(one.target[0]), int(one.reference[0])
    sizes = one.target_size, one.reference_size
    table = [
        {"side": name, "count": count, "of": size, "per_million": 1e6 * count / size}
        for name, count, size in zip(sides.names, counts, sizes, strict=True)
    ]
    rates = " / ".join(f"({c or 0.5:,}/{size:,})" for c, size in zip(counts, sizes, strict=True))
    return [
        table,
        f"log ratio = log2({rates}) = {one.log_ratio()[0]:+.3f}\n"
        + filled_in(one.tables, "log-likelihood"),
    ]
