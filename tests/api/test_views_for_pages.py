"""What the server tells the pages beyond scores: codes, choices, uses and tables."""

import pytest
from serving import make_client, ok

from hivesight_api.http.access import Access
from hivesight_rules.doubt_codes import code_of


@pytest.mark.parametrize(
    ("sentence", "code"), [("Two moves were made at once.", "order"), ("A sentence of a later version.", "other")]
)
def test_a_stored_doubt_is_given_its_code(sentence, code):
    assert code_of(sentence) == code


def test_changing_one_symbol_of_an_added_tile_leaves_its_doubt_and_giving_all_six_settles_it(client, reading):
    path = f"/v1/readings/{reading['id']}"

    def edited(**edit):
        return ok(client.patch(path, json={"edits": [edit]}))

    added = edited(op="add", at=[side * 0.06 for side in reading["size"]])  # on the bare table
    (doubt,) = (each for each in added["doubts"] if each["code"] == "edges")
    symbols = [*added["boards"][0]["tiles"], *added["loose"]][doubt["tile"]]["edges"]
    for count, doubted in ((1, True), (6, False)):
        symbols[:count] = ["jar" if symbol != "jar" else "bear" for symbol in symbols[:count]]
        doubts = edited(op="change", tile=doubt["tile"], edges=symbols)["doubts"]
        assert any(each["code"] == "edges" for each in doubts) == doubted


def test_hive_offers_its_legal_moves_and_a_corrected_one_keeps_what_it_was(client):
    match = ok(client.post("/v1/matches", json={"game": "hive", "sides": [["North"], ["South"]]}))
    path = f"/v1/matches/{match['id']}"
    assert match["choices"]["hand"]["wA"] == 3
    match = ok(client.post(f"{path}/moves", json={"uhp": "wA1"}))
    assert len([move for move in match["choices"]["moves"] if move["piece"] == "bS"]) == 6
    (move,) = ok(client.patch(f"{path}/entries/{match['moves'][0]['id']}", json={"uhp": "wG1"}))["moves"]
    assert (move["was"], move["doubt_codes"]) == ({"uhp": "wA1"}, [])


def test_the_list_of_photos_names_their_match_and_player(client, reading):
    match = ok(client.post("/v1/matches", json={"mode": "worker-bee", "sides": [["North"], ["South"]]}))
    ok(client.post(f"/v1/matches/{match['id']}/photos", json={"reading": reading["id"], "player": 1}))
    ((use,),) = (each["used_in"] for each in ok(client.get("/v1/readings?game=honeycombs&uses=true")))
    assert (use["match"]["id"], use["players"]) == (match["id"], [1])
    assert ok(client.get("/v1/readings?game=hive")) == []


def test_two_tournaments_have_codes_for_different_tables_and_only_players_results_are_theirs_to_take_back(client):
    paths = []
    for _ in range(2):
        desk = ok(client.post("/v1/tournaments", json={"game": "hive", "players": ["N", "S", "E", "W"]}))
        paths.append(f"/v1/tournaments/{desk['id']}")
        ok(client.post(f"{paths[-1]}/rounds"))
    assert [ok(client.get(f"{path}/tables")) for path in paths] == [[1, 2], [3, 4]]
    for table, route in ((1, f"{paths[0]}/rounds/1/pairings/0"), (2, "/v1/hall/tables/2")):
        (game,) = ok(client.get(f"{paths[0]}/desk"))["schedule"][0]["pairings"][table - 1]["games"]
        ok(client.post(f"{route}/result", json={"winners": game["players"][:1]}))
        assert ok(client.get(f"{paths[0]}/desk"))["at_table"] == [game["match"]] * (table == 2)


@pytest.mark.parametrize(("accept", "kind"), [("text/html", "text/html"), ("*/*", "application/json")])
def test_without_a_key_a_browser_gets_a_page_and_a_program_gets_json(accept, kind):
    answer = make_client(Access(token="key")).get("/referee", headers={"Accept": accept})
    assert (answer.status_code, answer.headers["content-type"].partition(";")[0]) == (401, kind)
