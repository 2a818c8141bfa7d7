"""Whole games of the two printed boards, from the readings that a faultless reader would give."""

import math
from copy import deepcopy
from itertools import chain, islice, permutations
from random import Random

import numpy as np
import pytest
from matches import Keeper

from hivesight_rules.beerush.difference import sheet_change
from hivesight_rules.beerush.entries import RushAction
from hivesight_rules.beerush.game import Draw, Erase, Give, RushGame, Step, Swap, TurnUp
from hivesight_rules.beerush.judging import SIGNED_OPEN
from hivesight_rules.beerush.sheet import Sheet, sides
from hivesight_rules.codec import judge_again
from hivesight_rules.doubt_codes import code_of
from hivesight_rules.edition import edition_of, usual_edition
from hivesight_rules.errors import IllegalMoveError
from hivesight_rules.hexgrid import neighbour, position, turned
from hivesight_rules.match.entries import Reread
from hivesight_rules.match.record import NothingMovedError, WhichTileError
from hivesight_rules.radioactive_bees.change import surface_of
from hivesight_rules.radioactive_bees.entries import BeesTile
from hivesight_rules.radioactive_bees.game import BeesGame, Placing
from hivesight_rules.radioactive_bees.record import FAINT

COLOURS = ("red", "blue", "green")
SHORT = {"radioactive-bees": {"board": 2, "queen_rings": 2}}
RUSH = usual_edition().rush


def bees_tiles(game, laid=None, turn=0, colours=COLOURS):
    laid = game.layers.laid if laid is None else laid
    return [
        {"cell": list(turned(cell, turn)), "center": middle([cell])}
        | (
            {}
            if player is None
            else {"owner": colours[player], "bee": bee, "rings": rings, "part_of": laid.index(part)}
        )
        for cell, (player, bee, rings, part, _) in surface_of(game.edition.board, laid).items()
    ]


def bees_seen(tiles, **fields):
    return judge_again({"game": "radioactive-bees", "tiles": tiles, **fields})


def bees_photo(*arguments, **named):
    return bees_seen(bees_tiles(*arguments, **named))


def bees_turns(game, rng):
    """After each tile, what lies on the board before any ring is put on."""
    while not game.finished:
        if move := rng.choice(game.moves() or [None]):
            trial = deepcopy(game.layers)
            trial.lay(deepcopy(game._held(move)), game.cells(move))
            game.play(move)
            yield trial.laid
        else:
            game.play(None)


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.slow
def test_a_photo_after_each_turn_gives_the_true_points_of_radioactive_bees(players):
    rng, game = Random(players), BeesGame(edition_of(SHORT).bees, players)
    match = Keeper("radioactive-bees", edition=SHORT, players=players)
    for laid in bees_turns(game, rng):
        state = match.photo(bees_photo(game, laid, rng.randrange(6)))
    assert (state.totals, state.winners) == (game.totals(), game.winners())
    assert not any(move.violations for move in state.moves)
    ends = [move.details["round_end"] for move in state.moves if "round_end" in move.details]
    assert [len(end["bees"]) for end in ends] == [sum(each.awards) for each in game.rounds]
    covered = [each for move in state.moves for each in move.details["covered"]]
    assert sum(each["points"] for each in covered) == sum(sum(each.covering) for each in game.rounds) > 0


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_any_one_photo_of_radioactive_bees_may_be_forgotten(players):
    """Even the first, that of a tile which the next one covers, and the last of a round."""
    game, edition = BeesGame(edition_of(SHORT).bees, players), {"edition": SHORT, "players": players}
    photos = [bees_photo(game, laid) for laid in bees_turns(game, Random(players))]

    def tiles(state):
        return [(m.player, m.details["shape"], m.details["rings"], m.violations, m.doubts) for m in state.standing]

    whole = Keeper("radioactive-bees", **edition)
    matches = [whole.now, *(whole.now for photo in photos if whole.photo(photo))]
    for forgotten in range(len(game.ended[0].laid) + 1):
        match = Keeper("radioactive-bees", **edition)
        match.now = matches[forgotten]
        for count in range(forgotten + 2, forgotten + players + 2):
            match.photo(photos[count - 1])
            for question in match.now.questions:
                choices = [tiles(match.now.after(each).state) for each in match.now.answers(question)]
                match.answer(question, choices.index(tiles(matches[count].state)))
        assert tiles(match.state) == tiles(matches[count].state)


