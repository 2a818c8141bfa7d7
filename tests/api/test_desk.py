"""The tournament desk, through the API."""

import json
import sqlite3
import time
from contextlib import closing

import pytest
import tables
from cups import Cup, reason
from serving import jpeg, make_client, ok

from hivesight_api.cameras.config import table_configs
from hivesight_api.http.access import Access
from hivesight_api.store.database import MIGRATIONS, usual_folder
from hivesight_datasets.scene import layouts
from hivesight_rules.hexgrid import DIRECTIONS


def with_cameras(*names, **rules):
    rules = {"game": "honeycombs", "mode": "big"} | rules
    return make_client(tables=table_configs([f"{name}=phone" for name in names], None, rules))


def filmed(client):
    return {table["name"]: table for table in ok(client.get("/v1/hall/desk"))["tables"].values()}


def move(client, match, **fields):
    return ok(client.post(f"/v1/matches/{match}/moves", json=fields))


@pytest.mark.parametrize(
    ("name", "encoding"), [("João Araújo", "cp1252"), ("Пётр Ильич", "cp1251"), ("Zoë", "utf-16"), ("אבי", "utf-8-sig")]
)
def test_a_list_is_read_in_the_encoding_that_a_spreadsheet_saved_it_in(client, name, encoding):
    text = f"Name;Rating\r\n{name};1500\r\n{name.lower()};\r\n"
    read = ok(client.post("/v1/entry-lists", content=text.encode(encoding)))
    assert (read["players"][0], read["duplicates"]) == ({"name": name, "rating": 1500, "members": []}, [name.lower()])


def test_only_those_who_have_checked_in_are_paired_and_spectators_see_no_draft(client):
    cup = Cup(client, 5, check_in=True)
    assert reason(client.post(f"{cup.path}/draft")) == "few-players"
    for player in (1, 3):
        ok(client.patch(f"{cup.path}/players/{player}", json={"status": "present"}))
    assert [each["players"] for each in ok(client.post(f"{cup.path}/draft"))["draft"]["pairings"]] == [[1, 3]]
    shown = ok(client.get("/v1/hall"))["tournaments"][cup.id]
    assert ("draft" in shown, shown["schedule"]) == (False, [])
    assert ok(client.post(f"{cup.path}/check-in"))["draft"]["stale"]
    assert reason(client.post(f"{cup.path}/rounds")) == "stale-draft"


def test_a_second_phone_cannot_publish_undo_or_overwrite_what_it_has_not_seen(client):
    cup = Cup(client)
    seen = ok(client.post(f"{cup.path}/draft"))["version"]
    ok(client.post(f"{cup.path}/draft/swaps", json={"players": [0, 1], "version": seen}))
    assert reason(client.post(f"{cup.path}/draft/swaps", json={"players": [0, 1], "version": seen})) == "stale"
    assert reason(client.post(f"{cup.path}/rounds?version={seen}")) == "stale"
    first, seen = cup.start()[0], cup.desk["version"]
    result = {"stamp": first["stamp"], "winners": first["players"][:1]}
    ok(client.post(f"{cup.at(0)}/result", json=result))
    refused = client.post(f"{cup.at(0)}/result", json=result | {"winners": first["players"][1:]})
    assert (refused.status_code, refused.json()["error"]["pairing"]["games"][0]["scores"]) == (409, [1, 0])
    assert reason(client.delete(f"{cup.path}/rounds/1?results=0")) == "stale"


def test_a_repeated_create_or_result_counts_once(client):
    key = {"Idempotency-Key": "twice"}
    made = [ok(client.post("/v1/tournaments", json={"players": ["A", "B"]}, headers=key)) for _ in range(2)]
    assert made[0] == made[1] == ok(client.get("/v1/tournaments"))[-1]
    (cup := Cup(client)).start()
    for _ in range(2):
        ok(client.post(f"{cup.at(0)}/result", json={"totals": [30, 20]}, headers={"Idempotency-Key": "again"}))
    assert ok(client.post(f"{cup.at(0)}/result", json={"winners": []}))["games"][0]["scores"] is None
    assert ok(client.get(f"/v1/matches/{cup.pairings()[0]['games'][0]['match']}"))["totals"] == [0, 0]


