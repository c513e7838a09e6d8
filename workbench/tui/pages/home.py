"""The home page: corpora and models, a preview of the selected one, and its tools."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from workbench.results.result import Block, Marked, Row, Rows, Span
from workbench.results.tables import heading, shown
from workbench.tui.pages.page import Page
from workbench.tui.widgets.bars import Key
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.table import RowTable
from workbench_data.corpora import BROUGHT, BUNDLED
from workbench_storage import documents
from workbench_storage.blocks import read_document_ids
from workbench_storage.corpora import Corpus
from workbench_storage.models import ModelRecord
from workbench_storage.sources import read_sources
from workbench_storage.store import Store

_WIDE = 130
_NOT_BROUGHT = "not bundled; yours to bring"
_HELP = """\
Each row is a corpus, or a model made from one. A bundled corpus loads when it is first used.

On any page, Enter opens what lies behind a row and Escape goes back. The foot of the page shows \
the keys that apply. Every page is also a shell command, which y copies."""


class Tool(NamedTuple):
    key: str
    label: str
    command: str
    form: bool = False


TOOLS: dict[str, Sequence[Tool]] = {
    "corpus": (
        Tool("enter", "frequencies", "freq"),
        Tool("w", "find words", "kwic"),
        Tool("t", "train", "train", form=True),
        Tool("c", "collocations", "collocations"),
        Tool("d", "documents", "documents"),
        Tool("K", "keywords", "keywords", form=True),
        Tool("l", "language model", "lm", form=True),
        Tool("v", "vectors", "embed", form=True),
        Tool("T", "trends", "trends"),
        Tool("S", "style", "style"),
        Tool("s", "ranked search", "search"),
        Tool("f", "fields", "fields"),
        Tool("h", "hashtags", "hashtags"),
        Tool("F", "sources", "sources"),
        Tool("R", "rename", "rename", form=True),
        Tool("X", "remove", "remove"),
    ),
    "run": (
        Tool("enter", "mistakes", "errors"),
        Tool("i", "try a text", "predict"),
        Tool("d", "scores", "scores"),
        Tool("w", "top features", "weights"),
        Tool("l", "slices", "slices"),
        Tool("S", "suspect labels", "suspects"),
        Tool("c", "compare", "compare", form=True),
    ),
    "lm": (
        Tool("enter", "summary", "lm-summary"),
        Tool("i", "playground", "playground"),
        Tool("w", "generate", "generate"),
        Tool("d", "perplexity", "perplexity", form=True),
    ),
    "tagger": (Tool("enter", "summary", "tagger-summary"), Tool("i", "tag a text", "tag")),
    "space": (
        Tool("enter", "similar words", "similar"),
        Tool("w", "analogy", "analogy"),
        Tool("d", "map", "map"),
        Tool("c", "clusters", "cluster", form=True),
        Tool("v", "vectors", "vectors"),
    ),
}
_FOR_DOCUMENT_SPACES = (
    Tool("enter", "clusters", "cluster", form=True),
    Tool("w", "search", "search"),
)
_FOR_ANY_MODEL = (Tool("U", "update", "refresh"), Tool("X", "forget", "forget"))


class HomePage(Page):
    AUTO_FOCUS = "RowTable"
    BINDINGS = [
        Binding("a", "add", "add files"),
        Binding("r", "app.resume", "resume", tooltip="go back to where you were last time"),
        Binding("m", "palette", "more", tooltip="every command: HMMs, tagging, SQL and the rest"),
        Binding("L", "begin('lab')", "labs"),
        Binding("H", "begin('history')", "history", show=False, tooltip="commands run so far"),
        Binding("escape", "app.cancel", "cancel", show=False),
        Binding("q", "app.interrupt", "quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.table, self._preview = RowTable(id="rows"), Pane(id="detail")
        self._split = Container(id="split", classes="home")

    def body(self) -> ComposeResult:
        with self._split:
            yield self.table
            yield self._preview

    def fill(self, *, keep_place: bool) -> None:
        store, selected = self.workbench.study.store, self.subject()
        glance = self.workbench.glance
        loaded = {corpus.name: corpus for corpus in glance.corpora()}
        names = [*(name for name in loaded if name not in BUNDLED), *BUNDLED]
        names += (name for name in BROUGHT if name not in loaded)
        rows = [_corpus_row(store, name, loaded.get(name)) for name in names]
        rows += map(_model_row, glance.models())
        places = (i for i, row in enumerate(rows) if selected == {row["kind"]: row["name"]})
        cursor = next(places, self.table.cursor)
        self.table.show(("name", "kind", "state"), Rows.of(rows), cursor=cursor)

    def on_screen_resume(self) -> None:
        self.fill(keep_place=True)

    def on_resize(self) -> None:
        self._split.set_class(self.app.size.width >= _WIDE, "beside")

    @property
    def row(self) -> Row | None:
        return self.table.row

    def subject(self) -> dict[str, str]:
        return {} if self.row is None else {self.row["kind"]: self.row["name"]}

    def heading(self) -> tuple[str, str]:
        return "text-workbench", self.workbench.study.store.path.name

    def help_text(self) -> str:
        tools = "\n".join(f"{tool.key:>9}  {tool.label}" for tool in self._tools)
        return f"{_HELP}\n\nThe store is {self.workbench.study.store.path}\n\n{tools}"

    @property
    def _tools(self) -> Sequence[Tool]:
        kind = "" if self.row is None else self.row["kind"]
        if self.row is not None and self.row["state"] == _NOT_BROUGHT:
            return [Tool("enter", "add it", "add")]
        if kind == "space" and self.row is not None and "words" not in self.row["summary"]:
            return [*_FOR_DOCUMENT_SPACES, *_FOR_ANY_MODEL]
        return [*TOOLS.get(kind, ()), *(_FOR_ANY_MODEL if kind != "corpus" else ())]

    def keys(self) -> list[Key]:
        tools, own = [(tool.key, tool.label) for tool in self._tools], super().keys()
        return [*tools[:5], *own[:-2], *tools[5:], *own[-2:]]

    def on_row_table_moved(self) -> None:
        self.draw_frame()
        self._preview.show_detail(self.row)

    def on_key(self, event: events.Key) -> None:
        for tool in self._tools:
            if tool.key == event.key:
                event.stop()
                if tool.command == "add":
                    self.action_add(self.subject()["corpus"])
                else:
                    self.workbench.begin(tool.command, self.subject(), form=tool.form)

    def action_begin(self, command: str) -> None:
        self.workbench.begin(command, {})

    def action_add(self, corpus: str | None = None) -> None:
        from workbench.tui.pages.add import start_adding

        start_adding(self.workbench, corpus)


def _corpus_row(store: Store, name: str, corpus: Corpus | None) -> Row:
    state = _NOT_BROUGHT if name in BROUGHT else "bundled; loads on first use"
    if corpus:
        state = f"{corpus.documents:,} documents, {corpus.tokens:,} tokens"
    preview = partial(_corpus_preview, store, name, corpus)
    return Row({"name": name, "kind": "corpus", "state": state}, detail=preview)


def _corpus_preview(store: Store, name: str, corpus: Corpus | None) -> list[Block]:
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


def _model_row(model: ModelRecord) -> Row:
    facts = [
        f"{heading(name)} {shown(value, name, {'accuracy': '.1%'})}"
        for name, value in model.summary.items()
    ]
    origin = f"{model.corpus} (changed since)" if model.stale else model.corpus

    def preview() -> list[Block]:
        from workbench.commands.parser import call_from_json

        command = str(call_from_json(model.call)) if model.call else ""
        return [*facts, _aside(f"{command}\nmade {model.created[:16].replace('T', ' ')} UTC")]

    state = ", ".join(filter(None, [origin, *facts[:2]]))
    return Row(
        {"name": model.name, "kind": model.kind, "state": state, "summary": model.summary},
        detail=preview,
    )


def _aside(text: str) -> Marked:
    return Marked(text, [Span(0, len(text), "unknown")])