def photographed_bees(seed, turns, forgotten=None):
    """The doubts and broken rules after each of a game's first turns."""
    game, match = BeesGame(edition_of(SHORT).bees, 2), Keeper("radioactive-bees", edition=SHORT, players=2)
    troubles = []
    for number, laid in enumerate(islice(bees_turns(game, Random(seed)), turns), 1):
        if number != forgotten:
            match.photo(bees_photo(game, laid))
        troubles.append([each for move in match.state.moves for each in (*move.doubts, *move.violations)])
    assert (len(match.state.moves), match.state.totals) == (turns, game.totals())
    return troubles


def test_a_tile_that_changes_one_side_of_an_outline_is_sure_once_the_next_player_has_moved():
    assert photographed_bees(9, 13)[-2:] == [[FAINT], []]


def test_a_tile_that_changes_two_sides_of_an_outline_is_sure_at_once():
    assert photographed_bees(15, 10)[-2:] == [[], []]


def test_a_tile_that_one_photo_missed_on_its_own_colour_does_not_put_the_next_out_of_turn():
    assert photographed_bees(37, 36, forgotten=33)[-1] == []


def bees_before_a_turn(seed, turns):
    """A match that lacks the last of so many turns, with the tiles that show before and after it."""
    game, match = BeesGame(edition_of(SHORT).bees, 2), Keeper("radioactive-bees", edition=SHORT, players=2)
    *earlier, last = (bees_tiles(game, laid) for laid in islice(bees_turns(game, Random(seed)), turns))
    for tiles in earlier:
        match.photo(bees_seen(tiles))
    return match, earlier[-1], last


def test_a_tile_with_one_new_cell_is_found_though_that_is_read_as_apart_from_the_rest():
    match, before, after = bees_before_a_turn(12, 10)
    (new,) = (tile for was, tile in zip(before, after, strict=True) if was.get("owner") != tile.get("owner"))
    state = match.photo(bees_seen([tile | {"part_of": 99} if tile is new else tile for tile in after]))
    assert (len(state.moves), state.moves[-1].doubts) == (10, ())


def test_cells_that_a_camera_saw_untouched_draw_no_outline():
    match, before, _ = bees_before_a_turn(29, 8)
    for tile in before:
        with pytest.raises(NothingMovedError):
            match.photo(bees_seen(before), untouched=frozenset({tuple(tile["cell"])}))


@pytest.mark.parametrize(("doubted", "doubts"), [(True, 0), (False, 1)])
def test_a_thing_on_an_earlier_bee_puts_no_doubt_on_the_next_tile(doubted, doubts):
    match, before, after = bees_before_a_turn(0, 3)
    bee = next(tile for tile in before if tile.get("bee"))
    thing = [{"code": "covered", "center": bee["center"], "message": "A die?"}] * doubted
    tiles = [tile | {"bee": False} if tile["cell"] == bee["cell"] else tile for tile in after]
    assert len(match.photo(bees_seen(tiles, doubts=thing)).moves[2].doubts) == doubts


def test_a_board_that_looks_the_same_half_way_round_leaves_no_doubt_about_the_next_tile():
    assert photographed_bees(23, 2) == [[], []]


def test_one_players_two_tiles_in_one_photo_may_have_come_in_either_order():
    cells = [
        *([(0, 1), (1, 0), (1, 1)], [(-1, 0), (-1, -1), (0, -1)], [(1, -2), (1, -1), (0, -2)]),
        *([(3, -1), (2, -1), (3, -2)], [(-2, 2), (-3, 3), (-1, 1)], [(-1, 3), (-1, 2), (0, 3)]),
        *([(1, 2), (0, 2), (2, 1)], [(-3, 1), (-2, 0), (-3, 2)], [(0, -3), (1, -3), (-1, -2)]),
        *([(3, -3), (2, -2), (2, -3)], [(1, 2), (0, 3), (2, 1)], [(-2, 2), (-3, 2), (-1, 1)]),
        *([(1, -2), (1, -3), (2, -2)], [(-1, -1), (-1, 0), (-1, -2)], [(2, -1), (3, -1), (1, -1)]),
    ]
    game, match = BeesGame(usual_edition().bees, 2), Keeper("radioactive-bees", players=2)
    for number, own in enumerate(cells, 1):
        game.play(next(move for move in game.moves() if move.cell == own[0] and set(game.cells(move)) == set(own)))
        if number not in (13, 14):
            match.photo(bees_photo(game))
    (question,) = match.now.questions
    answered = (match.now.after(each).state for each in match.now.answers(question))
    assert sorted(state.moves[-1].details["shape"] for state in answered) == ["angle", "line"]


