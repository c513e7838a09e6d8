import os
from pathlib import Path

import pytest

import workbench
from workbench.loading import load_documents, open_corpus
from workbench_data.documents import Document
from workbench_data.progress import silent
from workbench_storage.corpora import sole_source


@pytest.fixture(scope="session")
def shared():
    """The folder of real files that cannot be shipped: `test-data/` and `open-data/`."""
    folder = Path(os.environ.get("WORKBENCH_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip("the folder of real test files is absent; set WORKBENCH_SHARED to it")
    return folder


@pytest.fixture
def wb(tmp_path):
    """An empty store."""
    with workbench.open(tmp_path / "store.sqlite") as opened:
        yield opened


@pytest.fixture(scope="session")
def bundled(tmp_path_factory):
    """A store that tests share, so that each bundled corpus is loaded once. Only add to it."""
    with workbench.open(tmp_path_factory.mktemp("bundled") / "store.sqlite") as opened:
        yield opened


@pytest.fixture
def load(wb):
    """Adds texts or Documents to a corpus of the `wb` store, without a file."""

    def load(name, documents, tokenizer=None):
        store = wb.study.store
        with store.sole_writer():
            corpus = open_corpus(store, name, tokenizer)
            source, _ = sole_source(store, corpus.id, "test")
            pairs = ((source, Document(d) if isinstance(d, str) else d) for d in documents)
            load_documents(store, corpus, pairs, silent)
        return name

    return load
