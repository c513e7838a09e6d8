"""What a store holds or could load: each corpus and model, with its preview and its tools.

The TUI shows this at launch, so it imports no area of features.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from workbench.commands.effects import CORPUS
from workbench.corpus.study import Study
from workbench.models.kinds import Tool, tools_of
from workbench.results.keys import Key
from workbench.results.result import Block, Marked, Span
from workbench.results.tables import heading, shown, to_the_minute
from workbench_data.corpora import BROUGHT, BUNDLED
from workbench_storage import documents
from workbench_storage.blocks import read_document_ids
from workbench_storage.corpora import Corpus, all_corpora
from workbench_storage.models import ModelRecord, all_models
from workbench_storage.sources import read_sources

CORPUS_TOOLS = (
    Tool(Key.OPEN, "frequencies", "freq"),
    Tool(Key.WORD, "find a word", "kwic"),
    Tool(Key.TRAIN, "train", "train", form=True),
    Tool(Key.COLLOCATES, "collocations", "collocations"),
    Tool(Key.DOCUMENTS, "documents", "documents"),
    Tool(Key.COMPARE, "compare parts", "keywords", form=True),
    Tool(None, "language model", "lm", form=True),
    Tool(Key.VECTORS, "vectors", "embed", form=True),
    Tool(Key.TREND, "trends", "trends"),
    Tool(None, "style", "style"),
    Tool(None, "ranked search", "search"),
    Tool(Key.FIELDS, "fields", "fields"),
    Tool(None, "hashtags", "hashtags"),
    Tool(None, "its files", "sources"),
    Tool(None, "rename", "rename", form=True),
    Tool(Key.REMOVE, "remove", "remove"),
)


@dataclass(frozen=True)
class Item:
    kind: str
    """CORPUS, or a family of models."""
    name: str
    state: str
    corpus: str | None
    """The corpus that it is, or that it was made from."""
    tools: Sequence[Tool]
    preview: Callable[[Study], list[Block]]
    revision: int | None = None
    """Of a corpus that is loaded."""
    awaits_files: bool = False
    """Whether it is a well-known corpus that its user has yet to bring."""


def contents(study: Study) -> list[Item]:
    """The user's corpora, the bundled ones, those that may be brought, and then the models."""
    loaded = {corpus.name: corpus for corpus in all_corpora(study.store)}
    names = [*(name for name in loaded if name not in BUNDLED), *BUNDLED]
    names += (name for name in BROUGHT if name not in loaded)
    corpora = [_corpus_item(name, loaded.get(name)) for name in names]
    return [*corpora, *map(_model_item, all_models(study.store))]


def _corpus_item(name: str, corpus: Corpus | None) -> Item:
    preview = partial(_corpus_preview, name, corpus)
    if corpus:
        state = f"{corpus.documents:,} documents, {corpus.tokens:,} tokens"
        return Item(CORPUS, name, state, name, CORPUS_TOOLS, preview, corpus.revision)
    if name in BROUGHT:
        state = "not bundled; yours to bring"
        return Item(CORPUS, name, state, name, (), preview, awaits_files=True)
    return Item(CORPUS, name, "bundled; loads on first use", name, CORPUS_TOOLS, preview)


def _corpus_preview(name: str, corpus: Corpus | None, study: Study) -> list[Block]:
    store = study.store
    blocks: list[Block] = []
    if bundled := BUNDLED.get(name):
        blocks += [bundled.description, _aside(bundled.credit)]
    if name in BROUGHT and not corpus:
        blocks.append(BROUGHT[name])
    for source in read_sources(store, corpus.id) if corpus else ():
        if not source.state.finished:
            blocks.append(f"{source.path} is only partly loaded. Add it again to carry on.")
    if corpus and not corpus.documents:
        blocks.append("It has no documents yet. Press a to add files.")
    if corpus and corpus.documents:
        if labels := documents.label_counts(store, corpus.id):
            blocks.append(f"labels: {shown(dict(list(labels.items())[:20]))}")
        if corpus.fields:
            blocks.append(f"fields: {', '.join(corpus.fields)}")
        text = documents.read_texts(store, read_document_ids(store, corpus)[:1])[0]
        blocks.append("\n" + " ".join(text[:1_500].split()))
    return blocks


def _model_item(model: ModelRecord) -> Item:
    facts = [
        f"{heading(name)} {shown(value, name, {'accuracy': '.1%'})}"
        for name, value in model.summary.items()
    ]
    origin = f"{model.corpus} (changed since)" if model.stale else model.corpus

    def preview(_: Study) -> list[Block]:
        from workbench.models.calls import stored_call

        command = str(stored_call(model)) if model.call else ""
        return [*facts, _aside(f"{command}\nmade {to_the_minute(model.created)} UTC")]

    state = ", ".join(filter(None, [origin, *facts[:2]]))
    return Item(model.kind, model.name, state, model.corpus, tools_of(model), preview)


def _aside(text: str) -> Marked:
    return Marked(text, [Span(0, len(text), "unknown")])
