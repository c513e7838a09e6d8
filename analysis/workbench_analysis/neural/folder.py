"""Opening a model's folder. Only safetensors are read, and no code that comes with it is run."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from workbench_data.errors import WorkbenchError

_ONLY_FROM_THE_FOLDER: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
_UNUSED_BY_ENCODERS = ("pooler.", "decoder.")
_POOLINGS = {
    "mean": "mean_tokens",
    "cls": "cls_token",
    "max": "max_tokens",
    "lasttoken": "lasttoken",
}
_ACTIVATIONS = {"Tanh": nn.Tanh, "Identity": nn.Identity}
_UNREADABLE = (
    *(OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError, ImportError),
    SafetensorError,
)
"""What the libraries raise for a model that is damaged, or is not one for text."""


class Encoding(nn.Module):
    """From tokens to one vector of unit length, by the steps that the model's folder lists."""

    def __init__(self, body: Any, pooling: str, after: nn.Module) -> None:
        super().__init__()
        self.body, self.pooling, self.after = body, pooling, after

    def forward(self, ids: Tensor) -> Tensor:
        states = self.body(input_ids=ids).last_hidden_state
        if self.pooling in ("mean", "max"):
            vectors = states.mean(dim=1) if self.pooling == "mean" else states.amax(dim=1)
        else:
            vectors = states[:, 0 if self.pooling == "cls" else -1]
        vectors = self.after(vectors)
        return vectors / torch.linalg.vector_norm(vectors, dim=-1, keepdim=True).clamp(min=1e-12)


class Classifying(nn.Module):
    """From tokens to a logit for each class."""

    def __init__(self, body: Any) -> None:
        super().__init__()
        self.body = body

    @property
    def classes(self) -> tuple[list[str], bool]:
        """Their names, and whether a text may have several."""
        config = self.body.config
        names = [str(config.id2label[code]).strip() for code in range(config.num_labels)]
        if len(set(names)) < len(names) or not all(names):
            names = [f"{name} {code}".strip() for code, name in enumerate(names)]
        return names, config.problem_type == "multi_label_classification"

    def forward(self, ids: Tensor) -> Tensor:
        logits: Tensor = self.body(input_ids=ids).logits
        return logits


@dataclass(frozen=True)
class Opened:
    model: Encoding | Classifying
    tokenizer: Tokenizer
    longest: int
    """The most tokens that it was trained on at once, special ones included."""


def open_folder(folder: Path, name: str, *, classifies: bool) -> Opened:
    """Frozen, in 32 bits, on the processor. `name` is for messages."""
    with refusing_unusable(name):
        with _quietly():
            config = transformers.AutoConfig.from_pretrained(folder, **_ONLY_FROM_THE_FOLDER)
            config._attn_implementation = None  # A name here would fetch and run a kernel.
            cutter = transformers.AutoTokenizer.from_pretrained(folder, **_ONLY_FROM_THE_FOLDER)
            body = _body(folder, config, classifies=classifies)
        model = Classifying(body) if classifies else _encoding(folder, body)
        stated = _json(folder / "sentence_bert_config.json").get("max_seq_length")
        tokenizer = _plain(cutter)
    # RoBERTa counts its positions from 2, and XLNet says -1 for any number.
    positions = max(getattr(config, "max_position_embeddings", 0), 0) or cutter.model_max_length
    longest = min(stated or cutter.model_max_length, positions - 2)
    return Opened(model.requires_grad_(False).eval(), tokenizer, longest)


