"""The options that choose words, lemmas or tags and a part of speech, with their keys and words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.corpus.layers import has_layer
from workbench.corpus.selection import Selection
from workbench.corpus.terms import Attribute, Terms
from workbench.results.keys import Key
from workbench.results.result import Action
from workbench.results.rows import Term
from workbench_analysis.sequence.parts_of_speech import CONTENT_WORDS, NAMES, part_of_speech
from workbench_analysis.stream import POS, TAG
from workbench_data.progress import Progress

NOUNS: dict[Attribute, tuple[str, str]] = {
    "word": ("word", "words"),
    "lemma": ("lemma", "lemmas"),
    "pos": ("part of speech", "parts of speech"),
    "tag": ("tag", "tags"),
}
ATTRIBUTES = (
    Choice("word", "words", "each form apart"),
    Choice("lemma", "lemmas", "marry, marries and married as one"),
    Choice("pos", "parts of speech", "the universal ones, such as NOUN"),
    Choice("tag", "tags", "the finer ones, such as NNS"),
)
PartOfSpeech = Annotated[
    str | None,
    About(
        "Keep only one part of speech, such as ADJ or adjective.",
        label="Part of speech",
        words="nouns verbs adjectives adverbs",
        unset="any",
        prepares=True,
        offers=[Choice(tag, name, tag) for tag, name in NAMES.items()],
    ),
]


@dataclass(frozen=True)
class Counted:
    """
    Attributes:
        attribute: Count words, lemmas, universal parts of speech, or finer tags.
    """

    attribute: Annotated[
        Attribute,
        About(label="Count", words="lemmas tags lemmatise", offers=ATTRIBUTES, prepares=True),
    ] = "word"
    pos: PartOfSpeech = None

    def terms(
        self, selection: Selection, case: bool, progress: Progress, *, ignore_accents: bool = False
    ) -> Terms:
        pos = part_of_speech(self.pos) if self.pos else None
        return Terms(selection, self.attribute, pos, case, ignore_accents, progress)


def noun_for(terms: Terms, n: int = 1) -> str:
    """As in "words", "ADJ lemmas" and "tag 2-grams"."""
    one, several = NOUNS[terms.attribute]
    if n > 1:
        kind = {"word": "", "pos": "part-of-speech "}.get(terms.attribute, f"{one} ")
        several = f"{kind}{n}-grams"
    return f"{terms.pos} {several}" if terms.pos else several


def said_of(terms: Terms, n: int = 1) -> str:
    """The start of a headline, unless it is words that are counted."""
    return f"{noun_for(terms, n)}, " if terms.layers else ""


def subject_of(terms: Terms, names: Sequence[str]) -> str:
    """What the profile of a row is about."""
    if terms.are_tags:
        return terms.query(names)
    return Term(" ".join(names), terms.attribute, terms.pos) if terms.layers else " ".join(names)


def counted_keys(call: Call, terms: Terms) -> list[Action]:
    """They step only through what the corpus has or can be given."""
    lacking = [name for name in (POS, TAG) if not has_layer(terms.selection, name)]
    offered = call.feature.options["attribute"].choices
    attributes = [name for name in offered if name not in lacking or name == terms.attribute]
    following = call.cycled("attribute", attributes)
    plural = NOUNS[following.value("attribute")][1]
    keys = [Action(Key.ATTRIBUTE, f"count {plural}", following, "replace")]
    if POS not in lacking:
        classes = list(dict.fromkeys([None, *CONTENT_WORDS, terms.pos]))
        narrowed = call.changed(pos=terms.pos).cycled("pos", classes)
        keys.append(Action(Key.PART_OF_SPEECH, "part of speech", narrowed, "replace"))
    return keys