def test_a_result_corrected_after_the_next_round_was_paired_changes_the_standings_and_nothing_else(client):
    cup = Cup(client, 8)
    (winner, loser), game = (first := cup.start()[0])["players"], first["games"][0]["match"]
    cup.finish()
    second = cup.start()
    ok(client.post(f"/v1/matches/{game}/end", json={"winners": [1]}))
    shown = ok(client.get("/v1/hall"))["tournaments"][cup.id]
    assert (shown["standings"][str(winner)]["score"], shown["standings"][str(loser)]["score"]) == (0, 1)
    assert shown["schedule"][1]["pairings"] == second


def test_a_forfeit_can_be_taken_back_and_a_larger_table_plays_on_without_its_no_show(client):
    cup = Cup(client, 4, table_size=4, mode="worker-bee")
    gone, *rest = (first := cup.start()[0])["players"]
    path = f"/v1/matches/{first['games'][0]['match']}"
    ok(client.patch(cup.at(0), json={"absent": [gone]}))
    assert ok(client.get(path))["sides"] == [[f"P{player}"] for player in rest]
    ok(client.patch(cup.at(0), json={"absent": []}))
    assert len(ok(client.get(path))["sides"]) == 4
    ok(client.patch(cup.at(0), json={"absent": [gone], "withdraw": True}))
    ok(client.post(f"{cup.at(0)}/result", json={"totals": [-1, -3, -2, 0]}))
    assert cup.scores == {gone: 0} | dict(zip(rest, (1, 0, 0.5), strict=True))
    assert cup.desk["players"][str(gone)]["status"] == "withdrawn"


def test_a_forfeit_ends_the_match_too_and_taking_it_back_reopens_it(client):
    cup = Cup(client, 2, game="hive")
    path = f"/v1/matches/{cup.start()[0]['games'][0]['match']}"
    for absent, winners, scores in (([0], [1], (0, 1)), ([1], [0], (1, 0)), ([0, 1], [], (0, 0)), ([], [], (0, 0))):
        assert ok(client.patch(cup.at(0), json={"absent": absent}))["round_is_over"] == bool(absent)
        assert (ok(client.get(path))["winners"], cup.scores) == (winners, dict(enumerate(scores)))


def test_a_rename_reaches_the_matches_and_no_undo_there_takes_it_back(client):
    cup = Cup(client, ["Ann", "Bo"])
    path = f"/v1/matches/{cup.start()[0]['games'][0]['match']}"
    cup.finish()
    assert reason(client.patch(f"{cup.path}/players/0", json={"name": " BO"})) == "duplicate"
    ok(client.patch(f"{cup.path}/players/0", json={"name": "Anna"}))
    undone = ok(client.post(f"{path}/undo"))
    assert (undone["sides"], undone["finished"]) == ([["Anna"], ["Bo"]], False)
    assert ok(client.get(cup.path))["games"][0]["names"] == ["Anna", "Bo"]


def test_an_undone_round_keeps_a_game_that_has_moves_as_a_match_of_its_own(client):
    cup = Cup(client, game="hive")
    begun, other = (pairing["games"][0]["match"] for pairing in cup.start())
    move(client, begun, uhp="wA1")
    assert ok(client.delete(f"{cup.path}/rounds/1"))["schedule"] == []
    assert ok(client.get(f"/v1/matches/{begun}"))["tournament"] is None
    assert client.get(f"/v1/matches/{other}").status_code == 404


