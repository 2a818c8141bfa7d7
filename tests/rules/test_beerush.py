from copy import deepcopy
from random import Random

import pytest

from hivesight_rules import hexgrid
from hivesight_rules.beerush.change import changes, detached
from hivesight_rules.beerush.game import Card, Draw, Erase, Give, IllegalActionError, Look, RushGame, Step, Swap, TurnUp
from hivesight_rules.beerush.sheet import Sheet, edge_of, edges_of, sides, touching
from hivesight_rules.edition import usual_edition

USUAL = usual_edition().rush
HOME, FAR = sides((0, 0)), sides((3, 0))
CAP = 3000  # decisions: players who only look or erase could go on for ever


def started(pens=("red", "blue"), cards=(), red=1, blue=1, **more):
    """Red has drawn `red` sides of one cell and is due; blue has drawn `blue` sides of another."""
    game = RushGame(USUAL, pens, Random(0), **more)
    for edge in (HOME[0], FAR[0], edge_of((-3, 0), 0))[: len(pens)]:
        game.play(Draw(edge))
    game.sheet.strokes |= dict.fromkeys(HOME[:red], "red") | dict.fromkeys(FAR[:blue], "blue")
    for player, card in enumerate(cards):
        game.cards[player] += [card] if card else []
    return game


def after(game, *actions):
    for action in actions:
        game.play(action)
    return game


def test_the_board_has_109_cells_and_366_edges():
    assert (len(USUAL.board), len(edges_of(USUAL.board))) == (109, 366)
    assert set(touching(HOME[0])) == {HOME[1], HOME[5], edge_of((1, 0), 2), edge_of((1, 0), 4)}


@pytest.mark.parametrize(("clockwise", "next_player"), [(True, 1), (False, 2)])
def test_play_goes_the_way_that_the_first_player_picks(clockwise, next_player):
    assert after(started(("red", "blue", "green"), clockwise=clockwise), Look()).due == next_player


@pytest.mark.parametrize(
    ("actions", "rule"),
    [
        ([Draw(HOME[0])], "taken"),
        ([Draw(FAR[1])], "not-touching"),
        ([Draw(edge_of((9, 9), 0))], "off-board"),
        ([Erase(FAR[0])], "wrong-step"),
        ([Swap((1, 0))], "bad-swap"),
        ([Draw(HOME[1]), Give(0)], "not-a-rival"),
        ([Draw(HOME[1]), Give(1), TurnUp(0)], "no-card"),
    ],
)
def test_an_illegal_action_is_named(actions, rule):
    game = after(started(cards=[None, Card(Step.DRAW, 1)]), *actions[:-1])
    with pytest.raises(IllegalActionError) as refusal:
        game.play(actions[-1])
    assert refusal.value.violation.rule == rule


def test_a_swap_moves_cards_and_a_look_shows_them():
    one, two = Card(Step.DRAW, 1), Card(Step.ERASE, 2)
    game = after(started(cards=[one, two]), Swap((1, 0)))
    assert (game.in_sight(), game.due) == (([[two], [one]], game.deck[-1]), 1)


def test_with_no_card_on_the_table_a_closed_cell_is_signed_at_once():
    game = after(started(red=5), Draw(HOME[5]))
    assert (game.sheet.signed, game.due, game.cards) == ({(0, 0): "red"}, 1, [[], []])


@pytest.mark.parametrize(("erased", "signed"), [(FAR[1], {(0, 0): "red"}), (HOME[2], {})])
def test_closing_on_ones_turn_turns_up_a_card_and_the_cell_must_outlast_it(erased, signed):
    game = after(started(cards=[None, Card(Step.ERASE, 1)], red=5, blue=2), Draw(HOME[5]))
    assert game.actions() == [TurnUp(1)]
    after(game, TurnUp(1), Erase(erased))
    assert (game.sheet.signed, game.due, game.step) == (signed, 1, Step.TURN)


