"""Whatever people do, in whatever order, what is shown is what a fresh server works out from the stored data."""

from itertools import count, pairwise

import pytest
from cups import Cup
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from serving import make_client, ok

from hivesight_api.hall.hall import Hall
from hivesight_api.matches import store, views
from hivesight_api.service import Service
from hivesight_api.store.database import Database
from hivesight_rules.hive import notation
from hivesight_rules.hive.record import played

pytestmark = pytest.mark.slow

Pick = st.integers(0, 200)
KEYS = count()
UNSHRUNK = settings(phases=[Phase.generate])  # shrinking a failure through the API takes minutes
SETUPS = {
    "worker-bee": {"mode": "worker-bee", "rounds": 4},
    "big": {"mode": "big"},
    "hive": {"game": "hive", "tournament_rules": True},
    "radioactive-bees": {"game": "radioactive-bees"},
    "beerush": {"game": "beerush", "deck": True},
}


def one_of(items, pick):
    return items[pick % len(items)]


class Machine(RuleBasedStateMachine):
    """A refusal is as good an answer as any, if it changes nothing."""

    client = None

    def send(self, method, path, body=None):
        before, key = self.shown, {"Idempotency-Key": str(next(KEYS))}
        answer = self.client.request(method, path, json=body, headers=key)
        assert answer.status_code in (200, 400, 404, 409), answer.text
        self.shown, self.last = self.fetch(), (method, path, body, key, answer) if answer.is_success else self.last
        assert answer.is_success or self.shown == before
        return answer.is_success

    @rule()
    def repeat(self):
        if self.last:
            method, path, body, key, first = self.last
            again = self.client.request(method, path, json=body, headers=key)
            assert again.status_code == 409 or again.json() == first.json()  # 409: it told of what is now deleted
            assert self.fetch() == self.shown

    @rule(pick=Pick)
    def restart(self, pick):
        if pick % 5 == 4:  # it takes as long as ten other steps
            Machine.client = make_client()
            assert self.fetch() == self.shown


class Playing(Machine):
    def __init__(self, game):
        super().__init__()
        self.game, self.last = game, None
        self.shown = ok(self.client.post("/v1/matches", json=SETUPS[game] | {"sides": [["North"], ["South"]]}))
        self.path = f"/v1/matches/{self.shown['id']}"

    def fetch(self):
        return ok(self.client.get(self.path))

    def next_move(self, pick):
        choices = self.shown["choices"]
        if self.game == "hive":
            game = self.client.app.state.service.read(
                lambda db: played(store.opened(db, self.shown["id"])[1])
            ).play.game
            return {"uhp": notation.write_move(game, one_of(game.legal_moves() or [None], pick))}
        if self.game == "radioactive-bees":
            return one_of(choices["moves"] or [{}], pick)
        if self.game != "beerush":
            return {"player": pick % 2, "points": pick % 9}
        marks = [{"action": "erase" if choices["step"] == "erase" else "draw", "edge": e} for e in choices["edges"]]
        holders = [{"action": "turn-up", "holder": at} for at, cards in enumerate(choices["cards"]) if cards]
        steps = {
            "give": [{"action": "give", "rival": 1 - (self.shown["due"] or 0)}],
            "forced": holders,
            "closing": holders,
        }
        return one_of(steps.get(choices["step"]) or [*marks, {"action": "look"}], pick)

    @rule(picks=st.lists(Pick, min_size=1, max_size=4))
    def play(self, picks):
        for pick in picks:
            self.send("POST", f"{self.path}/moves", self.next_move(pick))

    @rule(pick=Pick, what=Pick)
    def correct(self, pick, what):
        changes = [{"struck": True}, {"struck": False}, {"reset": True}]
        values = {"player": what % 2, "points": what % 7, "round": 1 + what % 3}
        changes += [{name: value} for name, value in values.items() if name in self.shown["editable"]]
        move = one_of([move["id"] for move in self.shown["moves"] if move["id"] >= 0] or [0], pick)
        self.send("PATCH", f"{self.path}/entries/{move}", one_of(changes, what))

    @rule(pick=Pick)
    def insert(self, pick):
        before = one_of([move["id"] for move in self.shown["moves"] if move["id"] >= 0] or [0], pick)
        self.send("POST", f"{self.path}/moves?before={before}", self.next_move(pick))

    @rule(
        act=st.sampled_from(
            [("adjustments", {"player": 1, "points": 3}), ("end", {"winners": [1]}), ("undo", None), ("redo", None)]
        )
    )
    def rule_on_it(self, act):
        self.send("POST", f"{self.path}/{act[0]}", act[1])

    @invariant()
    def a_fresh_server_shows_the_same(self):
        with Database(None).reading() as db:
            stored, match = store.opened(db, self.shown["id"])
            assert views.view(db, stored, match).model_dump(mode="json") == self.shown
            assert stored.outcome == match.outcome

    @invariant()
    def undo_does_what_was_said_and_redo_puts_it_back(self):
        if said := (before := self.shown)["undo"]:
            assert ok(self.client.post(f"{self.path}/undo"))["redo"]["number"] == said["number"]
            self.shown = ok(self.client.post(f"{self.path}/redo"))
            assert self.shown | {"version": 0} == before | {"version": 0}


