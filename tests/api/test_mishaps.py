"""Results follow corrections, and the desk survives what goes wrong on an evening."""

import csv
import io
import time
from itertools import groupby

import pytest
from cups import Cup, reason
from serving import make_client, ok

from hivesight_api.http.access import Access

# White surrounds Black's queen with the last move.
WON = [
    "wG1",
    "bQ wG1-",
    "wQ -wG1",
    "bG1 bQ/",
    "wA1 -wQ",
    "bG2 bQ-",
    "wA2 -wA1",
    "bG3 bQ\\",
    "wA2 \\bQ",
    "bA1 bG2-",
    "wA1 /bQ",
]


def rows(client, path):
    return [*csv.DictReader(io.StringIO(client.get(path).content.decode("utf-8-sig")))]


def give(cup, pairing, number=None, **result):
    return cup.client.post(f"{cup.at(pairing, number)}/result", json=result)


def match_of(cup, pairing=0, number=0):
    return f"/v1/matches/{cup.pairings(number)[pairing]['games'][0]['match']}"


def after_round_one(client, knockout):
    """Everyone is told apart by points. The first of each table wins."""
    (cup := Cup(client, 4, rounds=1, knockout=knockout)).start()
    ok(give(cup, 0, totals=[9, 1])), ok(give(cup, 1, totals=[8, 2]))
    return cup


def after_semi_finals(client):
    (cup := after_round_one(client, 4)).start()
    cup.finish()
    return cup


def drafted(cup):
    return {
        player for each in ok(cup.client.post(f"{cup.path}/draft"))["draft"]["pairings"] for player in each["players"]
    }


@pytest.mark.parametrize("undone", [False, True])
@pytest.mark.parametrize("stage", [lambda client: after_round_one(client, 2), after_semi_finals])
def test_a_corrected_result_keeps_its_loser_out_of_a_final_that_was_already_paired(client, stage, undone):
    winner, loser = (cup := stage(client)).pairings()[0]["players"]
    assert winner in drafted(cup)
    if undone:
        cup.start()
        assert not ok(client.delete(f"{cup.path}/rounds/{len(cup.desk['schedule'])}"))["draft"]["stale"]
    ok(give(cup, 0, winners=[loser]))
    assert (cup.desk["draft"]["stale"], reason(client.post(f"{cup.path}/rounds"))) == (True, "stale-draft")
    assert drafted(cup) & {winner, loser} == {loser}


def test_a_swiss_draft_is_stale_once_a_result_changes_and_not_by_a_new_name(client):
    (cup := Cup(client)).start()
    cup.finish()
    drafted(cup)
    assert not ok(client.patch(f"{cup.path}/players/0", json={"name": "Ann"}))["draft"]["stale"]
    ok(give(cup, 0, winners=cup.pairings()[0]["players"]))
    assert cup.desk["draft"]["stale"]


def test_no_way_in_changes_a_semi_final_under_a_final_that_has_started(client):
    winner, loser = (cup := after_semi_finals(client)).pairings()[0]["players"]
    cup.start()
    before, match = cup.desk, match_of(cup, 0, 2)
    ways = [
        give(cup, 0, 2, winners=[loser]),
        give(cup, 0, 2, winners=[]),
        client.post(f"{match}/undo"),
        client.post(f"{match}/end", json={"winners": [1]}),
        client.patch(cup.at(0, 2), json={"absent": [winner]}),
    ]
    assert (set(map(reason, ways)), cup.desk) == ({"undo-knockout"}, before)
    ok(give(cup, 0, 2, totals=[5, 3]))  # which changes nobody's place


@pytest.mark.parametrize("change", [{"struck": True}, {"uhp": "wA1 /wQ"}])
def test_a_result_that_the_moves_gave_goes_with_the_winning_move(client, change):
    (cup := Cup(client, 2, game="hive", tournament_rules=False)).start()
    for move in WON:
        shown = ok(client.post(f"{(match := match_of(cup))}/moves", json={"uhp": move}))
    assert (shown["winners"], cup.desk["winners"]) == ([0], [0])
    assert ok(client.patch(f"{match}/entries/{shown['moves'][-1]['id']}", json=change))["winners"] == []
    shown = ok(client.get("/v1/hall"))["tournaments"][cup.id]
    assert (shown["winners"], cup.scores) == ([], {0: 0, 1: 0})
    assert ok(client.get(f"{match}/record"))["result"] == "in-progress"


