"""How many tiles each player of Worker Bee has left unused: the second half of ruling 3."""

import math
from collections import Counter
from collections.abc import Iterator

from hivesight_rules.honeycombs.comb import TILES_IN_BOX, HouseRule
from hivesight_rules.honeycombs.groups import MOST_PLAYERS, Arranged, Tiles
from hivesight_rules.options import Options
from hivesight_rules.reading import Doubt, HoneycombsTile
from hivesight_rules.wording import counted

_NEARLY_WHOLE = 2  # tiles short of the box, or past it, that a miscount explains better than another deal does


def rulebook_deal(players: int) -> int | None:
    """26, 17 or 13. With three players the 52nd tile is nobody's."""
    return TILES_IN_BOX // players if 2 <= players <= MOST_PLAYERS else None


def _whole_box_deal(table: Arranged, options: Options) -> int | None:
    """What the rulebook deals, if this table can have had it and shows the whole box."""
    deal = rulebook_deal(options.players or len(table.combs))
    by_house_rule = HouseRule.UNUSED_TO_NEAREST in options.house_rules
    return deal if deal and len(table.combs) > 1 and len(table.combs[0]) <= deal and not by_house_rule else None


def deal_of(table: Arranged, options: Options) -> int | None:
    """What the user says, or else the rulebook's when two or more combs and the whole box are in view."""
    deal, players = _whole_box_deal(table, options), options.players or len(table.combs)
    return options.dealt or (deal if deal and deal * players <= table.in_view <= TILES_IN_BOX else None)


def _nearest(combs: list[Tiles], loose: HoneycombsTile) -> int:
    def distance(comb: Tiles) -> float:
        return min((math.dist(t.center, loose.center) for t in comb if t.center and loose.center), default=math.inf)

    return min(range(len(combs)), key=lambda index: distance(combs[index]))


def unused(table: Arranged, deal: int | None) -> list[int]:
    """For each comb. With no deal known, each loose tile goes to the nearest."""
    if deal:
        return [max(deal - len(comb), 0) for comb in table.combs]
    nearest = Counter(_nearest(table.combs, tile) for tile in table.loose)
    return [nearest[index] for index in range(len(table.combs))]


def doubts(table: Arranged, options: Options) -> Iterator[Doubt]:
    """Where the options and the table do not fit, or the table alone leaves the deal open."""
    deal, first, combs = deal_of(table, options), table.combs[0][0].center, len(table.combs)
    for comb in table.combs:
        if deal and len(comb) > deal:
            yield Doubt("dealt", comb[0].center, f"This comb has {len(comb)} tiles, but only {deal} were dealt.")
    if options.players and combs < options.players:
        yield Doubt("players", first, f"There are {options.players} players but only {counted(combs, 'comb')}.")
    likely = _whole_box_deal(table, options)
    if options.dealt or not likely or unused(table, likely) == unused(table, None):
        return
    if not deal and abs(table.in_view - TILES_IN_BOX) <= _NEARLY_WHOLE:
        message = f"{table.in_view} tiles are in view, and the box has {TILES_IN_BOX}. Say how many tiles were dealt."
        yield Doubt("box", first, message)
    elif deal and not options.players and len(table.combs[0]) <= (rulebook_deal(combs + 1) or 0):
        yield Doubt("box", first, "One more player may have no comb yet. Say how many tiles were dealt.")
