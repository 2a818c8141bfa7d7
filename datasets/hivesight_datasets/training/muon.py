"""Muon: momentum, made orthogonal before each step. It trains these small networks in far fewer steps than Adam.

torch's own always works in bfloat16, which on a processor without it takes a third of a whole training step.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # the quintic from Keller Jordan's description of Muon
_ROUNDS = 5
_MOMENTUM, _DECAY = 0.95, 0.05
_ADAM_LIKE = 0.2  # scales a step to the size of Adam's, so that one rate serves both


def orthogonal(matrix: Tensor) -> Tensor:
    """Roughly the nearest matrix whose singular values are all 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonal(matrix.T).T
    x, (a, b, c) = matrix / (matrix.norm() + 1e-7), _NEWTON_SCHULZ
    for _ in range(_ROUNDS):
        gram = x @ x.T
        x = a * x + (b * gram + c * gram @ gram) @ x
    return x


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})

    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        with torch.no_grad():
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                size = group["lr"] * _ADAM_LIKE * max(matrix.shape) ** 0.5
                direction = orthogonal(matrix.grad.lerp(momentum, _MOMENTUM))
                matrix.mul_(1 - group["lr"] * _DECAY).sub_(direction, alpha=size)
