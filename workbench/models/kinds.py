"""The kinds of stored model. A new kind is one entry here, and the module that it names.

The TUI reads this table at launch, so it names modules and commands without importing them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench_storage.models import ModelRecord


class Tool(NamedTuple):
    """A command that a key starts on whatever is selected, perhaps by way of its form."""

    key: str
    label: str
    command: str
    form: bool = False


_TOOLS_OF_ANY_MODEL = (Tool("U", "update", "refresh"), Tool("X", "forget", "forget"))


@dataclass(frozen=True, eq=False)
class ModelKind:
    name: str
    family: str
    """What `models` and `--kind` call it. No two models of a family share a name."""
    trainer: str
    """The command that makes it from a corpus, which `refresh` runs again."""
    overview: str
    """The command that shows it, given only its name."""
    own_tools: Sequence[Tool]
    other_makers: Sequence[str] = ()
    """The other commands that store one."""

    @property
    def makers(self) -> Sequence[str]:
        return (self.trainer, *self.other_makers)

    @property
    def tools(self) -> Sequence[Tool]:
        return (*self.own_tools, *_TOOLS_OF_ANY_MODEL)


KINDS = (
    RUN := ModelKind(
        "run",
        family="run",
        trainer="train",
        other_makers=("retrain", "import-predictions"),
        overview="scores",
        own_tools=(
            Tool("enter", "mistakes", "errors"),
            Tool("i", "try a text", "predict"),
            Tool("d", "scores", "scores"),
            Tool("w", "top features", "weights"),
            Tool("l", "slices", "slices"),
            Tool("S", "suspect labels", "suspects"),
            Tool("c", "compare", "compare", form=True),
        ),
    ),
    LM := ModelKind(
        "lm",
        family="lm",
        trainer="lm",
        overview="lm-summary",
        own_tools=(
            Tool("enter", "summary", "lm-summary"),
            Tool("i", "playground", "playground"),
            Tool("w", "generate", "generate"),
            Tool("d", "perplexity", "perplexity", form=True),
        ),
    ),
    TAGGER := ModelKind(
        "tagger",
        family="tagger",
        trainer="tagger",
        overview="tagger-summary",
        own_tools=(Tool("enter", "summary", "tagger-summary"), Tool("i", "tag a text", "tag")),
    ),
    WORD_SPACE := ModelKind(
        "word space",
        family="space",
        trainer="embed",
        other_makers=("import-vectors",),
        overview="similar",
        own_tools=(
            Tool("enter", "similar words", "similar"),
            Tool("w", "analogy", "analogy"),
            Tool("d", "map", "map"),
            Tool("c", "clusters", "cluster", form=True),
            Tool("v", "vectors", "vectors"),
        ),
    ),
    DOCUMENT_SPACE := ModelKind(
        "document space",
        family="space",
        trainer="embed-documents",
        overview="vectors",
        own_tools=(Tool("enter", "clusters", "cluster", form=True), Tool("w", "search", "search")),
    ),
)
FAMILIES = tuple(dict.fromkeys(kind.family for kind in KINDS))


def kind_of(record: ModelRecord) -> ModelKind | None:
    """None for a kind that only a newer release knows."""
    family = [kind for kind in KINDS if kind.family == record.kind]
    command = record.call.get("feature") if isinstance(record.call, dict) else None
    made = (kind for kind in family if command in kind.makers)
    return next(made, family[0] if family else None)


def kind_made_by(command: str) -> ModelKind | None:
    return next((kind for kind in KINDS if command in kind.makers), None)


def tools_of(record: ModelRecord) -> Sequence[Tool]:
    kind = kind_of(record)
    return kind.tools if kind else _TOOLS_OF_ANY_MODEL
