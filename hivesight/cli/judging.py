"""`hivesight read` and `hivesight score`."""

from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from hivesight.cli import batch, printing
from hivesight.cli.options import (
    MODE,
    AsJson,
    Data,
    Dealt,
    EditionFile,
    GameOrAuto,
    HouseRules,
    Players,
    SetName,
    ToMove,
    contents,
    edition_in,
)
from hivesight.cli.report import CsvReport, Report, fatal
from hivesight.functions import learned
from hivesight_rules import codec
from hivesight_rules.errors import HivesightError
from hivesight_rules.games import AUTO
from hivesight_rules.options import Options

_PHOTOS = typer.Argument(metavar="PHOTO...", help="Photos, or folders of them.", show_default=False)
_ALSO = typer.Option(metavar="PHOTO", help="Another photo of the same table, to settle the doubts.")
_JOBS = typer.Option(min=1, metavar="N", help="Photos at a time. By default, one for each core.")


def _save_drawing(jpeg: bytes, source: str, folder: Path, taken: set[str], report: Report) -> None:
    names = (f"{Path(source).stem}.reading{f'-{number}' * (number > 1)}.jpg" for number in count(1))
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    try:
        (folder / name).write_bytes(jpeg)
    except OSError as error:
        report.problem(f"Cannot write {folder / name}: {error.strerror}.")


def read(
    photos: Annotated[list[str], _PHOTOS],
    game: GameOrAuto = AUTO,
    mode: Annotated[str | None, MODE] = None,
    players: Players = None,
    dealt: Dealt = None,
    house_rules: HouseRules = None,
    to_move: ToMove = None,
    set_name: SetName = None,
    data: Data = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a table, with a row for each board.")] = False,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each photo with its reading drawn on.")
    ] = None,
    edition: EditionFile = None,
    jobs: Annotated[int | None, _JOBS] = None,
    also: Annotated[list[str] | None, _ALSO] = None,
) -> None:
    """Read photos of a table and judge them."""
    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    try:
        if draw:
            draw.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise typer.BadParameter(f"Cannot make the folder {draw}: {error.strerror}.", param_hint="--draw") from None
    options = replace(Options.parse(mode, players, dealt, house_rules, to_move), edition=edition_in(edition))
    with fatal(status=2):
        taught = learned(set_name, data)
    photos, report = batch.photos_in(photos), CsvReport() if as_csv else Report(as_json)
    if also and len(photos) > 1:
        raise typer.BadParameter("It goes with one photo, and not with several.", param_hint="--also")
    job = batch.Job(game, options, taught, draw is not None, tuple(also or ()))
    taken = {
        Path(source).name.lower() for source in (*photos, *job.also)
    }  # a drawing never replaces a photo or another drawing
    with closing(batch.outcomes(job, photos, jobs)) as outcomes:
        for source, outcome in zip(photos, batch.with_progress(outcomes, len(photos)), strict=True):
            if isinstance(outcome, HivesightError):
                report.failure(source, outcome)
                continue
            reading, drawing = outcome
            report.reading(reading)
            if draw and drawing:
                _save_drawing(drawing, source, draw, taken, report)
    raise typer.Exit(int(report.failed))


def score(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A reading as JSON, or - for standard input.")],
    mode: Annotated[str | None, MODE] = None,
    players: Players = None,
    dealt: Dealt = None,
    house_rules: HouseRules = None,
    to_move: ToMove = None,
    as_json: AsJson = False,
    edition: EditionFile = None,
) -> None:
    """Judge a saved, corrected or typed reading again. Options left out are the file's own."""
    report = Report(as_json)
    options = {"mode": mode, "players": players, "dealt": dealt, "house_rules": house_rules, "to_move": to_move}
    keys = edition_in(edition).document if edition else None
    with report.attempt(file):
        for document in codec.documents(contents(file)):
            with report.attempt(file):
                report.reading(codec.judge_again(document, edition=keys, **options))
    raise typer.Exit(int(report.failed))


COMMANDS = (read, score, *printing.COMMANDS)
