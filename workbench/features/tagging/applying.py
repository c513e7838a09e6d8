"""Tagging typed text, or a whole corpus."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, Changes, Destroys, effects
from workbench.commands.options import CorpusName, TextFile, TypedText
from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import model_notices
from workbench.features.explore.concordance import kwic
from workbench.files.reading import typed_or_read
from workbench.models.kinds import TAGGER
from workbench.models.tagger import BUILT_IN, StoredTagger, TaggerName
from workbench.results.columns import UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Mark, Marked, Result, Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TAG, TokenStream, intern
from workbench_analysis.text.clitics import join_clitics
from workbench_analysis.text.recognition import stranger_in
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage import blocks

_SENTENCE = ResultColumn("sentence", int, UNGROUPED)
_SHOWN_WORDS = 120
_ALTERNATIVES = 4


def tag(study: Study, tagger: TaggerName, text: TypedText = "", *, file: TextFile = None) -> Result:
    """Give each word of a text its part of speech.

    A sentence given alone, in the tagger's place, is tagged by brown-hmm.

    Example:
        workbench tag brown-hmm "They refuse to permit us to obtain the refuse permit."
    """
    if " " in tagger and not (text or file or tagger in study.names(TAGGER.family)):
        return study.run(Call(tag, tagger=next(iter(BUILT_IN)), text=tagger))
    result = _side_by_side(study, {"tag": StoredTagger.open(study, tagger)}, text, file)
    others = [name for name in BUILT_IN if name != tagger]
    both = Call(taggers, text=text, file=file, tagger=[tagger, others[-1]])
    result.actions = [
        Action(Key.COMPARE, "compare taggers", both),
        Action(Key.SCORES, "scores", call_named("tagger-summary", tagger=tagger)),
    ]
    return result


def taggers(
    study: Study,
    text: TypedText = "",
    *,
    tagger: Annotated[
        Sequence[str], About("A tagger to show.", names=TAGGER.family, label="Taggers")
    ] = tuple(BUILT_IN),
    file: TextFile = None,
) -> Result:
    """Put taggers side by side on a text, and mark where they disagree.

    Example:
        workbench taggers "The old man the boats."
    """
    if not tagger:
        raise WorkbenchError("There is no tagger to show.", "Name one with --tagger.")
    taken = ("sentence", "word", "differs")
    columns = {
        f"{name} tag" if name in taken else name: StoredTagger.open(study, name) for name in tagger
    }
    return _side_by_side(study, columns, text, file)


def _side_by_side(
    study: Study, columns: dict[str, StoredTagger], text: str, file: Path | None
) -> Result:
    text = typed_or_read(text, file)
    stream = next(iter(columns.values())).tokenisation.typed(text)
    models = {column: opened.tagger for column, opened in columns.items()}
    tags = {
        column: np.array(model.tag_names, object)[model.tag(stream, study.progress)]
        for column, model in models.items()
    }
    first, *others = tags.values()
    differs = np.zeros(len(first), bool)
    for other in others:
        differs |= first != other
    sentences = stream.sentence_of(np.arange(len(stream)))

    def row(place: int) -> Row:
        word = stream.words[stream.ids[place]]
        values = {"sentence": int(sentences[place]), "word": word}
        values |= {column: given[place] for column, given in tags.items()}
        values |= {"differs": bool(differs[place])} if others else {}
        return Row(values, detail=lambda: [_record(each, word) for each in columns.values()])

    pieces: list[tuple[str, Mark | None]] = []
    for place, word in enumerate(stream.tokens(0, _SHOWN_WORDS)):
        distinct = dict.fromkeys(given[place] for given in tags.values())
        pieces.append((f"{word}/{'|'.join(distinct)}", "hit" if differs[place] else None))
    if len(stream) > _SHOWN_WORDS:
        pieces.append(("…", None))
    return Result(
        {"words": len(stream), **({"disagreements": int(differs.sum())} if others else {})},
        (_SENTENCE, "word", *tags, "differs") if others else (_SENTENCE, "word", *tags),
        Rows.each(len(stream), row),
        "Each sentence gets the tags of its best path. The text is cut into tokens as the first "
        "tagger's corpus was.",
        [n for opened in columns.values() for n in _language_notices(opened, text)],
        empty="Type a sentence.",
        lead=[Marked.joined(pieces)] if pieces else (),
    )


def _language_notices(opened: StoredTagger, text: str) -> list[str]:
    learnt = opened.tokenisation.rules
    return model_notices(opened.name, learnt, stranger_in([text], learnt))


def _record(opened: StoredTagger, word: str) -> str:
    lexicon, names = opened.tagger.scorer.lexicon, opened.tagger.tag_names
    options = lexicon.candidates([word])
    shares = zip(options.labels[:_ALTERNATIVES], np.exp(options.scores), strict=False)
    likeliest = (f"{names[tag]} {_roughly(share)}" for tag, share in shares)
    source = "out of context" if lexicon.knows([word])[0] else "unknown; by its spelling"
    return f"{opened.name}, {source}: {', '.join(likeliest)}"


def _roughly(share: float) -> str:
    """Smoothing leaves no tag certain or impossible, and its far digits mean nothing."""
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else percent(share, 0)


@effects(
    Changes(CORPUS, "corpus"),
    Destroys(CORPUS, "corpus", when="replace", loss="replaces part of the corpus {corpus!r}"),
)
def tag_corpus(
    study: Study,
    tagger: TaggerName,
    corpus: CorpusName,
    *,
    replace: Annotated[
        bool, About("Replace the tags that the corpus has.", consent="replacing")
    ] = False,
) -> Result:
    """Tag a corpus, so that a query such as `very <ADJ>` can search it.

    A corpus that has tags keeps them, and only its untagged text is tagged.

    Example:
        workbench tag-corpus brown-hmm austen --replace
    """
    if corpus == "brown":
        raise WorkbenchError("brown keeps the tags that it came with.", "Search those, as <NN*>.")
    study.corpus(corpus)
    opened = StoredTagger.open(study, tagger)
    with study.store.sole_writer(study.progress):
        selection = study.select(corpus)
        stream = selection.stream(case=True, layers=[TAG])
        held = stream.layers.get(TAG)
        if replace or held is None or not held.ids.any():
            tags, names = _tags_for(opened, stream, study.progress), opened.tagger.tag_names
            tagged = len(tags)
        else:
            tags, names = _completed(opened, stream, corpus, study.progress)
            tagged = int((held.ids == 0).sum())
        blocks.write_layer(study.store, selection.corpus, TAG, tags, names)
    counts = zip(names, np.bincount(tags).tolist(), strict=False)
    return Result(
        {"corpus": corpus, "tokens": len(tags), "tagged": tagged},
        ("tag", "count"),
        Rows.of(
            Row({"tag": name, "count": count}, opens=Call(kwic, corpus=corpus, query=f"<{name}>"))
            for name, count in sorted(counts, key=lambda pair: (-pair[1], pair[0]))
            if count
        ),
        "A tagger that learned \"don't\" as one word gives its tag to both do and n't.",
        model_notices(tagger, opened.tokenisation.rules, selection.language),
    )


def _tags_for(opened: StoredTagger, stream: TokenStream, progress: Progress) -> Ints:
    if not opened.tokenisation.must_join(stream):
        return opened.tagger.tag(stream, progress)
    joined, begins_word = join_clitics(stream)
    return np.asarray(opened.tagger.tag(joined, progress)[begins_word.cumsum(dtype=np.int32) - 1])


def _completed(
    opened: StoredTagger, stream: TokenStream, corpus: str, progress: Progress
) -> tuple[Ints, list[str]]:
    """The tags that a stream holds, with the tagger's where it has none; and their names."""
    held = stream.layers[TAG]
    is_untagged = held.ids == 0
    if not is_untagged.any():
        raise WorkbenchError(f"{corpus!r} has tags already.", "Add --replace to overwrite them.")
    ours, theirs = held.names[1:], opened.tagger.tag_names
    if not (set(ours) <= set(theirs) or set(theirs) <= set(ours)):
        raise WorkbenchError(
            f"{opened.name!r} gives other tags than {corpus!r} has, and the two would be mixed.",
            "Use a tagger with the same tags, such as one that `tagger` trains on this corpus, "
            "or add --replace to tag all of it afresh.",
        )
    numbers, names = intern([*ours, *theirs])
    bounds = stream.sentence_bounds
    is_context = np.repeat(np.logical_or.reduceat(is_untagged, bounds[:-1]), np.diff(bounds))
    given = _tags_for(opened, stream.keep(is_context), progress)
    tags = held.ids - 1
    tags[is_untagged] = numbers[len(ours) :][given[is_untagged[is_context]]]
    return tags, names
