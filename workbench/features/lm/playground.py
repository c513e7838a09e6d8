"""A model's view of a text word by word: surprisal, the next word, and the arithmetic of both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

from workbench.commands.call import Call
from workbench.commands.options import TypedText
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.models.lm import (
    END_MARK,
    FORMATS,
    START_MARK,
    LanguageModel,
    ModelName,
    finite,
)
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Floats
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.lm.model import Link
from workbench_analysis.lm.perplexity import surprisal
from workbench_analysis.lm.vocabulary import MARKS, UNKNOWN, without_marks
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError

Tokens = Annotated[
    bool,
    About("Take the text as one sentence of tokens between spaces.", label="Already in tokens"),
]
_BITS = ResultColumn("bits", caption="surprisal, bits")
_SUGGESTIONS = 8
_FORMATS = FORMATS | {"total": ",.10g", "discount": ".3f", "backoff": ".4g", "lower": ".4g"}


def playground(
    study: Study, model: ModelName, text: TypedText = "", *, tokens: Tokens = False
) -> Result:
    """Type, and see each word's surprisal and the likeliest next words.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench playground austen3 "she was not at all"
    """
    opened = LanguageModel.open(study, model)
    ngrams, words = opened.ngrams, _marked(opened, text, tokens)
    numbers = ngrams.vocabulary.number(words)
    probabilities = ngrams.probabilities(numbers)
    bits = surprisal(probabilities)
    places = [place for place, word in enumerate(words) if word != START_MARK]

    def row(index: int) -> Row:
        place = places[index]
        ngram = [*_history(words[:place], ngrams.order), words[place]]
        links = _chain(opened, ngram)
        values = {
            "word": words[place],
            "probability": float(probabilities[place]),
            "bits": finite(bits[place]),
            "longest_seen": _longest_seen(links, words[place]),
        }
        return Row(
            values,
            opens=Call(backoff, model=model, words=ngram),
            detail=lambda: [_chain_rows(links, words[place])],
            preview=partial(expected, words[:place]),
        )

    def expected(before: Sequence[str]) -> list[Panel]:
        history = [word for word in _history(before, ngrams.order) if word != START_MARK]
        instead = study.run(Call(next_words, model=model, text=" ".join(history), tokens=True))
        return [Panel.of("what it expected there", instead, "word", "probability")]

    following = _NextWords.of(opened, words)
    likeliest = following.likeliest(_SUGGESTIONS)
    suggestions = "  ".join(
        f"{ngrams.vocabulary.words[word]} {percent(following.probabilities[word])}"
        for word in likeliest
    )
    shown = opened.tinted([words[place] for place in places], bits[places])
    lead: list[Block] = [shown] if places else []
    lead.append(f"next: {suggestions or 'the model has nothing after these words'}")
    actions = [
        Action(Key.ALL, "all next words", Call(next_words, model=model, text=text, tokens=tokens))
    ]
    if likeliest and (first := following.words[likeliest[0]]) not in MARKS:
        longer = study.current.changed(text=f"{text.rstrip()} {first}".lstrip())
        actions.append(Action(Key.COMPLETE, "add likeliest", longer, "replace"))
    summary: dict[str, Any] = {
        "bits": finite(bits.sum()),
        "perplexity": finite(2 ** bits[places].mean()) if places else None,
        "unknown": int((numbers == UNKNOWN).sum()),
    }
    longest = f"longest n-gram {'kept' if opened.details.pruning else 'seen'}"
    return Result(
        summary,
        ("word", "probability", _BITS, ResultColumn("longest_seen", caption=longest)),
        Rows.each(len(places), row),
        "Surprisal in bits = -log2 P(word | the words before it in its sentence); a stronger tint "
        "is more surprising. The last sentence is still open, so its </s> is not scored."
        + opened.pruning_definition,
        notices=opened.model.notices,
        headline=f"{bits.sum():,.1f} bits in {len(places):,} tokens",
        empty="Type the start of a sentence.",
        formats=_FORMATS,
        follows_typing=True,
        bar="bits",
        lead=lead,
        actions=actions,
    )


def _marked(model: LanguageModel, text: str, tokens: bool) -> list[str]:
    """Each sentence between its marks, the last one left open."""
    if tokens:
        stream = TokenStream.from_documents([[text.split()]]).map_words(model.tokenisation.form)
    else:
        stream = model.tokenisation.typed(text)
    stream = without_marks(stream)
    sentences = map(stream.sentence, range(stream.sentence_count))
    words = [word for sentence in sentences for word in (START_MARK, *sentence, END_MARK)]
    return words[:-1] or [START_MARK]


def _history(words: Sequence[str], order: int) -> list[str]:
    """As much of the last sentence as a model of this order looks at."""
    recent = list(words[max(0, len(words) - order + 1) :])
    while START_MARK in recent[1:]:
        del recent[0]
    return recent


@dataclass(frozen=True)
class _NextWords:
    history: list[str]
    probabilities: Floats
    words: Sequence[str]

    @classmethod
    def of(cls, model: LanguageModel, words: Sequence[str]) -> "_NextWords":
        ngrams = model.ngrams
        history = _history(words, ngrams.order)
        probabilities = ngrams.distribution(ngrams.vocabulary.number(history).tolist())
        return cls(history, probabilities, ngrams.vocabulary.words)

    def likeliest(self, most: int) -> list[int]:
        """The words with the highest probabilities above 0; ties are alphabetical."""
        possible = np.flatnonzero(self.probabilities)
        ranking = Ranking(self.probabilities[possible], possible, self.words)
        return list(possible[ranking.at(range(min(most, len(possible))))].tolist())


def next_words(
    study: Study, model: ModelName, text: TypedText = "", *, tokens: Tokens = False
) -> Result:
    """List every word that may come next, likeliest first.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench next-words austen3 "my dear"
    """
    opened = LanguageModel.open(study, model)
    following = _NextWords.of(opened, _marked(opened, text, tokens))
    ranked = following.likeliest(len(following.words))
    probabilities = following.probabilities[ranked]
    bits = surprisal(probabilities)

    def row(place: int) -> Row:
        word = following.words[ranked[place]]
        ngram = [*following.history, word]
        return Row(
            {"word": word, "probability": float(probabilities[place]), "bits": float(bits[place])},
            opens=Call(backoff, model=model, words=ngram),
            detail=lambda: [_chain_rows(_chain(opened, ngram), word)],
        )

    def with_word(chosen: Row) -> Call | None:
        word = chosen["word"]
        return None if word in MARKS else study.current.changed(text=f"{text} {word}".strip())

    return Result(
        {"context": " ".join(following.history), "entropy": float(probabilities @ bits)},
        ("word", "probability", _BITS),
        Rows.each(len(ranked), row, probability=probabilities, bits=bits),
        "P(word | context), which sums to 1. Entropy is the expected surprisal in bits.",
        empty="This unsmoothed model has nothing after the context.",
        formats={**_FORMATS, "entropy": ".2f"},
        actions=[Action(Key.ADD, "add word", with_word, "replace")],
    )


def backoff(study: Study, model: ModelName, words: Sequence[str]) -> Result:
    """Show how a word's probability is built, order by order, with the counts.

    Args:
        words: The context's tokens and then the word. Write <s> for the start of a sentence.

    Example:
        workbench lm austen --name austen3 --test-every 10 --replace
        workbench backoff austen3 a single man
    """
    opened = LanguageModel.open(study, model)
    vocabulary, order = opened.ngrams.vocabulary, opened.ngrams.order
    given = [
        opened.tokenisation.form(piece)
        for word in words
        for piece in ([word] if vocabulary.number([word])[0] != UNKNOWN else word.split())
    ]
    if not given or given[-1] == START_MARK:
        raise WorkbenchError("There is no word to predict.", "Give a context and then a word.")
    *history, word = [*_history(given[:-1], order), given[-1]]
    if opened.smoothing != "kneser-ney" and len(history) < order - 1 and START_MARK not in history:
        raise WorkbenchError(
            f"{model!r} has probabilities only for whole {order}-grams.",
            f"Give {order} words, or begin with <s>.",
        )
    links = _chain(opened, [*history, word])
    rows = _chain_rows(links, word)
    probability = links[-1].probability
    return Result(
        {
            "word": word,
            "context": " ".join(history),
            "probability": probability,
            "bits": finite(surprisal(np.array(probability)).item()),
        },
        tuple(rows[0]),
        Rows.of(
            Row(values, detail=partial(_arithmetic, link, bool(opened.details.pruning)))
            for values, link in zip(rows, _used(links), strict=True)
        ),
        "probability = (count - discount) / total + backoff × lower, where `lower` is the row "
        "below, or 1 / V under the last row. Kneser-Ney's counts below the top order are numbers "
        "of different words seen before the n-gram. For add-k, the total includes k V."
        + opened.pruning_definition,
        notices=[
            f"{model!r} does not know {token!r}, and reads it as <unk>."
            for token, number in zip(given, vocabulary.number(given), strict=True)
            if number == UNKNOWN and token in (*history, word)
        ],
        headline=f"P = {probability:.4g}",
        formats=_FORMATS,
    )


def _chain(model: LanguageModel, ngram: Sequence[str]) -> list[Link]:
    *history, word = model.ngrams.vocabulary.number(ngram).tolist()
    return model.ngrams.chain(history, word)


def _longest_seen(links: Sequence[Link], word: str) -> str:
    return next((" ".join([*link.context, word]) for link in reversed(links) if link.count), "")


def _used(links: Sequence[Link]) -> list[Link]:
    """From the longest context down, less the orders that the smoothing passes over."""
    return [link for link in reversed(links) if np.isfinite(link.total)]


def _chain_rows(links: Sequence[Link], word: str) -> list[dict[str, Any]]:
    return [
        {
            "ngram": " ".join([*link.context, word]),
            "count": link.count,
            "discount": link.discount,
            "total": link.total,
            "backoff": link.backoff,
            "lower": link.lower,
            "probability": link.probability,
        }
        for link in _used(links)
    ]


def _arithmetic(link: Link, is_pruned: bool) -> list[Block]:
    if not link.total:
        why = "is no context that pruning kept" if is_pruned else "was never a context"
        return [f"{' '.join(link.context)!r} {why}, so {link.lower:.4g} stands."]
    return [
        f"({link.count:,} - {link.discount:.4g}) / {link.total:,.10g} + {link.backoff:.4g} × "
        f"{link.lower:.4g} = {link.probability:.4g}"
    ]
