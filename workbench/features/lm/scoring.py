"""Perplexity, and sentences by how much they surprise a model."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np

from workbench.commands.call import Call
from workbench.commands.options import Where
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation, model_notices
from workbench.features.lm.playground import playground
from workbench.models.held_out import HeldOut, sentence_documents
from workbench.models.kinds import LM
from workbench.models.lm import (
    END_MARK,
    FORMATS,
    START_MARK,
    LanguageModel,
    ModelName,
    finite,
)
from workbench.results.cells import Cells, rows_of_cells
from workbench.results.columns import DOCUMENT, ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.chunks import Chunks
from workbench_analysis.lm.generation import readable
from workbench_analysis.lm.perplexity import Scores, score, surprisal
from workbench_analysis.lm.vocabulary import without_marks
from workbench_data.errors import WorkbenchError

TestCorpus = Annotated[
    str | None,
    About(
        "The corpus to score; the held-out sentences unless given.",
        names="corpus",
        label="Score on",
    ),
]
_LONGEST_SHOWN = 500
_BYTES_FOR_A_TOKEN_SCORED, _BYTES_FOR_A_TOKEN_HELD = 2.5, 12


def perplexity(
    study: Study,
    model: ModelName,
    corpus: TestCorpus = None,
    *,
    where: Where = None,
    against: Annotated[
        Sequence[str], About("Another model to score beside it.", names=LM.family, label="Beside")
    ] = (),
) -> Result:
    """Measure how well a model predicts a corpus, or its own held-out sentences.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench perplexity austen3 movie-sentences
    """
    models = [LanguageModel.open(study, name) for name in (model, *against)]
    results = [
        score(each.ngrams, _chunks(study, each, corpus, where), study.progress) for each in models
    ]
    notices = list(_incomparable(models, results))
    rows = []
    for each, scores in zip(models, results, strict=True):
        notices += [*zero_notices(each.name, scores), *_seen_before(each, corpus, where)]
        notices += [*each.model.notices, *_language_notices(study, each, corpus)]
        opens = Call(surprises, model=each.name, corpus=corpus, where=where)
        preview = partial(_surprises_panel, study, opens)
        rows.append(Row({"model": each.name, **figures(scores)}, opens=opens, preview=preview))
    return Result(
        figures(results[0]),
        (
            "model",
            "perplexity",
            ResultColumn("perplexity_known", caption="over known words"),
            ResultColumn("unknown_rate", caption="unknown"),
            "tokens",
        ),
        Rows.of(rows),
        "Perplexity = 2 ^ (mean of -log2 P(token | the tokens before)), over every word and one "
        "</s> a sentence. An unknown word is scored as <unk>; perplexity_known leaves those out.",
        notices=notices,
        headline=f"perplexity {results[0].perplexity:,.2f}",
        formats=FORMATS,
        bar="perplexity",
        actions=[Action(Key.COMPARE, "compare models", study.current, "form")],
    )


def _surprises_panel(study: Study, call: Call) -> list[Panel]:
    return [Panel.of("the most surprising sentences", study.run(call), "bits", "sentence")]


def figures(scores: Scores) -> dict[str, Any]:
    unknown = int(scores.unknown.sum())
    found = {
        "perplexity": finite(scores.perplexity),
        "perplexity_known": finite(scores.perplexity_known),
        "unknown": unknown,
        "unknown_rate": unknown / scores.tokens,
        "tokens": scores.tokens,
    }
    zeros = {"zeros": scores.zeros, "first_zero": " ".join(scores.first_zero)}
    return found | zeros if scores.zeros else found


def zero_notices(name: str, scores: Scores) -> list[str]:
    if not scores.zeros:
        return []
    return [
        f"The perplexity of {name!r} is infinite: it lacks {' '.join(scores.first_zero)!r}, "
        f"the first of {scores.zeros:,} n-grams with probability 0. Smoothing prevents that."
    ]


def _chunks(study: Study, model: LanguageModel, corpus: str | None, where: str | None) -> Chunks:
    if not corpus:
        return Chunks.of(_text(study, model, corpus, where).stream)
    selection, tokenisation = study.select(corpus, where), model.tokenisation
    selection.check_room("Scoring it", _BYTES_FOR_A_TOKEN_SCORED)
    if Tokenisation.of_corpus(selection, case=tokenisation.case) == tokenisation:
        return selection.chunks(case=tokenisation.case)
    return Chunks.of(_text(study, model, corpus, where).stream)


def _text(study: Study, model: LanguageModel, corpus: str | None, where: str | None) -> HeldOut:
    if corpus:
        selection = study.select(corpus, where)
        selection.check_room("Holding all its sentences", _BYTES_FOR_A_TOKEN_HELD)
        stream = without_marks(model.tokenisation.corpus(selection, study.progress))
        return HeldOut(stream, sentence_documents(stream, selection.document_ids))
    if where:
        raise WorkbenchError("--where narrows a corpus, and none is named.", "Name the corpus.")
    return model.held_out


def _incomparable(models: Sequence[LanguageModel], results: Sequence[Scores]) -> Iterator[str]:
    first = models[0]
    for other, scores in zip(models[1:], results[1:], strict=True):
        pair = f"{first.name!r} and {other.name!r}"
        if not np.array_equal(scores.lengths, results[0].lengths):
            yield f"{pair} were scored on different tokens, so their perplexities do not compare."
        ours, theirs = first.ngrams.vocabulary.words, other.ngrams.vocabulary.words
        if ours != theirs and (apart := len(set(ours) ^ set(theirs))):
            yield (
                f"The vocabularies of {pair} differ by {apart:,} words, so their perplexities do "
                "not compare fairly: a smaller vocabulary makes unknown words cheaper."
            )


def _language_notices(study: Study, model: LanguageModel, corpus: str | None) -> list[str]:
    language = study.select(corpus).language if corpus else None
    return model_notices(model.name, model.tokenisation.rules, language)


def _seen_before(model: LanguageModel, corpus: str | None, where: str | None) -> list[str]:
    if not corpus or corpus != model.corpus or (where and model.where not in (None, where)):
        return []
    return [f"{model.name!r} was trained on some of this text, which flatters its perplexity."]


def surprises(
    study: Study,
    model: ModelName,
    corpus: TestCorpus = None,
    *,
    where: Where = None,
    min_words: Annotated[
        int, About("Leave out shorter sentences.", least=1, label="Least words")
    ] = 1,
) -> Result:
    """List held-out sentences, or a corpus's, from the most surprising to the least.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench surprises austen3 --min-words 5
    """
    opened = LanguageModel.open(study, model)
    text = _text(study, opened, corpus, where)
    scores = score(opened.ngrams, text.stream, study.progress)
    lengths = scores.lengths
    mean_bits = scores.bits / lengths
    ranked = np.argsort(-mean_bits, kind="stable")
    ranked = ranked[lengths[ranked] > min_words]
    is_gone = np.zeros(len(lengths), bool) if corpus else opened.model.gone(text.documents)

    cells: dict[str, Cells] = {
        "bits": mean_bits if np.isfinite(mean_bits).all() else lambda at: finite(mean_bits[at]),
        "unknown": scores.unknown.astype(np.int64),
        "document": lambda at: None if is_gone[at] else int(text.documents[at]),
        "sentence": lambda at: readable(text.stream.sentence(at)),
    }

    def row(at: int, values: dict[str, Any]) -> Row:
        words = text.stream.sentence(at)

        def detail() -> list[Block]:
            marked = [START_MARK, *words[:_LONGEST_SHOWN], END_MARK][: _LONGEST_SHOWN + 1]
            ngrams = opened.ngrams
            bits = surprisal(ngrams.probabilities(ngrams.vocabulary.number(marked)))
            return [opened.tinted(marked[1:], bits[1:])]

        opens = Call(playground, model=model, text=" ".join(words[:_LONGEST_SHOWN]), tokens=True)
        return Row(values, opens=opens, detail=detail)

    longer = study.current.changed(min_words=1 if min_words > 1 else 8)
    return Result(
        figures(scores),
        (ResultColumn("bits", caption="bits a word"), "unknown", DOCUMENT, "sentence"),
        rows_of_cells(len(lengths), cells, row).at(ranked),
        "Bits are the mean of -log2 P over a sentence's words and its </s>. They are missing "
        "where a probability is 0.",
        notices=zero_notices(model, scores)
        + (_language_notices(study, opened, corpus) if corpus else opened.model.notices),
        headline=f"{len(ranked):,} sentences, perplexity {scores.perplexity:,.1f}",
        empty="No sentence is that long; lower --min-words.",
        formats=FORMATS,
        actions=[Action(Key.ALL, "all or long sentences", longer, "replace")],
    )
