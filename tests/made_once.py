"""Slow work that many tests repeat is done by the first, and copied by the rest on every worker.

A test still starts with an empty store, and each corpus or tagger still arrives on first use.
"""

import hashlib
import pickle
import shutil
from contextlib import closing

import numpy as np
import pytest
from filelock import FileLock

from workbench.corpus.loading import load_bundled
from workbench_analysis.sequence.tagger import Tagger
from workbench_analysis.stream import TAG
from workbench_data.progress import silent
from workbench_storage import schema
from workbench_storage.corpora import find_corpus
from workbench_storage.store import Store

_NUMBERED = ("corpora", "sources", "documents", "blocks", "segments")
_UNDECLARED_KEYS = {
    "segment_id": "segments",
    "first_document": "documents",
    "through_block": "blocks",
}


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """`made_once(name, make)` is the path of a file that some worker's `make(path)` has written."""
    own = tmp_path_factory.getbasetemp()
    folder = own if worker_id == "master" else own.parent

    def made_once(name, make):
        path = folder / name
        with FileLock(f"{path}.lock"):
            if not path.exists():
                make(draft := own / f"draft-{name}")
                draft.rename(path)
        return path

    return made_once


@pytest.fixture
def copied_corpora(monkeypatch, made_once, empty_store):
    """A bundled corpus is copied from a store that has loaded it, and a tagger is learnt once."""
    learn = Tagger.learn

    def copy_bundled(store, bundled, progress, tokenizer=None):
        def load(path):
            with closing(Store(shutil.copy(empty_store, path))) as alone:
                load_bundled(alone, bundled, silent, tokenizer)

        if find_corpus(store, bundled.name):
            return load_bundled(store, bundled, progress, tokenizer)
        with store.sole_writer(progress):
            progress(f"Loading {bundled.name}", 0, bundled.size)
            original = made_once(f"{bundled.name}-{_digest(tokenizer)}.sqlite", load)
            if not find_corpus(store, bundled.name):
                _copy_corpus(original, store)
        return bundled.size

    def learn_once(stream, kind, progress=silent):
        def save(path):
            path.write_bytes(pickle.dumps(learn(stream, kind, progress)))

        if TAG not in stream.layers:
            return learn(stream, kind, progress)
        tags = stream.layers[TAG]
        names = "\0".join([kind, *stream.words, *tags.names])
        digest = _digest(names, stream.ids, tags.ids, stream.sentence_bounds)
        return pickle.loads(made_once(f"tagger-{digest}", save).read_bytes())

    monkeypatch.setattr("workbench.corpus.loading.load_bundled", copy_bundled)
    monkeypatch.setattr("workbench.features.store.adding.load_bundled", copy_bundled)
    monkeypatch.setattr(Tagger, "learn", learn_once)


def _digest(*parts):
    return hashlib.sha1(pickle.dumps(parts)).hexdigest()


def _copy_corpus(original, store):
    """Add the one corpus of another store, with its ids moved past those that have been given."""
    with closing(store.connect()) as connection, connection:
        connection.execute("ATTACH ? AS original", (str(original),))
        connection.execute("BEGIN IMMEDIATE")
        given = dict(connection.execute("SELECT name, seq FROM main.sqlite_sequence"))
        shifts = {name: given.get(name, 0) for name in _NUMBERED}
        connection.create_function(
            "moved", 1, lambda ids: (np.frombuffer(ids, "<i8") + shifts["documents"]).tobytes()
        )
        for table in schema.metadata.sorted_tables:
            names = ", ".join(f'"{column.name}"' for column in table.columns)
            values = ", ".join(_moved(column, shifts) for column in table.columns)
            rows = f"SELECT {values} FROM original.{table.name}"
            if connection.execute(f"{rows} LIMIT 1").fetchall():
                connection.execute(f"INSERT INTO main.{table.name} ({names}) {rows}")


def _moved(column, shifts):
    if column.name == "document_ids":
        return "moved(document_ids)"
    owner = column.table.name if column.name == "id" else _UNDECLARED_KEYS.get(column.name)
    owner = next((key.column.table.name for key in column.foreign_keys), owner)
    return f'"{column.name}" + {shifts[owner]}' if owner in shifts else f'"{column.name}"'
