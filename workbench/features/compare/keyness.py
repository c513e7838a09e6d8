"""Keywords: what sets one body of text apart from another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from workbench.commands.about import MORE, About, Choice, given
from workbench.commands.call import Call
from workbench.commands.options import CorpusName, Positive
from workbench.corpus.conditions import without_last_equality
from workbench.corpus.groups import divided, group_documents
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tallies import at_length, ranking_in
from workbench.corpus.terms import Terms
from workbench.features.compare.commoner_side import CommonerSide
from workbench.features.compare.comparison import Compared, Sides, WordList, choose_sides
from workbench.features.counted import Counted, counted_keys, noun_for, subject_of
from workbench.features.explore import evenness as even
from workbench.features.explore.concordance import kwic
from workbench.features.explore.evenness import DP, RANGE, Evenness
from workbench.features.explore.previews import lines_preview
from workbench.features.explore.worked_example import filled_in
from workbench.features.scope import Scope, left_out, word_switches
from workbench.results.columns import Kind, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import PAGE, Block, Places, Row, Rows
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.counts.dispersion import Dispersion
from workbench_analysis.counts.keyness import Contrast, ranks_among
from workbench_analysis.counts.ngrams import spelled
from workbench_analysis.stream import LEMMA
from workbench_data.errors import WorkbenchError

_DEFINITION = f"""\
A word occurs a times in the target's A tokens, and b times in the reference's B.

log likelihood  2 Σ O ln(O / E) over the cells a, A - a, b and B - b. By chance, 1 word in 100 \
passes 6.63, and 1 in 10,000 passes 15.13.
adjusted        log likelihood / bunching, so that one book's names do not stand for many books.
log ratio       log2((a / A) / (b / B)), with 0.5 for a count of 0. Each 1 is a doubling.
rank            1 + the number of commoner words on that side.

Dispersion is measured on the side where the word is commoner. It occurs f times there, and v \
times in a part that has the share s of the tokens.

{even.DEFINITION}
bunching = Σ (v - f s)² / (f (1 - Σ s²)), kept between 1 and f. It is about 1 for a word that \
falls by chance, and about f for one that is all in one part.

