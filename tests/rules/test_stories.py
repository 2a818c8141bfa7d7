"""From the photos that people really take, with some forgotten and some twice, to the moves between them."""

from contextlib import suppress
from random import Random

import pytest
from builders import typed
from matches import Keeper

from hivesight_datasets.scene import layouts
from hivesight_datasets.video.demo import random_hive
from hivesight_rules.codec import judge_again
from hivesight_rules.corrections import Draft
from hivesight_rules.errors import BadRequestError, NotFoundError
from hivesight_rules.hexgrid import turned
from hivesight_rules.hive.entries import HivePlay
from hivesight_rules.hive.game import HiveGame
from hivesight_rules.hive.naming import by_play
from hivesight_rules.honeycombs.big import BigGame
from hivesight_rules.honeycombs.big_entries import BigTurn
from hivesight_rules.honeycombs.comb import Power, Symbol, Tile
from hivesight_rules.honeycombs.seats import Play, credits
from hivesight_rules.match.record import NothingMovedError, WhichTileError
from hivesight_rules.match.stories import ORDER, WHICH
from hivesight_rules.overlay import Overlay, overlays

SIDES = [["North"], ["South"]]


def big_game(seed, count=14):
    """The tiles in the order of play, and each turn's player and points."""
    tiles = [(t.cell, Tile(tuple(map(Symbol, t.edges)))) for t in layouts.comb(Random(seed), count, 0, powers=0)]
    game = BigGame(2, dict(tiles[:1]))
    return tiles, [(game.due, game.place(game.due, cell, tile).points) for cell, tile in tiles[1:]]


def comb_photo(tiles, turn=0):
    """From another side, and with other names for the symbols."""
    over, plain = Overlay(turn, (turn, 2)), [symbol for symbol in Symbol if symbol != "bee"]
    names = dict(zip(plain, plain[turn % 5 :] + plain[: turn % 5], strict=True))
    comb = {
        over(cell): Tile(over.sides(tuple(names.get(s, s) for s in tile.edges)), tile.power) for cell, tile in tiles
    }
    document = typed(comb, mode="big")
    for tile in document["boards"][0]["tiles"]:
        tile["center"] = [100 * part for part in tile["cell"]]
    return judge_again(document)


def hive_photo(stacks, turn=0, doubts=()):
    over = Overlay(turn, (1, turn))
    tiles = [{"cell": [*over(cell)], "piece": stack[-1][:2], "height": len(stack)} for cell, stack in stacks.items()]
    return judge_again({"game": "hive", "tiles": tiles, "doubts": list(doubts)})


def turns(state):
    return [(move.player, move.points) for move in state.standing]


def played(state):
    return [(move.details["uhp"].split()[0], *(each.rule for each in move.violations)) for move in state.standing]


def test_every_way_to_lay_one_board_on_another_is_found():
    cells, onto = [(0, 0), (1, 0), (1, 1)], {(q, r) for q in range(3) for r in range(2)}
    ways = [Overlay(turn, (q, r)) for turn in range(6) for q in range(-5, 6) for r in range(-5, 6)]
    for spare in (0, 1, 2):
        assert set(overlays(cells, onto, spare)) == {w for w in ways if sum(w(c) not in onto for c in cells) <= spare}
    assert Overlay(2, (0, 0))((1, 0)) == turned((1, 0), 2)


@pytest.mark.parametrize("seed", range(8))
def test_a_forgotten_photo_costs_one_question_at_most_and_a_repeated_one_nothing(seed):
    rng, (tiles, truth), match = Random(seed), big_game(seed), Keeper(mode="big", sides=SIDES)
    forgotten = {2, 6, 11}
    for count in sorted(set(range(2, len(tiles) + 1)) - forgotten):
        # The players follow the page, which names whoever it takes to be due.
        match.photo(comb_photo(tiles[:count], rng.randrange(6)), player=match.state.due)
        with pytest.raises(NothingMovedError):
            match.photo(comb_photo(tiles[:count], rng.randrange(6)))
        assert len(match.now.questions) <= (count - 1 in forgotten)
        for question in match.now.questions:
            choices = [turns(match.now.after(each).state) for each in match.now.answers(question)]
            match.answer(question, choices.index(truth[: count - 1]))
    assert (turns(match.state), match.now.alerts) == (truth, [])


