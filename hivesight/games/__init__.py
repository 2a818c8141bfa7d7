"""The table of games. Adding one takes a rules folder, a reader in `vision`, and a module and an entry here."""

from hivesight.games import hive, honeycombs
from hivesight.games.game import Game
from hivesight.table import choice

GAMES = {game.name: game for game in (honeycombs.GAME, hive.GAME)}


def game_named(name: object) -> Game:
    return GAMES[choice(name, GAMES, "game")]
