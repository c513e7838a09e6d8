"""A selection's tokens with their lemmas, tags and other layers."""

from collections.abc import Collection

from workbench.corpus.selection import Selection
from workbench_analysis.chunks import Chunks
from workbench_data.progress import Progress, silent


def layered_chunks(
    selection: Selection,
    layers: Collection[str],
    *,
    case: bool = False,
    progress: Progress = silent,
) -> Chunks:
    """Chunks whose streams have these layers."""
    return selection.chunks(case=case, layers=layers)