def test_the_player_who_is_named_is_believed_where_a_turn_was_lost_unseen():
    tiles, match = big_game(1)[0], Keeper(mode="big", sides=[*SIDES, ["East"]])
    match.photo(comb_photo(tiles[:1]))
    match.photo(comb_photo(tiles[:2]), player=0)
    match.photo(comb_photo(tiles[:4], 1), player=0)
    (question,) = match.now.questions
    stories = [turns(match.now.after(each).state) for each in match.now.answers(question)]
    assert {tuple(player for player, points in story if points) for story in stories} == {(0, 2, 0), (0, 1, 0)}
    assert {tuple(player for player, _ in story) for story in stories} == {(0, 1, 2, 0)}


@pytest.mark.parametrize(("count", "joined"), [(1, False), (3, False), (5, False), (6, True)])
def test_a_first_photo_whose_turns_are_not_counted_says_that_the_game_was_joined(count, joined):
    tiles, match = big_game(1)[0], Keeper(mode="big", sides=SIDES)
    match.photo(comb_photo(tiles[:count]))
    assert match.photo(comb_photo(tiles[: count + 1])).details["joined"] is joined


def test_a_mismatch_that_no_photo_showed_is_a_lost_turn():
    (tiles, truth), match = big_game(1), Keeper(mode="big", sides=SIDES)
    match.photo(comb_photo(tiles[:2]), player=0)
    state = match.photo(comb_photo(tiles[:3], 1), player=0, turn="ordinary")
    assert (turns(state), state.due, match.now.alerts) == ([(0, truth[0][1]), (1, 0), (0, truth[1][1])], 1, [])
    assert turns(match.undo()) == truth[:1]


def powered(tiles, at, power):
    return [(cell, Tile(tile.edges, power if number == at else None)) for number, (cell, tile) in enumerate(tiles)]


def test_after_a_forgotten_photo_an_arrow_may_have_been_a_bonus_turn_before_a_lost_one():
    tiles, match = powered(big_game(1)[0], 2, Power.EXTRA), Keeper(mode="big", sides=[*SIDES, ["East"]])
    match.photo(comb_photo(tiles[:2]), player=0)
    state = match.photo(comb_photo(tiles[:4], 1), player=2)
    assert [player for player, _ in turns(state)] == [0, 1, 2]
    (question,) = match.now.questions
    stories = [turns(match.now.after(each).state) for each in match.now.answers(question)]
    assert [(0, True), (0, True), (1, False), (2, True)] in [[(who, bool(n)) for who, n in each] for each in stories]


def test_a_turn_that_was_lost_beside_a_robber_may_have_been_before_it():
    tiles, match = powered(big_game(1)[0], 2, Power.STEAL), Keeper(mode="big", sides=[*SIDES, ["East"]])
    match.photo(comb_photo(tiles[:2]), player=0)
    match.photo(comb_photo(tiles[:3]), player=0)
    last = match.photo(comb_photo(tiles[:4]), player=0, turn="ordinary").moves[-1]
    assert match.now.alerts == [last.id]
    assert not match.edit(last.id, {}).moves[-1].doubts


@pytest.mark.parametrize("thief", [0, 2])
def test_every_way_that_three_unseen_tiles_with_a_robber_can_have_gone_is_a_choice(thief):
    tiles, match = powered(big_game(3)[0], 2, Power.STEAL), Keeper(mode="big", sides=[*SIDES, ["East"]])
    game = BigGame(3, tiles[0][1])
    truth = [(who, game.place(who, *tile).points) for who, tile in zip((0, thief, 2, 0), tiles[1:], strict=False)]
    match.photo(comb_photo(tiles[:2]), player=0)
    match.photo(comb_photo(tiles[:5], 1), player=0)
    (question,) = match.now.questions
    assert truth in [turns(match.now.after(each).state) for each in match.now.answers(question)]


