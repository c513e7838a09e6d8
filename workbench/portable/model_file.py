"""The model file: a zip of one JSON description and plain arrays. Nothing in it is ever run."""

import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
import orjson
from numpy.lib.format import read_array, write_array

from workbench.portable.checking import Description, Unsound, check_arrays, described_by
from workbench.portable.model import PortableModel
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.vocabulary import pack_vocabularies, unpack_vocabularies
from workbench_analysis.text.language import VERSION as RULES_VERSION
from workbench_data.errors import WorkbenchError

FORMAT, VERSION = "text-workbench classifier", 3
"""The version is raised whenever an earlier release would misread a file."""
MOST_BYTES = 2_000_000_000
MOST_BYTES_OF_JSON = 100_000_000

_DESCRIPTION = "model.json"
_MOST_MEMBERS = 1_000
_PACKINGS = zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED
_PLAIN_MODE = 0o100644 << 16
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(ValueError, TypeError, OverflowError, MemoryError, SyntaxError, TokenError),
)
"""What zipfile, orjson and numpy raise for bytes that are not what they claim to be."""


def write_model(model: PortableModel, file: IO[bytes]) -> None:
    """The same model always gives the same bytes."""
    classifier = model.classifier
    shapes, packed = pack_vocabularies(classifier.vocabularies)
    symbols = [packed.pop(f"symbols{block}") for block in range(len(shapes))]
    description = Description(
        classifier.classes, classifier.recipe, model.cutting, model.sizes, model.thresholds,
        shapes, symbols,
    )  # fmt: skip
    written = orjson.dumps({"format": FORMAT, "version": VERSION, **asdict(description)})
    arrays = packed | classifier.to_arrays()
    _check_size("This model", len(written), sum(array.nbytes for array in arrays.values()))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_member(_DESCRIPTION), written)
        for name, array in arrays.items():
            with archive.open(_member(f"{name}.npy"), "w") as member:
                write_array(member, np.ascontiguousarray(array), allow_pickle=False)


def read_model(path: Path) -> PortableModel:
    try:
        file = path.open("rb")
    except OSError as fault:
        raise WorkbenchError(f"Cannot read {path}: {fault.strerror}.", "Check the path.") from None
    with file:
        if file.read(2) != b"PK":
            raise _foreign(path)
        try:
            with zipfile.ZipFile(file) as archive:
                description = _description_in(archive, path)
                arrays = _arrays_in(archive)
        except (Unsound, *_UNREADABLE) as fault:
            raise _damaged(path, fault) from None
    try:
        check_arrays(description, arrays)
    except Unsound as fault:
        raise _damaged(path, fault) from None
    symbols = {f"symbols{block}": each for block, each in enumerate(description.symbols)}
    vocabularies = unpack_vocabularies(description.vocabularies, arrays | symbols)
    classes, thresholds = list(description.classes), description.thresholds
    classifier = Classifier.from_arrays(description.recipe, classes, vocabularies, arrays)
    return PortableModel(
        classifier.with_thresholds(thresholds), description.cutting, description.sizes, thresholds
    )


def _description_in(archive: zipfile.ZipFile, path: Path) -> Description:
    members = archive.infolist()
    if _DESCRIPTION not in archive.namelist() or len(members) > _MOST_MEMBERS:
        raise _foreign(path)
    # Of a member that is packed in one of these ways, zipfile unpacks no more than is asked for.
    if any(member.compress_type not in _PACKINGS for member in members):
        raise Unsound("it is packed by an unusual method")
    size = archive.getinfo(_DESCRIPTION).file_size
    _check_size(str(path), size, sum(member.file_size for member in members) - size)
    with archive.open(_DESCRIPTION) as member:
        given = orjson.loads(member.read(size + 1))
    if not isinstance(given, dict) or given.pop("format", None) != FORMAT:
        raise _foreign(path)
    if given.pop("version", 0) > VERSION:
        raise _newer(path)
    description = described_by(given)
    if description.cutting.version > RULES_VERSION:
        raise _newer(path)
    return description


def _arrays_in(archive: zipfile.ZipFile) -> dict[str, Any]:
    arrays = {}
    for name in archive.namelist():
        if name.endswith(".npy"):
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = read_array(member, allow_pickle=False)
                if member.read(1):  # Only at a member's end is its checksum compared.
                    raise Unsound(f"{name} is longer than it says")
    return arrays


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)  # It bears no time.
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, _PLAIN_MODE
    return member


def _check_size(what: str, of_json: int, of_arrays: int) -> None:
    sizes = ("words", of_json, MOST_BYTES_OF_JSON), ("numbers", of_arrays, MOST_BYTES)
    for part, size, most in sizes:
        if size > most:
            raise WorkbenchError(
                f"{what} has {size / 1e6:,.0f} MB of {part}; the limit is {most / 1e6:,.0f} MB.",
                "Train the model with a lower --max-features, and export that.",
            )


def _foreign(path: Path) -> WorkbenchError:
    return WorkbenchError(f"{path} is not a model file.", "Give one that `export-model` wrote.")


def _newer(path: Path) -> WorkbenchError:
    return WorkbenchError(
        f"{path} was written by a newer release.", "Upgrade text-workbench to use it."
    )


def _damaged(path: Path, fault: Exception) -> WorkbenchError:
    if not isinstance(fault, Unsound):
        return WorkbenchError(f"{path} is damaged or cut short.", "Copy or export it again.")
    return WorkbenchError(
        f"{path} is damaged: {fault}.",
        "Export the model again, with the release of text-workbench that is to read it.",
    )
