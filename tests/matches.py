"""A match that keeps what is done to it, as the store would."""

import json

from hivesight_rules.match.match import Match
from hivesight_rules.match.record import Shot
from hivesight_rules.match.setup import Setup


class Keeper:
    def __init__(self, game="honeycombs", **setup):
        self.now = Match(Setup.parse({"game": game, **setup}))

    @property
    def state(self):
        return self.now.state

    def saw(self, *entries):
        self.now = self.now.after(json.loads(json.dumps(entries)))
        return self.state

    def photo(self, reading, name=None, before=None, **shot):
        return self.saw(*self.now.photograph(reading, name, Shot(**shot), before))

    def __getattr__(self, act):
        return lambda *arguments, **named: self.saw(*getattr(self.now, act)(*arguments, **named))