def test_an_answer_ends_no_doubt_where_the_likely_orders_are_too_many_to_list():
    tiles, match = big_game(1, 22)[0], Keeper(mode="big", sides=SIDES)
    match.photo(comb_photo(tiles[:12]), position=True)
    match.photo(comb_photo(tiles[:18], 1))
    (question,) = match.now.questions
    match.answer(question, 0)
    assert (match.now.questions, len(match.now.alerts)) == ([], 6)


@pytest.mark.parametrize("choice", [0, 1])
def test_an_answer_about_the_order_ends_no_doubt_about_a_tile(choice):
    tiles, match = powered(big_game(3)[0], 2, Power.STEAL), Keeper(mode="big", sides=[*SIDES, ["East"]])
    match.photo(comb_photo(tiles[:2]), player=0)
    photo, message = comb_photo(tiles[:5]).to_dict(), "It is unclear whether this tile is joined on."
    doubt = {"code": "crooked", "message": message, "center": photo["boards"][0]["tiles"][-1]["center"]}
    match.photo(judge_again(photo | {"doubts": [doubt]}), player=0)
    (question,) = match.now.questions
    match.answer(question, choice)
    assert {doubt for move in match.state.standing for doubt in move.doubts} == {message}


def test_an_arrow_that_is_laid_in_turn_by_a_thief_may_have_been_a_bonus():
    tiles, match = powered(big_game(1)[0], 2, Power.STEAL), Keeper(mode="big", sides=SIDES)
    tiles[3] = tiles[3][0], Tile(tiles[3][1].edges, Power.EXTRA)
    for count in (2, 3, 4, 5):
        match.photo(comb_photo(tiles[:count]), player=0)
    assert [player for player, _ in turns(match.state)] == [0] * 4


def test_a_tile_out_of_turn_whose_power_is_unclear_may_be_a_robber_and_keeps_its_doubt():
    (tiles, truth), match = big_game(1), Keeper(mode="big", sides=SIDES)
    match.photo(comb_photo(tiles[:2]), player=0)
    doubt = {"code": "power", "message": "This tile's power is unclear.", "choices": ["none", "steal"]}
    state = match.photo(judge_again(comb_photo(tiles[:3]).to_dict() | {"doubts": [doubt]}), player=0)
    assert turns(state) == [(0, truth[0][1]), (0, truth[1][1])]
    assert (state.moves[-1].details["turn"], state.moves[-1].doubts) == ("stolen", (doubt["message"],))


def asking():
    """A match with a question: a tile of 8 points, and one of 2 that does not touch it."""
    seed, at = next(
        (seed, at)
        for seed in range(50)
        for at, turn in enumerate(big_game(seed)[1][:-1])
        if (turn[1], big_game(seed)[1][at + 1][1]) == (8, 2)
    )
    tiles, match = big_game(seed)[0], Keeper(mode="big", sides=SIDES)
    match.photo(comb_photo(tiles[: at + 1]), position=True)
    match.photo(last := comb_photo(tiles[: at + 3], 1), "last")
    return match, last


def test_an_answer_is_one_act_that_outlasts_a_correction_and_can_be_undone():
    match, photo = asking()
    (question,), guess = match.now.questions, match.state.totals
    assert sorted(guess) == [2, 8]
    for choice in (-1, 2):
        with pytest.raises(BadRequestError):
            match.answer(question, choice)
    assert (match.answer(question, 1).totals, match.now.questions) == (guess[::-1], [])
    with pytest.raises(NotFoundError):
        match.answer(question, 0)
    assert match.now.after(match.now.reread("last", photo)).state.totals == guess[::-1]
    assert (match.undo().totals, match.now.questions) == (guess, [question])


