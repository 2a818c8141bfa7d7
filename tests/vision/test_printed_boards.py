from dataclasses import replace
from random import Random

import cv2
import numpy as np
import printed
import pytest
import tables
from printed import graded, pixels

import hivesight
from hivesight_datasets.scene.beerush import beerush_photo
from hivesight_datasets.scene.radioactive_bees import photograph, radioactive_bees_photo
from hivesight_rules.beerush.sheet import Sheet, edges_of, sides
from hivesight_rules.edition import usual_edition
from hivesight_rules.radioactive_bees.layers import Layers, Tile

GAMES = ["radioactive-bees", "beerush"]


@pytest.mark.parametrize("manner", ["round", "edged", "hoops", "beads"])
def test_owners_outlines_bees_and_rings_are_read(manner):
    photo, truth = printed.bees(manner)
    assert {tile["rings"] for tile in truth["tiles"]} >= {0, 1, 2}
    figures = graded(photo, truth)[1]
    assert (figures["exact"], figures["outlines"], figures["names"]) == (1, 1, 1)


@pytest.mark.parametrize("degrees", [10, 100, 215])
def test_a_deep_sharp_shadow_across_the_board_changes_no_cell(degrees):
    photo, truth = printed.bees()
    image, middle = pixels(photo), np.mean([tile["center"] for tile in truth["tiles"]], axis=0)
    y, x = np.indices(image.shape[:2])
    image[(x - middle[0]) * np.cos(np.radians(degrees)) + (y - middle[1]) * np.sin(np.radians(degrees)) > 20] //= 4
    assert graded(image, truth)[1]["exact"] == 1


def test_strokes_are_read_and_erased_ones_are_not():
    reading, figures = graded(*printed.rush(erased=dict.fromkeys(sides((-2, 3))[2:], "blue")))
    (board,) = reading.boards
    assert (figures["exact"], figures["names"], reading.sure) == (1, 1, True)
    assert (board.strokes, len(board.closed), len(board.nearly_closed)) == ({"blue": 2, "red": 15}, 2, 1)


@pytest.mark.parametrize(("third", "winner"), [("yellow", "red"), ("green", None)])
def test_printed_colours_decide_the_winner(third, winner):
    sheet = printed.rush_sheet()
    sheet.strokes[sides((2, 0))[0]] = sheet.signed[2, 0] = "red"
    sheet.printed = {(q, r): "green" if (q + r) % 3 else "yellow" for q, r in sheet.cells}
    sheet.printed |= {(0, 0): "yellow", (1, 0): "yellow", (2, 0): third}
    reading, figures = graded(*printed.rush(sheet))
    assert (figures["colours"], reading.boards[0].winner) == (1, winner)


def test_the_lone_first_stroke_of_a_pale_pen_is_not_taken_for_an_erased_one_in_silence():
    (sheet := printed.rush_sheet()).strokes[sides((2, -4))[0]] = "purple"
    reading, figures = graded(*printed.rush(sheet, pens=printed.PENS | {"purple": (150, 120, 205)}))
    assert figures["exact"] or not reading.sure


def test_a_few_black_strokes_on_cells_of_several_colours_are_one_pen():
    strokes = dict.fromkeys(sides((0, 0))[:4], "red") | dict.fromkeys(
        [*sides((3, -1))[:3], *sides((-3, 2))[:3]], "black"
    )
    sheet = replace(printed.rush_sheet(), strokes=strokes, signed={})
    sheet.printed = {(q, r): "blue" if q > 0 else "yellow" for q, r in sheet.cells}
    deep = {"yellow": (250, 230, 130), "blue": (130, 170, 240)}
    reading, figures = graded(*printed.rush(sheet, pens=printed.PENS | {"black": (25, 25, 28)}, tints=deep))
    assert (figures["exact"], reading.boards[0].strokes) == (1, {"black": 6, "red": 4})


def test_two_pens_that_are_much_alike_are_never_one_in_silence():
    strokes = dict.fromkeys(edges_of([(-3, 0), (-2, 0)]), "red") | dict.fromkeys(edges_of([(2, 0), (3, 0)]), "orange")
    sheet = replace(printed.rush_sheet(), strokes=strokes | dict.fromkeys(sides((0, 3)), "blue"), signed={})
    reading, figures = graded(*printed.rush(sheet, pens=printed.PENS | {"orange": (215, 55, 30)}))
    assert figures["exact"] or not reading.sure


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_heavy_print_between_coloured_cells_is_no_stroke(seed):
    tints = {"red": (235, 160, 160), "green": (160, 235, 160), "blue": (160, 200, 240)}
    board = usual_edition().rush.board
    blank = Sheet(board, printed={cell: Random(f"{seed}{cell}").choice([*tints]) for cell in board})
    reading, figures = graded(*printed.rush(blank, seed=seed, tints=tints, print_ink=(60, 60, 60), print_width=0.06))
    assert (figures["exact"], reading.boards[0].strokes) == (1, {})


def test_a_signed_open_cell_is_reported_as_seen():
    sheet = printed.rush_sheet()
    sheet.signed[2, 0] = "red"
    reading, figures = graded(*printed.rush(sheet))
    assert (figures["exact"], reading.sure, reading.boards[0].winner) == (1, False, None)
    assert [violation.rule for violation in reading.boards[0].violations] == ["signed-open"]


