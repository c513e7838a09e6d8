"""The kinds of stored model. A new kind is one entry here, and the module that it names.

The TUI reads this table at launch, so it names modules and commands without importing them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from workbench.results.keys import Key
from workbench_storage.models import ModelRecord
from workbench_storage.revisions import LAYERS, TOKENS, Reads


class Tool(NamedTuple):
    """A command that a key starts on whatever is selected, perhaps by way of its form."""

    key: Key | None
    """None leaves it to the menu."""
    label: str
    command: str
    form: bool = False
    switch: str | None = None
    """An option that it turns on."""


_TOOLS_OF_ANY_MODEL = (Tool(Key.UPDATE, "update", "refresh"), Tool(Key.REMOVE, "remove", "forget"))
_TOOLS_FOR_SERVING = (
    Tool(None, "test on other documents", "evaluate", form=True),
    Tool(None, "export to a model file", "export-model", form=True),
)
_OF_AN_EVALUATION = ("scores", "errors", "predict", "weights", "slices", "compare")
_OF_A_NETWORK = ("evaluate", "apply", "export-model")
_HELD_OUT = {"test_documents": "documents with held-out sentences"}


@dataclass(frozen=True, eq=False)
class ModelKind:
    name: str
    """As each stored model records it."""
    family: str
    """What `models` and `--kind` call it. No two models of a family share a name."""
    format: int
    """Raise it when details or arrays change so that an earlier release would misread them."""
    reads: Reads
    """What it depends on in its corpus, besides the fields that chose its documents."""
    opened_by: str
    """The class that packs and unpacks it, as module:name."""
    word_arrays: Sequence[str]
    """Patterns for the names of its lists of words, from which deleted text is erased."""
    document_arrays: Mapping[str, str]
    """Its arrays of document ids, each with what to call those documents."""
    trainer: str
    """The command that makes it from a corpus, which `refresh` runs again.

    Any other command that stores one, such as an import, only declares `Makes` of its family.
    """
    overview: str
    """The command that shows it, given only its name."""
    own_tools: Sequence[Tool]
    has_corpus: bool = True
    """Whether it is ever made from one, and so can be updated."""

    def holds_words(self, array: str) -> bool:
        return any(fnmatchcase(array, pattern) for pattern in self.word_arrays)

    @property
    def tools(self) -> Sequence[Tool]:
        update, remove = _TOOLS_OF_ANY_MODEL
        return (*self.own_tools, update, remove) if self.has_corpus else (*self.own_tools, remove)


KINDS = (
    RUN := ModelKind(
        "run",
        family="run",
        format=2,
        reads=TOKENS,
        opened_by="workbench.models.run:Run",
        word_arrays=("symbols*",),
        document_arrays={"documents": "documents"},
        trainer="train",
        overview="scores",
        own_tools=(
            Tool(Key.OPEN, "scores", "scores"),
            Tool(Key.MISTAKES, "mistakes", "errors"),
            Tool(Key.TUNE, "tune", "tune"),
            Tool(Key.TYPE, "type a text", "predict"),
            Tool(Key.APPLY, "apply", "apply", form=True),
            Tool(Key.FEATURES, "top features", "weights"),
            Tool(Key.THRESHOLD, "threshold", "threshold"),
            Tool(None, "learning curve", "learning-curve"),
            Tool(None, "where the mistakes concentrate", "slices"),
            Tool(None, "suspect labels", "suspects"),
            Tool(None, "feature matrix X", "feature-matrix"),
            Tool(Key.COMPARE, "compare", "compare", form=True),
            *_TOOLS_FOR_SERVING,
        ),
    ),
    EVALUATION := replace(
        RUN,
        name="evaluation",
        opened_by="workbench.models.borrowed:Evaluation",
        trainer="evaluate",
        own_tools=(
            *(tool for tool in RUN.own_tools if tool.command in _OF_AN_EVALUATION),
            Tool(None, "drifted words", "drift"),
        ),
    ),
    PORTABLE := replace(
        RUN,
        name="imported model",
        opened_by="workbench.models.borrowed:PortableRun",
        overview="weights",
        has_corpus=False,
        own_tools=(
            Tool(Key.OPEN, "top features", "weights"),
            *(tool for tool in RUN.own_tools if tool.command in ("predict", "apply")),
            Tool(Key.SCORES, "scores on a corpus", "evaluate", form=True),
            Tool(None, "drift in a corpus", "drift", form=True),
            *_TOOLS_FOR_SERVING[1:],
        ),
    ),
    PRETRAINED := replace(
        PORTABLE,
        name="imported network",
        opened_by="workbench.models.borrowed:PretrainedRun",
        own_tools=(
            Tool(Key.OPEN, "type a text", "predict"),
            *(tool for tool in PORTABLE.own_tools if tool.command in _OF_A_NETWORK),
        ),
    ),
    LM := ModelKind(
        "lm",
        family="lm",
        format=1,
        reads=TOKENS,
        opened_by="workbench.models.lm:LanguageModel",
        word_arrays=("vocabulary", "test_words"),
        document_arrays=_HELD_OUT,
        trainer="lm",
        overview="lm-summary",
        own_tools=(
            Tool(Key.OPEN, "summary", "lm-summary"),
            Tool(Key.TYPE, "type a text", "playground"),
            Tool(None, "generate sentences", "generate"),
            Tool(Key.SCORES, "scores: perplexity", "perplexity", form=True),
        ),
    ),
    TAGGER := ModelKind(
        "tagger",
        family="tagger",
        format=1,
        reads=LAYERS,
        opened_by="workbench.models.tagger:StoredTagger",
        word_arrays=("clues", "test_words"),
        document_arrays=_HELD_OUT,
        trainer="tagger",
        overview="tagger-summary",
        own_tools=(
            Tool(Key.OPEN, "summary", "tagger-summary"),
            Tool(Key.TYPE, "type a text", "tag"),
            Tool(Key.MISTAKES, "mistakes", "tag-errors"),
        ),
    ),
    WORD_SPACE := ModelKind(
        "word space",
        family="space",
        format=1,
        reads=TOKENS,
        opened_by="workbench.models.word_space:WordSpace",
        word_arrays=("words", "other words"),
        document_arrays={},
        trainer="embed",
        overview="similar",
        own_tools=(
            Tool(Key.OPEN, "similar words", "similar"),
            Tool(None, "complete an analogy", "analogy"),
            Tool(Key.PLOT, "plot a map", "map"),
            Tool(Key.BY, "group by k-means", "cluster", form=True),
            Tool(Key.VECTORS, "vectors", "vectors"),
        ),
    ),
    DOCUMENT_SPACE := ModelKind(
        "document space",
        family="space",
        format=1,
        reads=TOKENS,
        opened_by="workbench.models.document_space:StoredDocumentSpace",
        word_arrays=("terms",),
        document_arrays={"documents": "documents"},
        trainer="embed-documents",
        overview="vectors",
        own_tools=(
            Tool(Key.OPEN, "clusters", "cluster", form=True),
            Tool(Key.WORD, "find documents", "search"),
        ),
    ),
    TOPICS := ModelKind(
        "topic model",
        family="topic-model",
        format=1,
        reads=TOKENS,
        opened_by="workbench.models.topics:TopicModel",
        word_arrays=("terms",),
        document_arrays={"documents": "documents"},
        trainer="topics",
        overview="topic-list",
        own_tools=(
            Tool(Key.OPEN, "topics", "topic-list"),
            Tool(Key.BY, "by time or field", "topic-shares", form=True),
        ),
    ),
)
FAMILIES = tuple(dict.fromkeys(kind.family for kind in KINDS))


def kind_of(record: ModelRecord) -> ModelKind | None:
    """None for a kind that only a newer release knows."""
    return next((kind for kind in KINDS if kind.name == record.exact_kind), None)


def readable_kind(record: ModelRecord) -> ModelKind | None:
    """None, too, if a newer release wrote it in a newer format."""
    kind = kind_of(record)
    return kind if kind and record.format <= kind.format else None


def tools_of(record: ModelRecord) -> Sequence[Tool]:
    kind = kind_of(record)
    return kind.tools if kind else _TOOLS_OF_ANY_MODEL