@pytest.mark.parametrize("turn", range(6))
def test_two_like_tiles_that_a_turn_of_the_board_would_exchange_keep_their_colours(turn):
    game, match = BeesGame(usual_edition().bees, 2), Keeper("radioactive-bees", players=2)
    for placing, side in ((Placing("triangle", 0, (2, 0), 2), 0), (Placing("triangle", 0, (-2, 0), 5), turn)):
        game.play(placing)
        state = match.photo(bees_photo(game, turn=side))
    assert (state.details["colours"], match.now.alerts) == (list(COLOURS[:2]), [])


@pytest.mark.parametrize("forgotten", [{2}, {1, 4}, {2, 5}])
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_who_sits_first_shows_once_either_tile_is_seen_alone(forgotten, seed):
    def tiles(skipped):
        game, match = BeesGame(usual_edition().bees, 3), Keeper("radioactive-bees", players=3)
        for count, laid in zip(range(1, 10), bees_turns(game, Random(seed)), strict=False):
            if count not in skipped:
                match.photo(bees_photo(game, laid))
        return [(move.player, move.details["shape"], move.violations) for move in match.state.standing]

    assert tiles(forgotten) == tiles(())


def test_an_illegal_tile_is_flagged_and_taking_it_off_takes_it_back():
    game, match = BeesGame(usual_edition().bees, 2), Keeper("radioactive-bees")
    game.play(Placing("line", 0, (0, 0), 0))
    match.photo(first := bees_photo(game))
    game.push(Placing("triangle", 0, (1, 0), 0))
    assert [each.rule for each in match.photo(bees_photo(game)).moves[-1].violations] == ["gap"]
    state = match.photo(first)
    assert ([move.taken_back for move in state.moves], state.due) == ([False, True], 1)
    with pytest.raises(NothingMovedError):
        match.photo(bees_photo(game, game.layers.laid[:1], colours=("orange",)))  # the same, in other light


def test_one_photo_at_each_rounds_end_gives_the_rings():
    game, match = BeesGame(edition_of(SHORT).bees, 2), Keeper("radioactive-bees", edition=SHORT, colours=COLOURS[:2])
    rounds = 0
    for laid in bees_turns(game, Random(1)):
        if rounds < (rounds := len(game.ended)):
            with pytest.raises(WhichTileError):
                match.photo(bees_photo(game, laid))
            state = match.photo(bees_photo(game, laid), position=True)
    assert (state.finished, state.totals) == (True, [game.ring_points(0), game.ring_points(1)])


def test_anyone_may_start_a_round_of_bees_and_then_the_order_holds():
    match = Keeper("radioactive-bees", sides=[["a"], ["b"], ["c"]])
    assert match.enter(BeesTile("line", (0, 0), player=2)).due == 0
    with pytest.raises(IllegalMoveError, match="another player's turn"):
        match.enter(BeesTile("line", (0, 1), player=1))


def middle(cells):
    return np.mean([position(cell) for cell in cells], axis=0).tolist()


def rush_photo(sheet, turn=0, **fields):
    def corner(cell, side):
        return middle([cell, neighbour(cell, side - turn), neighbour(cell, side - turn + 1)])

    tiles = [
        {
            "cell": list(turned(cell, turn)),
            "center": middle([cell]),
            "corners": [corner(cell, side) for side in range(6)],
            "edges": [sheet.strokes.get(sides(cell)[(side - turn) % 6]) for side in range(6)],
            "signed": sheet.signed.get(cell),
            "colour": sheet.printed.get(cell),
        }
        for cell in sheet.cells
    ]
    return judge_again({"game": "beerush", "tiles": tiles, **fields})


def eager(rng, game):
    draws = [action for action in game.actions() if isinstance(action, Draw)]
    if not draws or rng.random() < 0.2:
        return rng.choice(game.actions())
    return min(draws, key=lambda draw: min(len(game.sheet.missing(cell)) for cell in draw.edge) + rng.random())


