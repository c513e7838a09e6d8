"""A model file in use: what `workbench.load_model` gives."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from workbench.portable.model import PortableModel
from workbench.pretrained.loading import network_of
from workbench_analysis.arrays import Floats
from workbench_analysis.classify.predictor import Fields, Predictor
from workbench_data.errors import WorkbenchError


class ServedModel:
    """A classifier that labels texts just as the run that it was exported from does.

    Threads may share one. `fields` are needed only if the run was trained with `extra`: a dict for
    each text, in which a missing number counts as the training documents' mean.
    """

    def __init__(self, model: PortableModel) -> None:
        self._model, classifier = model, model.classifier
        self._predictor = Predictor(classifier, model.cutting.cutter, network_of(classifier))
        self._predictor.prepare()

    @property
    def classes(self) -> list[str]:
        """In the order of the columns of `predict_proba`."""
        return list(self._model.classifier.classes)

    def predict(self, texts: Iterable[str], fields: Iterable[Fields] | None = None) -> list[str]:
        """Each text's label, by any thresholds that the run had. Several are a JSON list."""
        return self._model.classifier.answers(self.predict_proba(texts, fields)).labels

    def predict_proba(self, texts: Iterable[str], fields: Iterable[Fields] | None = None) -> Floats:
        """Texts by classes. A row sums to 1, unless a text may have several labels."""
        listed = _listed(texts)
        given: Sequence[Fields] = [{}] * len(listed) if fields is None else list(fields)
        if fields is not None and not (
            len(given) == len(listed) and all(isinstance(each, Mapping) for each in given)
        ):
            raise WorkbenchError("The fields do not fit the texts.", "Give one dict for each text.")
        return self._predictor.probabilities(listed, given)

    def deltas(self, texts: Iterable[str]) -> Floats:
        """For a model of Delta, texts by classes: how far each is from each candidate."""
        if not self._model.classifier.recipe.learner.is_delta:
            raise WorkbenchError("This model is not Delta.", "Use predict_proba.")
        listed = _listed(texts)
        return -self._predictor.classify(listed, [{}] * len(listed)).scores

    def __repr__(self) -> str:
        classifier = self._model.classifier
        return f"<{classifier.recipe.model} classifier of {len(classifier.classes):,} classes>"

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can be handed to another process, which a lock cannot."""
        return type(self), (self._model,)


def _listed(texts: Iterable[str]) -> list[str]:
    """One string is one text, and not its letters."""
    if isinstance(texts, str):
        return [texts]
    hint = "Give a list of strings, with none missing."
    is_flat = getattr(texts, "ndim", 1) == 1 and not hasattr(texts, "columns")
    if isinstance(texts, bytes | dict) or not (is_flat and hasattr(texts, "__iter__")):
        raise WorkbenchError(f"The texts cannot be given as {type(texts).__name__}.", hint)
    listed = list(texts)
    for place, text in enumerate(listed):
        if not isinstance(text, str):
            raise WorkbenchError(f"texts[{place}] is {text!r:.40}, which is not a string.", hint)
    return listed
