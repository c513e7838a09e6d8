"""What a space of words shows before any word is asked about."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import numpy as np

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench.features.explore.previews import lines_panel
from workbench.models.word_space import WordSpace
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench_analysis.query.parser import exact_query

_SAMPLE, _NEAREST = 100, 6
_LINES = 40


def word_list(study: Study, words: WordSpace) -> Result:
    """All the words or, for a screen, the commonest that have content, with their nearest."""
    names = words.space.words
    counts = {} if words.is_imported else {"count": words.counts}

    def row(place: int, **more: str) -> Row:
        values = {"word": names[place], **{name: int(v[place]) for name, v in counts.items()}}
        opens = study.current.changed(word=names[place])
        return Row(values | more, opens=opens, word=names[place])

    dims = words.space.vectors.shape[1]
    result = Result(
        {"words": len(names), "dims": dims},
        ("word", *counts),
        Rows.each(len(names), row, word=names, **counts),
        words.details.definition,
        words.model.notices,
    )
    if not (study.interactive and (sample := _sample(words))):
        return result
    nearest = words.space.nearest(np.array(sample), _NEAREST).tolist()
    return replace(
        result,
        columns=("word", ResultColumn("nearest", caption="its nearest words")),
        rows=Rows.of(
            row(place, nearest=", ".join(names[other] for other in others))
            for place, others in zip(sample, nearest, strict=True)
        ),
        headline=f"{len(names):,} words in {dims} dimensions",
        bar=None,
        actions=space_keys(words.name),
    )


def _sample(words: WordSpace) -> list[int]:
    space, language = words.space, words.details.language

    def has_content(row: int) -> bool:
        word = space.words[row]
        return word[:1].isalpha() and language.fold(word) not in language.stop_words

    def first(is_wanted: Callable[[int], bool]) -> list[int]:
        rows = (row for row in range(len(space.words)) if space.vectors[row].any())
        return list(islice(filter(is_wanted, rows), _SAMPLE))

    return first(has_content) or first(lambda _: True)


def opened_on_similar_words(study: Study, made: Result) -> Result:
    """In the TUI, a new space is of more interest than the report of its making."""
    if not study.interactive:
        return made
    result = study.run(call_named("similar", space=made.summary["space"]))
    return replace(result, notices=made.notices)


def space_keys(name: str) -> list[Action]:
    """The ways on from a space of words."""
    return [
        Action(
            Key.PLOT, "plot a map", lambda row: call_named("map", source=name, word=row["word"])
        ),
        Action(Key.BY, "group by k-means", call_named("cluster", source=name)),
        Action(Key.VECTORS, "vectors", call_named("vectors", space=name)),
        Action(None, "complete an analogy", call_named("analogy", space=name)),
        Action(None, "score it on a file", call_named("evaluate-space", space=name), "form"),
        Action(None, "write it to a file", call_named("export-vectors", space=name), "form"),
    ]


def lines_of_word(words: WordSpace, word: str) -> Call | None:
    """Its concordance, if the space has a corpus."""
    if words.corpus is None:
        return None
    query = exact_query([word], words.details.language)
    return Call(kwic, corpus=words.corpus, query=query, where=words.where, case=words.recipe.case)


def in_context(words: WordSpace, word: str) -> Callable[[], list[Panel]] | None:
    if (lines := lines_of_word(words, word)) is None:
        return None
    return lambda: [
        lines_panel(f"{word} in context", words.study.run(lines.changed(sample=_LINES)))
    ]
