"""The command line, after the one line that puts the game in the table."""

from hivesight_rules.games import GAMES
from pebbles.rulebook import Pebbles

GAMES[Pebbles.name] = Pebbles()

if __name__ == "__main__":
    from hivesight.cli import app

    app()
