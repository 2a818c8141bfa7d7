"""Checkpoint to ONNX, with the class names in the file's metadata."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch

from hivesight.datasets.training.task import Task


def weights_of(model: Path) -> dict[str, torch.Tensor]:
    """The weights in an exported model, so that training can go on from it."""
    return {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in onnx.load(model).graph.initializer}


def export(task: Task, checkpoint: Path, target: Path) -> None:
    network = task.network().eval()
    network.load_state_dict(torch.load(checkpoint)["network"])
    example = torch.randint(0, 256, (2, task.px, task.px, 3), dtype=torch.uint8)
    axes = {0: "count", 1: "height", 2: "width"} if task.any_size else {0: "count"}
    torch.onnx.export(
        network,
        (example,),
        target,
        input_names=["pixels"],
        output_names=list(task.outputs),
        dynamic_axes={"pixels": axes},
        opset_version=17,
        dynamo=False,
        do_constant_folding=False,  # keeps the weights under their own names, for `weights_of`
    )
    model = onnx.load(target)
    onnx.helper.set_model_props(model, {"labels": json.dumps(task.labels)})
    onnx.save(model, target)
    exported = onnxruntime.InferenceSession(target).run(None, {"pixels": example.numpy()})
    for ours, theirs in zip(network(example), exported, strict=True):
        np.testing.assert_allclose(theirs, ours.detach().numpy(), atol=2e-3, rtol=1e-3)
