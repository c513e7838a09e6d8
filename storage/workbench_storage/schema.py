"""The tables. The migrations make them; a test keeps the two in step."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

metadata = MetaData()


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _owner(name: str, table: str, *, primary_key: bool = False) -> Column[int]:
    key = ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, Integer, key, nullable=False, primary_key=primary_key)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


corpora = Table(
    "corpora",
    metadata,
    _id(),
    Column("name", Text, nullable=False, unique=True),
    _required("tokenizer", Text),
    _required("tokenizer_version", Integer),
    _required("revision", Integer),
    _required("fields", JSON),
    Column("revisions", JSON, nullable=False, server_default="{}"),
    Column("language", Text, nullable=False, server_default="en"),
    Column("regions", JSON, nullable=False, server_default="{}"),
    sqlite_autoincrement=True,
)

sources = Table(
    "sources",
    metadata,
    _id(),
    _owner("corpus_id", "corpora"),
    _required("path", Text),
    _required("state", JSON),
    Index("sources_by_path", "corpus_id", "path"),
    sqlite_autoincrement=True,
)

# `source_id` is the holder whose cells it shows, and `position` is where it was first seen.
documents = Table(
    "documents",
    metadata,
    _id(),
    _owner("corpus_id", "corpora"),
    _owner("source_id", "sources"),
    _required("position", Integer),
    Column("key", Text),
    Column("label", Text),
    Column("date", Text),
    Column("split", Text),
    _required("words", Integer),
    _required("fields", JSON),
    _required("text", Text),
    Index("documents_by_label", "corpus_id", "label"),
    Index("documents_by_source", "source_id", "position"),
    *(
        Index(f"documents_with_{name}", "corpus_id", sqlite_where=text(f'"{name}" IS NOT NULL'))
        for name in ("date", "split", "key")
    ),
    sqlite_autoincrement=True,
)

# `cells` are the row's own, where they differ from what the document's source gave it.
holdings = Table(
    "holdings",
    metadata,
    _owner("source_id", "sources", primary_key=True),
    Column("former", Boolean, primary_key=True),
    Column("position", Integer, primary_key=True),
    _owner("document_id", "documents"),
    Column("cells", JSON(none_as_null=True)),
    Index("holdings_by_document", "document_id"),
    sqlite_with_rowid=False,
)

# Only an upgraded store has rows in these two: see `leftovers.py`.
carried_notes = Table(
    "carried_notes",
    metadata,
    _owner("source_id", "sources", primary_key=True),
    _required("notes", JSON),
)
duplicates = Table(
    "duplicates",
    metadata,
    _owner("source_id", "sources", primary_key=True),
    Column("position", Integer, primary_key=True),
    _required("key", Text),
    _required("document", JSON),
)

# The documents that came with tokens of their own, which no tokenizer cut.
given_tokens = Table(
    "given_tokens",
    metadata,
    _owner("document_id", "documents", primary_key=True),
    _owner("corpus_id", "corpora"),
    Index("given_tokens_by_corpus", "corpus_id"),
)

# Spans of a document's characters, and of the tokens that begin in them. An `aside` stands at
# `start`, and is no part of the text.
regions = Table(
    "regions",
    metadata,
    _owner("document_id", "documents", primary_key=True),
    Column("number", Integer, primary_key=True),
    _required("kind", Text),
    _required("start", Integer),
    _required("stop", Integer),
    _required("fields", JSON),
    Column("aside", Text),
    Column("first_token", Integer, nullable=False, server_default="0"),
    Column("end_token", Integer, nullable=False, server_default="0"),
    sqlite_with_rowid=False,
)

vocabulary = Table(
    "vocabulary",
    metadata,
    _owner("corpus_id", "corpora", primary_key=True),
    Column("id", Integer, primary_key=True),
    _required("token", Text),
    _required("folded_id", Integer),
    _required("cased_id", Integer),
    _required("punctuation", Boolean),
    Index("vocabulary_by_token", "corpus_id", "token", unique=True),
    sqlite_with_rowid=False,
)

# The tokens of a run of documents. Blobs are little-endian: 64 bits for document ids and digests,
# and 32 for the rest.
blocks = Table(
    "blocks",
    metadata,
    _id(),
    _owner("corpus_id", "corpora"),
    _required("first_document", Integer),
    _required("documents", Integer),
    _required("tokens", Integer),
    _required("document_ids", LargeBinary),
    _required("digests", LargeBinary),
    _required("document_lengths", LargeBinary),
    _required("sentence_lengths", LargeBinary),
    _required("ids", LargeBinary),
    Index("blocks_by_corpus", "corpus_id", "first_document", "documents", "tokens"),
    sqlite_autoincrement=True,
)

# A layer gives tokens a value beside their word, such as a tag. Value 0, named "", is none.
# `maker` says what annotated it, so that later text can be annotated alike. A file's has none.
layers = Table(
    "layers",
    metadata,
    _owner("corpus_id", "corpora", primary_key=True),
    Column("name", Text, primary_key=True),
    _required("value_names", JSON),
    Column("maker", JSON(none_as_null=True)),
)

BUILT_IN_TAGS = "built-in tags"
"""The shipped tagger's. They only spare tagging again, so storing them changes no revision."""
READ_BY_SPACY = "read by spaCy"
"""It has a value for each token that the corpus's pipeline has read."""
INNER_LAYERS = (BUILT_IN_TAGS, READ_BY_SPACY)
"""The layers that no user asks for by name."""

