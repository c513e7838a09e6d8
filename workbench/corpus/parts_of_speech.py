"""Each token's `tag` and `pos`: a corpus's own where it has them, or else the shipped tagger's."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench.corpus.built_in_tags import built_in_labels, tag_what_is_new
from workbench.corpus.makers import spacy_layers
from workbench.corpus.selection import LayerSource, Selection
from workbench_analysis.arrays import Ints, looked_up, places_of
from workbench_analysis.sequence.tagsets import PENN_TAGS, UD_TAGS, penn_tag, ud_options, ud_tag
from workbench_analysis.stream import POS, TAG
from workbench_analysis.text.patterns import UserPattern
from workbench_data.progress import Progress
from workbench_storage.blocks import BlockRun
from workbench_storage.revisions import LAYERS

_POS_NAMES, _TAG_NAMES = ["", *UD_TAGS], ["", *PENN_TAGS]


def has_own_tags(selection: Selection) -> bool:
    """Whether its `tag` is from its files, `tag-corpus` or spaCy, and not the shipped tagger's."""
    return TAG in selection.corpus.layers and len(selection.stored_layer(TAG).names) > 1


def tags_all_text(selection: Selection, layer: str) -> bool:
    """Whether the shipped tagger gives this layer a value wherever it would have none."""
    if not selection.language.is_english:
        return False
    if layer == TAG:
        return not has_own_tags(selection)
    return layer == POS and POS not in spacy_layers(selection)


def has_pos(selection: Selection) -> bool:
    return tags_all_text(selection, POS) or any(_OwnTags(selection.whole).options)


def layer_meant(selection: Selection, pattern: str) -> str:
    """By <ADJ> or <NN*>: the one with more tags that fit, unless a tag of the user's own does."""
    is_own = has_own_tags(selection)
    fitting = UserPattern(pattern, ignore_case=True).matches_whole
    tags = fitting(selection.stored_layer(TAG).names[1:] if is_own else PENN_TAGS).sum()
    if is_own and TAG not in spacy_layers(selection) and (tags or not has_pos(selection)):
        return TAG
    return POS if fitting(UD_TAGS).sum() > tags else TAG


def needs_built_in_tags(selection: Selection) -> bool:
    return tags_all_text(selection, TAG) or _pos_needs_guesses(selection)


def tag_source(selection: Selection, progress: Progress) -> LayerSource:
    if has_own_tags(selection):
        return selection.stored_layer(TAG)
    tag_what_is_new(selection, progress)
    return LayerSource(
        TAG, "built in", _TAG_NAMES, lambda run: _guessed(selection, run, penn_tag, _TAG_NAMES)
    )


def pos_source(selection: Selection, progress: Progress) -> LayerSource:
    """Where a corpus's own tag leaves a choice, as IN does, the shipped tagger makes it."""
    own, needs_guesses = _OwnTags(selection.whole), _pos_needs_guesses(selection)
    if needs_guesses:
        tag_what_is_new(selection, progress)
    places = places_of(_POS_NAMES)
    choices = np.array(
        [
            [places[guess if guess in options or not options else options[0]] for guess in places]
            for options in own.options
        ],
        np.uint8,
    )

    def read(run: BlockRun) -> Ints:
        if not needs_guesses:
            return choices[:, 0][own.read(run)]
        guesses = _guessed(selection, run, ud_tag, _POS_NAMES)
        return choices[own.read(run), guesses] if any(own.options) else guesses

    return LayerSource(POS, "universal", _POS_NAMES, read)


def _guessed(
    selection: Selection, run: BlockRun, part: Callable[[str], str], names: Sequence[str]
) -> Ints:
    labels, places = built_in_labels(selection, run), places_of(names)
    table = np.array([places.get(part(label), 0) for label in labels.names], np.uint8)
    return looked_up(table, labels.ids)


class _OwnTags:
    """The stored `pos` and `tag` as one layer, of the UD tags that a token may have."""

    def __init__(self, whole: Selection) -> None:
        self.options: list[list[str]] = [[]]
        self._tables = []
        for name in POS, TAG:
            source = whole.stored_layer(name)
            options = ud_options(source.names, is_english=whole.language.is_english)
            if any(options):
                numbers = len(self.options) + np.arange(len(options), dtype=np.int32)
                self._tables.append((source, numbers * list(map(bool, options))))
                self.options += options

    def read(self, run: BlockRun) -> Ints:
        ids = np.zeros(run.tokens, np.int32)
        for source, table in self._tables:
            if not ids.all():
                ids = np.where(ids, ids, table[source.read(run)])
        return ids


def _pos_needs_guesses(selection: Selection) -> bool:
    """Not if the corpus's own tags leave no choice at any token."""
    whole = selection.whole

    def is_settled() -> bool:
        own = _OwnTags(whole)
        is_sure = np.array([len(options) == 1 for options in own.options])
        return bool(is_sure.any()) and all(is_sure[own.read(run)].all() for run in whole.runs)

    return tags_all_text(whole, POS) and not whole.cached("pos is settled", is_settled, LAYERS)
