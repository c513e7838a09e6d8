"""Linear layers that multiply in 8 bits, which is twice as fast on any x86 processor.

Each token is scaled by its own range. PyTorch's own dynamic quantisation scales a whole batch, so
there a text's vector would depend on the texts that it was read with.
"""

import platform
from functools import cache, cached_property
from typing import Any

import torch
from torch import Tensor, nn

_LARGEST_WEIGHT = 64
"""Two products of this and 255 still fit the 16 bits in which processors without VNNI add them."""
_TRAILER = 8
"""The bytes that follow a row once it is quantised: its step and its minimum, as floats."""


@cache
def has_integer_kernels() -> bool:
    """They are no public part of PyTorch, so they are trusted only if they multiply rightly."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return False
    weight, inputs = torch.arange(64.0).view(8, 8), torch.linspace(-1, 3, 16).view(2, 8)
    try:
        return bool(torch.allclose(_IntegerMatrix(weight)(inputs), inputs @ weight.T, 0.05, 2))
    except (AttributeError, RuntimeError):
        return False


class _IntegerMatrix:
    """With x ≈ step · q + minimum, x · Wᵀ + b = step · (q · Wᵀ) + minimum · ΣW + b."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._scales = (weight.abs().amax(dim=1) / _LARGEST_WEIGHT).clamp_(min=1e-12)
        rounded = (weight / self._scales[:, None]).round_()
        self._sums = rounded.sum(dim=1) * self._scales
        self._bias = torch.zeros(len(weight)) if bias is None else bias
        self._zero_points = torch.zeros(len(weight), dtype=torch.long)
        # Weights of zero meet the trailer, which spares copying the rows without it.
        padded = nn.functional.pad(rounded, (0, _TRAILER)).to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(padded, None)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = torch.ops.quantized.embedding_bag_byte_prepack(inputs.flatten(end_dim=-2))
        steps, minima = rows[:, -_TRAILER:].view(torch.float32).split(1, dim=1)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            rows, 1.0, 0, self._packed, self._scales, self._zero_points,
            None, 1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip
        torch.addcmul(self._bias, products, steps, out=products).addcmul_(minima, self._sums)
        return products.view(*inputs.shape[:-1], -1)


class IntegerLinear(nn.Module):
    """Stands for a layer that does not learn. Gradients pass back through it in 8 bits too."""

    def __init__(self, layer: nn.Linear, *, only_for_gradients: bool) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self._only_for_gradients = only_for_gradients

    @cached_property
    def ahead(self) -> _IntegerMatrix:
        return _IntegerMatrix(self.weight, self.bias)

    @cached_property
    def back(self) -> _IntegerMatrix:
        return _IntegerMatrix(self.weight.T)

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.requires_grad:
            outputs: Tensor = _BothWays.apply(inputs, self)
            return outputs
        if self._only_for_gradients:
            return nn.functional.linear(inputs, self.weight, self.bias)
        return self.ahead(inputs)


class _BothWays(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: IntegerLinear) -> Tensor:
        context.layer = layer
        return layer.ahead(inputs).detach()  # As a view, it could not be changed in place.

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.back(gradients[0].contiguous()), None


def use_integers(model: nn.Module, *, only_for_gradients: bool = False) -> None:
    """Replace each frozen linear layer. `only_for_gradients` keeps plain outputs exact."""
    if not has_integer_kernels():
        return
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if type(layer) is nn.Linear and not layer.weight.requires_grad and _fits(layer):
                setattr(parent, name, IntegerLinear(layer, only_for_gradients=only_for_gradients))


def _fits(layer: nn.Linear) -> bool:
    """A trailer can be read as floats only after a whole number of them."""
    return not (layer.in_features % 4 or layer.out_features % 4)