def _body(folder: Path, config: Any, *, classifies: bool) -> Any:
    # The library would unpickle any other file that these name.
    shards = _json(folder / "model.safetensors.index.json").get("weight_map", {}).values()
    named = (*shards, getattr(config, "transformers_weights", None) or "model.safetensors")
    if not all(re.fullmatch(r"[\w.-]+\.safetensors", str(file)) for file in named):
        raise ValueError("some of its weights are not safetensors")
    if getattr(config, "quantization_config", None):
        raise ValueError("its weights are quantised for another library")
    if classifies and not all("SequenceClassif" in name for name in config.architectures or ()):
        raise ValueError(f"it is no classifier of texts, but a {config.architectures[0]}")
    if classifies and (config.num_labels < 2 or config.problem_type == "regression"):
        raise ValueError("it gives a number, and not a class")
    if classifies and getattr(config, "pad_token_id", None) is None:
        config.pad_token_id = -1  # Nothing is padded, but GPT-2 takes no batch without one.
    auto = transformers.AutoModelForSequenceClassification if classifies else transformers.AutoModel
    body, report = auto.from_pretrained(
        folder,
        config=config,
        use_safetensors=True,
        dtype=torch.float32,
        output_loading_info=True,
        **_ONLY_FROM_THE_FOLDER,
    )
    # The library would fill the gaps with random numbers.
    missing = [
        k for k in report["missing_keys"] if classifies or not k.startswith(_UNUSED_BY_ENCODERS)
    ]
    if missing:
        raise ValueError(f"it lacks the weights {min(missing)}")
    return body.get_encoder() if config.is_encoder_decoder and not classifies else body


def _plain(cutter: Any) -> Tokenizer:
    if not cutter.is_fast or len(cutter) <= len(cutter.all_special_tokens):
        raise ValueError("it has no tokenizer.json")
    tokenizer = cutter.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # So that [SEP] in a user's text is only text.
    return tokenizer


def _encoding(folder: Path, body: Any) -> Encoding:
    """A model that lists no steps, such as plain BERT, takes the mean of its tokens."""
    pooling, after = "mean", nn.Sequential()
    for step in _json(folder / "modules.json") or ():
        kind, place = step["type"].rpartition(".")[2], folder / Path(step["path"]).name
        if kind == "Pooling":
            pooling = _pooling(_json(place / "config.json"))
        elif kind == "Dense":
            after.extend(_dense(place))
        elif kind not in ("Transformer", "Normalize"):
            raise ValueError(f"it has a step of the kind {kind}")
    return Encoding(body, pooling, after)


def _pooling(settings: Mapping[str, Any]) -> str:
    for pooling, flag in _POOLINGS.items():
        if settings.get("pooling_mode") == pooling or settings.get(f"pooling_mode_{flag}"):
            return pooling
    raise ValueError("it pools its tokens in an unusual way")


def _dense(place: Path) -> list[nn.Module]:
    settings, weights = _json(place / "config.json"), load_file(place / "model.safetensors")
    layer = nn.Linear(settings["in_features"], settings["out_features"], settings["bias"])
    layer.load_state_dict({key.removeprefix("linear."): each for key, each in weights.items()})
    return [layer, _ACTIVATIONS[settings["activation_function"].rpartition(".")[2]]()]


def _json(path: Path) -> Any:
    return orjson.loads(path.read_bytes()) if path.is_file() else {}


@contextmanager
def _quietly() -> Iterator[None]:
    """The library's own bars and reports would be drawn over the TUI."""
    reporting: Any = transformers.utils.logging
    level, has_bars = reporting.get_verbosity(), reporting.is_progress_bar_enabled()
    reporting.set_verbosity(reporting.CRITICAL)
    reporting.disable_progress_bar()
    try:
        yield
    finally:
        reporting.set_verbosity(level)
        if has_bars:
            reporting.enable_progress_bar()


@contextmanager
def refusing_unusable(name: str) -> Iterator[None]:
    try:
        yield
    except _UNREADABLE as fault:
        raise _unreadable(name, fault) from None


def _unreadable(name: str, fault: Exception) -> WorkbenchError:
    if "trust_remote_code" in str(fault):
        return WorkbenchError(
            f"The model {name!r} needs code of its own, which is never run.",
            "Choose one that the transformers library knows.",
        )
    cause = str(fault).strip().split("\n")[0].split(". ")[0].rstrip(".")
    return WorkbenchError(f"The model {name!r} cannot be used: {cause}.", "Choose another.")
