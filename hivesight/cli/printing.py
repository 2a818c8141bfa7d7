"""`hivesight sheet` and `hivesight edition`."""

from pathlib import Path
from typing import Annotated

import typer

from hivesight.cli.options import EditionFile, edition_in
from hivesight.cli.report import fatal
from hivesight_rules.edition import usual_text
from hivesight_rules.errors import StorageError


def sheet(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ends in .pdf or .png.")], edition: EditionFile = None
) -> None:
    """Write a blank BeeRush board, to print on A4."""
    from hivesight_vision.beerush.blank import blank_sheet

    if (kind := file.suffix[1:].upper()) not in ("PDF", "PNG"):
        raise typer.BadParameter("The name must end in .pdf or .png.", param_hint="FILE")
    with fatal():
        try:
            file.write_bytes(blank_sheet(edition_in(edition).rush, kind))
        except OSError as error:
            raise StorageError(f"Cannot write {file}: {error.strerror}.") from error


def edition() -> None:
    """Print the values assumed for Radioactive Bees and BeeRush, to change and give as --edition."""
    print(usual_text(), end="")


COMMANDS = (sheet, edition)
