"""What names a pretrained model exactly, and the models that are offered."""

import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from workbench_data.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench_analysis.classify.recipe import Recipe

Downloads = Literal["announced", "asked", "never"]
"""What happens when the user names a model that is not on this machine."""

DEFAULT = "default"
"""In place of an encoder's name: the one for the corpus's language."""
_LIBRARIES = ("torch", "transformers")
_HUB_NAME = re.compile(r"(?P<name>\w[\w.-]*(/\w[\w.-]*)?)(@(?P<revision>\w[\w.-]*))?", re.ASCII)


class Offered(NamedTuple):
    name: str
    description: str


OFFERED = {
    "english": Offered("intfloat/e5-small-v2", "English; 134 MB"),
    "multilingual": Offered(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "50 languages; 485 MB"
    ),
}


@dataclass(frozen=True)
class Pretrained:
    name: str
    """On the hub, or the absolute path of a folder."""
    revision: str
    """The hub's commit, or a digest of the folder's files."""
    classifies: bool = False
    """Whether it gives a logit for each class, and not a vector."""
    is_asked_for: bool = field(default=False, compare=False)
    """Whether the user named it just now. A store or a model file may be anyone's."""

    @classmethod
    def of(cls, recipe: "Recipe") -> Self | None:
        """The one that a classifier was made with, if any."""
        is_whole = recipe.model == "pretrained"
        return cls(recipe.encoder, recipe.revision, is_whole) if recipe.encoder else None

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    @property
    def address(self) -> str:
        """As `--encoder` takes it."""
        return f"{self.name}@{self.revision}" if self.revision and not self.is_folder else self.name

    def __str__(self) -> str:
        return f"{self.name}@{self.revision[:7]}"


def full_name(given: str, language: str = "en") -> str:
    """What `default`, `english` and `multilingual` stand for. Any other name is itself."""
    given = given.strip()
    if given.lower() == DEFAULT:
        given = "english" if language == "en" else "multilingual"
    return OFFERED[given.lower()].name if given.lower() in OFFERED else given


def hub_name(given: str) -> tuple[str, str | None] | None:
    """The name and any revision in NAME, NAME@REVISION or a page's address; else None.

    A plain word is no name. It is more likely a query that was typed after a bare --encoder.
    """
    match = _HUB_NAME.fullmatch(re.sub(r"^https?:/+[^/]+/|(/tree/main)?/?$", "", given))
    return (match["name"], match["revision"]) if match and re.search("[/-]", given) else None


def has_extra() -> bool:
    return all(map(find_spec, _LIBRARIES))


def require_extra() -> None:
    if not has_extra():
        raise WorkbenchError(
            "Pretrained models need the extra text-workbench[neural], which is not installed.",
            "In the project's folder, run: pip install '.[neural]'. On Linux without a GPU, "
            "docs/pretrained.md shows how to spare several GB.",
        )