Hiding punctuation or stop words hides rows, and changes no score. With one part of speech, A and \
B are still all the tokens."""
_MEASURES = (
    Choice("adjusted", "adjusted log-likelihood", "favours words that are spread through the text"),
    Choice("log-likelihood", "log-likelihood", "the weight of the evidence, wherever it falls"),
    Choice("log-ratio", "log ratio", "the size of the difference; favours rare words"),
)
_CAPTIONS = {"count": "here", "ref_count": "there", "ref_rank": "rank there"}
_KINDS: dict[str, Kind] = {"ngram": str, "count": int, "ref_count": int}
_KINDS |= dict.fromkeys(("log_likelihood", "log_ratio", "adjusted"), float)
_FORMATS = {"log_likelihood": ",.1f", "adjusted": ",.1f", "log_ratio": "+.2f"}
_FORMATS |= {"per_million": ",.1f", **even.FORMATS}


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
    counted: Counted,
    n: Annotated[int, About(least=1, most=3, label="Words in a row")] = 1,
    direction: Annotated[Literal["more", "less"], About(label="Words that it uses")] = "more",
    measure: Annotated[
        Literal["adjusted", "log-likelihood", "log-ratio"], About(label="Rank by", offers=_MEASURES)
    ] = "adjusted",
    min_count: Annotated[Positive, About(label="Seen at least", fold=MORE)] = 1,
    evenness: Evenness,
) -> Result:
    """Find the words that set a corpus, or a part of one, apart from another.

    Args:
        reference: The corpus to compare with. Default: the rest of the same one.
        n: Words in each n-gram.
        direction: List the words that the corpus uses more than the reference does, or less.
        measure: Rank by the strength of the evidence, adjusted for bunching in a few documents or
            not, or by the size of the difference.
        min_count: The least count on the side where a word is commoner.

    Example:
        workbench keywords movie-sentences --where label=pos
        workbench keywords shakespeare brown --no-punctuation
        workbench keywords brown --where label=romance --attribute lemma --pos VERB
    """
    if other.counts and (reference or other.against):
        raise WorkbenchError("--counts is a reference of its own.", "Leave out the other one.")
    if other.total and not other.counts:
        raise WorkbenchError("--total is the size of a word-count list.", "Name it with --counts.")
    source = WordList(other.counts, other.encoding, other.total) if other.counts else reference
    sides = choose_sides(study, corpus, scope.where, source, other.against)
    terms = counted.terms(sides.target, scope.case, study.progress)
    compared = sides.counted(terms, n, target_leads=direction == "more")
    both = compared.both
    side = CommonerSide(sides, terms, both, direction == "more", evenness.by)
    if side.partition is None and evenness.is_asked_for:
        raise WorkbenchError(
            "A word-count list has no parts, so the words that it has more of have no dispersion.",
            "Leave out --by, --min-range, --max-dp and --sort.",
        )

    kept = side.ngrams.counts >= min_count
    if (shown := sides.shown(terms, both.words, scope)) is not None:
        kept &= shown[side.ngrams.grams].all(axis=1)
    listed, measured = side.contrast.take(kept), cache(lambda: side.dispersion.take(kept))
    numbers: dict[str, Callable[[Contrast, Callable[[], Dispersion]], Ints | Floats]] = {
        "count": lambda some, _: some.target,
        "ref_count": lambda some, _: some.reference,
        "log_likelihood": lambda some, _: some.log_likelihood(),
        "log_ratio": lambda some, _: some.log_ratio(),
        "rank": lambda some, _: _ranks(some.target, ordered(0), compared.left_out[0]),
        "ref_rank": lambda some, _: _ranks(some.reference, ordered(1), compared.left_out[1]),
        "range": lambda _, spread: spread().range,
        "dp": lambda _, spread: spread().dp,
        "adjusted": lambda some, spread: some.adjusted(spread().bunching),
    }
    if side.partition is None:
        del numbers["range"], numbers["dp"]
    ranked_by = measure.replace("-", "_")
    if measure == "adjusted":
        measured()  # It reads the text, and so reports its own progress.
    scoring = partial(numbers[ranked_by], listed, measured)
    scores = at_length(sides.target, "Scoring", len(listed.grams), scoring)
    scores = -scores if (measure, direction) == ("log-ratio", "less") else scores
    ranking = ranking_in(sides.target, scores, listed.grams, both.words)
    ordered = cache(lambda side: np.sort((both.target, both.reference)[side]))
    lines = Call(kwic, corpus=corpus, where=sides.target.where, case=scope.case)

    def fetch(places: Sequence[int]) -> list[Row]:
        indices = ranking.at(places)
        some, needs_all = listed.take(indices), measured.cache_info().currsize or len(places) > PAGE
        spread = measured().take(indices) if needs_all else side.dispersion_of(some)
        values = {name: number(some, lambda: spread).tolist() for name, number in numbers.items()}
        rows = []
        for place, gram in enumerate(some.grams.tolist()):
            tokens = [both.words[word] for word in gram]
            rows.append(
                Row(
                    {"ngram": " ".join(tokens)} | {name: v[place] for name, v in values.items()},
                    opens=(opens := lines.changed(query=terms.query(tokens))),
                    preview=lines_preview(study, opens, " ".join(tokens)),
                    word=subject_of(terms, tokens),
                    detail=partial(_workings, sides, side, some, spread, place),
                )
            )
        return rows

    ranked = cache(lambda: listed.take(ranking.order()))
    ranked_spread = cache(lambda: measured().take(ranking.order()))

    def part(name: str, places: Places) -> Any:
        values = numbers[name](ranked().take(places), lambda: ranked_spread().take(places))
        return values.tolist() if values.dtype == object else values

    word_array = cache(lambda: np.array(both.words, object))
    columns: dict[ResultColumn, Callable[[Places], Any]] = {
        _column("ngram", measure): lambda at: spelled(ranked().grams[at], word_array()),
        **{_column(name, measure): partial(part, name) for name in numbers},
    }
    rows = Rows.by_column(len(ranking), fetch, columns)
    if evenness.rearranges:
        rows = rows.at(evenness.places(ranked_spread()))
    call, (ours, theirs) = study.current, sides.names
    turned = "less" if direction == "more" else "more"
    actions = [
        Action(None, f"words that are used {turned}", call.changed(direction=turned), "replace"),
        Action(Key.METHOD, "other method", call.cycled("measure"), "replace"),
        Action(Key.NGRAM, "n-gram size", call.cycled("n", (1, 2, 3)), "replace"),
        *_other_groups(call, sides.target),
        *word_switches(call),
        *counted_keys(call, terms),
        *(even.parts_keys(call, side.partition) if side.partition else ()),
    ]
    if isinstance(there := sides.reference, Selection):
        actions.insert(0, Action(Key.WORD, "find in reference", partial(_same_lines_in, there)))
    names = ["ngram", *numbers]
    if study.interactive and measure == "adjusted":  # A narrow screen hides the last column.
        names[names.index("log_likelihood")], names[-1] = "adjusted", "log_likelihood"
    kind = f"{noun_for(terms, n)} " if terms.layers else ""
    return Result(
        {"target": ours, "target_size": both.target_size}
        | {"reference": theirs, "reference_size": both.reference_size, "measure": measure}
        | terms.summary
        | (even.summary(side.partition) if side.partition else {}),
        [_column(name, measure) for name in names],
        rows,
        _DEFINITION,
        _notices(sides, terms, compared, min_count),
        headline=f"{kind}{direction} in {ours} than in {theirs}{evenness}{left_out(call)}",
        empty=evenness.advice
        or f"Nothing is used {direction} here than in the reference, this often.",
        formats=_FORMATS,
        bar=ranked_by,
        actions=actions,
    )


def _column(name: str, measure: str) -> ResultColumn:
    """A table has room for the ranks or for the adjusted score. Exports have both."""
    spare = ("rank", "ref_rank") if measure == "adjusted" else ("adjusted",)
    if name in (RANGE, DP):
        return RANGE if name == RANGE else DP
    caption = _CAPTIONS.get(name, "")
    return ResultColumn(name, _KINDS.get(name), caption=caption, is_for_export=name in spare)


def _same_lines_in(side: Selection, row: Row) -> Call | None:
    return row.opens and row.opens.changed(corpus=side.corpus.name, where=side.where)


def _ranks(counts: Ints, ordered: Ints, left_out: Ints) -> np.ndarray[Any, Any]:
    """None for a count of 0."""
    ranks = ranks_among(counts, ordered, left_out).astype(object)
    ranks[counts == 0] = None
    return ranks


def _other_groups(call: Call, target: Selection) -> list[Action]:
    """Keys that step the target through its neighbours, such as the speakers of its play."""

    def step(by: int, _: Row) -> Call:
        wider, field = without_last_equality(target.where)
        groups = group_documents(divided(replace(target, where=wider), field), field)
        known = [at for at, value in enumerate(groups.values) if value is not None]
        conditions = list(map(groups.condition, known or [0]))
        now = conditions.index(target.where) if target.where in conditions else min(-by, 0)
        return call.changed(where=conditions[(now + by) % len(conditions)])

    return [
        Action(Key.NEXT, "next group", partial(step, 1), "replace"),
        Action(Key.PREVIOUS, "previous", partial(step, -1), "replace"),
        Action(Key.COMPARE, "compare with", call, "form"),
    ]


def _notices(sides: Sides, terms: Terms, compared: Compared, min_count: int) -> list[str]:
    both, set_aside, notices = compared.both, compared.set_aside, terms.coverage.notices()
    if compared.floor > min_count:
        notices.append(
            f"Among so many, only those seen at least {compared.floor:,} times on the side where "
            "they are commoner are listed. Their scores and ranks are exact."
        )
    if isinstance(other := sides.reference, Selection):
        notices += [
            f"In the reference: {notice[:1].lower()}{notice[1:]}"
            for notice in replace(terms, selection=other).coverage.notices()
        ]
        ours, theirs = sides.target.language, other.language
        if ours.code != theirs.code:
            notices.append(f"One side is in {ours.name}, and the other in {theirs.name}.")
    if shared := sides.shared_documents:
        notices.append(f"Both sides hold {shared:,} of the same documents, which lowers scores.")
    if isinstance(sides.reference, WordList):
        if terms.attribute == LEMMA:
            notices.append(f"The entries of {sides.reference.path.name} are taken to be lemmas.")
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


def _workings(
    sides: Sides, side: CommonerSide, some: Contrast, spread: Dispersion, place: int
) -> list[Block]:
    one = some.take(np.array([place]))
    counts = int(one.target[0]), int(one.reference[0])
    sizes = one.target_size, one.reference_size
    table = [
        {"side": name, "count": count, "of": size, "per_million": 1e6 * count / size}
        for name, count, size in zip(sides.names, counts, sizes, strict=True)
    ]
    rates = " / ".join(f"({c or 0.5:,}/{size:,})" for c, size in zip(counts, sizes, strict=True))
    evidence, bunching = one.log_likelihood()[0], spread.bunching[place]
    formulas = (
        f"adjusted = log-likelihood {evidence:,.2f} / bunching {bunching:,.3f} "
        f"= {evidence / bunching:,.2f}\n"
        f"log ratio = log2({rates}) = {one.log_ratio()[0]:+.3f}\n"
        + filled_in(one.tables, "log-likelihood")
    )
    if side.partition is None:
        return [table, formulas]
    by_part = side.counts_by_part(one.grams[0])
    return [table, formulas, *even.dispersion_workings(side.partition, by_part)]
