"""Training part-of-speech taggers and scoring them on held-out sentences."""

import dataclasses
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.commands.effects import Makes, effects
from workbench.commands.options import CorpusName, Replace, Where
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.tagging.applying import tag
from workbench.features.tagging.corpus_tags import tag_corpus
from workbench.features.tagging.mistakes import tag_confusions, tag_errors
from workbench.models.held_out import HeldOut, TestEvery, hold_out
from workbench.models.kinds import TAGGER
from workbench.models.saving import claim_name
from workbench.models.tagger import StoredTagger, TaggerName, TagSet, Test
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent, quantity
from workbench_analysis.chunks import Chunks
from workbench_analysis.sequence.tagger import Kind, Tagger, commonest_tags
from workbench_analysis.sequence.tagsets import with_universal_tags
from workbench_analysis.stream import TAG, TokenStream, intern
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

_DEFINITIONS = {
    "hmm": "A trigram HMM: the tags maximise Π P(tag | two tags before) × P(word | tag). A rare or "
    "unknown word is judged by its capital and its last letters.",
    "features": "A linear model over a word's spelling, its neighbours and the tags around it.",
}
_SHARES = ("accuracy", "known_accuracy", "unknown_accuracy", "baseline", "precision", "recall")
_MODELS = (
    Choice("hmm", "trigram HMM", "fast; goes by the word and the two tags before it"),
    Choice("features", "linear model", "slower and better; sees spelling and neighbours"),
)
_TAG_SETS = (
    Choice("universal", meaning="twelve tags, such as NOUN and VERB"),
    Choice("full", "the corpus's own", "such as NN, NNS and VBD"),
)
_SCORES = {
    "accuracy": "all words",
    "known_accuracy": "known words",
    "unknown_accuracy": "unknown words",
    "baseline": "baseline",
}


def _usual_tags(call: Call) -> TagSet:
    return "universal" if call.value("corpus") == "brown" else "full"


@effects(Makes("tagger"))
def tagger(
    study: Study,
    corpus: CorpusName,
    *,
    name: str,
    model: Annotated[Kind, About(offers=_MODELS)] = "hmm",
    tags: Annotated[
        TagSet | None, About(label="Tag set", offers=_TAG_SETS, unset=_usual_tags)
    ] = None,
    test_every: Annotated[TestEvery, About(label="Hold out 1 sentence in")] = 10,
    where: Where = None,
    replace: Replace = False,
) -> Result:
    """Train a part-of-speech tagger on a tagged corpus.

    Args:
        name: The name to store it under.
        model: A trigram HMM, or a linear model over features.
        tags: The twelve universal tags, or the corpus's own. Unless given: universal for brown,
            and its own for any other corpus.

    Example:
        workbench tagger brown --name full-hmm --tags full --replace
    """
    claim = claim_name(study, TAGGER, name, replace=replace)
    selection = study.select(corpus, where)
    stream, tags = _tagged(selection), tags or _usual_tags(study.current)
    if tags == "universal":
        stream = with_universal_tags(stream)
    rest, held = hold_out(TAGGER.name, selection, Chunks.of(stream), test_every)
    training = rest.read(0)
    trained = Tagger.learn(training, model, study.progress)
    summary: dict[str, Any] = {
        "model": model,
        "tags": len(trained.tag_names),
        "training_tokens": len(training),
        "accuracy": None,
    }
    test = _test(trained, held, study.progress) if held else None
    if test:
        summary |= _figures(trained, training, test)
    notices = _left_out(selection, stream)
    StoredTagger.save(claim, selection, trained, test, tags=tags, summary=summary, notices=notices)
    return study.run(Call(tagger_summary, tagger=name))


def _tagged(selection: Selection) -> TokenStream:
    """The sentences in which every token has a tag."""
    stream = selection.stream(case=True, layers=[TAG])
    if TAG in stream.layers and len(stream):
        whole = np.minimum.reduceat(stream.layers[TAG].ids, stream.sentence_bounds[:-1]) > 0
        if whole.any():
            return stream if whole.all() else stream.keep_sentences(whole)
    raise WorkbenchError(
        f"These documents of {selection.corpus.name!r} have no tags to learn from.",
        "Use brown, or add a file of word/TAG or CoNLL-U.",
    )


