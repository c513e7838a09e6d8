"""From Brown's or the Penn Treebank's tags to the twelve universal ones."""

import numpy as np

from workbench_analysis.stream import TAG, TokenStream, intern
from workbench_data import lexicons
from workbench_data.errors import WorkbenchError

_LEAST_COVERED = 0.95


def with_universal_tags(stream: TokenStream) -> TokenStream:
    """Uses whichever map covers most tokens. A tag that it lacks becomes X."""
    tags = stream.layers[TAG]
    brown, penn = lexicons.universal_tags("brown"), lexicons.universal_tags("ptb")
    counts = np.bincount(tags.ids, minlength=len(tags.names))

    def covered(table: dict[str, str]) -> float:
        return float(counts[[name.upper() in table for name in tags.names]].sum() / len(stream))

    table = max(brown, penn, {tag: tag for tag in brown.values()}, key=covered)
    if covered(table) < _LEAST_COVERED:
        raise WorkbenchError(
            "Only Brown's tags and the Penn Treebank's have a map to the universal ones.",
            "Use --tags full to keep them as they are.",
        )
    numbers, names = intern(table.get(name.upper(), "X") for name in tags.names)
    return stream.with_layer(TAG, numbers[tags.ids], names)
