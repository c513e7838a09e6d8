"""Making n-gram language models, and looking inside them."""

import dataclasses
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, cast

import numpy as np

from workbench.commands.about import About, Choice, given
from workbench.commands.call import Call
from workbench.commands.effects import Makes, Writes, effects
from workbench.commands.options import Case, CorpusName, Overwrite, Replace, Where
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.lm.generation import generate
from workbench.features.lm.playground import backoff, next_words, playground
from workbench.features.lm.scoring import figures, perplexity, surprises, zero_notices
from workbench.files.writing import new_file
from workbench.models.held_out import TestEvery, hold_out
from workbench.models.kinds import LM
from workbench.models.lm import FORMATS, LanguageModel, ModelName
from workbench.models.saving import claim_name
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, ColumnParts, Result, Row, Rows
from workbench.results.tables import shown
from workbench_analysis.arrays import Ints
from workbench_analysis.counts.ngrams import spelled
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.lm.perplexity import score
from workbench_analysis.lm.smoothing import FIXED_DISCOUNTS, HIGHEST_ORDER, Smoothing, estimate
from workbench_analysis.lm.vocabulary import MARKS
from workbench_data.errors import WorkbenchError

_DEFINITIONS = {
    "kneser-ney": "Interpolated modified Kneser-Ney: P(w | h) = (c(h w) - D) / c(h) + back-off(h) "
    "× P(w | h less its first word). D depends on whether c is 1, 2 or more. Below the top order, "
    "c is the number of different words seen before the n-gram.",
    "add-k": "Add-k: P(w | h) = (c(h w) + k) / (c(h) + k V), where V counts the words, </s> and "
    "<unk>.",
    "none": "Unsmoothed: P(w | h) = c(h w) / c(h).",
}
_SMOOTHINGS = (
    Choice("kneser-ney", "Kneser-Ney", "predicts best; falls back on shorter n-grams"),
    Choice("add-k", meaning="adds k to every count; with 1 it is Laplace's"),
    Choice("none", meaning="plain shares of the counts; generates most fluently"),
)
_DISCOUNTS = tuple(
    ResultColumn(f"d{count}", caption=caption)
    for count, caption in enumerate(("D1", "D2", "D3+"), 1)
)
_FACTS = {
    "training_tokens": "tokens learnt from",
    "vocabulary": "different words",
    "k": "added to each count",
    "perplexity": "held-out perplexity",
    "perplexity_known": "over known words",
    "unknown_rate": "unknown words",
}
_SENTENCES = 20


@effects(Makes("lm"))
def lm(
    study: Study,
    corpus: CorpusName,
    *,
    name: str,
    order: Annotated[int, About(least=1, most=HIGHEST_ORDER, label="Words in each n-gram")] = 3,
    smoothing: Annotated[Smoothing, About(offers=_SMOOTHINGS)] = "kneser-ney",
    k: Annotated[float | None, About(label="Add k", applies=given("smoothing", "add-k"))] = None,
    test_every: Annotated[TestEvery, About(label="Hold out 1 sentence in")] = 0,
    where: Where = None,
    case: Case = False,
    replace: Replace = False,
) -> Result:
    """Make an n-gram language model, with sentence marks and punctuation as tokens.

    Args:
        name: The name to store it under.
        order: Words in each n-gram.
        smoothing: How unseen n-grams get their share.
        k: What add-k smoothing adds to each count; 1 unless given.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
    """
    if k is not None and smoothing != "add-k":
        raise WorkbenchError("--k belongs to add-k smoothing.", "Add --smoothing add-k.")
    claim = claim_name(study, LM, name, replace=replace)
    selection = study.select(corpus, where)
    selection.check_room(f"A model of order {order}", max(18 * order - 22, 10))
    training, held = hold_out(LM.name, selection, selection.stream(case=case), test_every)
    k = 1.0 if k is None else k
    made = estimate(training, order, smoothing, k, study.progress)
    summary: dict[str, Any] = {
        "order": order,
        "smoothing": smoothing,
        **({"k": k} if smoothing == "add-k" else {}),
        "training_tokens": len(training),
        "vocabulary": len(made.model.vocabulary) - len(MARKS),
    }
    notices = [_too_small(made.fixed_discounts)] if made.fixed_discounts else []
    if held:
        scores = score(made.model, held.stream, study.progress)
        summary |= figures(scores)
        notices += zero_notices(name, scores)
    tokenisation = Tokenisation.of_corpus(selection, case=case)
    LanguageModel.save(
        claim,
        selection,
        made.model,
        held,
        tokenisation=tokenisation,
        summary=summary,
        notices=notices,
    )
    return study.run(Call(lm_summary, model=name))


def _too_small(orders: Sequence[int]) -> str:
    return (
        f"The text is too small or too repetitive to estimate discounts for order "
        f"{', '.join(map(str, orders))}, so counts of 1, 2 and more are discounted by "
        f"{', '.join(map(str, FIXED_DISCOUNTS))} there."
    )