@pytest.mark.slow
def test_worker_bee_is_played_by_teams_over_three_rounds_with_a_photo_of_each_comb(client):
    teams = [{"name": f"{one} & {other}", "members": [one, other]} for one, other in ("AB", "CD")]
    cup = Cup(client, teams, mode="worker-bee", teams=True, dealt=13)
    match = cup.start()[0]["games"][0]["match"]
    for points in (10, 20, 10, 20):
        move(client, match, player=points // 20, points=points)
    read = ok(client.post(f"{cup.at(0)}/photo?player=0", content=(photo := jpeg(tables.comb(13)))))
    assert (read["totals"][0] > 40, read["winners"]) == (True, [])
    assert ok(client.get("/v1/hall"))["totals"] == {match: read["totals"]}
    read = ok(client.post(f"{cup.at(0)}/photo?player=1", content=photo))
    assert (read["winners"], cup.scores) == ([1], {0: 0, 1: 1})
    assert ok(client.get(f"/v1/matches/{match}"))["sides"] == [["A", "B"], ["C", "D"]]
    ok(client.post(f"{cup.at(0)}/undo", json={"version": read["version"]}))
    assert cup.scores == {0: 0, 1: 0}


@pytest.mark.parametrize("game", ["honeycombs", "hive", "radioactive-bees", "beerush"])
@pytest.mark.slow
def test_every_game_can_be_played_in_a_tournament(client, game):
    cup = Cup(client, 3, game=game, system="double-round-robin", bye_score=0, knockout=2)
    while not cup.desk["finished"]:
        if cup.desk["holdup"]:  # all three are level at the cut
            ok(client.post(f"{cup.path}/draft?through=0&through=2"))
        cup.start()
        cup.finish()
    assert (len(cup.desk["schedule"]), cup.scores) == (7, {0: 2, 1: 2, 2: 2})
    assert len(client.get(f"{cup.path}/games.csv").text.splitlines()) == 1 + 7 + 6  # the games, and the byes


def test_a_hive_photo_gives_the_game_to_the_colour_that_the_pairing_gave(client):
    cup = Cup(client, 2, game="hive", games=2)
    cup.start()
    ring = zip([(0, 0), *DIRECTIONS], ["bQ", "wQ", "wA", "bA", "wG", "bG", "wB"], strict=True)
    photo = jpeg(tables.laid([layouts.Laid("hive", cell=cell, piece=piece) for cell, piece in ring]))
    for number in (0, 1):
        assert ok(client.post(f"{cup.at(0)}/photo?game={number}", content=photo))["winners"] == [number]


def test_players_reach_their_score_sheet_only_where_the_phones_are_the_deck():
    client = make_client(Access(token="key"))
    client.headers["Authorization"] = "Bearer key"
    for table, deck in ((1, False), (2, True)):
        match = Cup(client, 2, game="beerush", deck=deck).start()[0]["games"][0]["match"]
        phone = type(client)(client.app, "http://localhost:8000")
        phone.get(ok(client.get(f"/v1/hall/tables/{table}/link"))["url"].partition(":0")[2])
        sheet = phone.post(f"/v1/hall/tables/{table}/sheet")
        assert sheet.is_success == deck
    phone.get(sheet.json()["url"].partition(":0")[2])
    assert ok(phone.get(f"/v1/matches/{match}"))["setup"]["deck"]


def test_a_plan_that_the_game_or_the_rounds_do_not_allow_is_refused(client):
    assert reason(client.post("/v1/tournaments", json={"players": [], "game": "hive", "table_size": 3})) == "table-size"
    (cup := Cup(client)).start()
    assert reason(client.patch(cup.path, json={"system": "round-robin"})) == "plan-fixed"
    plan = ok(client.patch(cup.path, json={"tie_breaks": ["wins", "direct"], "rounds": 3}))["plan"]
    assert (plan["tie_breaks"], plan["system"], plan["automatic"]) == (["wins", "direct"], "swiss", False)
    assert client.get(f"{cup.path}/standings.csv").text.splitlines()[0].endswith("points,direct,status,knockout")


def test_a_tables_key_opens_that_tables_result_and_nothing_else():
    client = make_client(Access(token="key"))
    client.headers["Authorization"] = "Bearer key"
    cup = Cup(client)
    first, second = cup.start()
    phone = type(client)(client.app, "http://localhost:8000")
    assert phone.get(ok(client.get("/v1/hall/tables/1/link"))["url"].partition(":0")[2]).status_code == 200
    assert phone.get("/v1/hall").status_code == 200
    for path in ("/v1/hall/tables/2/result", f"{cup.at(0)}/result", f"{cup.path}/rounds"):
        assert phone.post(path, json={"winners": second["players"][:1]}).status_code in (401, 403)
    assert phone.get("/v1/hall/desk").status_code in (401, 403)
    report = "/v1/hall/tables/1/result"
    ok(phone.post(report, json={"winners": first["players"][:1]}))
    assert reason(phone.post(report, json={"winners": first["players"][1:]})) == "ask-the-desk"
    assert ok(phone.post(report, json={"winners": []}))["games"][0]["scores"] is None
    cup.finish()
    assert reason(phone.post(report, json={"winners": []})) == "ask-the-desk"


def test_tournaments_run_side_by_side_at_their_own_tables():
    client = with_cameras("Window", "Table 3")
    older, newer = Cup(client), Cup(client, game="hive")
    assert [each["table"] for each in (*older.start(), *newer.start())] == [1, 2, 3, 4]
    assert ok(client.get("/v1/hall"))["tournaments"].keys() == {older.id, newer.id}
    assert [table["game"]["tournament"] for table in filmed(client).values()] == [older.id, newer.id]
    assert reason(client.patch(newer.at(0), json={"table": 2})) == "table-taken"
    ok(client.patch(older.path, json={"put_away": True}))
    assert [table["game"]["tournament"] for table in filmed(client).values()] == [None, newer.id]


def test_starting_a_round_leaves_a_friendly_game_on_its_table_until_it_is_over():
    client = with_cameras("Window", game="hive")
    table = filmed(client)["Window"]
    move(client, friendly := table["game"]["id"], uhp="wA1")
    due = Cup(client, 2, game="hive").start()[0]["games"][0]["match"]
    game = filmed(client)["Window"]["game"]
    assert (game["id"], game["finished"]) == (friendly, False)
    assert ok(client.post(f"/v1/tables/{table['id']}/next?game={friendly}"))["game"]["id"] == due
    assert reason(client.post(f"/v1/tables/{table['id']}/next?game={friendly}")) == "stale"


def test_a_renamed_camera_keeps_its_table_and_its_game():
    client = with_cameras("Window", "Door", "Corner", game="hive")
    for table in (Cup(client, game="hive").start() and filmed(client)).values():
        move(client, table["game"]["id"], uhp="wA1")
    before = [(table["number"], table["game"]["id"]) for table in filmed(client).values()]
    after = filmed(with_cameras("Window", "By the door", "Far end", game="hive")).values()
    assert [(table["number"], table["game"]["id"]) for table in after] == before
    assert [len(table["game"]["moves"]) for table in after] == [1] * 3


def test_a_game_follows_its_table_to_another_camera_and_the_second_game_swaps_the_colours():
    client = with_cameras("Window", game="hive")
    cup = Cup(client, game="hive", games=2)
    first, second = cup.start()
    ok(client.put(f"/v1/tables/{filmed(client)['Window']['id']}/number", json={"number": 2}))
    names = filmed(client)["Window"]["game"]["names"]
    assert names == [f"P{player}" for player in second["players"]]
    ok(client.post(f"{cup.at(1)}/result", json={"winners": second["players"]}))
    game = filmed(client)["Window"]["game"]
    assert game["names"] == names[::-1]
    assert client.post(f"/v1/matches/{game['id']}/moves", json={"uhp": "wQ"}).status_code == 409
    ok(client.patch(cup.at(0), json={"table": 2}))
    assert filmed(client)["Window"]["game"]["id"] == first["games"][0]["match"]


def test_moves_press_the_clock_and_the_time_that_the_server_was_down_costs_nobody(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(time, "time", lambda: now[0])
    client = with_cameras("Window")
    match = Cup(client, 2, game="hive", clock_minutes=1, clock_increment=2).start()[0]["games"][0]["match"]

    def after(seconds, act):
        now[0] += seconds
        act()
        clock = ok(client.get("/v1/hall"))["clocks"][match]
        return clock["left"], clock["turn"], clock["since"] is not None

    def change(**fields):
        return lambda: ok(client.patch(f"/v1/clocks/{match}", json=fields))

    assert after(0, change(running=True)) == ([60, 60], 0, True)
    assert after(10, lambda: move(client, match, uhp="wA1")) == ([52, 60], 1, True)
    assert after(5, change(running=False)) == ([52, 55], 1, False)
    assert after(99, lambda: move(client, match, uhp="bA1 wA1-")) == ([52, 57], 0, False)
    assert reason(client.post("/v1/hall/tables/1/clock", json={"side": 0})) == "clock-paused"
    assert after(0, change(left=[30, None], running=True)) == ([30, 57], 0, True)
    after(4, client.app.state.hall.beat)
    now[0] += 500
    client = with_cameras("Window")
    for _ in range(2):
        assert after(1, lambda: client.post("/v1/hall/tables/1/clock", json={"side": 0})) == ([27, 57], 1, True)
    assert after(0, lambda: client.post(f"/v1/matches/{match}/end", json={"winners": [0]})) == ([27, 56], 1, False)


def patched(document, operations):
    for each in operations:
        if not each["path"]:
            document = each["value"]
            continue
        *steps, last = each["path"].split("/")[1:]
        parent = document
        for step in steps:
            parent = parent[int(step) if isinstance(parent, list) else step]
        if isinstance(parent, list):
            parent[int(last) : int(last) + (each["op"] != "add")] = [each["value"]]
        elif each["op"] == "remove":
            del parent[last]
        else:
            parent[last] = each["value"]
    return document


def test_a_spectator_is_sent_only_what_changed_and_a_move_is_as_small_in_any_tournament():
    client, sizes = with_cameras("Window"), []
    hall = client.app.state.hall
    with client.websocket_connect("ws://localhost:8000/v1/hall") as socket:
        for players in (4, 64):
            cup = Cup(client, players, game="hive")
            match, seen = cup.start()[0]["games"][0]["match"], hall.public.version
            move(client, match, uhp="wA1")
            sizes.append(sum(map(len, hall.public.since(seen))))
            ok(client.post(f"{cup.at(1)}/result", json={"winners": cup.pairings()[1]["players"]}))
            ok(client.patch(cup.path, json={"put_away": players == 4}))
        document = None
        for _ in range(hall.public.version + 2):
            document = patched(document, socket.receive_json())
            if document | {"now": 0} == ok(client.get("/v1/hall")) | {"now": 0}:
                break
        else:
            pytest.fail("The patches do not add up to the hall.")
    assert 0 < sizes[0] == sizes[1] < 600


def test_a_tournament_of_database_2_goes_on_under_its_own_tie_breaks():
    rules = {"version": 1, "game": "hive", "mode": "big", "players": 2, "dealt": None, "house_rules": []}
    names = ["A", "B", "C", "D", "E"]
    usual_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(usual_folder() / "hivesight.sqlite3")) as db, db:
        for step in (step for name, steps in MIGRATIONS.items() if name < "v3" for step in steps):
            db.execute(step) if isinstance(step, str) else step(db)
        setup = {"version": 1, "name": "Old", "players": names, "system": "swiss", "rounds": 3, "rules": rules}
        db.execute("INSERT INTO tournaments (id, setup) VALUES ('old', ?)", [json.dumps(setup)])
        for game, table, pair in (("one", "Window", [1, 2]), ("two", None, [3, 4])):
            fields = json.dumps(rules | {"entrants": pair, "names": [names[player] for player in pair]})
            row = [game, table, fields]
            db.execute(
                "INSERT INTO games (id, table_name, tournament_id, round, setup) VALUES (?, ?, 'old', 1, ?)", row
            )
        db.execute("PRAGMA user_version = 2")
    client = with_cameras("Window")
    table = filmed(client)["Window"]
    assert table["game"]["id"] == "one"
    for game in ("one", "two"):
        ok(client.post(f"/v1/matches/{game}/end", json={"winners": [0]}))
    rows = ok(client.post("/v1/tournaments/old/rounds"))["standings"]
    assert next((row["byes"], row["buchholz"]) for row in rows if row["name"] == "A") == (1, 0)
    assert ok(client.post(f"/v1/tables/{table['id']}/next"))["game"]["round"] == 2