def test_a_mismatch_that_is_photographed_twice_spends_one_turn():
    tiles, match = big_game(1)[0], Keeper(mode="big", sides=SIDES)
    plain = dict.fromkeys([(0, 0), (1, 0)], Tile((Symbol.JAR,) * 3 + (Symbol.JAR, Symbol.BEAR, Symbol.HIVE)))
    match.photo(comb_photo(plain.items()))
    wrong = plain | {(2, 0): Tile((Symbol.FLOWER,) * 6)}
    assert turns(match.photo(comb_photo(wrong.items(), 1))) == [(0, 1), (1, 0)]
    for table in (wrong, plain):
        with pytest.raises(NothingMovedError):
            match.photo(comb_photo(table.items(), 2))
    with pytest.raises(WhichTileError, match="not the comb"):
        match.photo(comb_photo(tiles))


def test_the_last_tile_may_be_taken_back_and_typed_turns_are_not_counted_again():
    (tiles, truth), match = big_game(3), Keeper(mode="big", sides=SIDES)
    for count in (2, 3, 4, 5, 4):
        match.photo(comb_photo(tiles[:count], count))
    assert turns(match.state) == truth[:3]
    match.enter(BigTurn(truth[3][1]))
    assert turns(match.photo(comb_photo(tiles[:6]))) == truth[:5]


@pytest.mark.parametrize("seed", range(5))
def test_hive_by_photos_with_some_forgotten_and_some_twice(seed):
    rng, record, game, match = Random(seed), random_hive(Random(seed), 24), HiveGame(), Keeper("hive")
    for number, move in enumerate(record.history, 1):
        game.push(move)
        if number > 1 and (
            number % 5 or (len(record.history[number].start or ()) and record.history[number].end == move.end)
        ):
            for _ in range(1 + (number % 7 == 0)):
                with suppress(NothingMovedError):
                    match.photo(hive_photo(game.stacks, rng.randrange(6)))
    assert [piece[:2] for piece, *_ in played(match.state)] == [move.piece[:2] for move in record.history]
    assert not any(move.violations for move in match.state.moves)


OPENING = {(0, 0): ["wQ"], (1, 0): ["bQ"], (-1, 0): ["wA"], (2, 0): ["bS"]}


def test_an_order_that_was_answered_with_the_wrong_colour_first_is_a_doubt_again():
    match, pair = Keeper("hive"), {(0, 0): ["wG"], (1, 0): ["bB"]}
    six = pair | {(-1, 0): ["wA"], (-1, 1): ["wS"], (2, 0): ["bA"], (2, -1): ["bS"]}
    match.photo(hive_photo(pair))
    match.photo(hive_photo(six))
    match.answer(*match.now.questions, 0)
    assert match.now.alerts == []
    state = match.photo(hive_photo(six | {(3, 0): ["bQ"]}))
    assert (played(state)[0], state.standing[2].doubts) == (("wB1",), (ORDER,))


def opened():
    match = Keeper("hive")
    for count in (2, 3, 4):
        match.photo(hive_photo(dict(list(OPENING.items())[:count])))
    return match


def ant_on(cell):
    return {at: stack for at, stack in OPENING.items() if stack != ["wA"]} | {cell: ["wA"]}


@pytest.mark.parametrize(
    ("wrong", "right", "moves"),
    [
        (OPENING | {(1, -1): ["wG"]}, OPENING, []),
        (OPENING | {(1, -1): ["wG"]}, OPENING | {(-1, 1): ["wG"]}, [("wG1",)]),
        (OPENING | {(1, -1): ["wG"]}, ant_on((3, 0)), [("wA1",)]),
        (OPENING | {(-2, 0): ["wQ"]}, OPENING | {(-2, 0): ["wB"]}, [("wB1",)]),
        (ant_on((0, 0)) | {(0, 0): ["wQ", "wA"]}, OPENING, []),
        (ant_on((0, 0)) | {(0, 0): ["wQ", "wA"]}, ant_on((3, 0)), [("wA1",)]),
    ],
)
def test_an_illegal_move_that_is_put_right_on_the_table_is_taken_back(wrong, right, moves):
    match = opened()
    assert match.photo(hive_photo(wrong, 1)).moves[-1].violations
    assert played(match.photo(hive_photo(right, 2)))[4:] == moves


