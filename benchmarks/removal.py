"""How the search for tiles to remove copes with random tiles, where most joints are wrong."""

from random import Random
from time import perf_counter

from hivesight_rules.honeycombs.comb import Comb, HouseRule, Mode, Power, Symbol, Tile
from hivesight_rules.honeycombs.scoring import judge


def random_block(count: int, wild: float, rng: Random) -> Comb:
    width = round(count**0.5)
    return {
        divmod(index, width): Tile(tuple(rng.choices(list(Symbol), k=6)), Power.WILD if rng.random() < wild else None)
        for index in range(count)
    }


def main() -> None:
    cases: dict[str, tuple[Mode, list[HouseRule], float]] = {
        "worker-bee": (Mode.WORKER_BEE, [], 0),
        "worker-bee, only tips single": (Mode.WORKER_BEE, [HouseRule.ONLY_TIPS_ARE_SINGLE], 0),
        "puzzle": (Mode.PUZZLE, [], 0),
        "big, 8% wild": (Mode.BIG, [], 0.08),
        "big, all wild": (Mode.BIG, [], 1),
    }
    for count, boards in ((52, 20), (1000, 3)):
        for name, (mode, house_rules, wild) in cases.items():
            slowest, exact = 0.0, 0
            for seed in range(boards):
                comb, start = random_block(count, wild, Random(seed)), perf_counter()
                exact += judge(comb, mode, 0, house_rules).exact
                slowest = max(slowest, perf_counter() - start)
            print(f"{count:5} random tiles, {name:30} slowest {slowest * 1000:4.0f} ms, exact {exact}/{boards}")


if __name__ == "__main__":
    main()
