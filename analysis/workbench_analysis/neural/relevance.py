"""How much each token adds to a score, estimated by one pass back through the network.

Plain gradient × input is mostly noise in a transformer. Here the attention weights, the norms and
the gates are held at the values that the text gave them. The network is then linear in its input,
and gradient × input shares the score out among the tokens (Ali and others, 2022).
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from workbench_analysis.neural.folder import Classifying, Encoding

_HELD = (functional.softmax, torch.softmax, Tensor.softmax, torch.rsqrt, torch.linalg.vector_norm)
_GATES = (functional.gelu, functional.silu, torch.tanh)


def token_relevance(model: Encoding | Classifying, ids: Tensor, direction: Tensor) -> Tensor:
    """For each token of one window, its share of `direction` · the model's output."""
    with torch.enable_grad(), _Linearised(model.body.get_input_embeddings().weight) as mode:
        score = model(ids[None])[0] @ direction
    [gradient] = torch.autograd.grad(score, mode.embedded)
    return (gradient * mode.embedded.detach())[0].sum(dim=-1)


class _Linearised(TorchFunctionMode):
    """It changes only gradients, and only in its own thread, whatever the architecture."""

    def __init__(self, embeddings: Tensor) -> None:
        super().__init__()
        self._embeddings, self.embedded = embeddings, torch.empty(0)

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        options = kwargs or {}
        if func is functional.scaled_dot_product_attention:
            query, key, *rest = args
            return func(query.detach(), key.detach(), *rest, **options)
        if func is functional.embedding and args[1] is self._embeddings and not len(self.embedded):
            self.embedded = func(*args, **options).requires_grad_()
            return self.embedded.clone()  # Some models add to it in place.
        if func in _HELD:
            return func(args[0].detach(), *args[1:], **options)
        if func in _GATES:
            inputs = args[0].detach()
            outputs = func(inputs, *args[1:], **options)
            return _WithSlope.apply(args[0], outputs, (outputs / inputs).nan_to_num_(), None)
        if func is functional.layer_norm and len(args[1]) == 1:
            inputs, gain = args[0].detach(), options.get("weight")
            spread = (inputs.var(-1, correction=0, keepdim=True) + options["eps"]).rsqrt()
            return _WithSlope.apply(args[0], func(inputs, *args[1:], **options), spread, gain)
        return func(*args, **options)


class _WithSlope(torch.autograd.Function):
    """Given outputs, as if they were slope · inputs, or gain · slope · (inputs - mean)."""

    @staticmethod
    def forward(context: Any, _: Tensor, outputs: Tensor, slope: Tensor, gain: Any) -> Tensor:
        context.slope, context.gain = slope, gain
        return outputs.detach()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        [gradient] = gradients
        if context.gain is not None:
            gradient = gradient * context.gain
            gradient -= gradient.mean(dim=-1, keepdim=True)
        return gradient * context.slope, None, None, None
