from types import SimpleNamespace

import numpy as np

from hivesight_vision.chances import log_softmax
from hivesight_vision.hive.pieces import kinds
from hivesight_vision.hive.roster import Roster


def one_piece(kind, lead, drawing, legible):
    return SimpleNamespace(
        found=SimpleNamespace(tiles=[None]),
        looks=log_softmax(np.array([[lead * (each == kind) - 9 * (each[0] != kind[0]) for each in kinds()]])),
        embeddings=np.eye(4)[[drawing]],
        legible=np.array([legible]),
    )


def test_a_piece_keeps_its_name_however_long_it_then_lies_under_glare():
    clear, glared = one_piece("bM", 6, 0, 1.0), one_piece("bB", 2, 1, 0.02)
    roster = Roster(clear)  # it is first seen in reserve
    for faces in [clear] * 2 + [glared] * 12:
        roster.gather({(0, 0): 0}, SimpleNamespace(rows={(0, 0): 0}), faces, set())
    (entry,) = roster.labels([(0, (0, 0))], {}, joined=True)
    assert [(label.piece, label.doubt) for label in entry.tiles] == [("bM", None)]


def test_a_piece_that_only_shows_half_behind_a_stack_is_never_surely_what_the_box_lacks():
    kinds_in_box = ["wS", "wS", "wQ", "wM", "wL", "wB", "wB", *["wA", "wG"] * 3]
    pieces = [one_piece(kind, 9, 0, 1.0) for kind in kinds_in_box]
    box = SimpleNamespace(
        found=SimpleNamespace(tiles=pieces),
        looks=np.vstack([each.looks for each in pieces]),
        embeddings=np.eye(12)[["SQMLBAG".index(kind[1]) for kind in kinds_in_box]],
        legible=np.ones(len(pieces)),
    )
    roster, half = Roster(box), one_piece("wS", 1, 0, 1.0)
    half.embeddings = np.eye(12)[[8]]
    roster.gather({(0, 0): 0}, SimpleNamespace(rows={(0, 0): 0}), half, set())
    (entry,) = roster.labels([(0, (0, 0))], {}, joined=True)
    (label,) = entry.tiles
    assert label.piece == "wS" or label.doubt
