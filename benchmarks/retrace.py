"""How often, and how soon, a made-up game reaches a position of a recorded one.

python benchmarks/retrace.py GAMES.jsonl [POSITIONS]
"""

import json
import sys
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import process_time

from hivesight_rules.hexgrid import Cell
from hivesight_rules.hive import notation
from hivesight_rules.hive.game import HiveGame, Variant
from hivesight_rules.hive.movement import Stacks
from hivesight_rules.hive.retrace import SECONDS, retrace

MOVES = 10, 40


def _shape(stacks: Stacks) -> dict[Cell, list[str]]:
    q0, r0 = min(stacks)
    return {(q - q0, r - r0): [piece[:2] for piece in stack] for (q, r), stack in stacks.items()}


def main(file: str, positions: str = "1000") -> None:
    rng, lines = Random(0), Path(file).read_text().splitlines()
    times, reached, strict = [], 0, 0
    for line in rng.sample(lines, min(int(positions), len(lines))):
        expansions, _, moves = notation.split_game(json.loads(line)["game"])
        game = HiveGame(Variant(expansions))
        for text in moves[: rng.randint(MOVES[0], min(MOVES[1], len(moves)))]:
            game.push(notation.read_move(game, text))
        start = process_time()
        found = retrace(game.stacks, game.colour, expansions)
        times.append(process_time() - start)
        if found and not found.exchanged:
            replayed = notation.read_game(notation.write_game(found.game), Variant())
            if (_shape(replayed.stacks), replayed.colour) != (_shape(game.stacks), game.colour):
                raise SystemExit(f"A made-up game misses its position: {notation.write_game(game)}")
            reached += 1
            strict += not any(move and move.piece[1] == "Q" for move in replayed.history[:2])
    print(f"{reached} of {len(times)} positions reached within {SECONDS:g} s, {strict} without a queen's opening")
    print(f"CPU time: median {median(times):.2f} s, nine in ten within {quantiles(times, n=10)[-1]:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
