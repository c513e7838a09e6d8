import asyncio
import os
import shutil
import signal
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from textual import events
from textual.keys import REPLACED_KEYS, _character_to_key, key_to_character

import workbench
from workbench import garbage
from workbench.corpus.loading import load_documents, open_corpus
from workbench.corpus.study import Study
from workbench.tui.app import WorkbenchApp
from workbench.tui.pages.preview import Preview
from workbench_data.documents import Document
from workbench_data.progress import silent
from workbench_storage.sources import SourceState, sole_source

pytest_plugins = ["tests.made_once", "tests.reviews", "tests.stand_in"]
# These need the extra [neural] and a download, so they run only when named: `make test-neural`.
collect_ignore = ["neural"]


def pytest_addoption(parser):
    parser.addini("tmp_path_retention_policy", "Which tests' folders are kept", default="failed")


def pytest_configure():
    """Keep the tests' folders in memory if there is room, where a commit waits for no disk."""
    if os.access(memory := "/dev/shm", os.W_OK):
        runs_programs = not os.statvfs(memory).f_flag & os.ST_NOEXEC
        if runs_programs and shutil.disk_usage(memory).free > 4e9:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", memory)


def pytest_sessionstart():
    """Under nohup, programs that tests start would inherit deafness to the signals they test."""
    for each in signal.Signals:
        if each.name in ("SIGHUP", "SIGINT") and signal.getsignal(each) == signal.SIG_IGN:
            signal.signal(each, lambda *_: None)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test of the TUI waits for part of its time."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """Collect garbage as seldom as the program itself does, and never among the tests' modules."""
    garbage.keep_all()
    garbage.tune_for_a_program()


@pytest.fixture(scope="session")
def shared():
    """The folder of real files that cannot be shipped. No test of a bundled corpus needs it."""
    folder = Path(os.environ.get("WORKBENCH_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip("the folder of real test files is absent; set WORKBENCH_SHARED to it")
    return folder


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """Made once, since running every migration takes longer than most tests do."""
    workbench.open(path := tmp_path_factory.mktemp("empty") / "store.sqlite").close()
    return path


@pytest.fixture
def wb(tmp_path, empty_store):
    """An empty store."""
    with workbench.open(shutil.copy(empty_store, tmp_path)) as opened:
        yield opened


@pytest.fixture(scope="session")
def common_store(tmp_path_factory, empty_store):
    with workbench.open(shutil.copy(empty_store, tmp_path_factory.mktemp("bundled"))) as opened:
        yield opened


@pytest.fixture
def bundled(common_store, copied_corpora):
    """A store that tests share, so that each bundled corpus is loaded once. Only add to it."""
    return common_store


@pytest.fixture
def load(wb):
    """Adds texts or Documents to a corpus of the `wb` store, without a file."""

    def load(name, documents, tokenizer=None):
        store = wb.study.store
        with store.sole_writer():
            corpus = open_corpus(store, name, tokenizer)
            source, held = sole_source(store, corpus.id, "test", SourceState())
            made = (Document(d) if isinstance(d, str) else d for d in documents)
            pairs = ((source, replace(d, position=n)) for n, d in enumerate(made, held))
            load_documents(store, corpus, pairs, silent)
        return name

    return load


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file in the test's folder, and give its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


class Terminal:
    """Drives the TUI by keys, and reads the screen as a user would."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def is_working(self):
        return bool(self.app.workers) and type(self.app.screen).__name__ != "Confirmation"

    async def settle(self):
        """Until no work is left, and the process has been idle for a moment since the last."""
        while True:
            while self.is_working:
                await asyncio.sleep(0.003)
            await self._catch_up()
            if not self.is_working:
                await self.pilot.pause()
                await self._catch_up()
            if not self.is_working:
                return

    async def _catch_up(self):
        """Handle every message, and draw without waiting for the next frame."""
        loop = asyncio.get_running_loop()
        for _ in range(2):
            if self.app.screen_stack:
                self.app.screen._on_timer_update()
            await asyncio.sleep(0)
            while loop._ready:
                await asyncio.sleep(0)

    async def rest(self):
        """Long enough for a preview to be drawn."""
        while any(preview.is_behind for preview in self.app.screen.query(Preview)):
            await asyncio.sleep(0.02)
        await self.settle()

    async def press(self, *keys):
        for key in keys:
            self._send(key)
            await self.settle()

    async def type(self, text):
        for character in text:
            self._send(character)
        await self.settle()

    def _send(self, key):
        """A character, or a key by its name."""
        if len(key) == 1:
            self.app.post_message(events.Key(_character_to_key(key), key))
        else:
            self.app.post_message(events.Key(key, key_to_character(REPLACED_KEYS.get(key, key))))

    async def command(self, line):
        """Pasted, since each letter that is typed would draw a hint."""
        self._send(":")
        self.app.post_message(events.Paste(line))
        await self.settle()
        await self.press("enter")

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())


@pytest.fixture
def terminal():
    """`async with terminal(wb) as screen:` opens the TUI on a store."""

    @asynccontextmanager
    async def opened(wb, size=(80, 24), **options):
        async with WorkbenchApp(Study(wb.study.store), **options).run_test(size=size) as pilot:
            screen = Terminal(pilot)
            await screen.settle()
            yield screen

    return opened
