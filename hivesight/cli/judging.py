"""`hivesight read` and `hivesight score`."""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hivesight.cli import printing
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
from hivesight.cli.report import Report, fatal
from hivesight.functions import learned
from hivesight_rules import codec
from hivesight_rules.games import game_or_auto
from hivesight_rules.options import Options
from hivesight_rules.reading import Reading

if TYPE_CHECKING:
    from hivesight_vision.photo.decode import Photo


def _draw(photo: "Photo", reading: Reading, folder: Path, taken: set[str], report: Report) -> None:
    from hivesight_vision.photo.draw import draw

    stem = Path(reading.source or "photo").stem
    names = (f"{stem}.reading{f'-{number}' * (number > 1)}.jpg" for number in count(1))
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    try:
        draw(photo, reading).save(folder / name, quality=90)
    except OSError as error:
        report.problem(f"Cannot write {folder / name}: {error.strerror}.")


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", show_default=False)],
    game: GameOrAuto = "honeycombs",
    mode: Annotated[str | None, MODE] = None,
    players: Players = None,
    dealt: Dealt = None,
    house_rules: HouseRules = None,
    to_move: ToMove = None,
    set_name: SetName = None,
    data: Data = None,
    as_json: AsJson = False,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each photo with its reading drawn on.")
    ] = None,
    edition: EditionFile = None,
) -> None:
    """Read photos of a table and judge them."""
    from hivesight_vision.photo.decode import open_photo
    from hivesight_vision.pipeline import read_photo

    try:
        if draw:
            draw.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise typer.BadParameter(f"Cannot make the folder {draw}: {error.strerror}.", param_hint="--draw") from None
    options, report = Options.parse(mode, players, dealt, house_rules, to_move), Report(as_json)
    options = replace(options, edition=edition_in(edition))
    with fatal(status=2):
        taught = learned(set_name, data)
    taken = {Path(source).name.lower() for source in photos}  # a drawing never replaces a photo or another drawing
    for source in photos:
        with report.attempt(source):
            photo = open_photo(source)
            report.reading(reading := read_photo(photo, game_or_auto(game), options, source, taught))
            if draw:
                _draw(photo, reading, draw, taken, report)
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
