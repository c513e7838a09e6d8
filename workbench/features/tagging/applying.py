"""Tagging typed text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

from workbench.commands.call import Call
from workbench.commands.options import TextFile, TypedText
from workbench.commands.parser import call_named
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation, model_notices
from workbench.files.reading import typed_or_read
from workbench.models.kinds import TAGGER
from workbench.models.tagger import BUILT_IN, SHIPPED, StoredTagger, TaggerName
from workbench.results.columns import UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.marks import Mark, Marked
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent
from workbench_analysis.sequence.tagsets import penn_tag, ud_tag
from workbench_analysis.stream import LEMMA, POS, TAG
from workbench_analysis.text.language import ENGLISH, VERSION
from workbench_analysis.text.lemmas import LemmaMap
from workbench_analysis.text.recognition import stranger_in
from workbench_data.errors import WorkbenchError

_SENTENCE = ResultColumn("sentence", int, UNGROUPED)
_SHOWN_WORDS = 120
_ALTERNATIVES = 4


def tag(study: Study, tagger: TaggerName, text: TypedText = "", *, file: TextFile = None) -> Result:
    """Give each word of a text its part of speech.

    A sentence given alone, in the tagger's place, goes to built-in, which tags corpora. That
    gives universal tags and lemmas too.

    Example:
        workbench tag "She left the roses on the left."
        workbench tag brown-hmm "They refuse to permit us to obtain the refuse permit."
    """
    if tagger not in study.names(TAGGER.family):
        if tagger == SHIPPED:
            return _as_in_a_corpus(study, typed_or_read(text, file))
        if " " in tagger and not (text or file):
            return study.run(Call(tag, tagger=SHIPPED, text=tagger))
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


def _as_in_a_corpus(study: Study, text: str) -> Result:
    from workbench_analysis.sequence.english import tag_english

    stream = Tokenisation(version=VERSION).cutter.encode([text])
    labels = tag_english(stream, study.progress)
    known = LemmaMap.empty(ENGLISH, case=True).extended(stream.words, study.progress)
    lemmas, sentences = known.lemmas(stream), stream.sentence_of(np.arange(len(stream)))
    columns = (_SENTENCE, "word", TAG, POS, LEMMA)

    def row(place: int) -> Row:
        word, label = stream.words[stream.ids[place]], labels.names[labels.ids[place]]
        values = word, penn_tag(label), ud_tag(label), known.names[lemmas[place]]
        return Row(dict(zip(columns, (int(sentences[place]), *values), strict=True)))

    shown = map(row, range(min(len(stream), _SHOWN_WORDS)))
    return Result(
        {"words": len(stream)},
        columns,
        Rows.each(len(stream), row),
        "These are the tags and lemmas that the text would get as an English corpus.",
        model_notices(SHIPPED, ENGLISH, stranger_in([text], ENGLISH)),
        empty="Type a sentence.",
        lead=_lead([(f"{each['word']}/{each[TAG]}", None) for each in shown], len(stream)),
    )


def _lead(pieces: list[tuple[str, Mark | None]], words: int) -> list[Marked]:
    if words > len(pieces):
        pieces = [*pieces, ("…", None)]
    return [Marked.joined(pieces)] if pieces else []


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
    return Result(
        {"words": len(stream), **({"disagreements": int(differs.sum())} if others else {})},
        (_SENTENCE, "word", *tags, "differs") if others else (_SENTENCE, "word", *tags),
        Rows.each(len(stream), row),
        "Each sentence gets the tags of its best path. The text is cut into tokens as the first "
        "tagger's corpus was.",
        [n for opened in columns.values() for n in _language_notices(opened, text)],
        empty="Type a sentence.",
        lead=_lead(pieces, len(stream)),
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
