"""The table of games. Adding one takes a rules folder, a reader in `vision`, and a module and an entry here."""

from hivesight.games import beerush, hive, honeycombs, radioactive_bees
from hivesight.games.game import Game
from hivesight.table import choice

GAMES = {game.name: game for game in (honeycombs.GAME, hive.GAME, radioactive_bees.GAME, beerush.GAME)}


def game_named(name: object) -> Game:
    return GAMES[choice(name, GAMES, "game")]
