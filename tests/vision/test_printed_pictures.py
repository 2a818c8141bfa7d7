"""The printed boards under shadows and glare, and with things lying on them."""

from collections import Counter
from random import Random

import cv2
import numpy as np
import printed
import pytest
from printed import graded, jpeg, pixels
from tables import PROPS

import hivesight
from hivesight_datasets.scene import faults, paint, radioactive_bees
from hivesight_rules.beerush.sheet import sides

COOL, WARM = (0.62, 0.5, 0.4), (0.38, 0.5, 0.6)  # the light that is left, as blue, green and red


def centres(truth):
    return {tuple(tile["cell"]): np.array(tile["center"]) for tile in truth["tiles"]}


def pitch(truth):
    return np.linalg.norm(centres(truth)[1, 0] - centres(truth)[0, 0])


def shaded(photo, truth, left, shape="phone"):
    """The shadow's edge passes through the middle cell, and it has two corners on the board, or is round."""
    turns = np.linspace(0, 2 * np.pi, 40)
    outline = {
        "phone": np.array([(0.1, -1.6), (9, -3), (9, 4), (-0.2, 1.9)]),
        "round": np.column_stack([np.cos(turns) + 1, np.sin(turns)]) * 1.7,
    }[shape]
    image = pixels(photo)
    mask = paint.soft_mask(image.shape, [centres(truth)[0, 0] + outline * pitch(truth)], pitch(truth) * 0.1)
    return (image * (1 - mask[..., None] * np.subtract(1, left))).astype(np.uint8)


def three_signed():
    sheet = printed.rush_sheet()
    sheet.strokes[sides((2, 0))[0]] = sheet.signed[2, 0] = "red"
    return sheet


def codes(reading):
    return [doubt.code for doubt in reading.doubts]


@pytest.mark.parametrize(("left", "shape"), [(COOL, "phone"), (WARM, "phone"), (WARM, "round")])
def test_plain_cells_under_a_tinted_shadow_have_no_colour(left, shape):
    photo, truth = printed.rush(three_signed())
    reading, figures = graded(shaded(photo, truth, left, shape), truth)
    assert {tile.colour for tile in reading.tiles} == {None}
    assert (figures["exact"], reading.boards[0].winner, reading.sure) == (1, "red", True)


@pytest.mark.parametrize("left", [COOL, WARM])
def test_coloured_cells_keep_their_colours_under_a_tinted_shadow(left):
    sheet = three_signed()
    sheet.printed = {(q, r): "green" if (q + 2 * r) % 3 else "yellow" for q, r in sheet.cells}
    photo, truth = printed.rush(sheet)
    reading, figures = graded(shaded(photo, truth, left), truth)
    assert (figures["colours"], figures["exact"], reading.boards[0].winner, reading.sure) == (1, 1, None, True)


@pytest.mark.parametrize(("left", "shape"), [(COOL, "phone"), (WARM, "phone"), (COOL, "round")])
def test_owners_and_rings_are_read_under_a_tinted_shadow(left, shape):
    photo, truth = printed.bees()
    reading, figures = graded(shaded(photo, truth, left, shape), truth)
    assert (figures["exact"], reading.sure) == (1, True)


@pytest.mark.parametrize("left", [(0.22, 0.29, 0.36), (0.36, 0.29, 0.22)])
@pytest.mark.parametrize(
    ("first", "second", "board"),
    [
        ((50, 50, 55), (205, 50, 50), (150, 180, 140)),
        ((200, 95, 148), (130, 60, 150), (225, 210, 160)),
        ((200, 30, 30), (240, 140, 30), (150, 160, 165)),
    ],
)
def test_a_deep_tinted_shadow_neither_parts_a_colour_nor_joins_two(first, second, board, left):
    photo, truth = printed.bees(owners=(("one", first), ("other", second)), board=board, margin=board)
    assert graded(shaded(photo, truth, left), truth)[1]["cells"] == 1


@pytest.mark.parametrize("on_a_tile", [True, False])
@pytest.mark.parametrize("thing", ["die", "coin"])
def test_a_die_or_a_coin_is_no_bee_and_its_cell_is_covered(thing, on_a_tile):
    photo, truth = printed.bees()
    at = next(np.array(t["center"]) for t in truth["tiles"] if not t["bee"] and bool(t["owner"]) == on_a_tile)
    image, size = pixels(photo), pitch(truth) * 0.19
    if thing == "die":
        cv2.rectangle(image, (at - size).astype(int), (at + size).astype(int), (250, 250, 250), -1)
        for pip in (-0.55, 0, 0.55):
            cv2.circle(image, (at + pip * size).astype(int), round(size / 5), (20, 20, 20), -1)
    else:
        cv2.circle(image, at.astype(int), round(size), (40, 70, 110), -1)
        cv2.circle(image, at.astype(int), round(size * 0.8), (20, 40, 70), 2)
    reading, figures = graded(image, truth)
    assert (figures["exact"], codes(reading)) == (1, ["covered"])
    assert np.linalg.norm(reading.doubts[0].center - at) < size