@pytest.mark.slow
def test_the_strokes_alone_give_the_winner_of_beerush():
    rng, match = Random(3), Keeper("beerush")
    game = RushGame(RUSH, COLOURS, rng)
    while game.step is not Step.OVER:
        game.play(action := eager(rng, game))
        if isinstance(action, Draw | Erase):
            state = match.photo(rush_photo(game.sheet, rng.randrange(6) if len(game.sheet.strokes) > 6 else 0))
    assert (state.winners, state.details["colours"]) == ([game.winner], list(COLOURS))
    assert not any(move.violations for move in state.moves)


def test_what_the_strokes_show_to_be_illegal_is_flagged():
    match, strokes = Keeper("beerush"), {sides((0, 0))[0]: "red", sides((3, 0))[1]: "blue"}
    match.photo(rush_photo(Sheet(RUSH.board, strokes)))
    match.photo(rush_photo(Sheet(RUSH.board, strokes := strokes | {sides((-3, 1))[2]: "red"})))
    del strokes[sides((0, 0))[0]]
    state = match.photo(rush_photo(Sheet(RUSH.board, strokes)))
    rules = [[each.rule for each in move.violations] for move in state.moves]
    assert rules == [[], [], ["not-touching"], ["starting-stroke"]]


RED, BLUE, GREEN = sides((0, 0)), sides((3, 0)), sides((-3, 1))


def rush_photos(*counts):
    """Each photo has so many strokes of red, of blue and of green."""
    match = Keeper("beerush", players=len(counts[0]))
    for name, each in enumerate(counts):
        own = zip(COLOURS, (RED, BLUE, GREEN), each, strict=False)
        strokes = {edge: pen for pen, edges, count in own for edge in edges[:count]}
        match.photo(rush_photo(Sheet(RUSH.board, strokes)), str(name))
    return match


def drew(state):
    return [(move.player, len(move.details["drawn"])) for move in state.standing]


def test_a_forgotten_photo_of_beerush_gives_both_moves_in_the_order_of_turns():
    match = rush_photos((1, 0, 0), (1, 1, 0), (1, 1, 1), (2, 1, 1), (2, 3, 1), (2, 4, 2), (3, 4, 4))
    assert (drew(match.state)[4:], match.now.alerts) == ([(1, 2), (1, 1), (2, 1), (0, 1), (2, 2)], [])


def test_where_two_pens_show_first_together_one_question_tells_who_started():
    match = rush_photos((1, 1))
    (question,) = match.now.questions
    seatings = [match.now.after(each).state.details["colours"] for each in match.now.answers(question)]
    assert sorted(seatings) == [["blue", "red"], ["red", "blue"]]


def test_a_late_answer_about_who_started_leaves_each_later_stroke_with_its_pen():
    match = rush_photos((1, 1), (2, 1), (2, 2), (3, 2))
    for answer in match.now.answers(match.now.questions[0]):
        state = match.now.after(answer).state
        pens = [state.details["colours"][move.player] for move in state.standing]
        assert (pens[2:], match.now.after(answer).alerts) == (["red", "blue", "red"], [])


def test_each_order_of_three_pens_that_show_first_together_is_an_answer():
    match = rush_photos((1, 1, 1)).now
    seatings = [tuple(match.after(each).state.details["colours"]) for each in match.answers(match.questions[0])]
    assert sorted(seatings) == sorted(permutations(COLOURS))


def visits(*cells):
    away = ({each: 3**0.5 * math.dist(position(each), position(cell)) for each in RUSH.board} for cell in cells)
    return tuple(frozenset(each.items()) for each in away)


@pytest.mark.parametrize(("cells", "first"), [([(0, 0), (1, 0)], "red"), ([(1, 0), (0, 0), (-3, 1)], "blue")])
def test_hands_that_came_close_together_give_the_likelier_order_and_leave_the_question(cells, first):
    match, strokes = Keeper("beerush"), {RED[0]: "red", sides((1, 0))[1]: "blue"}
    state = match.photo(rush_photo(Sheet(RUSH.board, strokes)), visits=visits(*cells))
    assert (state.details["colours"][0], len(match.now.questions)) == (first, 1)


