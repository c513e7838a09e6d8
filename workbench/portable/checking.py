"""A model file may be anyone's, so all that it says is checked before any of it is used."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

from workbench.portable.model import Cutting, Sizes
from workbench_analysis.classify.classifier import TUNED
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.vocabulary import BlockShape, shapes_of
from workbench_data.errors import WorkbenchError
from workbench_data.settings import restored

_MAY_BE_LEFT_OUT = {"absent", "calibration", "thresholds"}
_LEAST_SPREAD = 1e-30


class Unsound(Exception):
    """What is wrong with a file's contents."""


@dataclass(frozen=True)
class Description:
    """All but the arrays."""

    classes: Sequence[str]
    recipe: Recipe
    cutting: Cutting
    sizes: Sizes
    thresholds: Mapping[str, float]
    vocabularies: Sequence[BlockShape]
    symbols: Sequence[Sequence[str]]
    """For each vocabulary, the words or characters of which its n-grams are made."""


def described_by(given: Mapping[str, Any]) -> Description:
    for part in fields(Description):
        _require(_fits(given.get(part.name), part.type), f"its {part.name}")
    description = restored(Description, given)
    classes, recipe, sizes = description.classes, description.recipe, description.sizes
    _require(1 < len(classes) == len(set(classes)) and all(classes), "its classes")
    least_trained = 0 if recipe.model == "pretrained" else 1
    _require(
        min(sizes.trained - least_trained, sizes.nonzero, sizes.calibrated_on) >= 0, "its sizes"
    )
    _require(not recipe.encoder or re.fullmatch("[0-9a-f]{40}", recipe.revision), "its revision")
    _require(re.fullmatch("[a-z]{2,3}", description.cutting.language), "its language")
    try:
        recipe.check()
    except WorkbenchError:
        raise Unsound("its recipe cannot be right") from None
    _require(not recipe.learner.votes, "its recipe")
    shapes = list(map(tuple, description.vocabularies))
    _require(shapes == shapes_of(recipe), "its vocabularies")
    _require(len(description.symbols) == len(shapes), "its symbols")
    _require(all(0 <= at <= 1 for at in description.thresholds.values()), "its thresholds")
    return description


def check_arrays(description: Description, arrays: Mapping[str, Any]) -> None:
    recipe, classes = description.recipe, len(description.classes)
    sizes = [_features_of(block, description, arrays) for block in range(len(description.symbols))]
    wanted: dict[str, tuple[int, ...]] = {}
    if "idf" in recipe.weights:
        wanted |= {f"idf{block}": (size,) for block, size in enumerate(sizes)}
    columns, extras, is_several = sum(sizes), len(recipe.extra), "thresholds" in arrays
    _require(columns > 0 or not sizes, "its vocabularies")
    if recipe.encoder:  # Whether it has so many dimensions is seen when it is loaded.
        extras = max(np.size(arrays.get("means", ())), extras + 1)
    for name in filter(lambda name: name.startswith(TUNED), arrays):
        _require(recipe.learner.tunes_encoder and arrays[name].ndim == 2, f"{name}.npy")
        wanted[name] = arrays[name].shape
    if recipe.svd or recipe.class_frequencies or "projection" in arrays:
        _require("projection" in arrays and arrays["projection"].ndim == 2, "projection.npy")
        dimensions = classes if recipe.class_frequencies else arrays["projection"].shape[1]
        wanted["projection"], columns = (columns, dimensions), dimensions
    # Two classes may share one column of weights.
    shares = classes == 2 and not is_several and np.shape(arrays.get("bias", ())) == (1,)
    weights = columns + extras, 1 if shares else classes
    if recipe.learner.is_delta:
        _require(not is_several and "projection" not in arrays, "its recipe")
        wanted |= {"mean_rates": (columns,), "spreads": (columns,), "profiles": (classes, columns)}
    else:
        wanted |= {"weights": weights, "absent": weights, "bias": weights[1:]}
    wanted |= {
        "means": (extras,),
        "scales": (extras,),
        "calibration": (2 if is_several else 4, classes),
        "thresholds": (classes,),
    }
    for name in wanted.keys() - (_MAY_BE_LEFT_OUT - arrays.keys()):
        array = arrays.get(name, np.zeros((), bool))
        is_sound = array.shape == wanted[name] and array.dtype.kind == "f" and array.itemsize > 2
        _require(is_sound and np.isfinite(array).all(), f"{name}.npy")
    _require((arrays["scales"] > 0).all(), "scales.npy")
    if recipe.learner.is_delta:  # Beyond these bounds a Delta might overflow.
        spreads = arrays["spreads"]
        _require(((spreads == 0) | (spreads > _LEAST_SPREAD)).all(), "spreads.npy")
        for name in ("mean_rates", "spreads", "profiles"):
            _require((np.abs(arrays[name]) < 1 / _LEAST_SPREAD).all(), f"{name}.npy")
    if "calibration" in arrays and not is_several:
        _require((arrays["calibration"][-1] > 0).all(), "calibration.npy")  # They divide.


def _features_of(block: int, description: Description, arrays: Mapping[str, Any]) -> int:
    """How many features a vocabulary has, if its n-grams form a trie over its symbols."""
    radix, prefixes, columns = len(description.symbols[block]) + 1, 1, 0
    for depth in range(description.vocabularies[block][2]):
        name = f"ngrams{block}.{depth}"
        keys = arrays.get(name, np.zeros(()))
        _require(keys.ndim == 1 and keys.dtype == np.int64, f"{name}.npy")
        is_inside = (keys >= 0) & (keys < prefixes * radix) & (keys % radix < radix - 1)
        _require(is_inside.all() and (np.diff(keys) > 0).all(), f"{name}.npy")
        prefixes, columns = len(keys), columns + len(keys)
    bits = arrays.get(f"chosen{block}", np.zeros(()))
    _require(bits.dtype == np.uint8 and bits.shape == (-(-columns // 8),), f"chosen{block}.npy")
    return int(np.count_nonzero(np.unpackbits(bits, count=columns)))


def _fits(value: Any, kind: Any) -> bool:
    """Whether a value from JSON is of a declared type."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return any(_fits(value, each) for each in inner)
    if origin is Literal:
        return value in inner
    if origin is Mapping:
        return isinstance(value, dict) and all(_fits(each, inner[1]) for each in value.values())
    if origin in (Sequence, tuple):
        if not isinstance(value, list):
            return False
        if origin is tuple and ... not in inner:
            return len(value) == len(inner) and all(map(_fits, value, inner))
        if inner[0] is str:  # A vocabulary is long.
            return set(map(type, value)) <= {str}
        return all(_fits(each, inner[0]) for each in value)
    if is_dataclass(kind):
        declared = {part.name: part.type for part in fields(kind)}
        is_known = isinstance(value, dict) and value.keys() <= declared.keys()
        return is_known and all(_fits(each, declared[name]) for name, each in value.items())
    return type(value) is kind or (kind is float and type(value) is int)


def _require(is_sound: object, part: str) -> None:
    if not is_sound:
        raise Unsound(f"{part} cannot be right")