def lm_summary(study: Study, model: ModelName) -> Result:
    """Show a language model's size, discounts and held-out perplexity.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench lm-summary austen3
    """
    opened = LanguageModel.open(study, model)
    summary, details = opened.summary, opened.details
    columns = (
        "order",
        ResultColumn("ngrams", caption="n-grams"),
        *(_DISCOUNTS if opened.smoothing == "kneser-ney" else ()),
    )
    rows = [
        Row(
            {str(column): level[column] for column in columns},
            opens=Call(lm_ngrams, model=model, n=level["order"]),
        )
        for level in details.levels
    ]
    held_out = (
        [Action(Key.MISTAKES, "mistakes: what surprised it", Call(surprises, model=model))]
        if opened.is_tested
        else []
    )
    smoothing = next(each for each in _SMOOTHINGS if each.value == opened.smoothing)
    result = Result(
        {"name": model, **summary},
        columns,
        Rows.of(rows),
        _DEFINITIONS[opened.smoothing],
        notices=[*details.notices, *opened.model.notices],
        headline=f"{details.order}-grams, smoothing: {smoothing.name or smoothing.value}",
        formats=FORMATS,
        bar="ngrams",
        actions=[
            Action(Key.TYPE, "type a text", Call(playground, model=model)),
            Action(Key.MORE, "more sentences", Call(generate, model=model, count=_SENTENCES)),
            Action(Key.NGRAM, "n-grams", Call(lm_ngrams, model=model)),
            *held_out,
            Action(Key.SCORES, "scores: perplexity", Call(perplexity, model=model), "form"),
            Action(None, "write an ARPA file", Call(arpa, model=model), "form"),
        ],
    )
    if study.interactive:
        result.panels = _panels(study, opened, result)
    return result


def _panels(study: Study, opened: LanguageModel, orders: Result) -> list[Panel]:
    model, summary = opened.name, opened.summary
    explained = Call(surprises, model=model) if opened.is_tested else None
    facts = [
        Row(
            {"what": what, "value": shown(summary[name], name, FORMATS) or "infinite"},
            opens=explained if name in FORMATS else Call(lm_ngrams, model=model, n=1),
        )
        for name, what in _FACTS.items()
        if name in summary
    ]
    if not opened.is_tested:
        facts.append(Row({"what": "perplexity", "value": "no text held out"}))
    sentences = study.run(Call(generate, model=model, count=_SENTENCES, max_words=25))
    openings = study.run(Call(next_words, model=model))
    return [
        Panel("the model", ("what", ResultColumn("value", align="right")), Rows.of(facts)),
        Panel.of("likeliest first words", openings, "word", "probability"),
        dataclasses.replace(Panel.of("what it counted", orders, is_wide=True), headings=True),
        Panel.of("sentences that it makes up", sentences, is_wide=True),
    ]


def lm_ngrams(
    study: Study,
    model: ModelName,
    *,
    n: Annotated[int | None, About(least=1, label="Words in each n-gram")] = None,
) -> Result:
    """List a model's n-grams with their counts and probabilities, commonest first.

    Args:
        n: Words in each n-gram; the model's order unless given.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench lm-ngrams austen3 --n 2
    """
    opened = LanguageModel.open(study, model)
    ngrams = opened.ngrams
    length = n or ngrams.order
    if length > ngrams.order:
        raise WorkbenchError(f"{model!r} has no {length}-grams.", f"Its order is {ngrams.order}.")
    order = ngrams.orders[length - 1]
    seen = np.flatnonzero(order.counts)
    counts, spelt = order.counts[seen].astype(np.int64), ngrams.spell(length, seen)
    ranking = Ranking(counts, spelt, ngrams.vocabulary.words, opened.tokenisation.rules)

    # Only Kneser-Ney makes use of the orders below its highest.
    is_passed_over = np.isinf(order.totals).repeat(np.diff(order.level.bounds))[seen]
    word_array = cache(lambda: np.array(ngrams.vocabulary.words, object))

    def probabilities(indices: Ints) -> list[float | None]:
        values = ngrams.of_last_words(spelt[indices]).astype(object)
        values[is_passed_over[indices]] = None
        return cast(list[float | None], values.tolist())

    def fetch(places: Sequence[int]) -> list[Row]:
        indices, rows = ranking.at(places), []
        for index, probability in zip(indices, probabilities(indices), strict=True):
            words = [ngrams.vocabulary.words[number] for number in spelt[index].tolist()]
            values = {"ngram": " ".join(words), "count": int(counts[index])}
            opens = Call(backoff, model=model, words=words)
            rows.append(Row(values | {"probability": probability}, opens=opens))
        return rows

    columns: ColumnParts = {
        ResultColumn("ngram", str): lambda at: spelled(spelt[ranking.order()[at]], word_array()),
        ResultColumn("count", int): lambda at: counts[ranking.order()[at]],
        ResultColumn("probability"): lambda at: probabilities(ranking.order()[at]),
    }
    step = study.current.changed(n=length % ngrams.order + 1)
    return Result(
        {"n": length},
        tuple(columns),
        Rows.by_column(len(ranking), fetch, columns),
        f"The probability is of the last word, given the rest. {_DEFINITIONS[opened.smoothing]}",
        headline=f"{len(ranking):,} different {length}-grams",
        formats=FORMATS,
        actions=[Action(Key.NGRAM, "n-gram size", step, "replace")],
    )


@effects(Writes("path"))
def arpa(study: Study, model: ModelName, path: Path, *, overwrite: Overwrite = False) -> Result:
    """Write a language model as an ARPA file, for KenLM or SRILM.

    Args:
        path: The file to write.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench arpa austen3 austen3.arpa --overwrite
    """
    from workbench_analysis.lm.arpa import write_arpa

    ngrams = LanguageModel.open(study, model).ngrams
    with new_file(path, overwrite=overwrite) as draft, draft.open("wb") as file:
        write_arpa(ngrams, file, study.progress)
    written = sum(len(order.level) for order in ngrams.orders)
    return Result({"path": str(path), "ngrams": written})