@pytest.mark.parametrize("ways", ["tpp", "ttp", "tpt", "-pp", "-pt", "--p", "t-p"])
@pytest.mark.parametrize("second", ["S", "G"])
def test_black_may_start_by_typed_moves_and_photos_in_any_mix(ways, second):
    pieces = [((0, 0), "bS"), ((1, 0), "w" + second), ((-1, 0), "bA"), ((2, 0), "wQ")]
    written, match = ["wS1", f"b{second}1 wS1-", "wA1 -wS1"], Keeper("hive")
    for count, way in enumerate(ways + "p", 1):
        if way == "t" and ways[:2] == "-p":  # until a third piece shows it, white is taken to have started
            match.undo()
            match.photo(hive_photo({cell: [piece] for cell, piece in pieces[:2]}), player=1)
        if way == "t":
            with suppress(BadRequestError):
                match.enter(HivePlay(written[count - 1] if "p" not in ways[:count] else opposite(match)))
        elif way == "p":
            match.photo(hive_photo({cell: [piece] for cell, piece in pieces[:count]}))
    assert played(match.state) == [("wS1",), (f"b{second}1",), ("wA1",), ("bQ",)]
    assert match.state.details["colours"] == ["black", "white"]


def opposite(match):
    """White's ant, in line with the first two pieces, however the photo has turned them."""
    (q, r), (to_q, to_r) = (move.details["cell"] for move in match.state.moves)
    marks = {(1, 0): "{}-", (0, 1): "{}\\", (-1, 1): "/{}", (-1, 0): "-{}", (0, -1): "\\{}", (1, -1): "{}/"}
    return "wA1 " + marks[q - to_q, r - to_r].format("wS1")


def test_a_later_photo_names_a_piece_that_was_a_guess():
    match, doubt = opened(), {"code": "piece", "message": "Hard to read."}
    assert match.photo(hive_photo(OPENING | {(-2, 0): ["wG"]}, doubts=[doubt])).moves[-1].doubts
    state = match.photo(hive_photo(OPENING | {(-2, 0): ["wB"], (3, 0): ["bA"]}))
    assert (played(state)[4:], match.now.alerts) == ([("wB1",), ("bA1",)], [])


def unclear(stacks, cell, *choices, code="piece"):
    """A photo in which one piece is hard to read, or its height."""
    tiles = [
        {"cell": [*at], "piece": stack[-1], "center": [100 * at[0] + 50 * at[1], 87 * at[1]], "confidence": 0.9}
        | {"height": len(stack)}
        for at, stack in stacks.items()
    ]
    for tile in tiles:
        tile["corners"] = [[tile["center"][0] + x, tile["center"][1] + y] for x, y in CORNERS]
    centre = tiles[list(stacks).index(cell)]["center"]
    read = stacks[cell][-1] if code == "piece" else len(stacks[cell])
    doubt = {"code": code, "message": "Hard to read.", "center": centre, "choices": [read, *choices]}
    return judge_again({"game": "hive", "tiles": tiles, "doubts": [doubt]})


CORNERS = (50, 29), (0, 58), (-50, 29), (-50, -29), (0, -58), (50, -29)


def test_how_a_piece_moves_settles_what_no_photo_can_read():
    match, placed = opened(), OPENING | {(-2, 0): ["wB"]}
    assert match.photo(unclear(placed, (-2, 0), "wG")).moves[-1].provisional
    match.photo(unclear(placed | {(3, 0): ["bA"]}, (-2, 0), "wG"))
    state = match.photo(unclear(OPENING | {(3, 0): ["bA"], (4, 0): ["wB"]}, (4, 0), "wG"))
    assert (played(state)[4:], match.now.alerts) == ([("wG1",), ("bA1",), ("wG1",)], [])


def test_the_box_names_an_unclear_piece_and_a_clear_one_stays_as_it_was_read():
    second = OPENING | {(-2, 0): ["wQ"]}
    assert played(opened().photo(unclear(second, (-2, 0), "wG")))[-1] == ("wG1",)
    assert played(opened().photo(hive_photo(second)))[-1] == ("wQ2", "too-many")


