"""Ruling 3: which groups are combs, and what each has left unused."""

import pytest
from builders import comb, spiral, tile, typed

from hivesight_rules import hexgrid
from hivesight_rules.codec import judge_again, options_of, tabletop_of
from hivesight_rules.games import GAMES
from hivesight_rules.honeycombs.groups import Standing, standing
from hivesight_rules.options import Options


def placed(cells, x, symbols=("jar",)):
    """Typed tiles of radius 1 round (x, 0), which take turns at the symbols."""
    centres = [(x + 1.73 * across, 1.73 * down) for across, down in map(hexgrid.position, cells)]
    return [
        {"cell": list(cell), "edges": [symbols[n % len(symbols)]] * 6, "center": [u, v], "corners": [[u + 1, v]] * 6}
        for n, (cell, (u, v)) in enumerate(zip(cells, centres, strict=True))
    ]


def spare(count, x, number=1, symbols=("jar",)):
    """A group as the reader reports one that is not clearly a comb."""
    return [
        t | {"cell": None, "group": {"number": number, "cell": t["cell"]}} for t in placed(spiral(count), x, symbols)
    ]


def table(sizes, loose=(), **fields):
    boards = [{"tiles": placed(spiral(size), 100 * n)} for n, size in enumerate(sizes)]
    return {"game": "honeycombs", "boards": boards, "loose": list(loose), **fields}


def scattered(count, x):
    return [{"center": [x, 20 + 3 * n]} for n in range(count)]


def sizes(reading):
    return [len(board.tiles) for board in reading.boards]


def unused(reading):
    return [board.score.unused for board in reading.boards]


def codes(reading):
    return [doubt.code for doubt in reading.doubts]


@pytest.mark.parametrize(
    ("matches", "mismatches", "expected"),
    [(5, 0, "COMB"), (6, 1, "COMB"), (3, 0, "UNCLEAR"), (1, 0, "UNCLEAR"), (3, 2, "UNCLEAR"), (6, 6, "LEFTOVERS")],
)
def test_a_comb_is_a_group_whose_joints_mostly_match(matches, mismatches, expected):
    assert standing(matches, mismatches) is Standing[expected]


@pytest.mark.parametrize(
    ("mode", "players", "combs"),
    [("worker-bee", None, [12, 6, 5]), ("worker-bee", 2, [12, 6]), ("worker-bee", 4, [12, 6, 5]), ("puzzle", 2, [12])],
)
def test_the_combs_are_the_largest_groups(mode, players, combs):
    assert sizes(judge_again(table([6, 12, 5]), mode=mode, players=players)) == combs


@pytest.mark.parametrize("players", [None, 2])
def test_tiles_pushed_together_are_no_comb(players):
    reading = judge_again(table([7], spare(12, 100, symbols=("jar", "hive", "bear", "flower"))), players=players)
    assert (sizes(reading), unused(reading)) == ([7], [12])


def test_a_matching_pair_is_a_comb_only_if_a_player_lacks_one():
    assert sizes(judge_again(table([10], spare(2, 100)))) == [10]
    assert sizes(judge_again(table([10], spare(2, 100)), players=2)) == [10, 2]
    assert sizes(judge_again(table([26], spare(2, 100) + scattered(24, 100)))) == [26, 2]


@pytest.mark.parametrize(
    ("combs", "loose", "expected"),
    [([26, 4], 22, [0, 22]), ([17, 15, 4], 15, [0, 2, 13]), ([17, 15, 4], 16, [0, 2, 13])],
)
def test_with_the_whole_box_in_view_the_deal_is_the_rulebooks(combs, loose, expected):
    reading = judge_again(table(combs, scattered(loose, 0)))
    assert (unused(reading), reading.sure) == (expected, True)


def test_with_part_of_the_box_in_view_unused_tiles_go_to_the_nearest_comb():
    reading = judge_again(table([20, 4], scattered(3, 0) + scattered(5, 100)))
    assert (unused(reading), reading.sure) == ([3, 5], True)


@pytest.mark.parametrize(("combs", "loose"), [([26, 4], 21), ([17, 15], 20)])
def test_a_deal_that_one_tile_or_one_player_more_would_change_is_a_doubt(combs, loose):
    assert codes(judge_again(table(combs, scattered(loose, 0)))) == ["box"]
    assert judge_again(table(combs, scattered(loose, 0)), dealt=26).sure


def test_a_released_reading_keeps_its_score_however_often_it_is_judged():
    once = judge_again(table([26, 4], scattered(22, 0), schema=1, house_rules=[]))
    assert unused(once) == unused(judge_again(once.to_dict())) == [22, 0]


@pytest.mark.parametrize("detour", [{"players": 1}, {"players": 3}, {"mode": "big"}, {"mode": "puzzle"}, {"dealt": 13}])
def test_options_never_destroy_what_was_read(detour):
    doubts = [{"code": code, "center": [100, 0], "message": code} for code in ("symbol", "unused", "power")]
    first = judge_again(table([9, 7], spare(2, 200), doubts=doubts))
    changed = judge_again(first.to_dict(), **detour).to_dict()
    back = judge_again(changed | {"players": None, "dealt": None, "mode": "worker-bee"})
    assert (back.boards, set(back.doubts), len(back.loose)) == (first.boards, set(first.doubts), 2)


def test_a_typed_comb_full_of_mismatches_comes_back_too():
    first = judge_again(typed(comb(spiral(7)), comb(spiral(2), {(0, 0): tile("bear")})))
    assert judge_again(judge_again(first.to_dict(), players=1).to_dict(), players=2).boards == first.boards


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["symbol", "unused", "comb"]),
        ({"players": 1}, ["unused"]),
        ({"dealt": 13, "players": 2}, ["symbol"]),
        ({"mode": "big"}, []),
    ],
)
def test_only_doubts_that_can_change_the_result_count(options, expected):
    doubts = [{"code": code, "center": [100, 0]} for code in ("symbol", "unused", "power", "comb")]
    assert codes(judge_again(table([9, 7], doubts=doubts), **options)) == expected


@pytest.mark.parametrize(
    ("size", "given", "mode"), [(26, None, "worker-bee"), (27, None, "puzzle"), (27, "big", "big")]
)
def test_with_no_mode_given_a_comb_too_large_for_a_deal_is_a_puzzle(size, given, mode):
    tiles = tabletop_of(judge_again(table([size])))
    assert GAMES["honeycombs"].reading(tiles, Options.parse(given, None, None, None), None, None).mode == mode


def test_a_reading_comes_apart_into_what_it_was_judged_from():
    reading = judge_again(table([9, 7], spare(2, 200), doubts=[{"code": "power"}]), players=2, dealt=13)
    assert GAMES["honeycombs"].reading(tabletop_of(reading), options_of(reading), None, None) == reading
