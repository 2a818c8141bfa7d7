"""`python -m hivesight.datasets.video`: film generated games, and measure how they are followed."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from hivesight_datasets import sources
from hivesight_datasets.art.library import Library
from hivesight_datasets.grading import pooled
from hivesight_datasets.scene.stage import Props
from hivesight_datasets.scene.table import backgrounds_in
from hivesight_datasets.video.demo import write_demo
from hivesight_datasets.video.suite import evaluate_videos, film_all

app = typer.Typer(no_args_is_help=True, add_completion=False, help="Film generated games, and follow them.")
_ART = Path("work/art")


@app.command()
def film(
    kind: Literal["big", "hive", "worker-bee", "puzzle"],
    out: Path,
    count: int = 10,
    seed: int = 0,
    backgrounds: Annotated[Path | None, typer.Option(exists=True, file_okay=False)] = None,
    games: Annotated[Path | None, typer.Option(exists=True, help="Hive: JSON lines, each with a UHP `game`.")] = None,
    held_out: Annotated[
        bool, typer.Option(help="Use icon sets that training never sees, or else our drawings.")
    ] = True,
) -> None:
    """Film games with take-backs, hurried moves, nudges and a knock, each beside its truth."""
    if kind == "hive" and not games:
        raise typer.BadParameter("Hive is filmed from recorded games.", param_hint="--games")
    if held_out:
        sources.fetch(_ART)
    records = [json.loads(line)["game"] for line in games.read_bytes().splitlines() if line.strip()] if games else []
    props = Props(Library(_ART, True) if held_out else Library(), backgrounds_in(backgrounds) if backgrounds else [])
    film_all(out, kind, count, seed, props, records)


@app.command()
def evaluate(folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)]) -> None:
    """Follow each MP4 file in a folder, and compare the events with the truth beside it."""
    rows = []
    for name, shares in evaluate_videos(folder):
        print(name, *(f"{figure} {hits:d}/{total}" for figure, (hits, total) in shares.items()), sep="  ", flush=True)
        rows.append(shares)
    print(json.dumps(pooled(rows)))


@app.command()
def demo(out: Path) -> None:
    """Write two short videos, and what `hivesight serve` needs to show them as a tournament."""
    write_demo(out)


if __name__ == "__main__":
    app()