def test_taking_a_result_back_withdraws_it_and_nothing_else(client):
    (cup := Cup(client, 2)).start()
    ok(client.post(f"{(match := match_of(cup))}/moves", json={"points": 1}))
    ok(give(cup, 0, winners=[1])), ok(give(cup, 0, totals=[30, 20]))
    ok(client.patch(f"{match}/entries/0", json={"points": 4}))
    assert ok(give(cup, 0, winners=[]))["games"][0]["scores"] is None
    assert (ok(client.get(match))["totals"], reason(give(cup, 0, winners=[]))) == ([4, 0], "no-result")


def test_a_reopened_game_holds_up_the_knock_out_and_the_desk_says_which(client):
    cup = Cup(client, 4, rounds=2, knockout=2)
    for _ in range(2):
        cup.start()
        cup.finish()
    players = ok(give(cup, 1, 1, winners=[]))["players"]
    assert cup.desk["holdup"] == {"reason": "round-open", "round": 1, "players": players, "places": 0}
    assert reason(client.post(f"{cup.path}/draft")) == "game-open"


def test_no_players_phone_changes_a_tournament_that_is_over():
    client = make_client(Access(token="key"))
    client.headers["Authorization"] = "Bearer key"
    (cup := Cup(client, 2)).start()
    phone, match = type(client)(client.app, "http://localhost:8000"), match_of(cup)
    for link in ("/v1/hall/tables/1/link", f"{match}/link"):
        phone.get(ok(client.get(link))["url"].partition(":0")[2])
    ok(phone.post(f"{match}/moves", json={"points": 1}))
    ok(phone.post("/v1/hall/tables/1/result", json={"winners": [1]}))
    tries = [
        phone.post("/v1/hall/tables/1/result", json={"winners": []}),
        phone.post(f"{match}/undo"),
        phone.post(f"{match}/end", json={"winners": [0]}),
    ]
    assert (set(map(reason, tries)), cup.desk["winners"]) == ({"ask-the-desk"}, [1])


def test_only_the_pairing_says_who_plays_a_tournaments_match(client):
    (cup := Cup(client, 2)).start()
    assert reason(client.patch(match_of(cup), json={"sides": [["P1"], ["P0"]]})) == "paired-sides"
    assert ok(client.patch(match_of(cup), json={"sides": [["P0"], ["P1"]], "first": 1}))["setup"]["first"] == 1
    ok(client.patch(f"{cup.path}/players/0", json={"name": "Ann"}))
    assert ok(client.get(match_of(cup)))["sides"] == [["Ann"], ["P1"]]


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "draft/swaps", {"players": [0, 1]}),
        ("POST", "players", {"players": ["Late"]}),
        ("PATCH", "players/0", {"name": "Ann"}),
        ("DELETE", "players/0", None),
        ("POST", "check-in", None),
    ],
)
def test_every_write_at_the_desk_refuses_a_stale_version(client, method, path, body):
    seen = (cup := Cup(client)).desk["version"]
    drafted(cup)
    assert reason(client.request(method, f"{cup.path}/{path}?version={seen}", json=body)) == "stale"
    ok(client.request(method, f"{cup.path}/{path}?version={seen + 1}", json=body))


def test_after_a_double_forfeit_neither_goes_on_and_the_next_opponent_has_a_free_pass(client):
    first, second = (cup := after_round_one(client, 4)).start()
    ok(client.patch(cup.at(0), json={"absent": first["players"]}))
    cup.finish()
    assert (cup.desk["finished"], cup.desk["winners"]) == (True, second["players"][:1])


def test_a_final_to_which_nobody_came_has_no_winner(client):
    (final,) = (cup := after_round_one(client, 2)).start()
    shown = ok(client.patch(cup.at(0), json={"absent": final["players"]}))
    assert (shown["finished"], shown["winners"]) == (True, [])


def test_a_withdrawal_cancels_a_booked_bye(client):
    cup = Cup(client, 5, rounds=3)
    ok(client.patch(f"{cup.path}/players/4", json={"byes": {"1": "half", "2": "full"}}))
    cup.start(), cup.finish()
    ok(client.patch(f"{cup.path}/players/4", json={"status": "withdrawn"}))
    cup.start()
    assert cup.scores[4] == 0.5


