"""Building blocks shared by the networks. Every network takes 8-bit pixels of shape (n, height, width, colours)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

_TEMPERATURE = 0.1
_EPSILON = 1e-5


class Conv(nn.Module):
    """Convolution, batch norm and ReLU. The kernel is kept as a matrix, the only shape that Muon takes."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, size: int = 3, dilation: int = 1) -> None:
        super().__init__()
        self.stride, self.size, self.dilation, self.padding = stride, size, dilation, size // 2 * dilation
        self.kernel = nn.Parameter(torch.randn(outputs, size * size * inputs) * (size * size * inputs) ** -0.5)
        self.norm = nn.BatchNorm2d(outputs, _EPSILON)

    @property
    def filters(self) -> Tensor:
        return self.kernel.view(self.norm.num_features, self.size, self.size, -1).permute(0, 3, 1, 2)

    def forward(self, x: Tensor, skip: Tensor | None = None) -> Tensor:
        x = self.norm(functional.conv2d(x, self.filters, None, self.stride, self.padding, self.dilation))
        return functional.relu(x if skip is None else x + skip)


class Folded(nn.Conv2d):
    """A trained `Conv` with its batch norm folded in, so that the exported weights keep their names."""

    def __init__(self, conv: Conv) -> None:
        norm, kernel = conv.norm.state_dict(), conv.filters
        super().__init__(kernel.shape[1], len(kernel), conv.size, conv.stride, conv.padding, conv.dilation)
        gains = norm_gains(norm["weight"], norm["running_var"])
        weight, bias = kernel * gains[:, None, None, None], norm["bias"] - norm["running_mean"] * gains
        self.load_state_dict({"weight": weight, "bias": bias})

    def forward(self, x: Tensor, skip: Tensor | None = None) -> Tensor:
        return functional.relu(super().forward(x) if skip is None else super().forward(x) + skip)


def norm_gains(weight: Tensor, variance: Tensor) -> Tensor:
    return weight.float() / (variance.float() + _EPSILON).sqrt()


class Residual(nn.Module):
    def __init__(self, channels: int, dilation: int = 1) -> None:
        super().__init__()
        self.first, self.second = Conv(channels, channels, dilation=dilation), Conv(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        return self.second.forward(self.first(x), x)


class Head(nn.Linear):
    """A linear layer that stays in float32, since bfloat16 is too coarse for positions."""

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return super().forward(x.float())


def planes(pixels: Tensor) -> Tensor:
    return pixels.float().permute(0, 3, 1, 2) / 255


def standardised(x: Tensor) -> Tensor:
    """Remove each crop's colour cast, brightness and contrast."""
    x = x / (x.mean((2, 3), keepdim=True) + 0.02)
    x = x - x.mean((2, 3), keepdim=True)
    return x / ((x * x).mean((1, 2, 3), keepdim=True).sqrt() + 0.03)


def plain_and_standardised(pixels: Tensor) -> Tensor:
    x = planes(pixels)
    return torch.cat([x * 4 - 2, standardised(x)], 1)


def masked_cross_entropy(logits: Tensor, labels: Tensor, smoothing: float = 0.01) -> Tensor:
    """Mean cross-entropy over the rows whose label is not -1."""
    total = functional.cross_entropy(logits, labels, ignore_index=-1, reduction="sum", label_smoothing=smoothing)
    return total / (labels >= 0).sum().clamp(min=1)


def height_losses(shares: Sequence[float], outputs: tuple[Tensor, ...], truth: dict[str, Tensor]) -> dict[str, Tensor]:
    """With the samples' `shares` added here, a network's own scores are likelihoods, whatever is common on a table."""
    return {"height": masked_cross_entropy(outputs[0] + outputs[0].new_tensor(shares).log(), truth["height"], 0.002)}


def masked_binary_entropy(logits: Tensor, chances: Tensor) -> Tensor:
    """The same for one logit a row. A chance may lie between 0 and 1."""
    known = chances >= 0
    total = functional.binary_cross_entropy_with_logits(logits[known], chances[known].float(), reduction="sum")
    return total / known.sum().clamp(min=1)


def hedged_cross_entropy(logits: Tensor, labels: Tensor, legible: Tensor, smoothing: float) -> Tensor:
    """As far as a crop cannot be read, every class is as right as its label, so that the network does not guess."""
    known = labels >= 0
    trust = (legible[known].float() * (1 - smoothing))[:, None]
    targets = functional.one_hot(labels[known], logits.shape[1]) * trust + (1 - trust) / logits.shape[1]
    return functional.kl_div(logits[known].log_softmax(1), targets, reduction="sum") / known.sum().clamp(min=1)


def contrast(embedding: Tensor, same: Tensor, rivals: Tensor) -> Tensor:
    """How badly each pair of like crops stands out against that crop's unlike rivals. Both masks are (n, n)."""
    similarity = embedding @ embedding.T / _TEMPERATURE
    against = similarity.masked_fill(~rivals, -30).logsumexp(1, keepdim=True)
    pairs = same & ~torch.eye(len(same), dtype=torch.bool, device=same.device)
    return functional.softplus(against - similarity)[pairs].sum() / pairs.sum().clamp(min=1)
