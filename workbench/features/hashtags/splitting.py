"""Finding hashtags and splitting them into words."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.commands.options import CorpusName, Where
from workbench.corpus.search import word_counts
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.texts import texts_of
from workbench.corpus.tokenisation import english_notices
from workbench.features.explore.concordance import kwic
from workbench.features.explore.previews import lines_panel
from workbench.files.reading import read_text
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.hashtags.maxmatch import (
    brown_count,
    brown_log_probability,
    forward_match,
    reverse_match,
)
from workbench_analysis.hashtags.search import best_split
from workbench_analysis.hashtags.word_model import bundled_model
from workbench_analysis.query.parser import exact_query
from workbench_analysis.text.language import ENGLISH
from workbench_analysis.text.tokenizers import get_tokenizer
from workbench_data.errors import WorkbenchError

MethodName = Literal["best", "forward", "reverse"]
_WAYS = (
    Choice("best", "likeliest split", "weighs all splits by word counts"),
    Choice("forward", "MaxMatch", "takes the longest word from the left"),
    Choice("reverse", "reverse MaxMatch", "takes the longest word from the right"),
)
Method = Annotated[
    MethodName, About("Search all splits, or MaxMatch from the left or right.", offers=_WAYS)
]
OwnWords = Annotated[
    str | None,
    About(
        "A corpus whose words `best` should also know.", names="corpus", label="Also know words of"
    ),
]
_METHODS: tuple[MethodName, ...] = get_args(MethodName)
_LONGEST = 1_000
_SCORE = (
    "log probability = Σ ln((c + 1) / (N + V)) over # and the words, with counts from lower-cased "
    "Brown, whatever the method. MaxMatch takes the longest piece whose WordNet lemma is in the "
    "word list, or else one character. `best` weighs all splits by English word and word-pair "
    "counts, capitals and digits."
)
_FORMATS = dict.fromkeys(("log_probability", "forward_log_p", "reverse_log_p"), ".2f")
_LOG_P = ResultColumn("log_probability", caption="ln P")


def segment(
    study: Study,
    hashtags: Sequence[str] = (),
    *,
    file: Path | None = None,
    method: Method = "best",
    corpus: OwnWords = None,
) -> Result:
    """Split hashtags into words.

    Args:
        hashtags: With or without the #, which a shell needs in quotes.
        file: Take more from this file, one a line.

    Example:
        workbench segment "#newrecords" goingout --method forward
    """
    tags = list(hashtags)
    if file:
        tags += filter(None, map(str.strip, read_text(file).split("\n")))
    if not tags and not file:
        raise WorkbenchError(
            "There is no hashtag to split.",
            "Name some, or --file. A shell drops what follows a # that is not in quotes.",
        )
    _check_lengths(tags)
    selection = study.select(corpus) if corpus else None
    split = _splitter(method, selection)

    def row(index: int) -> Row:
        tag = tags[index]
        opens = Call(hashtag, text=tag, corpus=corpus)
        return Row({"hashtag": tag, **_scored(split(tag))}, opens=opens)

    return Result(
        {"method": method},
        ("hashtag", "words", _LOG_P),
        Rows.each(len(tags), row, hashtag=tags),
        _SCORE,
        _notices(selection),
        formats=_FORMATS,
        actions=[
            _next_method(study.current),
            Action(Key.TYPE, "type one", Call(hashtag, corpus=corpus)),
        ],
    )


def hashtag(
    study: Study,
    text: Annotated[str, About("A hashtag.", live=True)] = "",
    *,
    corpus: OwnWords = None,
) -> Result:
    """Type a hashtag, and see each method's split with its arithmetic.

    Example:
        workbench hashtag "#cleansidewalk"
    """
    _check_lengths([text])
    selection = study.select(corpus) if corpus else None

    def row(method: MethodName) -> Row:
        words = _splitter(method, selection)(text)
        return Row({"method": method, **_scored(words)}, detail=lambda: [_terms(words)])

    return Result(
        {},
        ("method", "words", _LOG_P),
        Rows.of(map(row, _METHODS if _body(text) else ())),
        _SCORE,
        _notices(selection),
        empty="Type a hashtag.",
        formats=_FORMATS,
    )


def hashtags(
    study: Study, corpus: CorpusName, *, where: Where = None, method: Method = "best"
) -> Result:
    """List a corpus's hashtags with their counts and words.

    Example:
        workbench hashtags tweets
    """
    selection = study.select(corpus, where)
    found = _find(selection)
    split = _splitter(method, selection)

    def row(index: int) -> Row:
        tag, count, written = found[index]
        values = {"hashtag": tag, "count": count, **_scored(split(written))}

        def detail() -> list[Block]:
            return [list(study.run(Call(hashtag, text=written, corpus=corpus)).rows)]

        opens = Call(kwic, corpus=corpus, query=exact_query([tag]), where=where)

        def preview() -> list[Panel]:
            return [lines_panel(f"{tag} in context", study.run(opens))]

        return Row(values, opens=opens, detail=detail, preview=preview)

    tags, counts = [tag for tag, _, _ in found], [count for _, count, _ in found]
    return Result(
        {"hashtags": len(found), "occurrences": sum(counts), "method": method},
        ("hashtag", "count", "words", _LOG_P),
        Rows.each(len(found), row, hashtag=tags, count=counts),
        f"A hashtag is a token that begins with # and has a letter. {_SCORE}",
        _notices(selection),
        headline=f"{len(found):,} hashtags, split by {method}",
        empty="There are no hashtags here. `hashtag` splits one that you type.",
        formats=_FORMATS,
        actions=[
            _next_method(study.current),
            Action(Key.COMPARE, "compare methods", Call(maxmatch, corpus=corpus, where=where)),
            Action(Key.TYPE, "type one", Call(hashtag, corpus=corpus)),
        ],
    )


def maxmatch(study: Study, corpus: CorpusName, *, where: Where = None) -> Result:
    """List the hashtags on which forward and reverse MaxMatch disagree, and which wins.

    Example:
        workbench maxmatch tweets
    """
    selection = study.select(corpus, where)
    tags = sorted(tag for tag, _, _ in _find(selection) if re.search("[a-z]", tag))
    rows = []
    for done, tag in enumerate(tags):
        study.progress("Splitting hashtags", done, len(tags))
        forward, reverse = forward_match(_body(tag)), reverse_match(_body(tag))
        if forward != reverse:
            rows.append(_disagreement(tag, forward, reverse, corpus))
    wins = Counter(row["winner"] for row in rows)
    return Result(
        {
            "hashtags": len(tags),
            "disagreements": len(rows),
            "forward_wins": wins["forward"],
            "reverse_wins": wins["reverse"],
            "ties": wins["tie"],
        },
        (
            "winner",
            "forward",
            "reverse",
            ResultColumn("forward_log_p", caption="forward ln P"),
            ResultColumn("reverse_log_p", caption="reverse ln P"),
            "hashtag",
        ),
        Rows.of(rows),
        f"Only hashtags with a letter from a to z are split, as the word list is English. {_SCORE}",
        _notices(selection),
        headline=f"{len(rows):,} of {len(tags):,} differ; forward wins {wins['forward']:,}, "
        f"reverse {wins['reverse']:,}",
        empty="The two directions agree on every hashtag here.",
        actions=[Action(Key.TYPE, "type one", Call(hashtag, corpus=corpus))],
        formats=_FORMATS,
    )


def _notices(selection: Selection | None) -> list[str]:
    remedy = "The method `best` also knows the corpus's own words."
    return english_notices("The word list", selection.language, remedy) if selection else []


def _disagreement(tag: str, forward: list[str], reverse: list[str], corpus: str) -> Row:
    ahead, back = (brown_log_probability(["#", *words]) for words in (forward, reverse))
    values = {
        "hashtag": tag,
        "forward": " ".join(forward),
        "forward_log_p": ahead,
        "reverse": " ".join(reverse),
        "reverse_log_p": back,
        "winner": "tie" if abs(ahead - back) < 1e-9 else "forward" if ahead > back else "reverse",
    }
    both = [{"method": "forward", **_scored(forward)}, {"method": "reverse", **_scored(reverse)}]
    return Row(values, opens=Call(hashtag, text=tag, corpus=corpus), detail=lambda: [both])


def _find(selection: Selection) -> list[tuple[str, int, str]]:
    """Each hashtag with its count and its most telling spelling, commonest first."""

    def find() -> list[tuple[str, int, str]]:
        if selection.corpus.tokenizer in ("default", "tweet"):
            words, counts = selection.vocabulary.words, word_counts(selection, True)
        else:
            cutter = get_tokenizer("default", selection.language)
            stream = cutter.encode([t for t in texts_of(selection) if "#" in t])
            words, counts = list(stream.words), stream.counts()
        spellings: dict[str, Counter[str]] = {}
        for word, count in zip(words, counts.tolist(), strict=True):
            if count and word[:1] == "#" and len(word) <= _LONGEST and any(map(str.isalpha, word)):
                spellings.setdefault(selection.language.fold(word), Counter())[word] = count
        found = [(tag, seen.total(), _most_telling(seen)) for tag, seen in spellings.items()]
        return sorted(found, key=lambda entry: (-entry[1], entry[0]))

    return selection.cached("hashtags", find)


def _most_telling(spellings: Counter[str]) -> str:
    """The commonest of those in mixed case, whose capitals show where words begin."""
    return max(spellings, key=lambda s: (s not in (s.lower(), s.upper()), spellings[s], s))


def _splitter(method: MethodName, own: Selection | None) -> Callable[[str], list[str]]:
    if method != "best":
        match = forward_match if method == "forward" else reverse_match
        return lambda tag: match(_body(tag))
    model = bundled_model()
    if own:
        model = model.with_words(own.cached("plain words", lambda: _plain_words(own)))
    return lambda tag: best_split(tag, model)


def _plain_words(selection: Selection) -> dict[str, int]:
    words, counts = selection.vocabulary.words, word_counts(selection, False).copy()
    if "#" in words:  # Where a tokenizer cuts the # off, what follows is still no word.
        mark = words.index("#")
        for _, stream in selection.chunks().each():
            counts -= np.bincount(stream.ids[1:][stream.ids[:-1] == mark], minlength=len(counts))
    used = ((words[word], int(counts[word])) for word in np.flatnonzero(counts).tolist())
    return {word: count for word, count in used if word.isalnum()}


def _body(tag: str) -> str:
    return ENGLISH.fold("".join(tag.split())).removeprefix("#")


def _check_lengths(tags: Sequence[str]) -> None:
    if (longest := max(map(len, tags), default=0)) > _LONGEST:
        raise WorkbenchError(
            f"One hashtag has {longest:,} characters; the most is {_LONGEST:,}.",
            "A file must have one hashtag on each line.",
        )


def _scored(words: Sequence[str]) -> dict[str, Any]:
    return {"words": " ".join(words), "log_probability": brown_log_probability(["#", *words])}


def _terms(words: Sequence[str]) -> Block:
    return [
        {"piece": w, "brown_count": brown_count(w), "log_probability": brown_log_probability([w])}
        for w in ("#", *words)
    ]


def _next_method(call: Call) -> Action:
    other = call.cycled("method")
    return Action(Key.METHOD, f"method {other.value('method')}", other, "replace")
