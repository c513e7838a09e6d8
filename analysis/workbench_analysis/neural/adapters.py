"""Low-rank adaptation: a tuned layer's weights W become W + up · down (Hu and others, 2021).

The two factors are thin, so they take a megabyte or two to store, and W itself stays in 8 bits.
"""

from collections.abc import Mapping
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from workbench_data.errors import WorkbenchError

Tuned = Mapping[str, NDArray[Any]]
"""The factors, as LAYER.up and LAYER.down."""

_RANK = 8


class Adapted(nn.Module):
    def __init__(self, layer: nn.Linear, chance: torch.Generator) -> None:
        super().__init__()
        self.layer, self.weight = layer, layer.weight
        down = torch.randn(_RANK, layer.in_features, generator=chance) / layer.in_features**0.5
        self.down = nn.Parameter(down)
        self.up = nn.Parameter(torch.zeros(layer.out_features, _RANK))

    def forward(self, inputs: Tensor) -> Tensor:
        thin = nn.functional.linear(inputs, self.down).flatten(end_dim=-2)
        outputs = self.layer(inputs)
        return torch.addmm(outputs.flatten(end_dim=-2), thin, self.up.T).view_as(outputs)


def adapt(body: nn.Module, chance: torch.Generator) -> dict[str, nn.Parameter]:
    """Give the linear layers factors that change nothing yet, and name those."""
    names = [
        name
        for name, layer in body.named_modules()
        if type(layer) is nn.Linear and not name.startswith("pooler")
    ]
    factors: dict[str, nn.Parameter] = {}
    for name in names:
        body.set_submodule(name, adapted := Adapted(body.get_submodule(name), chance))
        factors |= {f"{name}.up": adapted.up, f"{name}.down": adapted.down}
    return factors


def merge(body: nn.Module, tuned: Tuned) -> None:
    """Afterwards the model runs as fast as before."""
    for name in {key.rpartition(".")[0] for key in tuned}:
        try:
            layer = body.get_submodule(name)
            up, down = (torch.tensor(tuned[f"{name}.{part}"]).float() for part in ("up", "down"))
            weight = layer.weight + (up @ down).view_as(layer.weight)
        except (AttributeError, KeyError, RuntimeError):
            raise WorkbenchError(
                "The fine-tuned weights do not fit their encoder.", "Train the run again."
            ) from None
        layer.weight = nn.Parameter(weight, requires_grad=False)