def test_a_corrected_piece_outweighs_the_photos_that_came_after_it():
    match, placed = opened(), OPENING | {(-2, 0): ["wB"]}
    match.photo(photo := unclear(placed, (-2, 0), "wG"), "first")
    match.photo(hive_photo(placed | {(3, 0): ["bA"]}))
    (draft := Draft(photo, lambda _: [])).change([tile.cell for tile in photo.tiles].index((-2, 0)), piece="wS")
    assert played(match.reread("first", draft.judged()))[4:] == [("wS1",), ("bA1",)]


def test_black_may_have_started_where_every_photo_so_far_had_two_new_pieces():
    match, line = Keeper("hive"), [(0, "bS"), (1, "wG"), (-1, "bA"), (2, "wQ"), (-2, "bQ")]
    photos = {str(count): hive_photo({(q, 0): [piece] for q, piece in line[:count]}) for count in (2, 4, 5)}
    for name, photo in photos.items():
        match.photo(photo, name)
    for name, photo in photos.items():  # which stays so when a photo is read again
        state = match.reread(name, photo)
    assert (played(state), match.now.alerts) == ([("wS1",), ("bG1",), ("wA1",), ("bQ",), ("wQ",)], [])


def test_a_piece_that_lay_under_a_stack_when_photos_began_is_named_once_it_shows():
    match = Keeper("hive")
    match.photo(hive_photo(OPENING | {(-1, 0): ["??", "wB"]}))
    state = match.photo(hive_photo(OPENING | {(-2, 0): ["wB"]}))
    assert sorted(label.piece for label in state.labels.values()) == ["bQ", "bS", "wA", "wB", "wQ"]


@pytest.mark.parametrize(
    ("stacks", "moves"), [(OPENING, ["wQ", "bQ", "wA1", "bS1"]), (OPENING | {(-1, 0): ["bA"], (2, 0): ["wS"]}, [])]
)
def test_a_first_photo_of_four_pieces_is_the_opening_if_it_can_be_one(stacks, moves):
    state = Keeper("hive").photo(hive_photo(stacks))
    assert ([piece for piece, *_ in played(state)], state.details["joined"]) == (moves, not moves)


def test_a_first_pair_is_the_opening_though_one_piece_may_be_a_stack():
    photo = unclear({(0, 0): ["wQ"], (1, 0): ["??", "bB"]}, (1, 0), 1, code="height")
    state = Keeper("hive").photo(photo)
    assert (played(state), state.details["joined"]) == ([("wQ",), ("bB1",)], False)


def test_whoever_lays_first_in_a_joined_game_is_player_0_though_no_hand_showed():
    plays = [Play(None, bearing, glimpsed=True) for bearing in (None, 90, -90, 90, -90)]
    assert [credit.player for credit in credits(plays, 2, joined=True)[0]] == [0, 1, 0, 1, 0]


def test_the_hands_after_an_unseen_arrow_tell_whose_it_was_but_a_robber_stays_a_guess():
    def third(power, *later):
        plays = [Play(None, 0), Play(None, 120), Play(power, None), *(Play(None, bearing) for bearing in later)]
        credit = credits(plays, 3)[0][2]
        return credit.player, credit.guessed

    assert (third(Power.EXTRA, 240, 0), third(Power.EXTRA, 0, 120, 240)) == ((1, False), (2, False))
    assert third(Power.EXTRA)[1] and third(Power.STEAL, 0, 120, 240) == (2, True)


@pytest.mark.parametrize(("sources", "thief"), [((90, -90), 1), ((0, 0), 0)])
def test_where_a_tile_was_taken_from_tells_its_player_unless_all_come_from_one_stock(sources, thief):
    plays = [Play(None, (90, -90)[at % 2], source=sources[at % 2]) for at in range(4)]
    assert credits([*plays, Play(Power.STEAL, None, source=sources[1])], 2)[0][-1].player == thief