def _left_out(selection: Selection, tagged: TokenStream) -> list[str]:
    count = selection.stream(case=True).sentence_count - tagged.sentence_count
    return (
        [f"Left out, with a token that has no tag: {quantity(count, 'sentence')}."] if count else []
    )


def _test(trained: Tagger, held: HeldOut, progress: Progress) -> Test:
    tags = held.stream.layers[TAG]
    names = list(tags.names)
    as_corpus_tags = intern([*names, *trained.tag_names])[0][len(names) :]
    predicted = as_corpus_tags[trained.tag(held.stream, progress)]
    return Test(held, names, tags.ids, predicted)


def _figures(trained: Tagger, training: TokenStream, test: Test) -> dict[str, Any]:
    stream, right = test.held.stream, test.true == test.predicted
    known = trained.scorer.lexicon.knows(stream.words)[stream.ids]
    return {
        "accuracy": float(right.mean()),
        "known_accuracy": float(right[known].mean()) if known.any() else None,
        "unknown_accuracy": None if known.all() else float(right[~known].mean()),
        "baseline": float((commonest_tags(training, stream) == test.true).mean()),
        "correct": int(right.sum()),
        "tested": len(right),
        "unknown": int((~known).sum()),
    }


def tagger_summary(study: Study, tagger: TaggerName) -> Result:
    """Show a tagger's accuracy on its held-out sentences, tag by tag.

    Example:
        workbench tagger-summary brown-hmm
    """
    opened = StoredTagger.open(study, tagger)
    summary = opened.summary
    actions = [
        Action(Key.TYPE, "type a text", Call(tag, tagger=tagger)),
        Action(None, "tag a corpus", Call(tag_corpus, tagger=tagger), "form"),
    ]
    rows = []
    if opened.is_tested:
        rows = _tag_rows(tagger, opened.test)
        actions[:0] = [
            Action(Key.MISTAKES, "mistakes", Call(tag_errors, tagger=tagger)),
            Action(Key.BY, "by pair of tags", Call(tag_confusions, tagger=tagger)),
        ]
    result = Result(
        {"name": tagger, **summary},
        ("tag", "tokens", "wrong", "precision", "recall"),
        Rows.of(rows),
        f"{_DEFINITIONS[opened.details.kind]} The baseline gives each word its commonest tag in "
        "training, and an unknown word the commonest tag of all.",
        notices=[*opened.details.notices, *opened.model.notices],
        empty="No sentences were held out, so there are no scores.",
        formats=dict.fromkeys(_SHARES, ".2%"),
        bar="wrong",
        actions=actions,
    )
    if study.interactive and opened.is_tested:
        result.headline = f"{percent(summary['accuracy'], 2)} of {summary['tested']:,} tags right"
        result.panels = _panels(study, opened, result)
    return result


def _panels(study: Study, opened: StoredTagger, by_tag: Result) -> list[Panel]:
    mistakes = Call(tag_errors, tagger=opened.name)
    scores = Rows.of(
        Row({"words": words, "accuracy": opened.summary[name]}, opens=mistakes)
        for name, words in _SCORES.items()
        if opened.summary[name] is not None
    )
    confusions = study.run(Call(tag_confusions, tagger=opened.name))
    tables = [
        Panel.of("commonest confusions", confusions, "true", "predicted", "count"),
        Panel.of("tag by tag", by_tag, is_wide=True),
    ]
    return [
        Panel("accuracy", ("words", "accuracy"), scores, by_tag.formats, bar="accuracy"),
        *(dataclasses.replace(panel, headings=True) for panel in tables),
        Panel.of("mistakes in context", study.run(mistakes), is_wide=True),
    ]


def _tag_rows(tagger: str, test: Test) -> list[Row]:
    counted = (test.true, test.predicted, test.true[test.true == test.predicted])
    columns = (np.bincount(tags, minlength=len(test.tag_names)).tolist() for tags in counted)
    rows = [
        Row(
            {
                "tag": name,
                "tokens": true,
                "wrong": true - right,
                "precision": right / said if said else None,
                "recall": right / true if true else None,
            },
            opens=Call(tag_errors, tagger=tagger, true=name),
        )
        for name, true, said, right in zip(test.tag_names, *columns, strict=True)
        if true or said
    ]
    return sorted(rows, key=lambda row: (-row["tokens"], row["tag"]))
