"""Following a table whose game or mode nobody has named. It is followed as each that it may be, until it shows."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from hivesight_rules.errors import BadRequestError
from hivesight_rules.game import Game
from hivesight_rules.games import GAMES, USUAL
from hivesight_rules.honeycombs.comb import Mode
from hivesight_rules.honeycombs.kinds import Lay
from hivesight_rules.honeycombs.seats import from_one_seat
from hivesight_rules.match.entries import Entry
from hivesight_rules.match.match import Match
from hivesight_rules.match.setup import Setup
from hivesight_rules.options import Options
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.recognition import recognise
from hivesight_vision.tiles.taught import Taught
from hivesight_vision.video.follower import Follower
from hivesight_vision.video.sources import Frame

_TURNS, _ODD_TURNS = 4, 0.25  # moves that show One Big Honeycomb, and the share of them that may be out of order
_COMB, _LONE_COMB = 4, 10  # tiles: more than a player of that mode holds, and more than a rival lets one get ahead by


def _goes_by_turns(match: Match) -> bool:
    moves = match.state.standing
    odd = sum(match.log[move.id].doubt is not None or move.details["turn"] is None for move in moves)
    lays = [lay for move in moves if isinstance(lay := match.log[move.id], Lay)]
    # Of two tiles that one hand seems to have brought, the first has no seat.
    odd += sum(bool(then.glimpsed) and not lay.glimpsed and lay.bearing is None for lay, then in pairwise(lays))
    return bool(moves) and odd <= _ODD_TURNS * len(moves) and not from_one_seat([lay.bearing for lay in lays])


def _claim(follower: Follower) -> tuple[bool, bool]:
    """To be the right one, where the source ends before that shows."""
    is_big = follower.setup.options.mode is Mode.BIG and follower.setup.game == USUAL
    return is_big and _goes_by_turns(follower.match), bool(follower.state.moves)


class AnyGame(Follower):
    """It tells nothing until it knows, and then becomes the follower that was right."""

    def __init__(self, setup: Setup, taught: Taught | None) -> None:
        super().__init__(setup, [], taught)
        # One who names a mode likely plays its game. That is believed at its first move, unless another has shown.
        self._seen = GAMES[setup.game] if setup.options.mode_given else None
        # A printed board shows before its first move, so that game need not be followed until then.
        games = [self._seen] if self._seen else [game for game in GAMES.values() if not game.printed_board]
        self._each = [each for game in games for each in self._followers(game)]

    def _followers(self, game: Game) -> list[Follower]:
        options, found = self.setup.options, []
        for mode in (Mode.WORKER_BEE, Mode.BIG) if game.has_modes and not options.mode_given else [options.mode]:
            with suppress(BadRequestError):  # it is not for so many players
                found.append(self._following(game.name, mode))
        return found

    def _following(self, game: str, mode: Mode) -> Follower:
        return Follower(
            replace(self.setup, game=game, options=replace(self.setup.options, mode=mode)), [], self._taught
        )

    def feed(self, frame: Frame) -> list[Entry]:
        if not self._each:
            return super().feed(frame)
        looks = sum(each.looks for each in self._each)
        for each in self._each:
            each.record(each.feed(frame))
        settled = self._seen and any(each.state.moves for each in self._each)
        if sum(each.looks for each in self._each) > looks and not settled:
            game = recognise(open_photo(frame.pixels), self.setup.options.edition)
            if game and game is not self._seen:
                own = [each for each in self._each if each.setup.game == game.name] or self._followers(game)
                self._seen, self._each = game, own or self._each
        alerts = {each.alert for each in self._each}
        self.alert = alerts.pop() if len(alerts) == 1 else None
        known = self._known() if self._seen else None
        return self._become(known or max(self._each, key=_claim)) if known or frame.last else []

    def _known(self) -> Follower | None:
        first, *others = self._each
        if not others:
            return first if first.state.moves else None
        big, sizes = others[0], first.state.details.get("tiles", [])
        if sum(size >= _COMB for size in sizes) > 1:
            return first
        if _goes_by_turns(big.match):
            return big if len(big.state.standing) >= _TURNS else None
        grown = len(first.state.moves) > 1 and max(sizes, default=0) >= _LONE_COMB
        return self._following(first.setup.game, Mode.PUZZLE) if grown else None

    def _become(self, follower: Follower) -> list[Entry]:
        vars(self).update(vars(follower), match=Match(follower.setup), _each=[])  # the caller records the entries
        return follower.match.log.entries


def follower_of(game: Game | None, options: Options, taught: Taught | None) -> Follower:
    """With no `game`, the table says which it is, and then in which mode unless `options` name one."""
    return Follower(Setup(game.name, options), [], taught) if game else AnyGame(Setup(USUAL, options), taught)
