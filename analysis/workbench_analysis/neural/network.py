"""A pretrained network, and the one way of running it: whole texts, a window at a time.

A batch holds only windows of one length, and has one thread. So nothing is padded, and a text gets
the same numbers whether it is read alone or among others.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from workbench_analysis.arrays import Floats, bounds_of
from workbench_analysis.neural.folder import open_folder
from workbench_analysis.neural.integer_layers import use_integers
from workbench_analysis.neural.passages import Passages, Relevance
from workbench_analysis.neural.relevance import token_relevance
from workbench_analysis.neural.windows import window_cuts
from workbench_data.documents import storable
from workbench_data.progress import Progress, silent

T = TypeVar("T")
Window = tuple[int, ...]
"""Token ids, with the model's special ones around them."""
Weights = Mapping[str, NDArray[Any]]

ENCODING = "Encoding"
_LONGEST_FOR_ENCODERS, _LONGEST_FOR_CLASSIFIERS = 256, 512
"""Attention costs the square of a window. A classifier's is long so that few texts are cut."""
_TOKENS_IN_A_BATCH = {"cpu": 512}
_TOKENS_ON_A_GPU = 16_384
_WINDOWS_REMEMBERED = 512
_E5, _E5_PROMPT = re.compile(r"\be5-(small|base|large)"), "query:"
"""That family was trained with this before every text, and only its description says so."""
THREADS = torch.get_num_threads()


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class Network:
    """Threads may share one."""

    def __init__(
        self, folder: Path, name: str, *, classifies: bool = False, tuned: Weights | None = None
    ) -> None:
        """`tuned` has the weights that fine-tuning changed."""
        self.folder, self.name, self.classifies = folder, name, classifies
        opened, self._device = open_folder(folder, name, classifies=classifies), best_device()
        self._model, self._tokenizer = opened.model, opened.tokenizer
        if tuned:
            weights = {key: torch.tensor(array) for key, array in tuned.items()}
            self._model.load_state_dict(weights, strict=False)
        if self._device.type == "cpu":
            # Someone else's classifier is to be judged by exactly what it says.
            use_integers(self._model, only_for_gradients=classifies)
        self._model.to(self._device)
        probe = self._tokenizer.encode("a")
        own = np.flatnonzero(np.array(probe.special_tokens_mask) == 0)
        self._opening, self._closing = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        if not classifies and _E5.search(name):
            self._opening += self._tokenizer.encode(_E5_PROMPT, add_special_tokens=False).ids
        longest = _LONGEST_FOR_CLASSIFIERS if classifies else _LONGEST_FOR_ENCODERS
        self._most = min(opened.longest, longest) - len(self._opening) - len(self._closing)
        # When a word of a long text is changed, only its own window is read again.
        self._remembered_output = lru_cache(_WINDOWS_REMEMBERED)(self._output)
        self._remembered_shares = lru_cache(_WINDOWS_REMEMBERED)(self._shares)

    def with_weights(self, tuned: Weights) -> "Network":
        return Network(self.folder, self.name, tuned=tuned) if tuned else self

    @cached_property
    def dimensions(self) -> int:
        return len(self.output(""))

    def passages(self, texts: Sequence[str], progress: Progress = silent) -> Passages:
        """Progress is in the network's own tokens."""
        cut = self.windows(texts)
        windows = [window for each, _ in cut for window in each]
        vectors = np.empty((len(windows), self.dimensions), np.float16)
        rows_of: dict[Window, list[int]] = {}
        for row, window in enumerate(windows):
            rows_of.setdefault(window, []).append(row)
        batches, done, total = list(self._batches(list(rows_of))), 0, sum(map(len, rows_of))
        progress(ENCODING, done, total)
        for batch, outputs in zip(batches, self._each(self._outputs, batches), strict=True):
            for window, output in zip(batch, outputs, strict=True):
                vectors[rows_of[window]] = output
            progress(ENCODING, done := done + len(batch) * len(batch[0]), total)
        ends = np.array([end for _, each in cut for end in each], np.int64)
        return Passages(vectors, ends, bounds_of([len(each) for each, _ in cut]))

    def output(self, text: str, progress: Progress = silent) -> Floats:
        """One text's row of `passages(...).by_document()`."""
        [(windows, ends)] = self.windows([text])
        vectors = np.stack(self._over(self._remembered_output, windows, progress))
        return np.asarray(
            Passages(vectors, np.array(ends), bounds_of([len(ends)])).by_document()[0]
        )

    def relevance(self, text: str, direction: Floats, progress: Progress = silent) -> Relevance:
        """Of `direction` · the text's output."""
        [(windows, _)], packed = self.windows([text]), direction.astype(np.float32).tobytes()
        shares = self._over(lambda each: self._remembered_shares(each, packed), windows, progress)
        offsets = self._tokenizer.encode(storable(text), add_special_tokens=False).offsets
        starts, ends = np.array(offsets, np.int64).reshape(-1, 2).T
        return Relevance(starts, ends, np.concatenate(shares)[: len(starts)] / len(windows))

    def windows(self, texts: Sequence[str]) -> list[tuple[list[Window], list[int]]]:
        """Each text's windows, and the character at which each of those stops."""
        texts, cut = list(map(storable, texts)), []
        encoded = self._tokenizer.encode_batch(texts, add_special_tokens=False)
        for text, tokens in zip(texts, encoded, strict=True):
            ids, cuts, ends = tokens.ids, [0, len(tokens)], []
            if len(ids) > self._most:
                token_ends = np.array(tokens.offsets)[:, 1]
                cuts = window_cuts(text, token_ends, self._most)
                ends = [int(token_ends[cut - 1]) for cut in cuts[1:-1]]
            windows = [
                (*self._opening, *ids[a:b], *self._closing) or (0,) for a, b in pairwise(cuts)
            ]
            cut.append((windows, [*ends, len(text)]))
        return cut

    def _batches(self, windows: list[Window]) -> Iterator[list[Window]]:
        tokens = _TOKENS_IN_A_BATCH.get(self._device.type, _TOKENS_ON_A_GPU)
        for length, alike in groupby(sorted(windows, key=len, reverse=True), len):
            group, step = list(alike), max(tokens // length, 1)
            yield from (group[start : start + step] for start in range(0, len(group), step))

    def _outputs(self, batch: list[Window]) -> NDArray[np.float16]:
        with torch.no_grad():
            outputs = self._model(torch.tensor(batch, device=self._device))
        return np.asarray(outputs.cpu().numpy(), np.float16)

    def _output(self, window: Window) -> NDArray[np.float16]:
        return np.asarray(self._outputs([window])[0])

    def _shares(self, window: Window, direction: bytes) -> Floats:
        weights = torch.tensor(np.frombuffer(direction, np.float32), device=self._device)
        shares = token_relevance(self._model, torch.tensor(window, device=self._device), weights)
        return np.asarray(shares.cpu())[len(self._opening) : len(window) - len(self._closing)]

    def _over(
        self, work: Callable[[Window], T], windows: Sequence[Window], progress: Progress
    ) -> list[T]:
        results: list[T] = []
        for result in self._each(work, windows):
            results.append(result)
            progress("Reading", len(results), len(windows))
        return results

    def _each(self, work: Callable[[Any], T], items: Sequence[Any]) -> Iterator[T]:
        """A thread to each item keeps the cores busier than all of them sharing each product."""
        threads = THREADS if self._device.type == "cpu" else 1
        pool = ThreadPoolExecutor(threads, initializer=_keep_to_one_thread)
        try:
            yield from pool.map(work, items)
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(torch.get_num_threads())  # It is also the default of new threads.


def _keep_to_one_thread() -> None:
    torch.get_num_threads()  # The first call of a thread applies the default.
    torch.set_num_threads(1)