def test_a_tie_at_the_cut_and_a_drawn_final_wait_for_the_organiser(client):
    (cup := Cup(client, 6, rounds=1, knockout=2)).start()
    cup.finish()
    level = sorted(each["players"][0] for each in cup.pairings())
    assert cup.desk["holdup"] == {"reason": "level-at-cut", "round": 1, "players": level, "places": 2}
    for query in ("", f"?through={level[0]}"):
        assert reason(client.post(f"{cup.path}/draft{query}")) == "level-at-cut"
    ok(client.post(f"{cup.path}/draft?through={level[1]}&through={level[2]}"))
    assert sorted(cup.start()[0]["players"]) == level[1:]
    ok(give(cup, 0, winners=level[1:]))
    assert (cup.desk["finished"], cup.desk["winners"], cup.desk["holdup"]["reason"]) == (False, [], "level-pair")
    assert reason(client.patch(cup.at(0), json={"through": level[0]})) == "not-level"
    assert ok(client.patch(cup.at(0), json={"through": level[2]}))["winners"] == level[2:]


def test_latecomers_add_no_round_to_a_swiss(client):
    (cup := Cup(client, 16)).start()
    ok(client.post(f"{cup.path}/players", json={"players": ["Late", "Later"]}))
    assert ok(client.post(f"{cup.path}/rounds/1/pairings", json={"players": [16, 17]}))["rounds"] == 4


