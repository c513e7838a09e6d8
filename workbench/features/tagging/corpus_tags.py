"""`tag-corpus`: tagging a corpus with a tagger that was trained here."""

from dataclasses import asdict
from typing import Annotated

import numpy as np

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, Changes, Destroys, effects
from workbench.commands.options import CorpusName
from workbench.commands.signature import About
from workbench.corpus.makers import TaggerMaker, tagger_maker
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import model_notices
from workbench.features.explore.concordance import kwic
from workbench.models.tagger import StoredTagger, TaggerName
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TAG, TokenStream
from workbench_analysis.text.clitics import join_clitics
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, within
from workbench_storage import blocks
from workbench_storage.layers import Maker, fill_layers

_COPIES_OF_THE_TAGS = 3
"""One is ours, and the store holds its pages until it commits."""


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
    """Tag a corpus with a tagger that was trained here, in place of the built-in one.

    A corpus that has tags of its own keeps them, and only its untagged text is tagged. Text that
    is added later is tagged by the same tagger.

    Example:
        workbench tag-corpus brown-hmm austen --replace
    """
    if corpus == "brown":
        raise WorkbenchError("brown keeps the tags that it came with.", "Search those, as <NN*>.")
    study.corpus(corpus)
    opened = StoredTagger.open(study, tagger)
    with study.store.sole_writer(study.progress):
        whole = study.select(corpus)
        if replace or untagged_tokens(whole) == whole.tokens:
            tags = _all_tags(opened, whole)
            names, maker = opened.tagger.tag_names, _maker(opened, has_grown=False)
            blocks.write_layer(study.store, whole.corpus, TAG, tags, names, maker)
            tagged = len(tags)
        else:
            _check_can_complete(whole, opened)
            tagged = tag_untagged(study, whole, opened, is_asked_for=True)
    whole = study.select(corpus)
    layer = whole.stored_layer(TAG)
    totals = sum(np.bincount(layer.read(run), minlength=len(layer.names)) for run in whole.runs)
    counts = zip(layer.names, np.asarray(totals).tolist(), strict=True)
    return Result(
        {"corpus": corpus, "tokens": whole.tokens, "tagged": tagged},
        ("tag", "count"),
        Rows.of(
            Row({"tag": name, "count": count}, opens=Call(kwic, corpus=corpus, query=f"<{name}>"))
            for name, count in sorted(counts, key=lambda pair: (-pair[1], pair[0]))
            if count
        ),
        "A tagger that learned \"don't\" as one word gives its tag to both do and n't.",
        model_notices(tagger, opened.tokenisation.rules, whole.language),
    )


def untagged_tokens(whole: Selection) -> int:
    tags = map(whole.stored_layer(TAG).read, whole.runs)
    return whole.tokens - sum(int(np.count_nonzero(each)) for each in tags)


def tag_untagged(
    study: Study, whole: Selection, opened: StoredTagger, *, is_asked_for: bool
) -> int:
    """Say how many tokens that was. The caller is sole writer."""
    tagged, makers = 0, {TAG: _maker(opened, has_grown=not is_asked_for)}
    for start, stream in whole.chunks(case=True, layers=[TAG]).each():
        is_untagged, bounds = stream.layers[TAG].ids == 0, stream.sentence_bounds
        if is_untagged.any():
            is_context = np.repeat(
                np.logical_or.reduceat(is_untagged, bounds[:-1]), np.diff(bounds)
            )
            given = _tags_for(opened, stream.keep(is_context), study.progress)
            values = {TAG: (given, opened.tagger.tag_names)}
            fill_layers(
                study.store, whole.corpus, start + np.flatnonzero(is_context), values, makers
            )
            tagged += int(np.count_nonzero(is_untagged))
    return tagged


def _maker(opened: StoredTagger, *, has_grown: bool) -> Maker:
    return asdict(TaggerMaker(opened.name, opened.model.record.id, has_grown))


def _all_tags(opened: StoredTagger, whole: Selection) -> Ints:
    """They are stored together, so that a corpus never has some of one tagger's and some not."""
    kind = np.min_scalar_type(len(opened.tagger.tag_names))
    whole.check_room("Tagging it", _COPIES_OF_THE_TAGS * kind.itemsize)
    tags = np.empty(whole.tokens, kind)
    for start, stream in whole.chunks(case=True).each("Tagging", whole.progress):
        end = start + len(stream)
        progress = within(whole.progress, "Tagging", start, end, whole.tokens)
        tags[start:end] = _tags_for(opened, stream, progress)
    return tags


def _tags_for(opened: StoredTagger, stream: TokenStream, progress: Progress) -> Ints:
    if not opened.tokenisation.must_join(stream):
        return opened.tagger.tag(stream, progress)
    joined, begins_word = join_clitics(stream)
    return np.asarray(opened.tagger.tag(joined, progress)[begins_word.cumsum(dtype=np.int32) - 1])


def _check_can_complete(whole: Selection, opened: StoredTagger) -> None:
    corpus, maker = whole.corpus.name, tagger_maker(whole)
    # After `add`, a script may ask for the very tags that the load has just given.
    if not untagged_tokens(whole) and not (
        maker and maker.has_grown and maker.tagger == opened.name
    ):
        raise WorkbenchError(f"{corpus!r} has tags already.", "Add --replace to overwrite them.")
    ours, theirs = set(whole.stored_layer(TAG).names[1:]), set(opened.tagger.tag_names)
    if not (ours <= theirs or theirs <= ours):
        raise WorkbenchError(
            f"{opened.name!r} gives other tags than {corpus!r} has, and the two would be mixed.",
            "Use a tagger with the same tags, such as one that `tagger` trains on this corpus, "
            "or add --replace to tag all of it afresh.",
        )
