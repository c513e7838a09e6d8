"""What a store holds or could load: each corpus and model, with its tools.

The TUI shows this at launch, so it imports neither numpy nor any area of features.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, get_args

from workbench.commands.effects import CORPUS
from workbench.corpus.editions import is_outdated
from workbench.corpus.study import Study
from workbench.models.kinds import Tool, tools_of
from workbench.results.keys import Key
from workbench.results.tables import heading, percent, quantity, shown
from workbench_data.corpora import BROUGHT, BUNDLED
from workbench_storage.corpora import Corpus, all_corpora, corpora_with_classes
from workbench_storage.field_settings import FieldSettings, last_settings
from workbench_storage.history import recent_commands
from workbench_storage.models import ModelRecord, all_models

_TRAIN = Tool(Key.TRAIN, "train", "train", form=True)
CORPUS_TOOLS = (
    Tool(Key.OPEN, "look around", "overview"),
    _TRAIN,
    Tool(Key.LABEL, "label", "label"),
    Tool(Key.WORD, "find a word", "kwic"),
    Tool(Key.FREQUENCIES, "frequencies", "freq"),
    Tool(Key.COMPARE, "compare", "keywords", form=True),
    Tool(Key.TOPICS, "topics", "topics"),
    Tool(Key.VECTORS, "word vectors", "embed", form=True),
    Tool(Key.DOCUMENTS, "documents", "documents"),
    Tool(None, "phrases", "collocations"),
    Tool(None, "trends", "trends"),
    Tool(None, "language model", "lm", form=True),
    Tool(None, "style", "style"),
    Tool(None, "ranked search", "search"),
    Tool(None, "fields", "fields"),
    Tool(None, "hashtags", "hashtags"),
    Tool(None, "its files", "sources"),
    Tool(None, "rename", "rename", form=True),
    Tool(None, "remove this corpus", "remove"),
)
_TAKE_NEW_TEXT = Tool(Key.UPDATE, "update its text", "add", switch="replace")
_OF_A_STORED_CORPUS = ("sources", "rename", "remove")
_COMMANDS_RECALLED = 200
_KINDS_IN_PLAIN_WORDS = {"run": "classifier", "lm": "language model", "word space": "word vectors"}

Stage = Literal["size", "labels", "dates"]
"""How far the card of a large corpus has been filled in."""
STAGES: tuple[Stage, ...] = get_args(Stage)

_Moment = tuple[str, int]
"""A time, and the order within its second."""


@dataclass(frozen=True)
class Item:
    kind: str
    """CORPUS, or a family of models."""
    name: str
    state: str
    """In a few words."""
    corpus: str | None
    """The corpus that it is, or that it was made from."""
    tools: Sequence[Tool]
    stored: Corpus | ModelRecord | None = None
    """None for a corpus that is not loaded."""
    labelled_field: str = "label"
    """For a corpus, the field that was labelled last."""
    class_field: str | None = None
    """That field, or else `label`, if it has classes to learn."""

    @property
    def revision(self) -> int | None:
        """Of a corpus that is loaded."""
        return self.stored.revision if isinstance(self.stored, Corpus) else None

    @property
    def is_large(self) -> bool:
        return isinstance(self.stored, Corpus) and self.stored.is_slow_to_read

    @property
    def awaits_files(self) -> bool:
        """Whether it is a corpus that has nothing until its user brings it."""
        if isinstance(self.stored, Corpus):
            return not self.stored.documents and self.name not in BUNDLED
        return self.stored is None and self.name in BROUGHT

    @property
    def edition(self) -> tuple[str, int, int | str] | None:
        """What is another when it has been made again, or added to."""
        if isinstance(self.stored, ModelRecord):
            return self.kind, self.stored.id, self.stored.created
        return (self.kind, self.stored.id, self.stored.documents) if self.stored else None


def corpus_tools(*, has_classes: bool, is_stored: bool = True) -> list[Tool]:
    """Only those that can work."""
    return [
        tool
        for tool in CORPUS_TOOLS
        if (has_classes or tool is not _TRAIN)
        and (is_stored or tool.command not in _OF_A_STORED_CORPUS)
    ]


def contents(study: Study) -> list[Item]:
    """Each corpus with its models after it, the most recent first; then what could be loaded."""
    store = study.store
    corpora, models, with_classes = (
        all_corpora(store),
        all_models(store),
        corpora_with_classes(store),
    )
    used, schemes = _last_uses(study), last_settings(store)

    def moment(model: ModelRecord) -> _Moment:
        return max((model.created, model.id), used.get(model.name, ("", 0)))

    made: defaultdict[int | None, list[ModelRecord]] = defaultdict(list)
    for model in sorted(models, key=moment, reverse=True):
        made[model.corpus_id if model.corpus else None].append(model)
    moments = {c.id: max([used.get(c.name, ("", 0)), *map(moment, made[c.id])]) for c in corpora}
    # A corpus has no time of its own. One that is newer than all that were used was just added.
    newest_used = max((number for number, (at, _) in moments.items() if at), default=0)
    corpora.sort(key=lambda c: (c.id > newest_used, moments[c.id], c.id), reverse=True)
    items = []
    for corpus in corpora:
        item = _corpus_item(corpus, schemes.get(corpus.id), has_classes=corpus.id in with_classes)
        items.append(_with_new_text_offered(item) if is_outdated(store, corpus) else item)
        items += map(_model_item, made[corpus.id])
    loaded = {corpus.name for corpus in corpora}
    waiting = (name for name in (*BUNDLED, *BROUGHT) if name not in loaded)
    return [*items, *map(_model_item, made[None]), *map(_waiting_item, waiting)]


def corpus_item(items: Sequence[Item], name: str) -> Item | None:
    return next((item for item in items if (item.kind, item.name) == (CORPUS, name)), None)


def _last_uses(study: Study) -> dict[str, _Moment]:
    """For each name, the last command of the TUI that began with it."""
    used = {}
    for entry in reversed(recent_commands(study.store, _COMMANDS_RECALLED)):
        match str(entry.command).split(" ", 2):
            case [_, _, rest]:
                name = rest[1:].partition("'")[0] if rest[:1] == "'" else rest.partition(" ")[0]
                used[name] = str(entry.at), entry.id
    return used


def _corpus_item(corpus: Corpus, last: FieldSettings | None, *, has_classes: bool) -> Item:
    field, settings = last or ("label", {})
    is_learnable = field in corpus.fields and len(settings.get("classes", ())) > 1
    class_field = field if is_learnable else "label" if has_classes else None
    bundled = BUNDLED.get(corpus.name)
    state = quantity(corpus.documents, bundled.noun if bundled else "document")
    tools = corpus_tools(has_classes=bool(class_field))
    if not corpus.documents and not bundled:
        tools = [tool for tool in tools if tool.command in _OF_A_STORED_CORPUS]
    return Item(CORPUS, corpus.name, state, corpus.name, tools, corpus, field, class_field)


def _with_new_text_offered(item: Item) -> Item:
    first, *others = item.tools
    return replace(item, state="earlier text", tools=[first, _TAKE_NEW_TEXT, *others])


def _waiting_item(name: str) -> Item:
    if bundled := BUNDLED.get(name):
        tools = corpus_tools(has_classes=bundled.is_labelled, is_stored=False)
        return Item(CORPUS, name, quantity(bundled.size, bundled.noun), name, tools)
    return Item(CORPUS, name, "yours to bring", name, ())


def plain_kind(model: ModelRecord) -> str:
    return _KINDS_IN_PLAIN_WORDS.get(model.exact_kind, model.exact_kind)


def model_figures(model: ModelRecord) -> list[tuple[str, str]]:
    return [
        (heading(name), shown(value, name, {"accuracy": ".1%"}))
        for name, value in model.summary.items()
    ]


def numbered_name(stem: str, taken: Container[str]) -> str:
    """The first of stem-1, stem-2 and so on that is free."""
    return next(name for number in count(1) if (name := f"{stem}-{number}") not in taken)


def state_of(model: ModelRecord) -> str:
    """Such as "stale classifier 84.0%", or "12 topics"."""
    accuracy = model.summary.get("accuracy")
    state = plain_kind(model) + (f" {percent(accuracy)}" if isinstance(accuracy, float) else "")
    if isinstance(topics := model.summary.get("topics"), int):
        state = quantity(topics, "topic")
    return f"stale {state}" if model.stale else state


def _model_item(model: ModelRecord) -> Item:
    return Item(model.kind, model.name, state_of(model), model.corpus, tools_of(model), model)