def test_a_cameras_hands_tell_which_of_two_first_strokes_came_first():
    photo = rush_photo(Sheet(RUSH.board, {RED[0]: "red", BLUE[0]: "blue"}))
    for cells, colours in ((((0, 0), (3, 0)), ["red", "blue"]), (((3, 0), (0, 0)), ["blue", "red"])):
        match = Keeper("beerush")
        state = match.photo(photo, visits=visits(*cells))
        assert (state.details["colours"], match.now.alerts) == (colours, [])


@pytest.mark.parametrize(("pauses", "moves"), [(0, [(2, 2)]), (1, [(2, 1), (2, 1)])])
def test_two_strokes_of_one_pen_are_two_moves_where_a_hand_came_twice(pauses, moves):
    match = rush_photos((1, 0, 0), (1, 1, 0), (1, 1, 1), (2, 1, 1), (2, 2, 1))
    strokes = dict.fromkeys(RED[:2], "red") | dict.fromkeys(BLUE[:2], "blue") | dict.fromkeys(GREEN[:3], "green")
    assert drew(match.photo(rush_photo(Sheet(RUSH.board, strokes)), pauses=pauses))[5:] == moves


def test_a_players_own_card_comes_only_after_the_stroke_that_closed_a_cell():
    match = rush_photos((1, 0), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3), (4, 3))
    match.photo(
        rush_photo(Sheet(RUSH.board, strokes := dict.fromkeys(RED[:4], "red") | dict.fromkeys(BLUE[:4], "blue")))
    )
    match.photo(rush_photo(Sheet(RUSH.board, strokes := strokes | {RED[4]: "red"})))
    strokes |= {RED[5]: "red", sides((1, 0))[2]: "red"}
    match.photo(rush_photo(Sheet(RUSH.board, strokes, {(0, 0): "red"})))
    assert drew(match.state)[8:] == [(0, 1), (0, 1), (0, 1)]


def test_a_starting_stroke_is_never_taken_for_a_card():
    match = rush_photos((1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 2, 2))
    assert drew(match.state)[3:] == [(1, 1), (2, 1)]


def test_a_starting_stroke_in_a_pen_like_anothers_is_the_next_players_with_a_doubt():
    match = rush_photos((1, 0, 0), (1, 1, 0))
    move = match.photo(rush_photo(Sheet(RUSH.board, {RED[0]: "red", BLUE[0]: "blue", GREEN[0]: "blue"}))).moves[-1]
    assert (move.player, move.violations, [*map(code_of, move.doubts)]) == (2, (), ["whose-pen"])


def test_a_stroke_is_in_doubt_where_more_hands_came_than_it_took():
    match = rush_photos((1, 0), (1, 1))
    state = match.photo(rush_photo(Sheet(RUSH.board, dict.fromkeys(RED[:2], "red") | {BLUE[0]: "blue"})), pauses=1)
    assert [*map(code_of, state.moves[-1].doubts)] == ["two-moves"]


@pytest.mark.parametrize(
    ("faint", "choices", "then", "moves"),
    [
        (RED[1], ["red", None], {BLUE[2]: "blue"}, [[BLUE[2]]]),
        (RED[1], ["red", None], {}, [[RED[1]]]),
        (RED[1], [], {BLUE[2]: "blue"}, [[RED[1]], [BLUE[2]]]),
        (RED[5], ["red", None], {BLUE[2]: "blue"}, [[RED[5]], [BLUE[2]]]),
    ],
    ids=["a trace", "nothing else is new", "only its pen is unclear", "never erased"],
)
def test_a_faint_stroke_where_one_was_erased_is_its_trace_unless_it_is_all_that_is_new(faint, choices, then, moves):
    match = rush_photos((1, 0), (1, 1), (2, 1), (2, 2), (1, 2))
    doubt = {"code": "stroke", "center": middle(faint), "message": "In which pen?", "choices": choices}
    strokes = {RED[0]: "red", faint: "red"} | dict.fromkeys(BLUE[:2], "blue") | then
    new = match.photo(rush_photo(Sheet(RUSH.board, strokes), turn=2, doubts=[doubt])).standing[5:]
    assert sorted([tuple(map(tuple, edge)) for edge, _ in move.details["drawn"]] for move in new) == sorted(moves)
    assert all(move.doubts for move in new)


def test_the_print_of_a_blank_sheet_is_not_taken_for_a_game():
    doubts = [{"code": "stroke", "message": "Every stroke seems to be in one pen."}]
    with pytest.raises(WhichTileError, match="blank sheet"):
        Keeper("beerush").photo(rush_photo(Sheet(RUSH.board, dict.fromkeys(RED + BLUE, "black")), doubts=doubts))


