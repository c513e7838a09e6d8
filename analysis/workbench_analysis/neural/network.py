"""A pretrained network, and the one way of running it: whole texts, a window at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from workbench_analysis.arrays import Floats, batches, bounds_of
from workbench_analysis.neural.adapters import Tuned, merge
from workbench_analysis.neural.batches import Window, batches_of, best_device, workers
from workbench_analysis.neural.folder import open_folder, refusing_unusable
from workbench_analysis.neural.integer_layers import use_integers
from workbench_analysis.neural.passages import Passages, Relevance
from workbench_analysis.neural.relevance import token_relevance
from workbench_analysis.neural.windows import window_cuts
from workbench_data.documents import storable
from workbench_data.progress import Progress, silent

T = TypeVar("T")

_LONGEST_FOR_ENCODERS, _LONGEST_FOR_CLASSIFIERS = 256, 512
"""Attention costs the square of a window. A classifier's is long so that few texts are cut."""
_WINDOWS_REMEMBERED = 512
_CHARACTERS_AT_A_TIME = 1_000_000
_E5, _E5_PROMPT = re.compile(r"\be5-(small|base|large)"), "query:"
"""That family was trained with this before every text, and only its description says so."""


class Network:
    """Threads may share one."""

    def __init__(
        self, folder: Path, name: str, *, classifies: bool = False, tuned: Tuned | None = None
    ) -> None:
        self.folder, self.name, self.classifies = folder, name, classifies
        opened, self._device = open_folder(folder, name, classifies=classifies), best_device()
        self._model, self._tokenizer = opened.model, opened.tokenizer
        merge(self._model.body, tuned or {})
        if self._device.type == "cpu":
            # Someone else's classifier is to be judged by exactly what it says.
            use_integers(self._model, only_for_gradients=classifies)
        self._model.to(self._device)
        probe = self._tokenizer.encode("a")
        own = np.flatnonzero(np.array(probe.special_tokens_mask) == 0)
        self._opening, self._closing = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        if not classifies and _E5.search(PurePath(name).name):
            self._opening += self._tokenizer.encode(_E5_PROMPT, add_special_tokens=False).ids
        longest = _LONGEST_FOR_CLASSIFIERS if classifies else _LONGEST_FOR_ENCODERS
        self._most = min(opened.longest, longest) - len(self._opening) - len(self._closing)
        # When a word of a long text is changed, only its own window is read again.
        self._remembered_output = lru_cache(_WINDOWS_REMEMBERED)(self._output)
        self._remembered_shares = lru_cache(_WINDOWS_REMEMBERED)(self._shares)
        with refusing_unusable(name):
            self.dimensions = len(self.output("a"))
        self.nbytes = sum(each.nbytes for each in self._model.parameters()) if tuned else 0
        """For a cache that holds it. An untuned network is shared, and is kept elsewhere."""

    def with_weights(self, tuned: Tuned) -> "Network":
        return Network(self.folder, self.name, tuned=tuned) if tuned else self

    @property
    def classes(self) -> tuple[list[str], bool]:
        """Of a classifier: their names, and whether a text may have several."""
        names, several = self._model.classes
        return names, several

    def passages(self, texts: Sequence[str], progress: Progress = silent) -> Passages:
        """Progress is in the network's own tokens."""
        cut = self.windows(texts)
        windows = [window for each, _ in cut for window in each]
        places = {window: place for place, window in enumerate(dict.fromkeys(windows))}
        distinct, done, total = list(places), 0, sum(map(len, places))
        vectors = np.empty((len(distinct), self.dimensions), np.float16)
        groups = batches_of(distinct, self._device)
        progress("Encoding", done, total)
        with workers(self._device) as pool:
            made = pool.map(lambda batch: self._outputs([distinct[at] for at in batch]), groups)
            for batch, outputs in zip(groups, made, strict=True):
                vectors[batch] = outputs
                progress("Encoding", done := done + len(batch) * len(distinct[batch[0]]), total)
        vectors = vectors[[places[window] for window in windows]]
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
        offsets = self._tokenizer.encode(_readable(text), add_special_tokens=False).offsets
        starts, ends = np.array(offsets, np.int64).reshape(-1, 2).T
        return Relevance(starts, ends, np.concatenate(shares)[: len(starts)] / len(windows))

    def windows(self, texts: Sequence[str]) -> list[tuple[list[Window], list[int]]]:
        """Each text's windows, and the character at which each of those stops."""
        texts, cut = list(map(_readable, texts)), []
        for text, tokens in zip(texts, self._tokens(texts), strict=True):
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

    def _tokens(self, texts: list[str]) -> Iterator[Any]:
        for batch in batches(bounds_of(list(map(len, texts))), _CHARACTERS_AT_A_TIME):
            yield from self._tokenizer.encode_batch(texts[batch], add_special_tokens=False)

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
        with workers(self._device) as pool:
            for result in pool.map(work, windows):
                results.append(result)
                progress("Reading", len(results), len(windows))
        return results


def _readable(text: str) -> str:
    """As the store has it, with any lone surrogate made a question mark for the tokenizer."""
    return storable(text).encode(errors="replace").decode()