def test_a_coins_rim_is_no_ring_and_hides_no_beads():
    photo, truth = printed.bees("beads")
    at = next(np.array(t["center"]) for t in truth["tiles"] if t["owner"] and not t["bee"]).astype(int)
    image, size = pixels(photo), pitch(truth)
    cv2.circle(image, at, round(size * 0.34), (170, 170, 170), -1)
    for radius in (0.27, 0.34):
        cv2.circle(image, at, round(size * radius), (70, 70, 70), round(size / 50))
    reading, figures = graded(image, truth)
    assert (figures["exact"], codes(reading)) == (1, ["covered"])


def test_the_only_drawing_on_a_whole_tile_is_its_bee_however_unlike_the_others():
    photo, truth = printed.bees()
    sizes = Counter(tile["part_of"] for tile in truth["tiles"])
    bee = next(tile for tile in truth["tiles"] if tile["bee"] and not tile["rings"] and sizes[tile["part_of"]] == 3)
    image, at, size = pixels(photo), np.array(bee["center"]), pitch(truth) * 0.19
    cv2.rectangle(image, (at - size).astype(int), (at + size).astype(int), (250, 250, 250), -1)
    for pip in (-0.55, 0, 0.55):
        cv2.circle(image, (at + pip * size).astype(int), round(size / 5), (20, 20, 20), -1)
    reading, figures = graded(image, truth)
    assert (figures["exact"], codes(reading)) == (1, ["covered"])


def test_a_small_bee_without_rings_is_like_those_that_have_one():
    layers = radioactive_bees.played(Random(5), 2)
    for number, bee in enumerate(layers.bees().values()):
        bee.rings = min(number, 1)
    style = printed.bees_style(bee_size=0.15, ring_step=0.045)
    rgb, truth = radioactive_bees.photograph(Random(1), PROPS, style, layers)
    reading, figures = graded(jpeg(rgb), truth)
    assert (figures["exact"], codes(reading)) == (1, [])


def test_a_bee_on_a_stack_so_high_that_it_shows_beside_its_cell_is_found():
    assert graded(*printed.bees(thickness=0.16, bee_size=0.15))[1]["exact"] == 1


def test_a_circle_round_every_bee_may_be_part_of_the_drawing():
    photo, truth = printed.bees(ring=(205, 50, 50), owners=(("red", (205, 50, 50)), ("dark red", (205, 50, 50))))
    image, bees = pixels(photo), [tile["center"] for tile in truth["tiles"] if tile["bee"]]
    for at in np.array(bees, int):
        cv2.circle(image, at, round(pitch(truth) * 0.27), (250, 250, 250), round(pitch(truth) * 0.025), cv2.LINE_AA)
    reading = hivesight.read(image, truth["game"])
    assert ([tile.rings for tile in reading.tiles if tile.bee], codes(reading)) == ([1] * len(bees), ["rings"])


def test_a_die_on_an_empty_board_makes_no_tiles_of_it():
    photo, truth = printed.bees(tiles=False)
    image, at, size = pixels(photo), centres(truth)[1, 0], pitch(truth) * 0.19
    cv2.rectangle(image, (at - size).astype(int), (at + size).astype(int), (40, 40, 160), -1)
    for pip in (-0.55, 0, 0.55):
        cv2.circle(image, (at + pip * size).astype(int), round(size / 5), (250, 250, 250), -1)
    reading, figures = graded(image, truth)
    assert (figures["exact"], codes(reading)) == (1, ["covered"])


@pytest.mark.parametrize("step", [0.04, 0.045])
def test_the_dark_gaps_between_close_pale_rings_are_no_rings(step):
    pink = {"pink": (190, 80, 120), "cyan": (60, 170, 170)}
    figures = graded(*printed.bees("edged", owners=tuple(pink.items()), ring=(180, 180, 170), ring_step=step))[1]
    assert figures["exact"] == 1


def test_a_coin_on_a_plain_sheet_colours_no_cell():
    photo, truth = printed.rush(three_signed())
    image = pixels(photo)
    cv2.circle(image, centres(truth)[-3, 0].astype(int), round(pitch(truth) * 0.42), (60, 150, 190), -1)
    reading = hivesight.read(image, "beerush")
    assert ({tile.colour for tile in reading.tiles}, reading.boards[0].winner) == ({None}, "red")