def test_a_turn_that_is_missing_after_a_card_of_the_same_pen_may_be_one_of_its_strokes():
    opening = (1, 0, 0), (1, 1, 0), (1, 1, 1), (2, 1, 1), (2, 3, 1)
    assert not rush_photos(*opening, (2, 4, 1), (2, 4, 2)).now.alerts
    match = rush_photos(*opening, (2, 3, 2))
    (question,) = match.now.questions
    choices = [drew(match.now.after(each).state)[4:] for each in match.now.answers(question)]
    assert {*map(tuple, choices)} == {((1, 2), (2, 1)), ((1, 1), (1, 1), (2, 1))}
    answered = drew(match.answer(question, choices.index([(1, 1), (1, 1), (2, 1)])))
    strokes = dict.fromkeys(RED[:2], "red") | dict.fromkeys(BLUE[:3], "blue") | {GREEN[0]: "green"}
    assert (drew(match.reread("4", rush_photo(Sheet(RUSH.board, strokes)))), match.now.alerts) == (answered, [])
    match.undo()
    assert drew(match.undo())[4:] == [(1, 2)]


@pytest.mark.parametrize(("then", "doubts"), [((3, 3, 2), []), ((4, 3, 1), ["two-moves"])])
def test_a_turn_that_is_missing_after_an_erasure_may_have_drawn_a_stroke_that_was_erased(then, doubts):
    opening = (1, 0, 0), (1, 1, 0), (1, 1, 1), (2, 1, 1), (2, 2, 1), (2, 2, 2), (3, 2, 2), (3, 3, 2)
    erased = rush_photos(*opening, (3, 3, 1), then).state.moves[-2]
    assert (len(erased.details["erased"]), [*map(code_of, erased.doubts)]) == (1, doubts)


def test_a_card_that_a_camera_saw_is_doubted_once_two_turns_are_missing():
    match = rush_photos((1, 0, 0), (1, 1, 0), (1, 1, 1), (2, 1, 1), (2, 3, 1))
    match.now = match.now.after([Reread(entry=match.state.moves[-1].id, fields={"by": None})])
    strokes = dict.fromkeys(RED[:3], "red") | dict.fromkeys(BLUE[:3], "blue") | {GREEN[0]: "green"}
    card = match.photo(rush_photo(Sheet(RUSH.board, strokes))).moves[-2]
    assert ([*map(code_of, card.doubts)], match.now.questions) == (["two-moves"], [])


def test_an_erasure_that_a_camera_saw_straight_after_another_is_doubted():
    match = rush_photos(
        (1, 0, 0), (1, 1, 0), (1, 1, 1), (2, 1, 1), (2, 2, 1), (2, 2, 2), (3, 2, 2), (3, 3, 2), (3, 3, 1)
    )
    match.now = match.now.after([Reread(entry=match.state.moves[-1].id, fields={"by": None, "time": 9})])
    strokes = dict.fromkeys(RED[:2], "red") | dict.fromkeys(BLUE[:3], "blue") | {GREEN[0]: "green"}
    assert [*map(code_of, match.photo(rush_photo(Sheet(RUSH.board, strokes))).moves[-2].doubts)] == ["two-moves"]


def test_the_colours_that_decide_beerush_are_those_of_the_last_signatures_photo():
    cells, match = [(0, 0), (1, 0), (2, 0)], Keeper("beerush", players=2)
    strokes = dict.fromkeys(chain(*map(sides, cells)), "red") | {GREEN[0]: "blue"}
    merged, true = dict.fromkeys(RUSH.board, "green"), dict.fromkeys(RUSH.board, "green") | {(2, 0): "yellow"}
    match.photo(rush_photo(Sheet(RUSH.board, strokes, dict.fromkeys(cells[:2], "red"), merged)))
    state = match.photo(rush_photo(Sheet(RUSH.board, strokes, dict.fromkeys(cells, "red"), true)))
    assert (sorted(state.totals), state.finished) == ([0, 3], False)