def test_a_robber_with_no_hand_is_a_guess_though_it_seems_to_come_from_the_side_whose_turn_it_is():
    plays = [Play(None, (90, -90)[at % 2], source=(90, -90)[at % 2]) for at in range(4)]
    lasts = (credits([*plays, Play(power, None, source=90)], 2)[0][-1] for power in (Power.STEAL, None))
    assert [(last.player, last.guessed) for last in lasts] == [(0, True), (0, False)]


def test_a_first_hand_that_was_only_glimpsed_may_have_been_the_next_players():
    plays = [Play(None, bearing, glimpsed=True) for bearing in (120, 120, 240, 0, 120, 240, 0)]
    found = credits(plays, 3)[0]
    assert [credit.player for credit in found] == [0, 1, 2, 0, 1, 2, 0] and found[0].guessed


@pytest.mark.parametrize("glimpsed", [False, True])
def test_a_robbery_by_a_hand_that_was_only_glimpsed_is_a_guess(glimpsed):
    hands = [(None, 0), (None, 120), (Power.STEAL, 120), (None, 0), (None, 120), (None, 240)]
    credit = credits([Play(*hand, glimpsed=glimpsed) for hand in hands], 3)[0][2]
    assert (credit.player, credit.guessed) == (1, glimpsed)


def test_an_unseen_arrow_stays_a_guess_where_the_seats_hang_on_it():
    plays = [Play(None, None), Play(Power.EXTRA, None), *(Play(None, bearing) for bearing in (90, -90, 90, -90))]
    assert credits(plays, 2)[0][1].guessed


@pytest.mark.parametrize(
    ("first", "second", "guessed"), [(None, Power.EXTRA, [1]), (0, Power.EXTRA, []), (None, None, [])]
)
def test_an_arrow_after_a_first_tile_that_nobody_was_seen_to_lay_may_be_that_players_or_not(first, second, guessed):
    plays = [Play(None, first), Play(second, 120), *(Play(None, bearing) for bearing in (240, 0, 120, 240))]
    assert [at for at, credit in enumerate(credits(plays, 3)[0]) if credit.guessed] == guessed


def test_a_mosquito_may_move_beside_a_piece_that_has_no_name_yet():
    costs = by_play([(1, (0, 0)), (2, (1, 0)), (2, (0, 1))], {2: "wM"})
    assert costs[2]["Q"] == 0 < costs[2]["G"]


def test_a_piece_that_moved_twice_unseen_accuses_nobody():
    match = opened()
    match.photo(hive_photo(OPENING | {(-2, 0): ["wG"], (3, 0): ["bA"]}))
    state = match.photo(hive_photo(OPENING | {(-2, 0): ["wG"], (3, 0): ["bA"], (4, 0): ["bB"], (1, 1): ["wA"]}))
    assert (played(state)[6:], len(match.now.questions)) == ([("wA2",), ("bB1",), ("wA2",)], 1)


def test_two_pieces_that_each_moved_twice_unseen_accuse_nobody():
    match, placed = opened(), OPENING | {(-2, 0): ["wB"], (3, 0): ["bB"]}
    match.photo(hive_photo(placed))
    state = match.photo(hive_photo(OPENING | {(0, -1): ["wB"], (1, 1): ["bB"]}))
    assert played(state)[6:] == [("wB1",), ("bB1",)] * 2
    assert all(move.doubts for move in state.moves[6:])


def test_the_only_legal_way_by_a_stop_that_no_photo_showed_is_still_in_doubt():
    match = opened()
    state = match.photo(hive_photo(OPENING | {(3, 0): ["bA"], (4, 0): ["bG"], (1, 1): ["wS"]}))
    assert (played(state)[4:], match.now.questions) == ([("wS1",), ("bA1",), ("wS1",), ("bG1",)], [])
    assert state.moves[4].doubts == (WHICH,)


