"""Hive move generation beside OpenSpiel's C++, and the deepest perft count."""

from random import Random
from statistics import median
from time import perf_counter

import pyspiel

from hivesight_rules.hive.game import HiveGame, Variant
from hivesight_rules.hive.notation import read_move

VARIANT = Variant("MLP", queen_may_open=False)
GAMES, MIDDLE = 20, range(20, 60)
PERFT_5 = 5_427_108


def main() -> None:
    ours, theirs = [], []
    for seed in range(GAMES):
        rng, game = Random(seed), HiveGame(VARIANT)
        oracle = pyspiel.load_game("hive", {"board_size": 14}).new_initial_state()
        while len(game.history) < MIDDLE.stop and not oracle.is_terminal():
            start = perf_counter()
            moves = game.legal_moves()
            between = perf_counter()
            actions = oracle.legal_actions()
            if len(game.history) in MIDDLE:
                theirs.append((perf_counter() - between) * 1000)
                ours.append((between - start) * 1000)
            move = rng.choice(moves)
            oracle.apply_action(
                next(each for each in actions if read_move(game, oracle.action_to_string(each)) == move)
            )
            game.play(move)
    for name, times in (("hivesight", ours), ("open-spiel", theirs)):
        print(f"{name:11} {len(times)} positions: median {median(times):.3f} ms, slowest {max(times):.2f} ms")
    print(f"ratio of medians {median(ours) / median(theirs):.1f}x")
    start, count = perf_counter(), HiveGame(VARIANT).perft(5)
    print(f"Base+MLP perft 5: {count:,} (published: {PERFT_5:,}) in {perf_counter() - start:.1f} s")
    if count != PERFT_5:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