# A block without a row here has no values in that layer. Each takes 1, 2 or 4 bytes, as the blob's
# length tells.
layer_blocks = Table(
    "layer_blocks",
    metadata,
    _owner("block_id", "blocks", primary_key=True),
    Column("layer", Text, primary_key=True),
    _required("ids", LargeBinary),
)

# The dictionary's lemma for each type, as a place among `names` (int32), to spare looking it up.
# In English, `classes` (int16) has what each type tells of a homograph beside it.
lemma_maps = Table(
    "lemma_maps",
    metadata,
    _owner("corpus_id", "corpora", primary_key=True),
    Column("cased", Boolean, primary_key=True),
    _required("edition", Text),
    _required("names", JSON),
    _required("ids", LargeBinary),
    Column("classes", LargeBinary),
)

# The first types of a large vocabulary again, since one row is read ten times as fast as many.
packed_vocabularies = Table(
    "packed_vocabularies",
    metadata,
    _owner("corpus_id", "corpora", primary_key=True),
    _required("numbers", LargeBinary),
    _required("words", JSON),
)

# Some blocks, named by their `first_document`, whose rarer words' places are known. Blobs here and
# in `word_places` are little-endian int32. See `word_places.py`.
indexed_runs = Table(
    "indexed_runs",
    metadata,
    _id(),
    _owner("corpus_id", "corpora"),
    *(_required(name, Integer) for name in ("first_block", "last_block")),
    *(_required(name, LargeBinary) for name in ("common_words", "first_words")),
    sqlite_autoincrement=True,
)
word_places = Table(
    "word_places",
    metadata,
    _owner("run_id", "indexed_runs", primary_key=True),
    Column("part", Integer, primary_key=True),
    *(_required(name, LargeBinary) for name in ("words", "counts", "places")),
)

# One batch of counts. It is complete, and visible, once `through_block` is set.
segments = Table(
    "segments",
    metadata,
    _id(),
    _owner("corpus_id", "corpora"),
    Column("through_block", Integer),
    _required("tokens", Integer),
    sqlite_autoincrement=True,
)

# Of a segment and all before it. Each of the `commonest` is its words' ids and then its count.
count_heads = Table(
    "count_heads",
    metadata,
    _owner("segment_id", "segments", primary_key=True),
    Column("n", Integer, primary_key=True),
    Column("punctuation", Boolean, primary_key=True),
    _required("types", Integer),
    _required("occurrences", Integer),
    _required("commonest", JSON),
)


def _counts(name: str, n: int) -> Table:
    # No foreign key: checking one for each of millions of rows would slow every load.
    return Table(
        name,
        metadata,
        Column("segment_id", Integer, primary_key=True),
        *(Column(f"word{place}", Integer, primary_key=True) for place in range(1, n + 1)),
        _required("count", Integer),
        sqlite_with_rowid=False,
    )


def _packs(name: str) -> Table:
    return Table(
        name,
        metadata,
        *(_required(column, Integer) for column in ("segment_id", "word1", "bits")),
        _required("packed", Text),
        Index(f"{name}_by_word", "segment_id", "word1"),
    )


# The views `bigram_counts` and `trigram_counts` have both kinds. See `packs.py`.
ngram_rows = {
    n: _counts(name, n)
    for n, name in enumerate(("unigram_counts", "bigram_rows", "trigram_rows"), start=1)
}
ngram_packs = {2: _packs("bigram_packs"), 3: _packs("trigram_packs")}

models = Table(
    "models",
    metadata,
    _id(),
    _required("kind", Text),
    _required("name", Text),
    Column("corpus_id", Integer, ForeignKey("corpora.id", ondelete="SET NULL")),
    Column("revision", Integer),
    _required("created", Text),
    _required("call", JSON),
    _required("summary", JSON),
    _required("details", JSON),
    Column("format", Integer, nullable=False, server_default="1"),
    Column("reads", JSON, nullable=False, server_default="{}"),
    Column("exact_kind", Text, nullable=False, server_default=""),
    Column("rewrites", Integer, nullable=False, server_default="0"),
    UniqueConstraint("kind", "name"),
    sqlite_autoincrement=True,
)

model_arrays = Table(
    "model_arrays",
    metadata,
    _owner("model_id", "models", primary_key=True),
    Column("name", Text, primary_key=True),
    Column("part", Integer, primary_key=True),
    _required("dtype", Text),
    _required("shape", JSON),
    _required("data", LargeBinary),
)

