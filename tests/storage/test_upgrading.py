"""Trial revisions, sound and unsound, on top of the real ones."""

import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

import workbench
from workbench import WorkbenchError
from workbench_migrations import REVISIONS, runner
from workbench_storage import store, upgrading


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def old(wb, load):
    """A store with a note, whose highest document numbers have been used and given up."""
    load("c", ["one two", "two three"])
    load("gone", ["four"])
    wb.remove("gone", yes=True)
    wb.note(2, "mine")
    wb.close()
    return wb.study.store.path


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Makes this a later release, whose one new revision runs these lines."""

    def release(*lines):
        scripts = shutil.copytree(runner.SCRIPTS, tmp_path / "scripts")
        head = f"from alembic import op\nrevision, down_revision = 'trial', {REVISIONS[-1]!r}\n"
        body = "".join(f"    {line}\n" for line in lines)
        (scripts / "versions/trial.py").write_text(f"{head}def upgrade():\n{body}")
        monkeypatch.setattr(runner, "SCRIPTS", scripts)
        for module in (store, upgrading):
            monkeypatch.setattr(module, "REVISIONS", (*REVISIONS, "trial"))

    return release


def rebuild(table, column):
    return (
        f"with op.batch_alter_table({table!r}) as batch:",
        f"    batch.alter_column({column!r}, nullable=True)",
    )


@pytest.mark.parametrize(
    ("table", "column"), [("sources", "path"), ("documents", "words"), ("corpora", "fields")]
)
def test_rebuilding_a_table_keeps_rows_views_and_ids(old, release, table, column):
    release(*rebuild(table, column))
    with workbench.open(old) as bench:
        assert [(row["document"], row["note"]) for row in bench.notes("c").rows] == [(2, "mine")]
        assert query(old, "SELECT count FROM unigrams WHERE ngram = 'two'") == [(2,)]
        bench.copy("c", "d")
        assert [row["document"] for row in bench.export("d").rows] == [4, 5]
        assert (bench.study.corpus("d").id, bench.sources("d").rows[0]["source"]) == (3, 3)
        bench.remove("c", yes=True)  # which needs foreign keys to be on again
        assert query(old, "SELECT count(*) FROM notes") == [(0,)]
    assert not upgrading.safety_copy(old).exists()


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("DELETE FROM notes", "lose rows of the table notes"),
        ("DROP TABLE notes", "lose rows of the table notes"),
        ("UPDATE notes SET document_id = 99", "notes belonging to nothing"),
    ],
)
def test_an_unsound_revision_changes_nothing(old, release, statement, complaint):
    before = old.read_bytes()
    release(f"op.execute({statement!r})")
    with pytest.raises(WorkbenchError, match=complaint):
        workbench.open(old)
    assert old.read_bytes() == before


def test_a_private_copy_stands_by_during_an_upgrade(old, release):
    copy, seen = upgrading.safety_copy(old), old.with_name("seen")
    release("import shutil", f"shutil.copy({str(copy)!r}, {str(seen)!r})")
    workbench.open(old).close()
    assert query(seen, "SELECT version_num, note FROM alembic_version, notes") == [
        (REVISIONS[-1], "mine")
    ]
    assert stat.S_IMODE(seen.stat().st_mode) == 0o600


def test_a_copy_left_by_a_killed_upgrade_is_removed(old):
    copy = shutil.copy(old, upgrading.safety_copy(old))
    workbench.open(old).close()
    assert not copy.exists()


def test_a_read_only_store_is_upgraded_in_memory(old, release):
    release("op.execute('CREATE TABLE novelty (a)')")
    old.chmod(0o444)
    before = old.read_bytes(), sorted(old.parent.iterdir())
    with workbench.open(old) as bench:
        assert bench.freq("c").rows[0]["ngram"] == "two"
        assert bench.sql("SELECT count(*) AS n FROM novelty").rows[0]["n"] == 0
        assert bench.check().summary["ok"]
        with pytest.raises(WorkbenchError, match="read-only"):
            bench.note(1, "lost")
        assert (old.read_bytes(), sorted(old.parent.iterdir())) == before
        bench.backup(old.with_name("mine.sqlite"))
    assert workbench.open(old.with_name("mine.sqlite")).note(1, "kept").summary["note"] == "kept"


def test_a_new_store_is_private(tmp_path):
    wb = workbench.open(tmp_path / "new.sqlite")
    assert stat.S_IMODE(wb.study.store.path.stat().st_mode) == 0o600


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(WorkbenchError, match=r"3\.35 or later"):
        workbench.open(tmp_path / "store.sqlite")
