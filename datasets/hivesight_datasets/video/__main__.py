"""`python -m hivesight.datasets.video`: film generated games, and measure how they are followed."""

import json
from pathlib import Path
from random import Random
from typing import Annotated, Literal

import typer

from hivesight_datasets import sources
from hivesight_datasets.art.library import Library
from hivesight_datasets.grading import Shares, pooled
from hivesight_datasets.scene.stage import Props
from hivesight_datasets.scene.table import backgrounds_in
from hivesight_datasets.video.demo import write_demo
from hivesight_datasets.video.faults import FAULTS
from hivesight_datasets.video.printed import PrintedFilm
from hivesight_datasets.video.suite import (
    WAYS,
    evaluate_videos,
    film_all,
    film_of,
    follow_under,
    frames_of,
    grade,
    graded,
    setup_of,
)
from hivesight_rules import edition_file
from hivesight_rules.match.setup import Setup

app = typer.Typer(no_args_is_help=True, add_completion=False, help="Film generated games, and follow them.")
_ART = Path("work/art")
Kind = Literal["big", "hive", "worker-bee", "puzzle"]
Backgrounds = Annotated[Path | None, typer.Option(exists=True, file_okay=False)]
Games = Annotated[Path | None, typer.Option(exists=True, help="Hive: JSON lines, each with a UHP `game`.")]
HeldOut = Annotated[bool, typer.Option(help="Use icon sets that training never sees, or else our drawings.")]
Longest = Annotated[int | None, typer.Option(min=12, help="Hive: leave out games of more moves than this.")]


def _props(held_out: bool, backgrounds: Path | None) -> Props:
    if held_out:
        sources.fetch(_ART)
    return Props(Library(_ART, True) if held_out else Library(), backgrounds_in(backgrounds) if backgrounds else [])


def _records(kind: Kind, games: Path | None, longest: int | None) -> list[str]:
    if kind == "hive" and not games:
        raise typer.BadParameter("Hive is filmed from recorded games.", param_hint="--games")
    records = [json.loads(line)["game"] for line in games.read_bytes().splitlines() if line.strip()] if games else []
    return [record for record in records if not longest or record.count(";") - 2 <= longest]


def _row(name: str, shares: Shares) -> Shares:
    print(name, *(f"{figure} {hits:d}/{total}" for figure, (hits, total) in shares.items()), sep="  ", flush=True)
    return shares


@app.command()
def film(
    kind: Kind,
    out: Path,
    count: int = 10,
    seed: int = 0,
    backgrounds: Backgrounds = None,
    games: Games = None,
    held_out: HeldOut = True,
    longest: Longest = None,
) -> None:
    """Film games with spare tiles, take-backs, hurried moves, nudges and a knock, each beside its truth."""
    records = _records(kind, games, longest)
    film_all(out, kind, count, seed, _props(held_out, backgrounds), records)


@app.command()
def evaluate(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    way: Annotated[str, typer.Option(help=f"How each game is seen: {', '.join(WAYS)}.")] = "clean",
) -> None:
    """Follow each MP4 file in a folder, and compare the events with the truth beside it."""
    if way not in WAYS:
        raise typer.BadParameter(f"There is no way {way}.", param_hint="--way")
    print(json.dumps(pooled([_row(name, shares) for name, shares in evaluate_videos(folder, way)])))


@app.command()
def measure(
    kind: Kind,
    fault: Annotated[list[str] | None, typer.Option(help=f"Any of {', '.join(FAULTS)}. By default, all.")] = None,
    count: int = 10,
    seed: int = 0,
    backgrounds: Backgrounds = None,
    games: Games = None,
    held_out: HeldOut = True,
    longest: Longest = None,
) -> None:
    """Follow the games that `film` would make under the faults of real cameras, with no file written."""
    if unknown := set(fault or ()) - FAULTS.keys():
        raise typer.BadParameter(f"There is no fault {unknown.pop()}.", param_hint="--fault")
    records, faults = _records(kind, games, longest), {name: FAULTS[name] for name in fault or FAULTS}
    props, rows = _props(held_out, backgrounds), {name: list[Shares]() for name in faults}
    for number in range(count):
        game = film_of(kind, seed, number, props, records)
        for name, events in follow_under(frames_of(game), setup_of(game.truth), faults).items():
            rows[name].append(_row(f"{kind}{seed}-{number:02} {name}", grade(game.truth, events)))
    print(json.dumps({name: pooled(shares) for name, shares in rows.items()}))


@app.command()
def printed(
    game: Literal["radioactive-bees", "beerush"],
    count: int = 10,
    seed: int = 0,
    fault: Annotated[str, typer.Option(help=f"One of {', '.join(FAULTS)}.")] = "clean",
    backgrounds: Backgrounds = None,
    edition: Annotated[Path | None, typer.Option(exists=True, help="An edition file, as for shorter games.")] = None,
    out: Annotated[Path | None, typer.Option(help="Save each as MP4 in this folder, and follow none.")] = None,
) -> None:
    """Film whole games on a printed board, each in a style of its own, and follow them."""
    if fault not in FAULTS:
        raise typer.BadParameter(f"There is no fault {fault}.", param_hint="--fault")
    props, rows = _props(False, backgrounds), []
    for name in (f"{game}{seed}-{number:02}" for number in range(count)):
        filmed = PrintedFilm(Random(name), game, props, edition_file.load(edition))
        if out:
            out.mkdir(parents=True, exist_ok=True)
            filmed.save(out / f"{name}.mp4")
            continue
        (events,) = follow_under(frames_of(filmed), Setup.parse(filmed.truth), {fault: FAULTS[fault]}).values()
        rows.append(_row(name, graded(filmed.truth, events)))
    print(json.dumps(pooled(rows)))


@app.command()
def demo(out: Path) -> None:
    """Write two short videos, and what `hivesight serve` needs to show them as a tournament."""
    write_demo(out)


if __name__ == "__main__":
    app()
