"""A tagger's mistakes on its held-out sentences."""

from collections import Counter
from typing import Annotated

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.corpus.passages import Placed
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench.features.tagging.applying import tag
from workbench.models.tagger import StoredTagger, TaggerName, Test
from workbench.results.columns import LEFT_CONTEXT, RIGHT_CONTEXT, ResultColumn
from workbench.results.keys import Key
from workbench.results.marks import Mark, Marked
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.arrays import Bools, Ints, ranges
from workbench_analysis.lm.generation import readable
from workbench_analysis.query.parser import exact_query
from workbench_analysis.query.phrases import find_phrase, words_meant
from workbench_analysis.stream import TokenStream
from workbench_data.errors import unknown

_CONTEXT = 8
_DETAIL_CONTEXT = 25
_EXAMPLES, _IN_A_PANE = 5, 20
_OTHER_MISTAKE_TINT = -0.5


def tag_confusions(study: Study, tagger: TaggerName) -> Result:
    """Count a tagger's held-out mistakes by the pair of tags confused.

    Example:
        workbench tag-confusions brown-hmm
    """
    opened = StoredTagger.open(study, tagger)
    test = opened.test
    pairs = _by_pair(test)
    wrong = sum(map(len, pairs.values()))

    def row(true: str, predicted: str, places: list[int]) -> Row:
        stream = test.held.stream
        words = Counter(stream.words[word] for word in stream.ids[places].tolist())
        commonest = sorted(words, key=lambda word: (-words[word], word))[:_EXAMPLES]
        values = {
            "true": true,
            "predicted": predicted,
            "count": len(places),
            "share": len(places) / wrong,
            "words": " ".join(commonest),
        }
        return Row(
            values,
            opens=Call(tag_errors, tagger=tagger, true=true, predicted=predicted),
            detail=lambda: [
                _in_sentence(test, place, _CONTEXT // 2) for place in places[:_IN_A_PANE]
            ],
        )

    return Result(
        {"wrong": wrong, "tested": len(test.true)},
        ("true", "predicted", "count", "share", "words"),
        Rows.of(row(*pair, places) for pair, places in pairs.items()),
        "A pair's share is of all the mistakes; its words are the commonest among them.",
        notices=opened.model.notices,
        headline=f"{wrong:,} of {len(test.true):,} tags wrong",
        empty="The tagger made no mistakes.",
        actions=[Action(Key.MISTAKES, "all mistakes", Call(tag_errors, tagger=tagger))],
        formats={"share": ".1%"},
    )


def _tags(study: Study, call: Call) -> list[Choice]:
    """Not of a built-in tagger that is still untrained: a form must store nothing."""
    if (name := call.value("tagger")) not in study.names(StoredTagger.kind.family):
        return []
    return list(map(Choice, sorted(StoredTagger.open(study, name).details.tag_names)))


def tag_errors(
    study: Study,
    tagger: TaggerName,
    *,
    true: Annotated[
        str | None,
        About("Only words whose right tag is this.", label="Right tag", offers=_tags, unset="any"),
    ] = None,
    predicted: Annotated[
        str | None,
        About("Only words that were given this tag.", label="Tag given", offers=_tags, unset="any"),
    ] = None,
    word: Annotated[str | None, About("Only this word or phrase.", unset="any")] = None,
) -> Result:
    """Read a tagger's held-out mistakes, those of the commonest confusion first.

    Example:
        workbench tag-errors brown-hmm --true VERB --predicted NOUN
    """
    opened = StoredTagger.open(study, tagger)
    test, stream = opened.test, opened.test.held.stream
    for name in (true, predicted):
        if name is not None and name not in test.tag_names:
            raise unknown("tag", name, filter(None, test.tag_names))
    is_wanted = np.ones(len(stream), bool) if word is None else _holding(opened, stream, word)
    places = [
        place
        for pair, some in _by_pair(test).items()
        if true in (None, pair[0]) and predicted in (None, pair[1])
        for place in some
        if is_wanted[place]
    ]

    is_gone = opened.model.gone(test.held.documents)

    def row(index: int) -> Row:
        place = places[index]
        sentence = _sentence(test, place)
        start, stop = _window(test, place, _CONTEXT)
        placed, at = Placed.spaced(stream.tokens(start, stop)), place - start
        left, token, right = placed.line(at, at + 1, _CONTEXT)
        values = {
            "true": test.tag_names[test.true[place]],
            "predicted": test.tag_names[test.predicted[place]],
            "left": left,
            "word": token,
            "right": right,
            "document": None if is_gone[sentence] else int(test.held.documents[sentence]),
            "text": readable(stream.tokens(*_window(test, place, 4 * _DETAIL_CONTEXT))),
        }

        def detail() -> list[Block]:
            return [_in_sentence(test, place, _DETAIL_CONTEXT)]

        return Row(values, opens=_in_corpus(opened, token), detail=detail)

    def same_word(row: Row) -> Call:
        return Call(tag_errors, tagger=tagger, word=row["word"])

    return Result(
        {"wrong": len(places), "tested": len(test.true)},
        ("true", "predicted", LEFT_CONTEXT, ResultColumn("word", is_hit=True), RIGHT_CONTEXT),
        Rows.each(len(places), row),
        "A mistake reads word/true→predicted. The corpus's own tags are sometimes the wrong ones.",
        notices=opened.model.notices,
        headline=f"{len(places):,} of {len(test.true):,} tags",
        empty="The tagger made no such mistake.",
        actions=[
            Action(
                Key.TYPE, "type over it", lambda row: Call(tag, tagger=tagger, text=row["text"])
            ),
            Action(Key.SIMILAR, "similar mistakes", same_word),
            Action(Key.BY, "by pair of tags", Call(tag_confusions, tagger=tagger)),
        ],
    )


def _holding(opened: StoredTagger, stream: TokenStream, phrase: str) -> Bools:
    """Which tokens are part of a typed phrase, whatever their case."""

    def cut(text: str) -> list[str]:
        return opened.tokenisation.typed(text).document(0)

    fold = opened.tokenisation.rules.fold
    folded, is_part = stream.map_words(fold), np.zeros(len(stream), bool)
    if meant := words_meant(folded, fold(phrase), cut):
        hits = find_phrase(folded, meant)
        is_part[ranges(hits.starts, hits.ends - hits.starts)] = True
    return is_part


def _by_pair(test: Test) -> dict[tuple[str, str], list[int]]:
    """The places of the mistakes for each (true, predicted), the commonest pair first."""
    wrong: Ints = np.flatnonzero(test.true != test.predicted)
    pairs: dict[tuple[str, str], list[int]] = {}
    for place, true, said in zip(
        wrong.tolist(), test.true[wrong], test.predicted[wrong], strict=True
    ):
        pairs.setdefault((test.tag_names[true], test.tag_names[said]), []).append(place)
    return dict(sorted(pairs.items(), key=lambda item: (-len(item[1]), item[0])))


def _sentence(test: Test, place: int) -> int:
    return int(test.held.stream.sentence_of(np.array([place]))[0])


def _window(test: Test, place: int, context: int) -> tuple[int, int]:
    sentence = _sentence(test, place)
    start, stop = test.held.stream.sentence_bounds[sentence : sentence + 2].tolist()
    return max(start, place - context), min(stop, place + context + 1)


def _in_sentence(test: Test, place: int, context: int) -> Marked:
    def piece(at: int, word: str) -> tuple[str, Mark | None]:
        true, said = test.tag_names[test.true[at]], test.tag_names[test.predicted[at]]
        if true == said:
            return f"{word}/{true}", None
        return f"{word}/{true}→{said}", "hit" if at == place else _OTHER_MISTAKE_TINT

    first, stop = _window(test, place, context)
    words = test.held.stream.tokens(first, stop)
    return Marked.joined(piece(at, word) for at, word in enumerate(words, first))


def _in_corpus(opened: StoredTagger, word: str) -> Call | None:
    if opened.corpus is None:
        return None
    return Call(
        kwic,
        corpus=opened.corpus,
        query=exact_query([word], opened.tokenisation.rules),
        where=opened.where,
        case=True,
    )
