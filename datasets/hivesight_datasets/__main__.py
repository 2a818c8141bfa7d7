"""`python -m hivesight.datasets`: generate, train, export and evaluate."""

import json
from enum import StrEnum
from functools import partial
from pathlib import Path
from random import Random
from typing import Annotated

import typer
from PIL import Image

from hivesight_datasets import sources, suite
from hivesight_datasets.calibration import fitting, trials
from hivesight_datasets.calibration.report import report
from hivesight_datasets.evaluate import evaluate_photos, evaluate_symbols
from hivesight_datasets.generate import Maker, Recipe, generate
from hivesight_datasets.grading import pooled
from hivesight_datasets.sample import sample_table
from hivesight_datasets.scene.beerush import beerush_photo
from hivesight_datasets.scene.photos import hive_photo, honeycombs_photo
from hivesight_datasets.scene.radioactive_bees import radioactive_bees_photo
from hivesight_datasets.training import commands
from hivesight_datasets.training.commands import WORK, Backgrounds
from hivesight_vision import certainty

app = typer.Typer(no_args_is_help=True, add_completion=False, help="Make and measure hivesight's models.")
app.add_typer(commands.app)


class GameName(StrEnum):
    HONEYCOMBS = "honeycombs"
    HIVE = "hive"
    RADIOACTIVE_BEES = "radioactive-bees"
    BEERUSH = "beerush"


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
def calibrate(
    fit: Annotated[
        int, typer.Option(min=0, help="Photos of each tile game to fit on. 0 keeps the present fit.")
    ] = 1400,
    test: Annotated[int, typer.Option(min=0, help="Other photos of each, to test on.")] = 1500,
    seed: Annotated[int, typer.Option(min=0, help="Of the test. The tests of all lower seeds are fitted on.")] = 8,
    backgrounds: Backgrounds = None,
    work: Path = WORK / "calibration",
    out: Path = Path("vision/hivesight_vision") / certainty.FILE,
) -> None:
    """Fit `sure` to the bundled models, and say how often it is right."""
    sources.fetch(WORK / "art")

    def photos(part: str, count: int, seed: int = 0) -> list[trials.Trial]:
        jobs = trials.jobs(part, count, WORK / "art", backgrounds, seed)
        generate(jobs, work / part)
        paths = [path for recipe, n in jobs for path in sorted((work / part).glob(f"{recipe.seed}-*.json"))[:n]]
        return trials.trials(paths)

    if fit:
        # A test whose mistakes have been studied tests nothing any more, but it still has much to teach.
        studied = [photo for earlier in range(seed) for photo in photos("test", test, earlier)]
        fitted = fitting.fit(photos("fit", fit) + studied)
        out.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
        certainty.calibration().update(fitted)  # so that the test judges this fit, wherever it was written
    if test:
        print(*report(photos("test", test, seed)), sep="\n")


@app.command()
def sample(out: Path = Path("docs/sample.jpg")) -> None:
    """Render the sample photo, in our own drawings alone."""
    Image.fromarray(sample_table(Random(1), tiles=15, leftovers=2, size=(1400, 1050))[0]).save(out, quality=86)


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