def test_which_of_two_twins_went_where_is_a_question_since_no_later_look_can_tell():
    match, stay = opened(), {(0, 0): ["wQ"], (1, 0): ["bQ"], (2, 0): ["bS"], (3, 0): ["bG"], (4, 0): ["bB"]}
    for move in ("wA2 \\wQ", "bG1 bS1-"):
        match.enter(HivePlay(move))
    match.photo(hive_photo(stay | {(1, 1): ["wA"], (2, -1): ["wA"]}))
    (question,) = match.now.questions
    answered = (match.now.after(each).state for each in match.now.answers(question))
    told = {(*played(state)[6], state.moves[6].details["cell"], *state.moves[6].doubts) for state in answered}
    q, r = match.state.moves[0].details["cell"]  # the white queen's
    assert told == {(ant, cell) for ant in ("wA1", "wA2") for cell in ((q + 1, r + 1), (q + 2, r - 1))}


def test_a_beetle_may_have_been_placed_and_have_climbed_between_two_photos():
    state = opened().photo(hive_photo(OPENING | {(-1, 0): ["wA", "wB"], (3, 0): ["bA"]}))
    assert played(state)[4:] == [("wB1",), ("bA1",), ("wB1",)]


def test_two_beetles_may_have_climbed_one_piece_between_two_photos():
    match = opened()
    match.photo(hive_photo(OPENING | {(0, -1): ["wB"], (2, -1): ["bB"]}))
    match.photo(hive_photo(OPENING | {(1, -1): ["wB"], (2, -1): ["bB"]}))
    state = match.photo(hive_photo(OPENING | {(1, 0): ["bQ", "bB", "wB"]}))
    assert (played(state)[7:], match.now.alerts) == ([("bB1",), ("wB1",)], [])


def test_a_beetle_that_has_gone_is_on_its_twin_whose_stack_may_be_higher():
    match, ants = opened(), {(3, 0): ["bA"], (4, 0): ["bA"], (5, 0): ["bA"]}
    for move in ("wB1 \\wQ", "bA1 bS1-", "wB2 -wB1", "bA2 bA1-", "wB1 wA1", "bA3 bA2-"):
        match.enter(HivePlay(move))
    state = match.photo(unclear(OPENING | ants | {(-1, 0): ["wA", "wB"]}, (-1, 0), 3, code="height"))
    assert played(state)[10:] == [("wB2",)]


def test_five_moves_are_found_where_so_few_pieces_have_stayed_that_the_photo_fits_many_ways():
    match = Keeper("hive")
    moves = r"wP;bQ wP-;wQ /wP;bA1 bQ/;wA1 \wP;bA1 -wA1;wM wQ\;bB1 bQ\;wA2 -wQ;bB1 bQ"
    for move in moves.split(";"):
        match.enter(HivePlay(move))
    stayed = {(0, 0): ["wP"], (0, -1): ["wA"], (-2, 1): ["wA"]}
    moved = {(0, 1): ["wM", "bB"], (-1, 0): ["bQ"], (-2, 2): ["bA"], (1, -1): ["wQ"]}
    assert played(match.photo(hive_photo(stayed | moved)))[10:] == [("wM",), ("bB1",), ("bQ",), ("bA1",), ("wQ",)]


def test_a_move_that_is_put_right_hides_no_later_one():
    match = opened()
    match.photo(hive_photo(ant_on((3, 0))))
    state = match.photo(hive_photo(ant_on((-1, 1)) | {(3, -1): ["bG"]}, 1))
    assert (len(state.table), [move.violations for move in state.standing if move.violations]) == (5, [])


def test_a_move_that_is_saved_unchanged_is_no_longer_in_doubt():
    match = opened()
    move = match.photo(hive_photo(OPENING | {(-2, 0): ["wG"]}, doubts=[{"code": "piece", "message": "?"}])).moves[-1]
    assert move.provisional
    saved = match.edit(move.id, {}).moves[-1]
    assert (saved.details, saved.doubts, saved.provisional) == (move.details, (), False)


def test_a_clear_photo_that_no_move_explains_is_refused():
    with pytest.raises(WhichTileError, match="No move leads"):
        opened().photo(hive_photo(OPENING | {(0, 0): ["wG"]}))