def test_a_corrected_photo_of_beerush_may_show_a_move_fewer_or_one_more():
    fewer, more = rush_photos((1, 0), (1, 1), (2, 2)), rush_photos((1, 0), (1, 1), (2, 1))
    strokes = dict.fromkeys(RED[:2], "red") | {BLUE[0]: "blue"}
    assert drew(fewer.reread("2", rush_photo(Sheet(RUSH.board, strokes)))) == [(0, 1), (1, 1), (0, 1)]
    more.reread("2", rush_photo(Sheet(RUSH.board, strokes | {BLUE[1]: "blue"})))
    assert drew(more.state) == [(0, 1), (1, 1), (0, 2)]


def tap(action):
    name = {Draw: "draw", Erase: "erase", Give: "give", TurnUp: "turn-up", Swap: "swap"}.get(type(action), "look")
    return RushAction(name, **vars(action))


@pytest.mark.slow
def test_phones_are_the_deck_for_a_whole_game_with_strokes_from_taps_and_photos():
    rng, match = Random(1), Keeper("beerush", deck=True, players=3, clockwise=False)
    game, looks = RushGame(RUSH, COLOURS, Random(match.now.setup.seed), clockwise=False), 0
    while game.step is not Step.OVER:
        actor, seen = game.actor, game.in_sight()
        game.play(action := eager(rng, game))
        by_photo = isinstance(action, Draw | Erase) and rng.random() < 0.3
        state = match.photo(rush_photo(game.sheet)) if by_photo else match.enter(tap(action))
        assert state.moves[-1].player == actor
        if tap(action).action == "look":
            shown = [match.now.record.secrets(match.now, player)["looked"] for player in range(3)]
            looks += 1
            assert shown[actor]["top"]["strokes"] == seen[1].strokes
    assert (state.winners, looks > 0) == ([game.winner], True)
    assert not any(move.violations for move in state.moves)


def test_a_stroke_that_comes_before_its_card_is_flagged_only_until_the_card_is_tapped():
    match, strokes = Keeper("beerush", deck=True, players=2), {}
    for cell, side, pen in (((0, 0), 0, "red"), ((3, 0), 1, "blue"), ((0, 0), 1, "red"), ((3, 0), 2, "blue")):
        state = match.photo(rush_photo(Sheet(RUSH.board, strokes := strokes | {sides(cell)[side]: pen})))
    assert [each.rule for each in state.moves[-1].violations] == ["out-of-turn"]
    state = match.enter(RushAction("give", rival=1))
    assert (state.due, any(move.violations for move in state.moves)) == (1, False)


def test_closing_a_signed_cell_by_hand_settles_its_doubt():
    strokes, doubts = (
        dict.fromkeys(sides((0, 0)), "red"),
        [{"code": "signed", "center": [0, 0], "message": SIGNED_OPEN}],
    )
    assert rush_photo(Sheet(RUSH.board, strokes, {(0, 0): "red"}), doubts=doubts).sure
    del strokes[sides((0, 0))[0]]
    assert not rush_photo(Sheet(RUSH.board, strokes, {(0, 0): "red"}), doubts=doubts).sure


def test_a_new_games_first_photo_is_not_held_against_the_last_game():
    old = dict.fromkeys(sides((0, 0)), "red") | dict.fromkeys(sides((2, 1)), "blue")
    last, first = rush_photo(Sheet(RUSH.board, old)), rush_photo(Sheet(RUSH.board, {sides((-3, 0))[3]: "red"}))
    change = sheet_change(last, first)
    assert (change.change, change.erased, change.violations) == ("unexplained", (), ())
    (match := Keeper("beerush")).photo(last)
    with pytest.raises(WhichTileError, match="another sheet"):
        match.photo(first)


@pytest.mark.parametrize("seen_as", [("red", "red"), ("blue", "green")])
def test_a_pen_that_looks_like_another_or_like_two_is_a_doubt_and_rewrites_nothing(seen_as):
    red, blue = sides((0, 0)), sides((3, 0))
    match = Keeper("beerush", players=2, colours=["red", "blue"])
    match.photo(rush_photo(Sheet(RUSH.board, dict.fromkeys(red[:3], "red") | {blue[0]: "blue"})))
    later = dict.fromkeys(red[:3], "red") | dict(zip(blue, seen_as, strict=False))
    move = match.photo(rush_photo(Sheet(RUSH.board, later))).moves[-1]
    assert (move.player, len(move.details["drawn"]), move.details["erased"], move.violations) == (1, 1, [], ())
    assert move.doubts
