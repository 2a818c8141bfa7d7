"""`python -m hivesight.datasets`: generate, train, export and evaluate."""

import json
from enum import StrEnum
from functools import partial
from importlib import import_module
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated

import typer
from PIL import Image

from hivesight_datasets import sources, suite
from hivesight_datasets.evaluate import evaluate_photos, evaluate_symbols
from hivesight_datasets.generate import Maker, Recipe, generate
from hivesight_datasets.grading import pooled
from hivesight_datasets.sample import sample_table
from hivesight_datasets.scene.beerush import beerush_photo
from hivesight_datasets.scene.closeups import closeup, print_closeup
from hivesight_datasets.scene.photos import hive_photo, honeycombs_photo
from hivesight_datasets.scene.radioactive_bees import radioactive_bees_photo

if TYPE_CHECKING:
    from hivesight_datasets.training.task import Task

app = typer.Typer(no_args_is_help=True, add_completion=False, help="Make and measure hivesight's models.")
WORK = Path("work")


class GameName(StrEnum):
    HONEYCOMBS = "honeycombs"
    HIVE = "hive"
    RADIOACTIVE_BEES = "radioactive-bees"
    BEERUSH = "beerush"


class Model(StrEnum):
    TILES = "tiles"
    FACES = "faces"
    SYMBOLS = "symbols"
    PIECES = "pieces"

    def task(self) -> "Task":
        """Imported only on demand, since it needs torch."""
        task: Task = import_module(f"hivesight_datasets.training.{self}").TASK
        return task

    def checkpoint(self) -> Path:
        return WORK / "checkpoints" / f"{self}.pt"


Backgrounds = Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Any folder of pictures.")]


@app.command()
def scenes(
    count: int = 14_000,
    prints: Annotated[int, typer.Option(help="How many near views of Honeycombs print to add.")] = 8000,
    hives: Annotated[int, typer.Option(help="How many views of Hive to add.")] = 0,
    seed: int = 0,
    backgrounds: Backgrounds = None,
    out: Path = WORK / "scenes",
) -> None:
    """Render training scenes. Scenes of several seeds can share a folder."""
    sources.fetch(WORK / "art")
    makers: dict[str, tuple[Maker, int]] = {
        "": (closeup, count),
        "print": (print_closeup, prints),
        "hive": (partial(closeup, subject="hive"), hives),
    }
    generate(
        [(Recipe(make, f"{name}{seed}", WORK / "art", False, backgrounds), n) for name, (make, n) in makers.items()],
        out,
    )


@app.command()
def photos(
    game: GameName,
    out: Path,
    count: int = 200,
    editions: Annotated[int, typer.Option(min=1, help="How many sets of artwork the photos share.")] = 40,
    seed: int = 0,
    backgrounds: Backgrounds = None,
    games: Annotated[Path | None, typer.Option(exists=True, help="Hive: JSON lines, each with a UHP `game`.")] = None,
    held_out: Annotated[bool, typer.Option(help="Use the icon sets and fonts that training never sees.")] = True,
) -> None:
    """Render whole tables with their truth, to evaluate on."""
    sources.fetch(WORK / "art")
    records = [json.loads(line)["game"] for line in games.read_bytes().splitlines() if line.strip()] if games else []
    seeds = [f"{seed}/{edition}" for edition in range(editions)]
    makers: dict[GameName, Maker] = {
        GameName.HONEYCOMBS: partial(honeycombs_photo, seeds),
        GameName.HIVE: partial(hive_photo, records, seeds),
        GameName.RADIOACTIVE_BEES: radioactive_bees_photo,  # in these two, each photo has a style of its own
        GameName.BEERUSH: beerush_photo,
    }
    generate([(Recipe(makers[game], f"{game}{seed}", WORK / "art", held_out, backgrounds), count)], out)


@app.command()
def stress(
    out: Path,
    each: Annotated[int, typer.Option(min=1, help="Photos for each level of each condition.")] = 12,
    seed: int = 0,
    backgrounds: Backgrounds = None,
    plot: Annotated[Path | None, typer.Option(help="Where to draw the result, as PNG.")] = None,
) -> None:
    """Render the stress suite in held-out artwork, and measure the bundled models on it."""
    sources.fetch(WORK / "art")
    generate(suite.jobs(seed, each, WORK / "art", backgrounds), out)
    results = suite.measure(out)
    print(*suite.report(results), sep="\n")
    if plot:
        suite.plot(results, plot)


@app.command()
def sample(out: Path = Path("docs/sample.jpg")) -> None:
    """Render the sample photo, in our own drawings alone."""
    Image.fromarray(sample_table(Random(1), tiles=15, leftovers=2, size=(1400, 1050))[0]).save(out, quality=86)


@app.command()
def train(
    model: Model,
    scenes: Path = WORK / "scenes",
    steps: Annotated[int | None, typer.Option(help="By default, as many as the shipped model had.")] = None,
    rate: float = 4e-3,
    seed: int = 0,
    workers: Annotated[int, typer.Option(min=1, help="One for each core. Windows allows only 1.")] = 2,
    fast: Annotated[bool, typer.Option(help="Needs bfloat16 in the processor, and a C++ compiler.")] = True,
    start_from: Annotated[Path | None, typer.Option(exists=True, help="An ONNX model to fine-tune.")] = None,
    own: Annotated[Path | None, typer.Option(exists=True, help="A folder from `hivesight export`, to mix in.")] = None,
) -> None:
    """Train one model. It resumes from its checkpoint, so delete that to start again."""
    from hivesight_datasets.training import loop

    task = model.task()
    loop.train(
        task, loop.Run(model.checkpoint(), steps or task.steps, rate, workers, seed, fast, start_from), scenes, own
    )


@app.command()
def export(model: Model, out: Path = Path("models/hivesight_models")) -> None:
    """Write a model's checkpoint as ONNX, and check that both give the same answers."""
    from hivesight_datasets.training.export import export

    export(model.task(), model.checkpoint(), out / f"{model}.onnx")


@app.command()
def evaluate(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    teach: Annotated[bool, typer.Option(help="Confirm one photo of each edition, and measure the others.")] = False,
) -> None:
    """Measure the bundled models on photos with truth files, or on a folder of crops for each symbol."""
    if any(folder.glob("*.json")):
        rows = dict(evaluate_photos(folder, teach))
        for name, shares in rows.items():
            print(name, *(f"{figure} {hits:d}/{total}" for figure, (hits, total) in shares.items()), sep="  ")
        print(json.dumps(pooled(list(rows.values()))))
    elif any(folder.glob("*/*.png")):
        right, total = evaluate_symbols(folder)
        print(json.dumps({"crops": total, "right": right, "grouped": round(right / total, 4)}))
    else:
        raise typer.BadParameter(f"{folder} holds neither truth files nor subfolders of PNG crops.")


if __name__ == "__main__":
    app()
