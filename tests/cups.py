"""Runs a tournament through the API."""

from serving import ok


class Cup:
    def __init__(self, client, players=4, **plan):
        names = [f"P{number}" for number in range(players)] if isinstance(players, int) else players
        made = client.post("/v1/tournaments", json={"players": names, "system": "swiss", "automatic": False} | plan)
        self.client, self.id = client, ok(made)["id"]
        self.path = f"/v1/tournaments/{self.id}"

    @property
    def desk(self):
        return ok(self.client.get(f"{self.path}/desk"))

    @property
    def scores(self):
        return {row["player"]: row["score"] for row in self.desk["standings"].values()}

    def pairings(self, number=0):
        return self.desk["schedule"][number - 1]["pairings"]

    def start(self):
        ok(self.client.post(f"{self.path}/rounds"))
        return self.pairings()

    def at(self, pairing, number=None):
        return f"{self.path}/rounds/{number or len(self.desk['schedule'])}/pairings/{pairing}"

    def finish(self):
        """Whoever starts a game wins it."""
        rounds = self.desk["schedule"]
        for at, pairing in enumerate(rounds[-1]["pairings"]):
            for number, game in enumerate(pairing["games"]):
                if not game["scores"]:
                    result = {"game": number, "winners": game["players"][:1]}
                    ok(self.client.post(f"{self.at(at, len(rounds))}/result", json=result))


def reason(response):
    error = response.json()["error"]
    return error["code"] if response.status_code == 409 else error.get("reason", error["code"])
