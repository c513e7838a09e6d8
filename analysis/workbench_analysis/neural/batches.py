"""How windows share the machine.

A batch holds only windows of one length, and has one thread. So nothing is padded, and a text gets
the same numbers whether it is read alone or among others. It also keeps the cores busier than
sharing each product among them does.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch

Window = tuple[int, ...]
"""Token ids, with the model's special ones around them."""

_TOKENS_ON_A_CORE, _TOKENS_ON_A_GPU = 512, 16_384


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def batches_of(
    windows: Sequence[Window], device: torch.device, most: int = _TOKENS_ON_A_GPU
) -> list[list[int]]:
    """The places of the windows of each batch, the longest first. A batch has at `most` so many."""
    tokens = _TOKENS_ON_A_CORE if device.type == "cpu" else _TOKENS_ON_A_GPU
    by_length = defaultdict(list)
    for place, window in enumerate(windows):
        by_length[len(window)].append(place)
    batches = []
    for length, places in sorted(by_length.items(), reverse=True):
        step = min(max(tokens // length, 1), most)
        batches += [places[start : start + step] for start in range(0, len(places), step)]
    return batches


@contextmanager
def workers(device: torch.device) -> Iterator[ThreadPoolExecutor]:
    """As many as PyTorch would use threads. Leaving waits only for the batches that have begun."""
    threads = torch.get_num_threads()
    count = _THREADS if device.type == "cpu" else 1
    pool = ThreadPoolExecutor(count, initializer=_keep_to_one_thread)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)  # The workers' setting became that of any new thread.


def _keep_to_one_thread() -> None:
    torch.get_num_threads()  # A thread's first call applies the default.
    torch.set_num_threads(1)


_THREADS = torch.get_num_threads()