# A run is a record of what happened, so its predictions outlive their documents.
predictions = Table(
    "predictions",
    metadata,
    _owner("model_id", "models", primary_key=True),
    Column("document_id", Integer, primary_key=True),
    _required("label", Text),
    _required("predicted", Text),
    Column("confidence", Float),
    _required("part", Text),
    Column("fold", Integer),
    sqlite_with_rowid=False,
)

# The part that each document was dealt by one method, among the documents of one scope, so that it
# keeps that part. The revision is that of the first dealing. Blobs are little-endian int32.
splits = Table(
    "splits",
    metadata,
    _owner("corpus_id", "corpora", primary_key=True),
    Column("method", Text, primary_key=True),
    Column("scope", Text, primary_key=True),
    _required("revision", Integer),
    _required("documents", LargeBinary),
    _required("parts", LargeBinary),
)

# The corpus's revision when a document's text was last changed. Older models read another text.
edits = Table(
    "edits",
    metadata,
    _owner("document_id", "documents", primary_key=True),
    _required("revision", Integer),
)

notes = Table(
    "notes",
    metadata,
    _owner("document_id", "documents", primary_key=True),
    Column("mark", Text),
    Column("note", Text),
)

# What a user has put on a document, by field: see `overlays.py`. `originals` has what its source
# gave each field that it no longer shows.
assignments = Table(
    "assignments",
    metadata,
    _owner("document_id", "documents", primary_key=True),
    _required("originals", JSON),
    Column("assigned", JSON, nullable=False, server_default="{}"),
    Column("corrected", JSON(none_as_null=True)),
    Index("assignments_corrected", "document_id", sqlite_where=text("corrected IS NOT NULL")),
)

# The changes to `assignments` and `codes` that can be undone.
changes = Table(
    "changes",
    metadata,
    _id(),
    _owner("corpus_id", "corpora"),
    _required("at", Text),
    _required("command", Text),
    _required("fields", JSON),
    sqlite_autoincrement=True,
)

# `way_back` has, for `assigned` and for `corrected`, what a change replaced and the names it added.
changed_documents = Table(
    "changed_documents",
    metadata,
    _owner("change_id", "changes", primary_key=True),
    _owner("document_id", "documents", primary_key=True),
    _required("way_back", JSON),
    Index("changed_documents_by_document", "document_id"),
    sqlite_with_rowid=False,
)

# A way of coding concordance lines. `classes` has its codes in the order of their keys.
schemes = Table(
    "schemes",
    metadata,
    _id(),
    _owner("corpus_id", "corpora"),
    _required("name", Text),
    _required("classes", JSON),
    UniqueConstraint("corpus_id", "name"),
)

# A span of characters that has been coded. It is `lost` if an edit has taken its words away.
lines = Table(
    "lines",
    metadata,
    _id(),
    _owner("document_id", "documents"),
    _required("start", Integer),
    _required("stop", Integer),
    _required("lost", Boolean),
    Index("lines_by_place", "document_id", "start", "stop"),
)

codes = Table(
    "codes",
    metadata,
    _owner("scheme_id", "schemes", primary_key=True),
    _owner("line_id", "lines", primary_key=True),
    _required("code", Text),
    Index("codes_by_line", "line_id"),
    sqlite_with_rowid=False,
)

changed_codes = Table(
    "changed_codes",
    metadata,
    _owner("change_id", "changes", primary_key=True),
    _owner("scheme_id", "schemes", primary_key=True),
    _owner("line_id", "lines", primary_key=True),
    Column("before", Text),
    Index("changed_codes_by_line", "line_id"),
    sqlite_with_rowid=False,
)

# How a field is being labelled, such as its classes in their order.
field_settings = Table(
    "field_settings",
    metadata,
    _owner("corpus_id", "corpora", primary_key=True),
    Column("field", Text, primary_key=True),
    _required("settings", JSON),
)

# One pretrained model's reading of a corpus. `model` is its name on the hub, or its folder.
encodings = Table(
    "encodings",
    metadata,
    _id(),
    _owner("corpus_id", "corpora"),
    _required("model", Text),
    _required("revision", Text),
    _required("classifies", Boolean),
    UniqueConstraint("corpus_id", "model", "revision", "classifies"),
)

# For each passage of a document, the character at which it stops (int32) and its vector (float16),
# both little-endian. A classifier's vector is its logits.
document_vectors = Table(
    "document_vectors",
    metadata,
    _owner("document_id", "documents", primary_key=True),
    _owner("encoding_id", "encodings", primary_key=True),
    _required("ends", LargeBinary),
    _required("vectors", LargeBinary),
    Index("document_vectors_by_encoding", "encoding_id", "document_id"),
)

# The corpora, perhaps removed, whose deleted text is still to be erased.
erasures = Table("erasures", metadata, Column("corpus_id", Integer, primary_key=True))

history = Table(
    "history",
    metadata,
    _id(),
    _required("at", Text),
    _required("command", Text),
)

settings = Table(
    "settings",
    metadata,
    Column("name", Text, primary_key=True),
    _required("value", JSON),
)