class Running(Machine):
    @initialize(
        players=st.integers(3, 6),
        knockout=st.integers(2, 4),
        rounds=st.integers(1, 2),
        system=st.sampled_from(["swiss", "round-robin"]),
        begun=st.booleans(),
    )
    def enter(self, players, knockout, rounds, system, begun):
        self.cup, self.last = Cup(self.client, players, knockout=knockout, rounds=rounds, system=system), None
        self.path, self.shown, self.eligible = self.cup.path, self.cup.desk, set()
        for _ in range(rounds * begun):  # straight to the cut
            self.go_on(players), self.press_start()

    def teardown(self):
        if hasattr(self, "path"):
            assert self.client.delete(self.path).status_code == 204

    def fetch(self):
        return ok(self.client.get(f"{self.path}/desk"))

    def pairings(self):
        rounds = self.shown["schedule"]
        return [
            (f"{self.path}/rounds/{r['number']}/pairings/{at}", p) for r in rounds for at, p in enumerate(r["pairings"])
        ]

    @rule(pick=Pick)
    def go_on(self, pick):
        """Enter the results that are due, settle whatever is level, and pair the next round or start it."""
        for at, (path, pairing) in enumerate(self.pairings()):
            for number in (number for number, game in enumerate(pairing["games"]) if not game["scores"]):
                self.send("POST", f"{path}/result", {"game": number, "totals": [(pick + at) % 3, 1]})
        if (holdup := self.shown["holdup"]) and holdup["reason"] == "level-pair":
            path = next(path for path, pairing in self.pairings()[::-1] if pairing["players"] == holdup["players"])
            self.send(
                *(("PATCH", path, {"through": holdup["players"][1]}) if pick % 2 else ("POST", f"{path}/games", {}))
            )
        elif self.shown["draft"] and not self.shown["draft"]["stale"]:
            assert self.send("POST", f"{self.path}/rounds")
        else:
            chosen = holdup["players"][-holdup["places"] :] if holdup else []
            self.send("POST", f"{self.path}/draft?" + "&".join(f"through={player}" for player in chosen))

    @rule(picks=st.tuples(Pick, Pick, Pick))
    def play_a_round(self, picks):
        for pick in picks:
            self.go_on(pick)

    @rule()
    def press_start(self):
        self.send("POST", f"{self.path}/rounds")

    @rule(picks=st.tuples(Pick, Pick), started=st.booleans())
    def overturn_a_result_that_the_next_round_was_paired_from(self, picks, started):
        """Chance alone seldom puts these steps together, and they are what crowns a wrong champion."""
        self.go_on(picks[0])
        if not (self.shown["draft"] and self.shown["schedule"]):
            return
        last = f"/rounds/{len(self.shown['schedule'])}/"
        path, pairing = one_of([each for each in self.pairings() if last in each[0]], picks[1])
        if started:
            self.press_start()
        game = pairing["games"][0]
        loser = min(zip(game["scores"] or game["players"], game["players"], strict=True))[1]
        self.send("POST", f"{path}/result", {"winners": [loser]})
        self.press_start()

    @rule()
    def undo_the_round(self):
        self.send("DELETE", f"{self.path}/rounds/{len(self.shown['schedule'])}")

    @rule(pick=Pick, what=Pick)
    def correct(self, pick, what):
        if pairings := self.pairings():
            path, pairing = one_of(pairings[::-1], pick)
            players = one_of([pairing["players"][1:], pairing["players"][:1], pairing["players"], []], what)
            self.send(
                *(
                    ("PATCH", path, {"absent": players})
                    if what % 3 == 2
                    else ("POST", f"{path}/result", {"winners": players})
                )
            )

    @rule(
        pick=Pick,
        change=st.sampled_from([None, {"status": "withdrawn"}, {"status": "present"}, {"byes": {"2": "full"}}]),
    )
    def come_or_go(self, pick, change):
        if change:
            self.send("PATCH", f"{self.path}/players/{one_of([*self.shown['players']], pick)}", change)
        else:
            self.send("POST", f"{self.path}/players", {"players": [f"Late {pick}"]})

    @rule(pick=Pick)
    def undo_then_redo_changes_nothing(self, pick):
        games = [game["match"] for _, pairing in self.pairings() for game in pairing["games"] if game["match"]]
        if games and self.client.post(f"/v1/matches/{one_of(games, pick)}/undo").is_success:
            ok(self.client.post(f"/v1/matches/{one_of(games, pick)}/redo"))
        assert self.fetch() == self.shown

    @invariant()
    def the_hall_and_a_fresh_server_show_the_same(self):
        fresh = Hall(Service(Database(None), 1)).private.content["tournaments"][self.cup.id]
        assert fresh == self.client.app.state.hall.private.content["tournaments"][self.cup.id] == self.shown

    @invariant()
    def everyone_in_the_knock_out_has_earned_it(self):
        """Worked out from what the desk shows, and by none of the server's own code."""
        rounds, desk = [each for each in self.shown["schedule"] if each["knockout"]], self.shown
        if not rounds:
            self.eligible = {player["id"] for player in desk["players"].values() if player["status"] == "present"}
            return

        def merit(player):
            row = desk["standings"][str(player)]
            return row["score"], *(row["tie_breaks"][name] for name in desk["plan"]["tie_breaks"])

        def within(paired):
            return {p for each in paired["pairings"] for p in each["players"]} | free(paired)

        def free(paired):
            return {bye["player"] for bye in paired["byes"] if bye["kind"] == "odd"}

        def gone_on(pairing):
            games = [dict(zip(game["players"], game["scores"], strict=True)) for game in pairing["games"]]
            scores = {player: sum(game[player] for game in games) for player in pairing["players"]}
            best = {player for player, score in scores.items() if score == max(scores.values()) > 0}
            return best if len(best) < 2 else {pairing["through"]}

        def survivors(paired):
            return free(paired).union(*map(gone_on, paired["pairings"]))

        left_out = {player for player in self.eligible - within(rounds[0]) if str(player) in desk["standings"]}
        assert all(merit(out) <= min(map(merit, within(rounds[0]))) for out in left_out)
        assert all(within(later) == survivors(earlier) for earlier, later in pairwise(rounds))
        assert set(desk["winners"]) == (survivors(rounds[-1]) if desk["finished"] else set())


@pytest.mark.parametrize("game", SETUPS)
def test_a_match_under_corrections_repeats_and_restarts(game):
    Machine.client = make_client()
    run_state_machine_as_test(
        lambda: Playing(game), settings=settings(UNSHRUNK, max_examples=3, stateful_step_count=20)
    )


def test_a_tournament_under_latecomers_forfeits_and_corrections():
    Machine.client = make_client()
    run_state_machine_as_test(Running, settings=settings(UNSHRUNK, max_examples=10, stateful_step_count=25))
