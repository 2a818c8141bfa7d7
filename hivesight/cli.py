"""The `hivesight` command."""

import io
import json
import sys
from collections.abc import Callable, Iterable
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hivesight import saved
from hivesight.errors import BadRequestError, HivesightError, NotFoundError
from hivesight.games import GAMES
from hivesight.pipeline import read_photo
from hivesight.reading import Reading
from hivesight.rules.honeycombs.comb import HouseRule, Mode
from hivesight.sheet import printable, score_sheet
from hivesight.table import Options, choice

if TYPE_CHECKING:
    from hivesight.vision.decode import Photo

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _one_of(names: Iterable[str], what: str) -> Callable[[str], str]:
    def parse(value: str) -> str:
        try:
            return choice(value, names, what)
        except BadRequestError as error:
            raise typer.BadParameter(str(error)) from None

    return parse


_MODE = typer.Option(parser=_one_of(Mode, "mode"), metavar="M", help=f"For Honeycombs: {', '.join(Mode)}.")
_GAME = typer.Option(parser=_one_of(GAMES, "game"), metavar="G", help=f"One of: {', '.join(GAMES)}.")
_HOUSE_RULE = typer.Option(
    "--house-rule", parser=_one_of(HouseRule, "house rule"), metavar="NAME", help=f"Any of: {', '.join(HouseRule)}."
)
Players = Annotated[int | None, typer.Option(min=1, max=1000, metavar="N", help="How many combs are on the table.")]
Dealt = Annotated[int | None, typer.Option(min=1, max=1000, metavar="N", help="How many tiles each player had.")]
HouseRules = Annotated[list[str] | None, _HOUSE_RULE]
AsJson = Annotated[bool, typer.Option("--json", help="Print each reading as one line of JSON.")]


class _Report:
    """Prints results in order, and remembers whether any input failed."""

    def __init__(self, as_json: bool) -> None:
        self.as_json, self.failed, self._gap = as_json, False, ""

    def reading(self, reading: Reading) -> None:
        print(reading.to_json() if self.as_json else self._gap + score_sheet(reading), flush=True)
        self._gap = "\n"

    def error(self, source: str, error: HivesightError) -> None:
        if self.as_json:
            print(json.dumps({"source": source, "error": {"code": error.code, "message": str(error)}}), flush=True)
            self.failed = True
        else:
            self.problem(f"{source}: {error}")

    def problem(self, message: str) -> None:
        print(printable(message), file=sys.stderr)
        self.failed = True


def _show_version(asked: bool) -> None:
    if asked:
        print("hivesight", version("hivesight"))
        raise typer.Exit


@app.callback()
def main(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Read a photo of a hexagonal tile game, score it and say what is illegal."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name may not fit the terminal's encoding


def _draw(photo: "Photo", reading: Reading, folder: Path, taken: set[str], report: _Report) -> None:
    from hivesight.vision.draw import draw

    stem = Path(reading.source or "photo").stem
    names = (f"{stem}.reading{f'-{number}' * (number > 1)}.jpg" for number in count(1))
    name = next(name for name in names if name.lower() not in taken)
    taken.add(name.lower())
    try:
        draw(photo, reading).save(folder / name, quality=90)
    except OSError as error:
        report.problem(f"Cannot write {folder / name}: {error.strerror}.")


@app.command()
def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", show_default=False)],
    game: Annotated[str, _GAME] = "honeycombs",
    mode: Annotated[str, _MODE] = "worker-bee",
    players: Players = None,
    dealt: Dealt = None,
    house_rules: HouseRules = None,
    as_json: AsJson = False,
    draw: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each photo with its reading drawn on.")
    ] = None,
) -> None:
    """Read photos of a table and judge them."""
    from hivesight.vision.decode import open_photo

    try:
        if draw:
            draw.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise typer.BadParameter(f"Cannot make the folder {draw}: {error.strerror}.", param_hint="--draw") from None
    options, report = Options.parse(mode, players, dealt, house_rules), _Report(as_json)
    taken = {Path(source).name.lower() for source in photos}  # a drawing never replaces a photo or another drawing
    for source in photos:
        try:
            photo = open_photo(source)
            report.reading(reading := read_photo(photo, GAMES[game], options, source))
            if draw:
                _draw(photo, reading, draw, taken, report)
        except HivesightError as error:
            report.error(source, error)
    raise typer.Exit(int(report.failed))


def _contents(file: str) -> bytes:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            return stream.read(saved.MAX_BYTES + 1)
    except OSError as error:
        raise NotFoundError(f"Cannot open the file: {error.strerror}.") from error


@app.command()
def score(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A reading as JSON, or - for standard input.")],
    mode: Annotated[str | None, _MODE] = None,
    players: Players = None,
    dealt: Dealt = None,
    house_rules: HouseRules = None,
    as_json: AsJson = False,
) -> None:
    """Judge a saved, corrected or typed reading again. Options left out are the file's own."""
    report = _Report(as_json)
    try:
        for document in saved.documents(_contents(file)):
            try:
                report.reading(
                    saved.judge_again(document, mode=mode, players=players, dealt=dealt, house_rules=house_rules)
                )
            except HivesightError as error:
                report.error(file, error)
    except HivesightError as error:
        report.error(file, error)
    raise typer.Exit(int(report.failed))
