"""Teaching an encoder a task: its layers and a linear head learn together.

Each window of a long text is an example with that text's label.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from workbench_analysis.arrays import Bools, Floats
from workbench_analysis.neural.adapters import Tuned, adapt
from workbench_analysis.neural.batches import Window, batches_of, best_device, workers
from workbench_analysis.neural.folder import open_folder
from workbench_analysis.neural.integer_layers import use_integers
from workbench_analysis.neural.network import Network
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

_WINDOWS_IN_A_STEP, _WINDOWS_IN_A_BATCH = 32, 8
"""A step has several batches, so that it sees texts of several lengths."""
_USUAL_WINDOWS, _MOST_USUAL_EPOCHS = 8_000, 8
_WARMING_SHARE = 0.1
_HEAD_RATE = 0.005
_CHECKS_IN_AN_EPOCH, _MOST_CHECKS, _PATIENCE = 2, 10, 3
_MOST_CHECKED = 1_000


class Head(NamedTuple):
    """scores = (vector - means) / scale · weights + bias"""

    means: Floats
    scale: float
    weights: Floats
    bias: Floats


class Labelled(NamedTuple):
    texts: Sequence[str]
    members: Bools
    """Texts by classes."""


class Check(NamedTuple):
    """How it did on dev documents, after so many passes over the training ones."""

    epoch: float
    loss: float
    accuracy: float


class FineTuned(NamedTuple):
    tuned: Tuned
    head: Head
    checks: list[Check]
    """What is kept is the state at the one with the least loss."""


@dataclass(frozen=True)
class Schedule:
    epochs: float | None
    """None suits it to the amount of text."""
    rate: float
    seed: int

    def steps(self, windows: int) -> int:
        usual = min(max(_USUAL_WINDOWS / windows, 1), _MOST_USUAL_EPOCHS)
        return max(round((self.epochs or usual) * windows / _WINDOWS_IN_A_STEP), 1)


class _Examples(NamedTuple):
    windows: list[Window]
    owners: Tensor
    """The text of each window."""
    members: Tensor

    @classmethod
    def of(cls, network: Network, labelled: Labelled, device: torch.device) -> "_Examples":
        cut = [windows for windows, _ in network.windows(labelled.texts)]
        owners = torch.tensor(np.repeat(np.arange(len(cut)), list(map(len, cut))), device=device)
        members = torch.tensor(labelled.members, dtype=torch.float32, device=device)
        return cls([window for windows in cut for window in windows], owners, members)

    def ids(self, batch: list[int]) -> Tensor:
        return torch.tensor([self.windows[place] for place in batch], device=self.owners.device)


class _Pupil(nn.Module):
    def __init__(self, network: Network, head: Head, seed: int, *, several: bool) -> None:
        super().__init__()
        self.model = open_folder(network.folder, network.name, classifies=False).model
        self.factors = adapt(self.model.body, torch.Generator().manual_seed(seed))
        if not self.factors:
            raise WorkbenchError(
                f"The model {network.name!r} has no layers that can be fine-tuned.",
                "Use --model encoder, or another --encoder.",
            )
        self.weights, self.bias = (nn.Parameter(torch.tensor(a).float()) for a in head[2:])
        self.register_buffer("means", torch.tensor(head.means).float())
        self._head, self._several = head, several

    def forward(self, ids: Tensor) -> Tensor:
        return (self.model(ids) - self.means) / self._head.scale @ self.weights + self.bias

    def loss(self, scores: Tensor, members: Tensor) -> Tensor:
        if self._several:
            return nn.functional.binary_cross_entropy_with_logits(scores, members, reduction="sum")
        return nn.functional.cross_entropy(scores, members, reduction="sum")

    def accuracy(self, scores: Tensor, members: Tensor) -> float:
        """Of several labels, the share of texts whose likeliest is right."""
        return float(members.gather(1, scores.argmax(dim=1, keepdim=True)).mean())

    def state(self) -> tuple[Tuned, Head]:
        def copied(parameter: Tensor) -> Floats:
            return np.array(parameter.detach().cpu().numpy())

        tuned = {name: copied(factor) for name, factor in self.factors.items()}
        return tuned, self._head._replace(weights=copied(self.weights), bias=copied(self.bias))


def fine_tune(
    network: Network,
    head: Head,
    train: Labelled,
    dev: Labelled,
    schedule: Schedule,
    progress: Progress,
    *,
    several: bool,
) -> FineTuned:
    """From a `head` that suits the encoder as it is. It stops once the dev loss stops falling."""
    device, pupil = best_device(), _Pupil(network, head, schedule.seed, several=several)
    if device.type == "cpu":
        use_integers(pupil.model)
    pupil.to(device)
    chance = np.random.default_rng(schedule.seed)
    checked = np.sort(chance.permutation(len(dev.texts))[:_MOST_CHECKED])
    dev = Labelled([dev.texts[row] for row in checked], dev.members[checked])
    lessons, tests = (_Examples.of(network, each, device) for each in (train, dev))
    total = schedule.steps(len(lessons.windows))
    steps, optimiser = _steps(lessons, chance), _Optimiser(pupil, schedule.rate, total)
    epochs = total * _WINDOWS_IN_A_STEP / len(lessons.windows)
    count = min(max(round(epochs * _CHECKS_IN_AN_EPOCH), 1), _MOST_CHECKS)
    checks: list[Check] = []
    stage, done, best = "Fine-tuning", 0, pupil.state()

    def report() -> None:
        progress(stage, done, total)

    with workers(device) as pool:
        for stop in sorted({round(total * check / count) for check in range(count + 1)}):
            for batches in islice(steps, stop - done):
                report()
                optimiser.step(lessons, batches, pool)
                done += 1
            checks.append(Check(epochs * done / total, *_tested(pupil, tests, pool, report)))
            stage = f"Fine-tuning: {checks[-1].accuracy:.1%} on dev"
            since_best = len(checks) - 1 - int(np.argmin([check.loss for check in checks]))
            if since_best == 0:
                best = pupil.state()
            elif since_best >= _PATIENCE:
                break
    return FineTuned(*best, checks)


class _Optimiser:
    """Adam, at a rate that rises for a while and then falls to nothing."""

    def __init__(self, pupil: _Pupil, rate: float, steps: int) -> None:
        factors, head = list(pupil.factors.values()), [pupil.weights, pupil.bias]
        groups = [{"params": factors, "lr": rate}, {"params": head, "lr": _HEAD_RATE}]
        self._pupil, self._learning = pupil, [*factors, *head]
        self._adam = torch.optim.Adam(groups, fused=True)
        warming = ceil(_WARMING_SHARE * steps)
        self._rates = torch.optim.lr_scheduler.LambdaLR(
            self._adam,
            lambda step: min((step + 1) / warming, (steps - step) / (steps + 1 - warming)),
        )

    def step(self, examples: _Examples, batches: list[list[int]], pool: Executor) -> None:
        def gradients(batch: list[int]) -> Sequence[Tensor]:
            members = examples.members[examples.owners[batch]]
            loss = self._pupil.loss(self._pupil(examples.ids(batch)), members) / _WINDOWS_IN_A_STEP
            found: Sequence[Tensor] = torch.autograd.grad(
                loss, self._learning, materialize_grads=True
            )
            return found

        by_parameter = zip(*pool.map(gradients, batches), strict=True)
        for parameter, (first, *others) in zip(self._learning, by_parameter, strict=True):
            parameter.grad = sum(others, first).contiguous()
        self._adam.step()
        self._rates.step()


def _steps(examples: _Examples, chance: np.random.Generator) -> Iterator[list[list[int]]]:
    """The batches of each step, the largest first, for one epoch after another."""
    step: list[list[int]] = []
    windows, device = examples.windows, examples.owners.device
    while True:
        order = chance.permutation(len(windows))
        batches = batches_of([windows[place] for place in order], device, _WINDOWS_IN_A_BATCH)
        for number in chance.permutation(len(batches)):
            step.append(order[batches[number]].tolist())
            if sum(map(len, step)) > _WINDOWS_IN_A_STEP - _WINDOWS_IN_A_BATCH / 2:
                yield sorted(step, key=lambda batch: -len(batch) * len(windows[batch[0]]))
                step = []


def _tested(
    pupil: _Pupil, examples: _Examples, pool: Executor, report: Callable[[], None]
) -> tuple[float, float]:
    """The mean loss and the accuracy. A text's score is the mean of its windows'."""

    def scores_of(batch: list[int]) -> Tensor:
        with torch.no_grad():
            return pupil(examples.ids(batch))

    batches = batches_of(examples.windows, examples.owners.device)
    sums, members = torch.zeros_like(examples.members), examples.members
    for batch, scores in zip(batches, pool.map(scores_of, batches), strict=True):
        sums.index_add_(0, examples.owners[batch], scores)
        report()
    means = sums / torch.bincount(examples.owners)[:, None]
    loss = pupil.loss(means, members).nan_to_num(torch.inf)  # Too high a rate may have ruined it.
    return float(loss) / len(members), pupil.accuracy(means, members)
