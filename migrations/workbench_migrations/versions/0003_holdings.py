"""Documents belong to no one file: sources hold them, and a text is found by its digest.

What is computed here is spelt out, not imported, so that later code cannot change its meaning.
"""

import json
import re
from hashlib import blake2b
from struct import pack
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"
drains = ("duplicates",)

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+(e[-+][0-9]+)?)?")
_CELLS = ("key", "label", "date", "split", "fields")


def upgrade() -> None:
    _create_tables()
    _hold_rows()
    _rewrite_sources()
    _rebuild_blocks()
    _keep_uncorrected_values()
    # The words of removed documents were kept.
    _run("INSERT INTO erasures SELECT id FROM corpora")
    op.drop_index("documents_by_key")


def _run(statement: str, *values: Any) -> Any:
    return op.get_bind().exec_driver_sql(statement, values)


def _owner(name: str, table: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer(), key, nullable=False)


def _create_tables() -> None:
    op.create_table(
        "holdings",
        _owner("source_id", "sources"),
        sa.Column("former", sa.Boolean(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        _owner("document_id", "documents"),
        sa.Column("cells", sa.JSON()),
        sa.PrimaryKeyConstraint("source_id", "former", "position"),
        sqlite_with_rowid=False,
    )
    op.create_index("holdings_by_document", "holdings", ["document_id"])
    op.create_table(
        "carried_notes",
        _owner("source_id", "sources"),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("source_id"),
    )
    op.create_table("erasures", sa.Column("corpus_id", sa.Integer(), primary_key=True))
    op.add_column("notes", sa.Column("uncorrected", sa.JSON()))


def _hold_rows() -> None:
    """A row that was set aside for its id is that document if it has its text. Else it waits."""
    _run("INSERT INTO holdings SELECT source_id, 0, position, id, NULL FROM documents")
    repeats = _run(
        """SELECT a.source_id, a.position, a.document, d.id
        FROM duplicates a JOIN sources s ON s.id = a.source_id
        JOIN documents d ON d.corpus_id = s.corpus_id AND d.key = a.key
        WHERE d.text = json_extract(a.document, '$.text')
        ORDER BY a.source_id, a.position"""
    )
    for source_id, position, row, document_id in repeats:
        cells = json.dumps({name: json.loads(row)[name] for name in _CELLS})
        _run(
            """INSERT INTO holdings SELECT ?1, 0, ?2, ?3, ?4 WHERE NOT EXISTS (
            SELECT 1 FROM holdings INDEXED BY holdings_by_document
            WHERE source_id = ?1 AND document_id = ?3)""",
            *(source_id, position, document_id, cells),
        )
    _run(
        """DELETE FROM duplicates WHERE EXISTS (
        SELECT 1 FROM sources s JOIN documents d ON d.corpus_id = s.corpus_id
        WHERE s.id = duplicates.source_id AND d.key = duplicates.key
        AND d.text = json_extract(duplicates.document, '$.text'))"""
    )


def _rewrite_sources() -> None:
    for source_id, corpus_id, path, text in _run("SELECT * FROM sources").all():
        old = json.loads(text)
        if not (seen := old.get("seen")):
            continue
        if old["carried_notes"]:
            notes = json.dumps(old["carried_notes"])
            _run("INSERT INTO carried_notes VALUES (?, ?)", source_id, notes)
        sizes = {place: old["rows"].get(digest, 0) for place, digest in seen.items()}
        location = path if path in seen else max(reversed(seen), key=sizes.__getitem__)
        _run("UPDATE sources SET state = ? WHERE id = ?", _state(old, location), source_id)
        # A file and a longer copy of it were one source. Each now holds its own rows.
        for place in [place for place in seen if 0 < sizes[place] < sizes[location]]:
            row = corpus_id, place, _state(old, place)
            shorter = _run("INSERT INTO sources VALUES (NULL, ?, ?, ?)", *row).lastrowid
            _run(
                """INSERT INTO holdings SELECT ?, 0, position, document_id, cells
                FROM holdings WHERE source_id = ? AND position < ?""",
                *(shorter, source_id, sizes[place]),
            )


def _state(old: dict[str, Any], location: str) -> str:
    kept = ("given", "options", "join", "report", "path_label", "path_split", "finished")
    state = {name: old[name] for name in kept}
    digest, through = old["seen"][location], old["read_through"]
    state |= {"location": None if location == "-" else _with_slashes(location), "digest": digest}
    if through and through["digest"] == digest:
        state |= {"size": through["bookmark"]["size"], "bookmark": through["bookmark"]}
    state["filter"] = through and through["filter"]
    column = old["report"].get("columns", {}).get("label")
    if old["report"].get("format") == "fasttext":
        column = "labels"
    state["label_fields"] = [column] if column and column.lower() != "label" else []
    return json.dumps(state)


def _with_slashes(path: str) -> str:
    return path if path.startswith("/") else path.replace("\\", "/")


def _rebuild_blocks() -> None:
    """The new columns go before the tokens, where SQLite reaches them without reading those."""
    sizes = ("first_document", "documents", "tokens")
    blobs = ("document_ids", "digests", "document_lengths", "sentence_lengths", "ids")
    op.create_table(
        "new_blocks",
        sa.Column("id", sa.Integer(), primary_key=True),
        _owner("corpus_id", "corpora"),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in sizes),
        *(sa.Column(name, sa.LargeBinary(), nullable=False) for name in blobs),
        sa.Column("tags", sa.LargeBinary()),
        sqlite_autoincrement=True,
    )
    for block_id, first, size in _run("SELECT id, first_document, documents FROM blocks").all():
        query = "SELECT text FROM documents WHERE id BETWEEN ? AND ? ORDER BY id"
        texts = _run(query, first, first + size - 1).scalars()
        digests = b"".join(blake2b(t.strip().encode(), digest_size=8).digest() for t in texts)
        _run(
            """INSERT INTO new_blocks SELECT id, corpus_id, first_document, documents, tokens, ?, ?,
            document_lengths, sentence_lengths, ids, tags FROM blocks WHERE id = ?""",
            *(pack(f"<{size}q", *range(first, first + size)), digests, block_id),
        )
    op.drop_table("blocks")
    op.rename_table("new_blocks", "blocks")
    op.create_index("blocks_by_corpus", "blocks", ["corpus_id", *sizes])


def _keep_uncorrected_values() -> None:
    """Originals were kept as text, and a field that repeats the label was left uncorrected."""
    corrected = _run(
        """SELECT d.id, n.corrected_field, n.original_label, n.corrected_label, d.fields, s.state
        FROM notes n JOIN documents d ON d.id = n.document_id JOIN sources s ON s.id = d.source_id
        WHERE n.corrected_field IS NOT NULL"""
    )
    for document_id, field, original, label, fields, state in corrected.all():
        fields = json.loads(fields)
        uncorrected = {field: original if field == "label" else _typed(original)}
        for name in json.loads(state).get("label_fields", ()) if field == "label" else ():
            if name in fields and _plain(fields[name]) == _plain(original):
                uncorrected[name], fields[name] = fields[name], _typed(label)
        written = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        _run("UPDATE documents SET fields = ? WHERE id = ?", written, document_id)
        change = "UPDATE notes SET uncorrected = ? WHERE document_id = ?"
        _run(change, json.dumps(uncorrected), document_id)


def _plain(label: Any) -> str:
    return " ".join(str(label).casefold().split()).removesuffix(".0")


def _typed(text: str | None) -> Any:
    if text in ("True", "False"):
        return text == "True"
    return json.loads(text) if text and _NUMBER.fullmatch(text) else text
