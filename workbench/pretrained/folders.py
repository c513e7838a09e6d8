"""The files of a model that are read, and the digest that stands for a folder's revision."""

import hashlib
from functools import cache
from pathlib import Path

from workbench_data.errors import WorkbenchError

WEIGHTS = ("model.safetensors", "model.safetensors.index.json")
FILES = (
    *(*WEIGHTS, "model-*-of-*.safetensors", "config.json", "modules.json"),
    *("sentence_bert_config.json", "[0-9]_*/config.json", "[0-9]_Dense/model.safetensors"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.txt", "vocab.json", "merges.txt"),
    *("sentencepiece.bpe.model", "spiece.model", "spm.model", "tokenizer.model"),
)


def has_weights(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any((folder / n).is_file() for n in WEIGHTS)


def revision_of(folder: Path) -> str:
    if not has_weights(folder):
        raise lacks_safetensors(str(folder))
    digest = hashlib.sha256()
    for path in sorted({path for pattern in FILES for path in folder.glob(pattern)}):
        state = path.stat()
        digest.update(_digest(path, state.st_size, state.st_mtime_ns))
    return digest.hexdigest()[:40]


@cache
def _digest(path: Path, size: int, changed: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def lacks_safetensors(name: str) -> WorkbenchError:
    return WorkbenchError(
        f"The model {name!r} has no config.json with model.safetensors beside it.",
        "Weights in other formats are not read, since a pickle can run code. Choose another "
        "model, or save this one again with save_pretrained().",
    )
