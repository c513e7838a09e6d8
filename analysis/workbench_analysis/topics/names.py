"""Names that run through a long text. At full weight, each novel or play would be a topic."""

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.matrices.sparse import Sparse, with_values

_PASSAGES_OF_A_MENTION = 3


def name_damping(counts: Sparse, documents: Ints, is_name: Bools) -> Floats:
    """For each term 1; or for a name, 3 / the passages that hold it in a document that does.

    `documents` has each passage's. A name that only comes and goes keeps its weight.
    """
    holds = with_values(counts, np.ones(counts.nnz, np.float32)).tocsc()
    passages = np.diff(holds.indptr)
    owners = documents[holds.indices]
    is_first = np.append(True, owners[1:] != owners[:-1])
    is_first[holds.indptr[:-1]] = True
    holders = np.add.reduceat(is_first, holds.indptr[:-1], dtype=np.int64)
    damping = np.minimum(_PASSAGES_OF_A_MENTION * holders / passages, 1)
    return np.where(is_name, damping, 1).astype(np.float32)
