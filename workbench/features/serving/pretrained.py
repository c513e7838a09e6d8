"""A classifier that someone else trained, from the Hugging Face hub or a folder."""

from pathlib import Path
from typing import TYPE_CHECKING

from workbench.corpus.encodings import loader_of
from workbench.corpus.study import Study
from workbench.pretrained.identity import has_extra, hub_name, require_extra
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.text.language import VERSION
from workbench_data.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.portable.model import PortableModel

_OF_MODEL_FILES = (".model", ".zip")


def names_pretrained(path: Path) -> bool:
    """A mistyped file is not looked for on the hub, if it can be told from a name there."""
    if path.exists():
        return (path / "config.json").is_file()
    is_in_a_folder = len(path.parts) > 1 and path.parent.is_dir()
    is_like_a_file = path.suffix in _OF_MODEL_FILES or (len(path.parts) == 1 and bool(path.suffix))
    return not (is_in_a_folder or is_like_a_file) and hub_name(path.as_posix()) is not None


def pretrained_classifier(study: Study, path: Path) -> "PortableModel":
    """It is loaded, so that one which cannot run is refused before anything is stored."""
    from workbench.portable.model import Cutting, PortableModel, Sizes
    from workbench_analysis.classify.classifier import Classifier

    if not (has_extra() or path.exists()):
        try:
            require_extra()
        except WorkbenchError as lack:
            raise WorkbenchError(f"There is no file {path}. {lack.message}", lack.hint) from None
    loader = loader_of(study)
    model = loader.find(path.as_posix(), classifies=True)
    classes, several = loader.network(model).classes
    recipe = Recipe.of("pretrained", encoder=model.name, revision=model.revision)
    classifier = Classifier.of_logits(recipe, classes, several=several)
    # Its own tokenizer reads the text. This one only says what is a word to tint.
    return PortableModel(classifier, Cutting("default", VERSION, "en", False), Sizes(0, 0, 0))
