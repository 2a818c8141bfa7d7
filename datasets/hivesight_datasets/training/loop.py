"""Trains one model on the CPU, with a checkpoint that a stopped run resumes from.

Networks this small gain little from torch's own threads, so each core runs a whole copy and the copies average
their gradients.
"""

import multiprocessing
import multiprocessing.connection
from collections import Counter, deque
from dataclasses import dataclass
from multiprocessing.synchronize import Barrier
from pathlib import Path

import cv2
import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn

from hivesight_datasets.training.export import weights_of
from hivesight_datasets.training.samples import Scene, load_scenes
from hivesight_datasets.training.task import Task

_REPORT_EVERY = 250
_OWN_SHARE = 0.25  # a user's photos for each generated scene, so that a few photos count but do not take over


@dataclass(frozen=True)
class Run:
    checkpoint: Path
    steps: int
    rate: float = 4e-3
    workers: int = 2
    seed: int = 0
    fast: bool = True  # bfloat16 and torch.compile, which need a recent processor and a C++ compiler
    start_from: Path | None = None


def _optimisers(network: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    hidden = {name: p for name, p in network.named_parameters() if p.ndim == 2 and not name.startswith("head")}
    rest = [p for name, p in network.named_parameters() if name not in hidden]
    return [
        torch.optim.Muon(hidden.values(), rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, rate, weight_decay=0),
    ]


def _average_gradients(network: nn.Module, shared: Tensor, rank: int, barrier: Barrier) -> None:
    gradients = [p.grad for p in network.parameters() if p.grad is not None]
    torch.cat([gradient.flatten() for gradient in gradients], out=shared[rank])
    barrier.wait()
    mean = shared.mean(0)
    barrier.wait()
    for gradient, part in zip(gradients, mean.split([gradient.numel() for gradient in gradients]), strict=True):
        gradient.copy_(part.view_as(gradient))


def _work(task: Task, run: Run, scenes: list[Scene], rank: int, shared: Tensor, barrier: Barrier) -> None:
    torch.manual_seed(run.seed)
    network, first = task.network(), 0
    optimisers = _optimisers(network, run.rate)
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint)
        network.load_state_dict(saved["network"])
        first = saved["step"]
        for optimiser, own in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(own)
    elif run.start_from:
        network.load_state_dict(weights_of(run.start_from))
    forward = torch.compile(network) if run.fast else network
    totals: Counter[str] = Counter()
    recent: deque[Tensor] = deque(maxlen=6)  # export measures the range of each layer on these
    for step in track(range(first + 1, run.steps + 1), f"Training {task.name}", disable=rank > 0):
        rng = np.random.default_rng([run.seed, rank, step])
        batch = {name: torch.from_numpy(column) for name, column in task.batch(rng, scenes).items()}
        recent.append(batch["pixels"])
        with torch.autocast("cpu", torch.bfloat16, enabled=run.fast):
            outputs = forward(batch["pixels"])
        losses = task.losses(outputs, batch)
        network.zero_grad()
        torch.autograd.backward(list(losses.values()))
        _average_gradients(network, shared, rank, barrier)
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = run.rate * min(step / 100, 1, 1.3 * (1 - step / run.steps) + 0.005)
            optimiser.step()
        totals.update({name: loss.item() for name, loss in losses.items()})
        if rank == 0 and (step % _REPORT_EVERY == 0 or step == run.steps):
            since = (step - 1) % _REPORT_EVERY + 1
            print(step, *(f"{name} {total / since:.4f}" for name, total in totals.items()), sep="  ", flush=True)
            totals.clear()
            state: dict[str, object] = {"network": network.state_dict()}
            state["optimisers"] = [each.state_dict() for each in optimisers]
            state |= {"step": step, "examples": torch.cat(list(recent))}
            torch.save(state, unfinished := run.checkpoint.with_suffix(".part"))
            unfinished.replace(run.checkpoint)


def train(task: Task, run: Run, folder: Path, own: Path | None = None) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    scenes = load_scenes(folder, task.subjects)
    if own and (photos := load_scenes(own, task.subjects)):
        scenes += photos * max(round(len(scenes) * _OWN_SHARE / len(photos)), 1)
    if not scenes:
        raise FileNotFoundError(f"{folder} holds no scenes for the {task.name} model: generate some first")
    scenes = [task.prepare(scene) for scene in track(scenes, "Preparing scenes")]
    run.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    shared = torch.zeros(run.workers, sum(p.numel() for p in task.network().parameters())).share_memory_()
    if run.workers == 1:
        _work(task, run, scenes, 0, shared, multiprocessing.Barrier(1))
        return
    context = multiprocessing.get_context("fork")  # so that the workers share the decoded scenes
    barrier = context.Barrier(run.workers)
    workers = [
        context.Process(target=_work, args=(task, run, scenes, rank, shared, barrier)) for rank in range(run.workers)
    ]
    for worker in workers:
        worker.start()
    multiprocessing.connection.wait([worker.sentinel for worker in workers])
    barrier.abort()  # frees the others if the first to end has failed
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise ChildProcessError("a training worker failed")
