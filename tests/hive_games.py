"""Games of Hive for tests, made by our own move generator."""

from random import Random

from hivesight_rules.hive.game import HiveGame, Variant

OPENING = ["wL", "bP wL-", "wQ -wL", "bQ bP-", "wA1 \\wL", "bB1 bP/", "wA1 bQ\\", "bB1 bP"]
GAME_STRING = ";".join(["Base+MLP;InProgress;White[5]", *OPENING])


def pgn_of(moves, **tags):
    heading = "".join(f'[{name} "{value}"]\n' for name, value in ({"GameType": "Base+MLP"} | tags).items())
    return heading + "\n" + "".join(f"{number}. {move}\n" for number, move in enumerate(moves, 1))


def random_game(seed, moves, expansions="MLP"):
    rng, game = Random(seed), HiveGame(Variant(expansions, queen_may_open=False))
    while len(game.history) < moves and (legal := game.legal_moves()):
        game.push(rng.choice(legal))
    return game


def shape(stacks):
    """The kinds on each cell, whatever the origin."""
    q0, r0 = min(stacks)
    return {(q - q0, r - r0): [piece[:2] for piece in stack] for (q, r), stack in stacks.items()}


def reading_of(stacks, hide=False):
    tiles = [
        {"cell": list(cell), "piece": stack[-1][:2], "height": len(stack), "under": [] if hide else stack[:-1]}
        for cell, stack in stacks.items()
    ]
    return {"game": "hive", "tiles": tiles}