@pytest.mark.parametrize("colour", [(60, 110, 170), (170, 170, 170), (60, 170, 210)], ids=["copper", "silver", "brass"])
def test_a_coin_in_a_closed_cell_wins_no_game_in_silence(colour):
    del (sheet := printed.rush_sheet()).signed[1, 0]
    photo, truth = printed.rush(sheet)
    image, at = pixels(photo), centres(truth)[1, 0].astype(int)
    cv2.circle(image, at, round(pitch(truth) * 0.22), colour, -1)
    cv2.circle(image, at, round(pitch(truth) * 0.13), np.multiply(colour, 0.6).tolist(), 2)
    assert not hivesight.read(image, "beerush").sure


def test_one_thing_over_several_cells_is_one_doubt():
    photo, truth = printed.rush()
    image = pixels(photo)
    cv2.circle(image, centres(truth)[0, -3].astype(int), round(pitch(truth) * 1.5), (150, 150, 150), -1)
    assert codes(hivesight.read(image, "beerush")).count("covered") == 1


@pytest.mark.parametrize("made", [printed.bees, printed.rush])
@pytest.mark.parametrize("seed", [1, 2])
def test_glare_is_named_once_and_where_it_is(made, seed):
    photo, truth = made()
    canvas, at = pixels(photo).astype(np.float32), centres(truth)[0, 0]
    faults.flash(canvas, Random(seed), at, pitch(truth) * 0.6)
    reading = hivesight.read(canvas.clip(0, 255).astype(np.uint8), truth["game"])
    assert (codes(reading)[0], codes(reading).count("glare")) == ("glare", 1)
    assert np.linalg.norm(reading.doubts[0].center - at) < 1.5 * pitch(truth)


def test_paper_that_burns_out_while_its_print_shows_hides_no_stroke():
    photo, truth = printed.rush(tints={})
    image, (x, y) = pixels(photo), centres(truth)[-3, 1]
    rows, columns = np.indices(image.shape[:2])
    spot = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / pitch(truth) ** 2)[..., None]
    lit = image * (1 + 0.45 * spot) * 190 / image[int(y), int(x)]
    assert hivesight.read(lit.clip(0, 255).astype(np.uint8), "beerush").sure


def test_a_blurred_photo_is_named_so():
    photo, truth = printed.bees()
    image = cv2.GaussianBlur(pixels(photo), (0, 0), pitch(truth) * 0.035)
    assert codes(hivesight.read(image, truth["game"]))[0] == "blurred"


def test_the_many_doubts_of_a_dark_photo_are_one_that_says_how_to_take_it_again():
    photo, truth = printed.bees()
    noise = np.random.default_rng(0).normal(0, 3, pixels(photo).shape)
    (doubt,) = hivesight.read((pixels(photo) * 0.09 + noise).clip(0).astype(np.uint8), truth["game"]).doubts
    assert (doubt.code, "more light" in doubt.message) == ("dark", True)


def test_a_doubt_in_a_shadow_names_it_and_can_still_be_answered():
    sheet = printed.rush_sheet()
    sheet.signed[2, 0] = "red"
    photo, truth = printed.rush(sheet)
    image = pixels(photo)
    mask = np.zeros(image.shape[:2], np.float32)
    cv2.circle(mask, centres(truth)[2, 0].astype(int), round(2 * pitch(truth)), 0.5, -1)
    image = (image * (1 - paint.blurred(mask, 8)[..., None])).astype(np.uint8)
    (doubt,) = hivesight.read(image, "beerush").doubts
    assert (doubt.code, [part.code for part in doubt.parts], doubt.tile is None) == ("shadow", ["signed"], False)


@pytest.mark.parametrize("name", ["no-shadow", "cool", "warm"])
def test_another_generators_shadow_leaves_red_the_winner(shared, name):
    reading = hivesight.read(shared / f"eval/spoiled/other/beerush-{name}.jpg", "beerush")
    assert ({tile.colour for tile in reading.tiles}, reading.boards[0].winner, reading.sure) == ({None}, "red", True)


def test_another_generators_die_is_no_bee(shared):
    reading = hivesight.read(shared / "eval/spoiled/other/bees-die.jpg", "radioactive-bees")
    assert (sum(tile.bee for tile in reading.tiles), codes(reading)) == (11, ["covered"])


def test_a_circle_as_small_as_a_bee_is_no_ring_and_hides_no_beads():
    photo, truth = printed.bees("beads", bee_size=0.17)
    image, size = pixels(photo), pitch(truth)
    at = next(np.array(tile["center"]) for tile in truth["tiles"] if tile["bee"] and not tile["rings"]).astype(int)
    cv2.circle(image, at, round(size * 0.168), (250, 250, 250), round(size / 40))
    reading, figures = graded(image, truth)
    assert (figures["exact"], reading.sure) == (1, False)
