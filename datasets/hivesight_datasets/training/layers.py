"""Building blocks shared by the networks. Every network takes 8-bit RGB of shape (n, height, width, 3)."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Conv(nn.Module):
    """Convolution, batch norm and ReLU. The kernel is kept as a matrix, the only shape that Muon takes."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, size: int = 3, dilation: int = 1) -> None:
        super().__init__()
        self.stride, self.size, self.dilation = stride, size, dilation
        self.kernel = nn.Parameter(torch.randn(outputs, size * size * inputs) * (size * size * inputs) ** -0.5)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor, skip: Tensor | None = None) -> Tensor:
        kernel = self.kernel.view(self.norm.num_features, self.size, self.size, -1).permute(0, 3, 1, 2)
        x = self.norm(functional.conv2d(x, kernel, None, self.stride, self.size // 2 * self.dilation, self.dilation))
        return functional.relu(x if skip is None else x + skip)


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
