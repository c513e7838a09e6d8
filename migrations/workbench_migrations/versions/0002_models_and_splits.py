"""Format versions and whole calls for models; the parts of splits; edits of documents' text."""

import json
from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# What each option meant when it was left out of a call, as revision 0001 stored them.
_EXAMPLES = {
    "where": None,
    "label": "label",
    "map": None,
    "min_class_size": 1,
    "first_label": False,
}
_WORDS = {"where": None, "case": False, "punctuation": True, "stop_words": True}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "train": {
        **dict.fromkeys(("model", "preset", "alpha", "c", "k", "metric", "ngrams", "char_ngrams")),
        **dict.fromkeys(("across_words", "case", "stop_words", "hashtags", "stem", "lemma")),
        **dict.fromkeys(("drop_empty", "tokenizer", "min_count", "min_documents", "max_share")),
        **dict.fromkeys(("max_features", "weights", "unit_length", "svd", "class_frequencies")),
        **dict.fromkeys(("fit_on_all", "test_last", "test_where", "folds", "split")),
        **_EXAMPLES,
        "drop": [],
        "extra": [],
        "seed": 0,
        "dev": 0.15,
        "test": 0.15,
        "tune": False,
    },
    "import-predictions": {
        **_EXAMPLES,
        "id": "document",
        "predicted": "predicted",
        "confidence": None,
        "by_key": False,
    },
    "embed": {
        **dict.fromkeys(("min_count", "within", "weighting", "smoothing", "power", "length")),
        **_WORDS,
        "window": 5,
        "dims": 100,
        "preset": "tuned",
        "boundaries": False,
        "seed": 0,
    },
    "embed-documents": {
        **dict.fromkeys(("dims", "idf", "tf", "length")),
        **_WORDS,
        "min_count": 1,
        "preset": "tuned",
        "seed": 0,
    },
    "import-vectors": {"top": None},
    "lm": {
        "order": 3,
        "smoothing": "kneser-ney",
        "k": None,
        "test_every": 0,
        "where": None,
        "case": False,
    },
    "tagger": {"model": "hmm", "tags": None, "test_every": 10, "where": None},
}
_STEPS = ("tokenizer", "case", "drop", "hashtags", "stop_list", "form")


def upgrade() -> None:
    op.add_column("models", sa.Column("format", sa.Integer, nullable=False, server_default="1"))
    op.create_table(
        "edits",
        _owner("document_id", "documents"),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_table(
        "splits",
        _owner("corpus_id", "corpora"),
        sa.Column("method", sa.Text, primary_key=True),
        sa.Column("scope", sa.Text, primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("documents", sa.LargeBinary, nullable=False),
        sa.Column("parts", sa.LargeBinary, nullable=False),
    )
    run = op.get_bind().exec_driver_sql
    for model in run("SELECT id, corpus_id, call, details FROM models ORDER BY id").all():
        match json.loads(model.call):
            case {"feature": str(feature), "arguments": dict(given)} if feature in _DEFAULTS:
                arguments = _DEFAULTS[feature] | {"replace": False} | given
                call = json.dumps({"feature": feature, "arguments": arguments})
                run("UPDATE models SET call = ? WHERE id = ?", (call, model.id))
                if feature == "train" and model.corpus_id is not None:
                    _keep_split(model.id, arguments, json.loads(model.details))


def _owner(name: str, table: str) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, primary_key=True)


def _keep_split(run_id: int, arguments: dict[str, Any], details: dict[str, Any]) -> None:
    """A run's random split becomes its corpus's. Of runs with the same options, the last counts."""
    if "stratified" not in details["facts"]["split"]:
        return
    recipe = details["recipe"]
    chosen = ("folds", "seed") if arguments["folds"] else ("dev", "test", "seed")
    method = {name: arguments[name] for name in chosen}
    scope = {name: arguments[name] for name in ("where", "label", "map", "min_class_size")}
    if recipe["drop_empty"]:
        scope["drop_empty"] = [recipe[step] for step in _STEPS]
    op.get_bind().exec_driver_sql(
        "INSERT OR REPLACE INTO splits"
        " SELECT corpus_id, ?, ?, revision, ?, ? FROM models WHERE id = ?",
        (_key(method), _key(scope), _array(run_id, "documents"), _array(run_id, "roles"), run_id),
    )


def _key(options: dict[str, Any]) -> str:
    given = {name: value for name, value in options.items() if value is not None}
    return json.dumps(given, sort_keys=True)


def _array(model_id: int, name: str) -> bytes:
    query = "SELECT dtype, data FROM model_arrays WHERE model_id = ? AND name = ? ORDER BY part"
    pieces = op.get_bind().exec_driver_sql(query, (model_id, name)).all()
    return b"".join(np.frombuffer(data, dtype).astype("<i4").tobytes() for dtype, data in pieces)