def test_a_stroke_drawn_half_way_is_a_doubt_at_its_edge():
    photo, truth = printed.rush()
    image, centres = pixels(photo), {tuple(tile["cell"]): np.array(tile["center"]) for tile in truth["tiles"]}
    middle = (centres[-3, 0] + centres[-2, 0]) / 2
    end = (centres[-3, 0] + centres[-2, 0] + centres[-3, 1]) / 3
    width = np.linalg.norm(centres[-3, 0] - centres[-2, 0]) * 0.07
    cv2.line(image, middle.astype(int), end.astype(int), (110, 40, 20), round(width))
    (doubt,) = hivesight.read(image, "beerush").doubts
    assert doubt.code == "stroke"
    assert np.linalg.norm(doubt.center - middle) < width


def test_light_pens_on_dark_paper_are_read():
    photo, truth = printed.rush()
    assert graded(255 - pixels(photo), truth)[1]["exact"] == 1


@pytest.mark.parametrize("made", [printed.bees, printed.rush])
def test_a_covered_or_cut_off_board_is_never_sure(made):
    photo, truth = made()
    image, centres = pixels(photo), np.array([tile["center"] for tile in truth["tiles"]])
    cut = hivesight.read(image[:, int(centres[:, 0].min()) :], truth["game"])
    assert "cut-off" in [doubt.code for doubt in cut.doubts]
    pitch = np.linalg.norm(centres[0] - centres[1])
    cv2.circle(image, centres[len(centres) // 2].astype(int), int(pitch * 0.8), (120, 150, 200), -1)
    assert "covered" in [doubt.code for doubt in hivesight.read(image, truth["game"]).doubts]


def test_the_lines_of_a_patterned_cloth_are_not_taken_for_more_of_the_grid():
    photo, truth = printed.bees()
    image = pixels(photo)
    cloth, board = np.full_like(image, 60), np.zeros(image.shape[:2], np.uint8)
    step = round(np.linalg.norm(np.subtract(*(tile["center"] for tile in truth["tiles"][:2]))) * 0.3)
    for row, column in np.ndindex(len(image) // step + 2, image.shape[1] // step + 2):
        cv2.circle(cloth, (column * step + row % 2 * step // 2, row * step), step // 2 - 1, (220, 170, 200), -1)
    for tile in hivesight.read(photo, truth["game"]).tiles:
        cv2.fillConvexPoly(board, np.int32(tile.corners), 1)
    shown = cv2.dilate(board, np.ones((7, 7), np.uint8))[..., None]
    assert graded(np.where(shown, image, cloth), truth)[1]["exact"] == 1


@pytest.mark.parametrize(("made", "game"), [(printed.bees, "beerush"), (printed.rush, "radioactive-bees")])
def test_the_other_printed_board_is_the_wrong_game(made, game):
    with pytest.raises(hivesight.WrongGameError, match=made()[1]["game"]):
        hivesight.read(made()[0], game)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("shape", [(1, 1), (2, 5000), (70, 70), (90, 700), (600, 800)])
def test_noise_of_any_shape_is_no_board(game, shape):
    with pytest.raises(hivesight.NoBoardError):
        hivesight.read(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8), game)


def test_a_comb_in_the_shape_of_the_board_is_still_honeycombs():
    cells = usual_edition().bees.board
    comb = [replace(tile, cell=cell) for tile, cell in zip(tables.comb(37), cells, strict=True)]
    with pytest.raises(hivesight.WrongGameError, match="honeycombs"):
        hivesight.read(tables.photograph(tables.laid(comb))[0], "radioactive-bees")


@pytest.mark.parametrize("game", GAMES)
def test_photos_of_other_things_are_refused(shared, game):
    photos = [photo for name in ("no-board", "hive", "honeycombs") for photo in (shared / "eval" / name).glob("*.jpg")]
    assert photos
    for photo in photos:
        with pytest.raises((hivesight.NoBoardError, hivesight.WrongGameError)):
            hivesight.read(photo, game)


@pytest.mark.parametrize("make", [radioactive_bees_photo, beerush_photo])
def test_random_styles_are_mostly_exact_and_never_wrong_while_sure(make):
    made = (make(Random(seed), tables.PROPS) for seed in range(24))
    rows = [graded(printed.jpeg(rgb), truth)[1] for rgb, truth in made]
    assert sum(row["exact"] for row in rows) >= len(rows) * 7 / 8
    assert sum(row["wrong_while_sure"] for row in rows) == 0


def test_the_cells_of_high_stacks_seen_at_a_slant_are_marked_on_their_tops():
    layers = Layers(usual_edition().bees)
    for cell in [(0, 0), (2, -1), (-2, 1)]:
        for _ in range(4):
            layers.lay(Tile(0, "one"), (cell,))
    rgb, truth = photograph(Random(4), tables.PROPS, printed.bees_style(thickness=0.08), layers)
    seen = np.array([tile.center for tile in hivesight.read(printed.jpeg(rgb), truth["game"]).tiles])
    centres = np.array([tile["center"] for tile in truth["tiles"]])
    misses = np.linalg.norm(centres[:, None] - seen, axis=2).min(1) / np.linalg.norm(centres[0] - centres[1])
    assert misses.max() < 0.1


@pytest.mark.parametrize("rings", [0, 1])
@pytest.mark.parametrize("beside", [-12, 0, 12])
def test_the_edge_of_a_shadow_on_the_only_bee_neither_makes_a_ring_nor_hides_one(rings, beside):
    (layers := Layers(usual_edition().bees)).lay(Tile(0, "three", rings), ((0, 0), (1, 0), (0, 1)))
    rgb, truth = photograph(Random(1), tables.PROPS, printed.bees_style(), layers)
    rgb[:, round(next(tile["center"][0] for tile in truth["tiles"] if tile["bee"])) + beside :] //= 2
    reading = hivesight.read(printed.jpeg(rgb), truth["game"])
    assert ([tile.rings for tile in reading.tiles if tile.bee], reading.sure) == ([rings], True)
