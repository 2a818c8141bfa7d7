"""Short games of the two printed boards, filmed with hands."""

from random import Random

import pytest
from filming import held
from printed import rush, rush_sheet
from tables import PROPS

from hivesight_datasets.video.printed import PrintedFilm
from hivesight_datasets.video.suite import frames_of, graded, revised
from hivesight_rules.beerush.sheet import sides
from hivesight_rules.edition import edition_of
from hivesight_rules.match.setup import Setup
from hivesight_vision.photo.decode import open_photo
from hivesight_vision.video.events import follow
from hivesight_vision.video.follower import Follower

SHORT = edition_of(
    {
        "radioactive-bees": {"queen_rings": 2, "hands": {n: {"line": 1, "angle": 1, "triangle": 1} for n in "234"}},
        "beerush": {"cells_to_win": 1},
    }
)


@pytest.mark.parametrize("game", ["radioactive-bees", "beerush"])
def test_a_whole_game_from_video_gives_its_winner_and_points(game):
    film = PrintedFilm(Random(1), game, PROPS, SHORT)
    events = list(follow(frames_of(film), Follower(Setup.parse(film.truth))))
    shares = graded(film.truth, events)
    assert (events[-1]["totals"], events[-1]["winners"]) == (film.truth["totals"], film.truth["winners"])
    assert shares["moves"] == (len(film.truth["moves"]),) * 2


def test_an_illegal_stroke_is_told_with_its_reason_and_the_end_is_not_sure():
    erased = rush_sheet()
    del erased.strokes[sides((0, 0))[3]]
    before, after = (open_photo(rush(sheet)[0]).pixels(1600)[..., ::-1].copy() for sheet in (rush_sheet(), erased))
    events = list(follow(held((before, 1), (after, 12)), Follower(Setup.parse({"game": "beerush"}))))
    assert [[each["rule"] for each in move["violations"]] for move in revised(events)] == [[], ["locked-side"]]
    assert not events[-1]["sure"]
