"""Rare n-grams are packed, and the views of n-grams can be searched by their words.

Counts that are stored already stay as rows. What were their tables are now views of both kinds.
"""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"
drains = ("bigram_counts", "trigram_counts")

# Each value of a pack is the words after the first, in `bits` each, and then two for count - 1.
_UNPACKED = {
    "bigram": ("value >> 2",),
    "trigram": ("value >> (2 + p.bits)", "(value >> 2) & ((1 << p.bits) - 1)"),
}
_COUNT = "(value & 3) + 1"


def upgrade() -> None:
    for name, words in _UNPACKED.items():
        op.execute(f"DROP VIEW {name}s")
        op.rename_table(f"{name}_counts", f"{name}_rows")
        op.drop_index(f"{name}_counts_frequent")
        op.create_index(
            f"{name}_rows_frequent",
            f"{name}_rows",
            ["segment_id", "count"],
            sqlite_where=sa.text("count >= 5"),
        )
        op.create_table(
            f"{name}_packs",
            sa.Column("segment_id", sa.Integer, nullable=False),
            sa.Column("word1", sa.Integer, nullable=False),
            sa.Column("bits", sa.Integer, nullable=False),
            sa.Column("packed", sa.Text, nullable=False),
        )
        op.create_index(f"{name}_packs_by_word", f"{name}_packs", ["segment_id", "word1"])
        op.execute(
            f"""CREATE VIEW {name}_counts AS SELECT * FROM {name}_rows UNION ALL
            SELECT p.segment_id, p.word1, {", ".join(words)}, {_COUNT}
            FROM {name}_packs p CROSS JOIN json_each(p.packed)"""
        )
        _view_of_words(name, words)


def _view_of_words(name: str, unpacked: tuple[str, ...]) -> None:
    """Summed over segments, for corpora that are counted to their end.

    CROSS JOIN pins the order: a first word, and then only the n-grams that begin with it. Rows and
    packs are joined in turn, since SQLite takes no condition through a sum into a UNION.
    """
    tokens = [f"v{place}.token" for place in range(1, len(unpacked) + 2)]
    ngram = " || ' ' || ".join(tokens)
    words = ", ".join(f"{token} AS word{place}" for place, token in enumerate(tokens, start=1))
    later = " ".join(
        f"CROSS JOIN vocabulary v{place} "
        f"ON v{place}.corpus_id = c.id AND v{place}.id = coalesce(r.word{place}, {id_})"
        for place, id_ in enumerate(unpacked, start=2)
    )
    op.execute(
        f"""CREATE VIEW {name}s AS
        SELECT c.name AS corpus, {ngram} AS ngram,
            sum(coalesce(r.count, {_COUNT})) AS count, {words}
        FROM corpora c
        CROSS JOIN segments s ON s.corpus_id = c.id AND s.through_block IS NOT NULL
        CROSS JOIN vocabulary v1 ON v1.corpus_id = c.id
        CROSS JOIN (SELECT 0 AS is_packed UNION ALL SELECT 1) turn
        LEFT JOIN {name}_rows r ON r.segment_id = s.id AND r.word1 = iif(is_packed, NULL, v1.id)
        LEFT JOIN {name}_packs p ON p.segment_id = s.id AND p.word1 = iif(is_packed, v1.id, NULL)
        LEFT JOIN json_each(p.packed)
        {later}
        WHERE (SELECT max(through_block) FROM segments WHERE corpus_id = c.id)
            = (SELECT max(id) FROM blocks WHERE corpus_id = c.id)
        GROUP BY corpus, {", ".join(tokens)}"""
    )
