"""The pretrained network behind a classifier, and what it makes of stored documents."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.corpus.encodings import loader_of, vectors_of
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.pretrained.identity import Pretrained
from workbench.pretrained.loading import Loader, NotDownloaded, is_loaded
from workbench_analysis.arrays import Floats, Ints
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument, read_texts
from workbench_storage.store import ChangeRefused

if TYPE_CHECKING:
    from workbench.models.run import Run


def fetch_network(run: "Run") -> None:
    """For a command that needs it: if it is not on this machine, the user is asked."""
    if model := Pretrained.of(run.recipe):
        loader_of(run.study).folder(model)
        if run.study.store.is_for_reading and not is_loaded(model):
            raise ChangeRefused("A model is not loaded for a preview.")


def lack_of_network(run: "Run") -> str:
    """Why its network cannot be loaded just now, or nothing if it can or there is none."""
    try:
        if model := Pretrained.of(run.recipe):
            Loader(downloads="never").folder(model)
    except NotDownloaded as lack:
        return f"{lack.message} Explaining a text (E) offers to download it."
    except WorkbenchError as lack:
        return str(lack)
    return ""


def stored_outputs(run: "Run", text: str, document: StoredDocument) -> Floats | None:
    """Those of a document's own text, if it is in the run's corpus and they can be stored."""
    model, selection = Pretrained.of(run.recipe), run.model.selection
    if model is None or selection is None or not run.recipe.shares_outputs:
        return None
    if (document.corpus_id, document.text) != (selection.corpus.id, text):
        return None
    return vectors_of(
        run.study, selection, model, selection.document_ids.searchsorted([document.id])
    )


def outputs_of(run: "Run", fit: str, study: Study, selection: Selection, rows: Ints) -> Floats:
    """Some documents by the network's outputs, of which a run of words alone has none.

    Those that are the run's own, as a fine-tuned network's are, are not kept in the store.
    """
    if (model := Pretrained.of(run.recipe)) is None:
        return np.zeros((len(rows), 0))
    if run.recipe.shares_outputs:
        return vectors_of(study, selection, model, rows)
    fetch_network(run)
    texts = read_texts(study.store, selection.document_ids[rows])
    return run.whole.reader(fit).predictor.outputs(texts, study.progress)