def test_a_new_name_leaves_the_clock_alone_and_putting_away_only_stops_it(client, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(time, "time", lambda: now[0])
    (cup := Cup(client, 2, game="hive", clock_minutes=1, round_minutes=10)).start()
    ok(client.post("/v1/hall/tables/1/clock", json={"side": 0}))
    ok(client.patch(f"/v1/clocks/{cup.id}-1", json={"running": True}))
    ok(client.patch(f"{cup.path}/players/0", json={"name": "Ann"}))
    ok(client.patch(match_of(cup), json={"name": "Top board"}))
    for put_away in (True, False):
        now[0] += 10
        ok(client.patch(cup.path, json={"put_away": put_away}))
    clocks = ok(client.get("/v1/hall"))["clocks"].values()
    assert sorted((clock["left"], clock["turn"]) for clock in clocks) == [([60, 50], 1), ([590], 0)]


@pytest.mark.parametrize("way", ["brought back", "reopened"])
def test_two_open_tournaments_never_share_a_table(client, way):
    (older := Cup(client, 2)).start()
    older.finish() if way == "reopened" else ok(client.patch(older.path, json={"put_away": True}))
    (newer := Cup(client, 2)).start()
    ok(give(older, 0, winners=[]) if way == "reopened" else client.patch(older.path, json={"put_away": False}))
    assert [cup.pairings()[0]["table"] for cup in (newer, older)] == [1, 2]


def new_match(client, **setup):
    return "/v1/matches/" + ok(client.post("/v1/matches", json={"sides": [["North"], ["South"]]} | setup))["id"]


def test_an_imported_record_is_not_under_way_and_playing_again_on_two_phones_makes_one_match(client):
    first = new_match(client).rpartition("/")[2]
    again = new_match(client, follows=first)
    assert again == new_match(client, follows=first)
    ok(client.post("/v1/record-imports", content="Base;InProgress;Black[1];wA1"))
    assert [each["id"] for each in ok(client.get("/v1/matches?under_way=true"))] == [again.rpartition("/")[2], first]
    ok(client.post(f"{again}/end", json={}))
    assert new_match(client, follows=first) != again


@pytest.mark.parametrize("what", ["matches", "tournaments", "readings"])
def test_a_list_goes_on_where_it_was_while_others_add_and_delete(client, photo, what):
    def add():
        sent = {"content": photo} if what == "readings" else {"json": {"players": []} if what == "tournaments" else {}}
        return ok(client.post(f"/v1/{what}", **sent))["id"]

    oldest, _ = add(), add()
    (seen,) = ok(client.get(f"/v1/{what}?limit=1"))
    add(), client.delete(f"/v1/{what}/{seen['id']}")
    assert [each["id"] for each in ok(client.get(f"/v1/{what}?before={seen['cursor']}"))] == [oldest]


@pytest.mark.parametrize(
    ("change", "points"), [({"player": 1}, [[20, 10], [30, None]]), ({"round": 2}, [[30, 20], [10, None]])]
)
def test_a_score_that_is_moved_onto_another_changes_places_with_it_in_one_correction(client, change, points):
    match = new_match(client)
    for player, score in ((0, 10), (1, 20), (0, 30)):
        ok(client.post(f"{match}/moves", json={"player": player, "points": score}))
    shown = ok(client.patch(f"{match}/entries/0", json=change))
    assert (shown["details"]["round_points"], shown["undo"]["changes"]) == (points, change)
    assert ok(client.post(f"{match}/undo"))["details"]["round_points"] == [[10, 20], [30, None]]


def test_a_look_at_the_cards_cannot_be_taken_back(client):
    match = new_match(client, game="beerush", deck=True)
    for _ in range(2):
        ok(client.post(f"{match}/moves", json={"action": "draw", "edge": ok(client.get(match))["choices"]["edges"][0]}))
    shown = ok(client.post(f"{match}/moves", json={"action": "look"}))
    tries = client.post(f"{match}/undo"), client.patch(f"{match}/entries/2", json={"struck": True})
    assert (shown["can_undo"], set(map(reason, tries)), ok(client.get(match))["due"]) == (False, {"cards-seen"}, 1)


@pytest.mark.parametrize("way", ["undo", "strike"])
def test_taking_back_a_stroke_that_showed_the_top_card_leaves_no_free_look(client, way):
    match = new_match(client, game="beerush", deck=True)

    def draw():
        edge = ok(client.get(match))["choices"]["edges"][0]
        return ok(client.post(f"{match}/moves", json={"action": "draw", "edge": edge}))

    draw(), draw()
    for rival in (1, 0):
        draw(), ok(client.post(f"{match}/moves", json={"action": "give", "rival": rival}))
    swap = {"action": "swap", "sources": [1, 0]}
    ok(client.post(f"{match}/moves", json=swap)), ok(client.post(f"{match}/undo"))
    stroke = f"{match}/entries/{draw()['moves'][-1]['id']}"
    ok(client.post(f"{match}/undo") if way == "undo" else client.patch(stroke, json={"struck": True}))
    assert reason(client.post(f"{match}/moves", json=swap)) == "top-seen"
    ok(client.post(f"{match}/moves", json={"action": "look"}))
    ok(client.post(f"{match}/moves", json=swap))  # by the next player


def test_a_move_has_one_number_in_the_match_and_its_csv_and_a_strike_is_told_from_a_take_back(client):
    match = new_match(client, game="hive")
    for move in WON[:3]:
        ok(client.post(f"{match}/moves", json={"uhp": move}))
    ok(client.patch(f"{match}/entries/4", json={"struck": True}))
    moves = ok(client.post(f"{match}/moves", json={"uhp": "wA1 -wG1"}))["moves"]
    assert [(move["number"], move["struck"]) for move in moves] == [(1, False), (2, False), (None, True), (3, False)]
    assert [(row["number"], row["side"], row["move"], row["points"]) for row in rows(client, f"{match}/csv")] == [
        ("1", "North", "wG1", ""),
        ("2", "South", "bQ wG1-", ""),
        ("3", "North", "wA1 -wG1", ""),
    ]


def test_the_csv_of_the_printed_games_names_each_move_and_adds_up(client):
    rush, bees = new_match(client, game="beerush"), new_match(client, game="radioactive-bees")
    ok(client.post(f"{rush}/moves", json={"action": "draw", "edge": [[1, 0], [0, 0]]}))
    assert rows(client, f"{rush}/csv")[0]["move"] == "drew 1 stroke: 0,0|1,0"
    shown = ok(client.get(bees))
    while not any(shown["totals"]):
        shown = ok(client.post(f"{bees}/moves", json=shown["choices"]["moves"][0]))
    table = rows(client, f"{bees}/csv")
    assert ("covered" in table[-1]["move"], table[-1]["number"]) == (True, str(len(shown["moves"])))
    assert table[0]["move"].startswith(f"{shown['moves'][0]['details']['shape']} on ")
    totals = {row["side"]: int(row["total"]) for row in table}
    assert [totals["North"], totals["South"]] == shown["totals"]


def test_a_tournaments_exports_tell_forfeits_byes_withdrawals_and_knock_out_places(client):
    cup = Cup(client, 5, rounds=1, knockout=2, tie_breaks=["points"], bye_score=0)
    first, _ = cup.start()
    ok(client.patch(cup.at(0), json={"absent": first["players"][1:], "withdraw": True}))
    cup.finish(), cup.start(), cup.finish()
    games = rows(client, f"{cup.path}/games.csv")
    assert [(kind, len([*each])) for kind, each in groupby(row["result"] for row in games)] == [
        ("forfeit", 1),
        ("played", 1),
        ("bye", 1),
        ("played", 1),
    ]
    gone = f"P{first['players'][1]}"
    assert [games[0][name] for name in ("winner", "absent", "first score", "first points")] == ["", gone, "1.0", ""]
    table = rows(client, f"{cup.path}/standings.csv")
    assert [row["knockout"] for row in table] == ["winner", "final", "", "", ""]
    assert [row["player"] for row in table if row["status"] == "withdrawn"] == [gone]
