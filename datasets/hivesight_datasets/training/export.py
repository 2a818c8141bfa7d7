"""Checkpoint to ONNX with 8-bit convolutions. The file also holds the class names, and what training goes on from."""

import json
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
import torch
from google.protobuf.message import DecodeError
from onnxruntime import quantization
from torch import nn

from hivesight_datasets.training.layers import Conv, Folded, norm_gains
from hivesight_datasets.training.task import Task
from hivesight_vision.arrays import Array

_MOST_DRIFT = 0.2  # of an output's spread: well above what 8 bits cost, and far below what a broken graph gives


class _Examples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, pixels: Array) -> None:
        self._batches = ({"pixels": part} for part in np.array_split(pixels, max(len(pixels) // 8, 1)))

    def get_next(self) -> dict[str, Array] | None:
        return next(self._batches, None)


def weights_of(path: Path) -> dict[str, torch.Tensor]:
    """The weights in an exported model. Kernels are most of them, so those are taken from the graph that runs."""
    model = onnx.load(path)
    running, weights = (
        {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
        for graph in (model.graph, model.training_info[0].initialization)
    )
    for layer in [name.removesuffix(".norm.weight") for name in weights if name.endswith(".norm.weight")]:
        kernel = running.get(f"{layer}.weight_quantized", running.get(f"{layer}.weight"))
        gains = norm_gains(weights[f"{layer}.norm.weight"], weights[f"{layer}.norm.running_var"])
        scales = running.get(f"{layer}.weight_scale", 1) / gains
        weights[f"{layer}.kernel"] = torch.as_tensor(kernel).permute(0, 2, 3, 1).flatten(1) * scales[:, None]
    return weights


class ForeignModelError(ValueError):
    """A file that is no export of this network."""


def weights_for(network: nn.Module, path: Path) -> dict[str, torch.Tensor]:
    """Those of an exported model that the network has too. A head that the model lacks is left out."""
    try:
        weights = weights_of(path)
    except (DecodeError, IndexError) as error:
        raise ForeignModelError(f"{path} is no model that `export` wrote.") from error
    own = network.state_dict()
    shared = {name: each for name, each in weights.items() if name in own}
    if not shared or any(each.shape != own[name].shape for name, each in shared.items()):
        raise ForeignModelError(f"{path} is a model of another shape.")
    return shared


def _folded(network: nn.Module) -> nn.Module:
    folded = deepcopy(network)
    for name, layer in network.named_modules():
        if isinstance(layer, Conv):
            folded.set_submodule(name, Folded(layer))
    return folded


def _quantised(path: Path, examples: Array) -> onnx.ModelProto:
    quantization.quant_pre_process(path, path, skip_symbolic_shape=True)
    nodes = onnx.load(path).graph.node
    # The first convolution has too few channels to gain from 8 bits.
    _, first, *_, last = (index for index, node in enumerate(nodes) if node.op_type == "Conv")
    body = [node.name for node in nodes[first : last + 2] if node.op_type in ("Conv", "Relu", "Add", "Resize")]
    quantization.quantize_static(
        path,
        path,
        _Examples(examples),
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # without VNNI, x86 sums pairs of products in 16 bits, which 8-bit weights would overflow
        nodes_to_quantize=body,
        extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.05},
    )
    return onnx.load(path)


def export(task: Task, checkpoint: Path, target: Path, blend: Path | None = None) -> None:
    """`blend` is the model that a run started from. Half way back to it, a short run keeps more of what that knew."""
    saved, network = torch.load(checkpoint, map_location="cpu"), task.network().eval()
    weights = saved["best"]
    if blend:
        weights |= {name: (weights[name] + start.float()) / 2 for name, start in weights_for(network, blend).items()}
    network.load_state_dict(weights)
    examples = saved["examples"]
    axes = {0: "count", 1: "height", 2: "width"} if task.any_size else {0: "count"}
    with TemporaryDirectory() as folder:
        torch.onnx.export(
            _folded(network),
            (examples[:2],),
            plain := Path(folder, "model.onnx"),
            input_names=["pixels"],
            output_names=list(task.outputs),
            dynamic_axes={"pixels": axes},
            opset_version=17,
            dynamo=False,
        )
        model = _quantised(plain, examples.numpy())
    onnx.helper.set_model_props(model, {"labels": json.dumps(task.labels)})
    model.training_info.add().initialization.initializer.extend(
        onnx.numpy_helper.from_array(each.half().numpy(), name)
        for name, each in network.state_dict().items()
        if each.is_floating_point() and not name.endswith(".kernel")
    )
    exported = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"pixels": examples[:32].numpy()})
    with torch.no_grad():
        for name, ours, theirs in zip(task.outputs, network(examples[:32]), exported, strict=True):
            drift = float(np.abs(theirs - ours.numpy()).mean() / ours.std())
            print(f"{name} differs by {drift:.3f} of its spread")
            if not drift < _MOST_DRIFT:
                raise ArithmeticError(f"the exported {task.name} model does not give the checkpoint's {name}")
    onnx.save(model, target)
