"""Making n-gram language models, and looking inside them."""

import dataclasses
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About, Choice, given
from workbench.commands.call import Call
from workbench.commands.effects import Makes, effects
from workbench.commands.options import Case, CorpusName, Replace, Where
from workbench.corpus.chunking import scratch_folder
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.lm.estimating import Order, Prune, estimate_notices, most_ngrams, size_of
from workbench.features.lm.exchange import arpa
from workbench.features.lm.generation import generate
from workbench.features.lm.playground import backoff, next_words, playground
from workbench.features.lm.scoring import figures, perplexity, surprises, zero_notices
from workbench.models.held_out import TestEvery, hold_out
from workbench.models.kinds import LM
from workbench.models.lm import FORMATS, LanguageModel, ModelName, finite
from workbench.models.saving import claim_name
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import ColumnParts, Places, Row, Rows
from workbench.results.tables import shown
from workbench_analysis.counts.ngrams import spelled
from workbench_analysis.lm.listing import Listing
from workbench_analysis.lm.perplexity import score
from workbench_analysis.lm.pruning import estimating_bytes, read_thresholds
from workbench_analysis.lm.smoothing import (
    Smoothing,
    estimate,
)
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
    "prune": "pruned at counts",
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
    order: Order = 3,
    smoothing: Annotated[Smoothing, About(offers=_SMOOTHINGS)] = "kneser-ney",
    k: Annotated[float | None, About(label="Add k", applies=given("smoothing", "add-k"))] = None,
    prune: Prune = None,
    test_every: Annotated[TestEvery, About(label="Hold out 1 sentence in")] = 0,
    where: Where = None,
    case: Case = False,
    replace: Replace = False,
) -> Result:
    """Make an n-gram language model, with sentence marks and punctuation as tokens.

    Args:
        name: The name to store it under.
        smoothing: How unseen n-grams get their share.
        k: What add-k smoothing adds to each count; 1 unless given.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
    """
    if k is not None and smoothing != "add-k":
        raise WorkbenchError("--k belongs to add-k smoothing.", "Add --smoothing add-k.")
    claim = claim_name(study, LM, name, replace=replace)
    selection = study.select(corpus, where)
    thresholds = None if prune is None else read_thresholds(prune, order)
    text = selection.chunks(case=case)
    needed = estimating_bytes(text.tokens, order, thresholds)
    selection.check_room(f"A model of order {order}", test_every and 14 / test_every, needed)
    training, held = hold_out(LM.name, selection, text, test_every, study.progress)
    k, scratch = 1.0 if k is None else k, scratch_folder(study.store)
    made = estimate(
        training,
        order,
        smoothing,
        k,
        study.progress,
        thresholds=thresholds,
        most=most_ngrams(order, thresholds),
        scratch=scratch,
    )
    summary: dict[str, Any] = {
        "order": order,
        "smoothing": smoothing,
        **({"k": k} if smoothing == "add-k" else {}),
        **size_of(made),
    }
    notices = estimate_notices(made, prune)
    if held:
        scores = score(made.model, held.stream, study.progress)
        summary |= figures(scores)
        notices += zero_notices(name, scores)
    tokenisation = Tokenisation.of_corpus(selection, case=case)
    LanguageModel.save(
        claim,
        selection,
        made,
        held,
        tokenisation=tokenisation,
        summary=summary,
        notices=notices,
    )
    return study.run(Call(lm_summary, model=name))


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
        *(("pruned",) if details.pruning else ()),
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
        _definition(opened),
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


def _definition(opened: LanguageModel) -> str:
    return _DEFINITIONS[opened.smoothing] + opened.pruning_definition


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
    listing = Listing(ngrams, length, opened.tokenisation.rules, study.progress)
    word_array = cache(lambda: np.array(ngrams.vocabulary.words, object))

    def fetch(places: Sequence[int]) -> list[Row]:
        listed, rows = listing.at(np.array(places, np.int64)), []
        for spelt, count, probability in zip(*(part.tolist() for part in listed), strict=True):
            words = [ngrams.vocabulary.words[number] for number in spelt]
            values = {"ngram": " ".join(words), "count": count, "probability": finite(probability)}
            rows.append(Row(values, opens=Call(backoff, model=model, words=words)))
        return rows

    def probabilities(places: Places) -> Any:
        values = listing.at(places).probabilities
        return list(map(finite, values.tolist())) if np.isnan(values).any() else values

    columns: ColumnParts = {
        ResultColumn("ngram", str): lambda at: spelled(listing.at(at).words, word_array()),
        ResultColumn("count", int): lambda at: listing.at(at).counts,
        ResultColumn("probability"): probabilities,
    }
    step = study.current.changed(n=length % ngrams.order + 1)
    return Result(
        {"n": length},
        tuple(columns),
        Rows.by_column(len(listing), fetch, columns),
        f"The probability is of the last word, given the rest. {_definition(opened)}",
        headline=f"{len(listing):,} different {length}-grams",
        formats=FORMATS,
        actions=[Action(Key.NGRAM, "n-gram size", step, "replace")],
    )