def test_a_rival_with_two_cards_obeys_one_and_signs_what_it_closes():
    game = after(started(cards=[Card(Step.ERASE, 1), Card(Step.DRAW, 2)], blue=4), Draw(HOME[1]), Give(1))
    assert game.objection(TurnUp(0)).rule == "not-own-card"
    after(game, TurnUp(1, 0), Draw(FAR[4]), Draw(FAR[5]))
    assert (game.sheet.signed, game.step, list(map(len, game.cards))) == ({(3, 0): "blue"}, Step.TURN, [1, 1])


def test_starting_strokes_and_locked_sides_cannot_be_erased():
    game = after(started(red=5, blue=2), Draw(HOME[5]))
    game.cards[0].append(Card(Step.ERASE, 3))
    after(game, Draw(FAR[2]), Give(0), TurnUp(0, 0))
    assert [game.objection(Erase(edge)).rule for edge in (FAR[0], HOME[3], FAR[4])] == [
        "starting-stroke",
        "locked-side",
        "no-stroke",
    ]
    assert after(game, Erase(FAR[1]), Erase(FAR[2])).step is Step.TURN


def closed(*cells):
    return dict.fromkeys(edges_of(cells), "blue")


@pytest.mark.parametrize(
    ("printed", "winners"), [((), ["red"]), (("green",) * 3, ["red"]), (("green", "green", "pink"), [])]
)
def test_three_cells_of_one_colour_win(printed, winners):
    cells = [(0, 0), (2, 0), (4, 0)]
    sheet = Sheet(USUAL.board, closed(*cells), dict.fromkeys(cells, "red"), dict(zip(cells, printed, strict=False)))
    assert sheet.winners(3) == winners


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_random_games_keep_the_rules_and_end_or_hit_the_cap(seed):
    rng, pens = Random(seed), ["red", "blue", "green", "black", "pink"][: 2 + seed % 4]
    printed = {cell: rng.choice("abc") for cell in USUAL.board} if seed % 2 else {}
    game = RushGame(USUAL, pens, rng, printed=printed)
    for _ in range(CAP):
        if game.step is Step.OVER:
            break
        sheet, action = game.sheet, rng.choice(game.actions())
        kept = {edge: sheet.strokes[edge] for edge in (*sheet.starts, *edges_of(sheet.signed))}
        signed = dict(sheet.signed)
        game.play(action)
        assert kept.items() <= sheet.strokes.items()
        assert signed.items() <= sheet.signed.items()
        assert len(game.deck) + len(game.discards) + sum(map(len, game.cards)) == 24
        assert max(map(len, game.cards)) <= 1 + (game.step is Step.FORCED)
        if game.step in (Step.TURN, Step.OVER):
            assert set(sheet.lacking(0)) == sheet.signed.keys()
            assert sheet.winners(3) == ([] if game.winner is None else [pens[game.winner]])
    assert game.sheet.signed


def position():
    return after(started(red=5, blue=3), Draw(HOME[5])).sheet


def test_a_change_is_found_on_a_turned_sheet_whose_pens_got_other_names():
    before, names = position(), {"red": "orange", "blue": "blue"}
    strokes = before.strokes | {FAR[3]: "blue"}
    del strokes[FAR[1]]
    turned = {tuple(sorted(hexgrid.turned(cell, 2) for cell in edge)): names[pen] for edge, pen in strokes.items()}
    (change,) = changes(before, Sheet(USUAL.board, turned, {(0, 0): "orange"}))
    assert (change.drawn, change.erased, change.signed) == ({FAR[3]: "blue"}, {FAR[1]: "blue"}, {})
    assert (change.violations, detached(before, change)) == ((), [])


@pytest.mark.parametrize(
    ("erased", "marked", "rules"),
    [
        (HOME[2:3], False, ["locked-side"]),
        (FAR[:1], True, ["starting-stroke"]),
        (FAR[:1], False, []),
        (FAR[:3], False, ["starting-stroke"]),
    ],
)
def test_a_forbidden_erasure_is_flagged_where_it_can_be_known(erased, marked, rules):
    before = position()
    before.starts &= before.starts if marked else set()
    later = deepcopy(before)
    for edge in erased:
        del later.strokes[edge]
    assert [violation.rule for violation in changes(before, later)[0].violations] == rules
