"""Trains one model, on a GPU where there is one. It validates as it goes, keeps the best, and resumes when cut off."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from hivesight_datasets.training.export import weights_for
from hivesight_datasets.training.layers import Conv
from hivesight_datasets.training.muon import Muon
from hivesight_datasets.training.samples import Scene, load_scenes
from hivesight_datasets.training.task import Task

Batch = dict[str, Tensor]
_OWN_SHARE = 0.25  # a user's photos for each generated scene, so that a few photos count but do not take over
_VALIDATE_ONE_IN = 16  # scenes, each of which has an edition of its own
_VALIDATION_BATCHES = 20
_CALIBRATION_BATCHES = 6  # export measures the range of each layer on these
_WARM_UP = 100  # steps
_LARGEST_GRADIENT = 5


@dataclass(frozen=True)
class Run:
    checkpoint: Path
    steps: int
    rate: float = 4e-3
    workers: int = 2  # cores to use
    seed: int = 0
    fast: bool = True  # torch.compile, which needs a C++ compiler
    start_from: Path | None = None
    frozen: int = 0  # the first convolutions, which fine-tuning leaves as they are, to go faster and forget less
    validate_every: int = 250  # steps; also how often the checkpoint is written

    def identity(self, scenes: int) -> dict[str, object]:
        """All that decides the result. A checkpoint is resumed only by a run of the same identity."""
        start = hashlib.sha256(self.start_from.read_bytes()).hexdigest() if self.start_from else None
        settings = {name: getattr(self, name) for name in ("steps", "rate", "seed", "frozen")}
        return settings | {"start": start, "scenes": scenes}

    def rate_at(self, step: int) -> float:
        """It rises, holds for a quarter of the run, and falls to almost nothing."""
        return self.rate * min(step / _WARM_UP, 1, 1.3 * (1 - step / self.steps) + 0.005)


@dataclass(frozen=True)
class _Batches(Dataset[Batch]):
    """The batch of any step. It depends on the seed and the step alone, so a resumed run sees what it would have."""

    task: Task
    scenes: list[Scene]
    seed: int

    def __getitem__(self, step: int) -> Batch:
        columns = self.task.batch(np.random.default_rng([self.seed, step]), self.scenes)
        return {name: torch.from_numpy(column) for name, column in columns.items()}


class _Learner:
    """A network with its optimisers, on the best device at hand."""

    def __init__(self, task: Task, run: Run) -> None:
        self.task, self.device = task, torch.device("cuda" if torch.cuda.is_available() else "cpu")
        torch.manual_seed(run.seed)
        self.network = task.network()
        if run.start_from:
            self.network.load_state_dict(weights_for(self.network, run.start_from), strict=False)
        self.network.to(self.device)
        convolutions = [layer for layer in self.network.modules() if isinstance(layer, Conv)]
        self._frozen = nn.ModuleList(convolutions[: run.frozen]).requires_grad_(False).eval()
        named = {name: p for name, p in self.network.named_parameters() if p.requires_grad}
        hidden = [name for name, p in named.items() if p.ndim == 2 and not name.startswith("head")]
        self.optimisers = [
            Muon([named.pop(name) for name in hidden], run.rate),
            torch.optim.AdamW(named.values(), run.rate, weight_decay=0),
        ]
        self._compiled = torch.compile(self.network) if run.fast else self.network
        # Where it has to be emulated, bfloat16 is slower than float32.
        self._halved = (
            torch.cuda.is_bf16_supported(including_emulation=False)
            if self.device.type == "cuda"
            else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        )

    def _here(self, batch: Batch) -> Batch:
        return {name: column.to(self.device) for name, column in batch.items()}

    def learn(self, batch: Batch, rate: float) -> None:
        batch = self._here(batch)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._halved):
            outputs = self._compiled(batch["pixels"])
        self.network.zero_grad()
        torch.autograd.backward(list(self.task.losses(outputs, batch).values()))
        nn.utils.clip_grad_norm_(self.network.parameters(), _LARGEST_GRADIENT)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()

    def validate(self, batches: list[Batch], step: int) -> float:
        """Prints each loss, and returns their sum."""
        self.network.eval()
        with torch.no_grad():
            rows = [self.task.losses(self.network(batch["pixels"]), batch) for batch in map(self._here, batches)]
        self.network.train()
        self._frozen.eval()
        losses = {name: float(torch.stack([row[name] for row in rows]).nanmean()) for name in rows[0]}
        print(f"step {step}, validation:", *(f"{name} {loss:.4f}" for name, loss in losses.items()), flush=True)
        return float(np.nansum(list(losses.values())))

    def weights(self) -> dict[str, Tensor]:
        return {name: each.to("cpu", copy=True) for name, each in self.network.state_dict().items()}

    def restore(self, saved: dict[str, Any]) -> None:
        self.network.load_state_dict(saved["network"])
        for optimiser, state in zip(self.optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)


def _resumable(checkpoint: Path, identity: dict[str, object]) -> dict[str, Any] | None:
    if not checkpoint.exists():
        return None
    saved: dict[str, Any] = torch.load(checkpoint, map_location="cpu")
    if saved.get("identity") == identity:
        return saved
    aside = checkpoint.replace(checkpoint.with_suffix(".previous.pt"))
    print(f"The checkpoint was of another run, so this one starts anew. It is kept as {aside}.")
    return None


def _split(task: Task, folder: Path, own: Path | None) -> tuple[list[Scene], list[Scene]]:
    """Scenes to learn from, and scenes to validate on."""
    scenes = [task.prepare(scene) for scene in track(load_scenes(folder, task.subjects), "Preparing scenes")]
    if len(scenes) < 2:
        raise FileNotFoundError(f"{folder} holds too few scenes for the {task.name} model: generate some first")
    learning = [scene for number, scene in enumerate(scenes) if number % _VALIDATE_ONE_IN]
    if own and (photos := load_scenes(own, task.subjects)):
        learning += photos * max(round(len(learning) * _OWN_SHARE / len(photos)), 1)
    return learning, scenes[::_VALIDATE_ONE_IN]


def steps_of(task: Task, run: Run, folder: Path, own: Path | None = None) -> Iterator[int]:
    """Trains, and yields the step's number each time that the checkpoint has been written."""
    torch.set_num_threads(run.workers)
    cv2.setNumThreads(1)
    learning, validating = _split(task, folder, own)
    learner, identity = _Learner(task, run), run.identity(len(learning))
    checks = [_Batches(task, validating, 0)[number] for number in range(min(_VALIDATION_BATCHES, len(validating)))]
    state: dict[str, Any] = {"identity": identity, "step": 0, "best loss": math.inf}
    state["examples"] = torch.cat([batch["pixels"] for batch in checks[:_CALIBRATION_BATCHES]])
    if saved := _resumable(run.checkpoint, identity):
        learner.restore(state := saved)
    elif run.start_from:
        learner.validate(checks, 0)
    run.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    left = range(state["step"] + 1, run.steps + 1)
    # A GPU would wait for its samples, so there the cores cut them.
    cutters = run.workers if learner.device.type == "cuda" else 0
    batches = DataLoader(_Batches(task, learning, run.seed), None, sampler=left, num_workers=cutters)
    for step, batch in zip(left, track(batches, f"Training {task.name}", len(left)), strict=True):
        learner.learn(batch, run.rate_at(step))
        if step % run.validate_every == 0 or step == run.steps:
            state |= {"step": step, "network": learner.weights()}
            state["optimisers"] = [each.state_dict() for each in learner.optimisers]
            if (loss := learner.validate(checks, step)) < state["best loss"]:
                state |= {"best loss": loss, "best": state["network"], "best step": step}
            torch.save(state, unfinished := run.checkpoint.with_suffix(".part"))
            unfinished.replace(run.checkpoint)
            yield step


def train(task: Task, run: Run, folder: Path, own: Path | None = None) -> None:
    for _ in steps_of(task, run, folder, own):
        pass
