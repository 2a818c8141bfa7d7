"""The commands that make a model: render scenes, train on them, and export the best weights."""

import os
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hivesight_datasets import sources
from hivesight_datasets.generate import Maker, Recipe, generate
from hivesight_datasets.scene.bee_boards import any_board
from hivesight_datasets.scene.bee_cells import bee_cells
from hivesight_datasets.scene.closeups import board_closeup, closeup, pile_closeup, print_closeup, stack_closeup
from hivesight_datasets.scene.sheets import any_sheet

if TYPE_CHECKING:
    from hivesight_datasets.training.task import Task

app = typer.Typer()
WORK = Path("work")
Backgrounds = Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Any folder of pictures.")]
Workers = Annotated[int, typer.Option(min=1, help="How many cores to use.")]
_CORES = os.cpu_count() or 1
Checkpoints = Annotated[Path, typer.Option(file_okay=False, help="The folder of checkpoints.")]


class Model(StrEnum):
    TILES = "tiles"
    FACES = "faces"
    SYMBOLS = "symbols"
    PIECES = "pieces"
    WALLS = "walls"
    RIMS = "rims"
    PILES = "piles"
    STACKS = "stacks"
    BEES = "bees"
    OWNERS = "owners"
    MARKS = "marks"

    def task(self) -> "Task":
        """Imported only on demand, since it needs torch."""
        task: Task = import_module(f"hivesight_datasets.training.{self}").TASK
        return task


@app.command()
def scenes(
    count: int = 12_000,
    prints: Annotated[int, typer.Option(help="How many near views of Honeycombs print to add.")] = 10_000,
    stacks: Annotated[int, typer.Option(help="How many near views of stacks and piles to add.")] = 12_000,
    piles: Annotated[int, typer.Option(help="How many views of unused Honeycombs tiles to add.")] = 14_000,
    boards: Annotated[int, typer.Option(help="How many views of printed boards to add, which hold no tiles.")] = 300,
    bees: Annotated[int, typer.Option(help="How many near views of Radioactive Bees to add.")] = 12_000,
    owners: Annotated[int, typer.Option(help="How many whole boards of Radioactive Bees to add.")] = 20_000,
    sheets: Annotated[int, typer.Option(help="How many BeeRush sheets to add.")] = 10_000,
    seed: int = 0,
    backgrounds: Backgrounds = None,
    out: Path = WORK / "scenes",
    workers: Workers = _CORES,
) -> None:
    """Render training scenes. Scenes of several seeds can share a folder."""
    sources.fetch(WORK / "art")
    makers: dict[str, tuple[Maker, int]] = {
        "": (closeup, count),
        "print": (print_closeup, prints),
        "stack": (stack_closeup, stacks),
        "pile": (pile_closeup, piles),
        "board": (board_closeup, boards),
        "bee": (bee_cells, bees),
        "owner": (any_board, owners),
        "sheet": (any_sheet, sheets),
    }
    generate(
        [(Recipe(make, f"{name}{seed}", WORK / "art", False, backgrounds), n) for name, (make, n) in makers.items()],
        out,
        workers,
    )


@app.command()
def train(
    model: Model,
    scenes: Path = WORK / "scenes",
    steps: Annotated[int | None, typer.Option(min=1, help="By default, enough to train it from nothing.")] = None,
    rate: float = 4e-3,
    seed: int = 0,
    workers: Workers = _CORES,
    fast: Annotated[bool, typer.Option(help="Compile the network, which needs a C++ compiler.")] = True,
    start_from: Annotated[Path | None, typer.Option(exists=True, help="An ONNX model to fine-tune.")] = None,
    frozen: Annotated[int, typer.Option(min=0, max=5, help="How many first convolutions to leave as they are.")] = 0,
    own: Annotated[Path | None, typer.Option(exists=True, help="A folder from `hivesight export`, to mix in.")] = None,
    checkpoints: Checkpoints = WORK / "checkpoints",
) -> None:
    """Train one model. The same command again resumes it, and any other starts anew."""
    from hivesight_datasets.training import loop
    from hivesight_datasets.training.export import ForeignModelError

    task = model.task()
    run = loop.Run(checkpoints / f"{model}.pt", steps or task.steps, rate, workers, seed, fast, start_from, frozen)
    try:
        loop.train(task, run, scenes, own)
    except (FileNotFoundError, ForeignModelError) as error:
        raise typer.BadParameter(str(error)) from error


@app.command()
def export(
    model: Model,
    out: Path = Path("models/hivesight_models"),
    checkpoints: Checkpoints = WORK / "checkpoints",
    blend: Annotated[Path | None, typer.Option(exists=True, help="The run's --start-from, to average with.")] = None,
) -> None:
    """Write the weights that validated best as ONNX, and check that both give the same answers."""
    from hivesight_datasets.training.export import ForeignModelError, export

    if not (checkpoint := checkpoints / f"{model}.pt").exists():
        raise typer.BadParameter(f"There is no {checkpoint}: train the model first.")
    out.mkdir(parents=True, exist_ok=True)
    try:
        export(model.task(), checkpoint, out / f"{model}.onnx", blend)
    except ForeignModelError as error:
        raise typer.BadParameter(str(error), param_hint="--blend") from error
