"""A log to what it comes to, for any game. Nothing here needs a picture or a model."""

from dataclasses import replace

from hivesight_rules.games import GAMES
from hivesight_rules.match.log import Entry, edits_in, in_force
from hivesight_rules.match.setup import Setup
from hivesight_rules.match.state import Adjustment, Ending, State, leaders


def replay(setup: Setup, log: list[Entry]) -> State:
    log = in_force(log)
    setup, edits = setup.after(log), edits_in(log)
    state = GAMES[setup.game].record(setup.options).replay(setup, log)
    totals, adjustments, ending = list(state.totals), [], None
    for number, entry in enumerate(log):
        if entry["kind"] not in ("adjust", "end"):
            continue
        now = entry | {name: value for name, value in edits[number].items() if name != "kind"}
        if entry["kind"] == "adjust":
            struck = now.get("struck", False)
            adjustments.append(Adjustment(number, now["player"], now["points"], now.get("reason", ""), struck))
            totals += [0] * (now["player"] + 1 - len(totals))
            totals[now["player"]] += now["points"] * (not struck)
        elif not now.get("struck"):
            ending = Ending(number, now["winners"])
    finished = state.finished or ending is not None
    winners = (ending and ending.winners) or state.winners or leaders(totals)
    return replace(
        state,
        totals=totals,
        finished=finished,
        winners=winners if finished else [],
        due=None if finished else state.due,
        adjustments=adjustments,
        ending=ending,
    )
