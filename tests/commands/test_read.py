import io
import json
import math
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
import tables
from PIL import Image
from typer.testing import CliRunner

import hivesight
from hivesight.cli import app
from hivesight_datasets.grading import compare
from hivesight_datasets.scene import layouts, photos
from hivesight_rules.doubts import single
from hivesight_rules.honeycombs.comb import Mode


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def codes(reading):
    return {doubt.code for doubt in reading.doubts}


@pytest.fixture(scope="module")
def table():
    tiles = tables.comb(13, mismatches=1)
    return tables.photograph(tiles)[0], photos.true_score(tiles, Mode.WORKER_BEE)["total"]


@pytest.mark.parametrize(("count", "tilt", "mode"), [(7, 0, "worker-bee"), (26, 45, "worker-bee"), (52, 25, "puzzle")])
def test_a_comb_is_read_exactly_with_its_planted_mismatch(count, tilt, mode):
    tiles = tables.comb(count, mismatches=1)
    image, truth = tables.photograph(tiles, tilt=tilt)
    reading = hivesight.read(image, mode=mode)
    shares = compare(truth | {"game": "honeycombs", "score": photos.true_score(tiles, Mode(mode))}, reading.to_dict())
    assert (shares["exact"], shares["names"], shares["false"][0]) == ((True, 1), (6 * count, 6 * count), 0)
    assert shares["powers"][0] == shares["powers"][1]
    assert not reading.boards[0].legal


@pytest.mark.parametrize(
    ("count", "size", "fill"), [(13, (4000, 3000), 0.085), (3, (4000, 3000), 1), (13, (330, 250), 1)]
)
def test_tiles_are_found_at_any_size(count, size, fill):
    image, _ = tables.photograph(tables.comb(count), size, tilt=10, fill=fill)
    assert len(hivesight.read(image).boards[0].tiles) == count


def test_several_combs_are_told_from_leftovers_and_face_down_tiles():
    tiles = [*tables.comb(13, x=-7), *tables.comb(10, x=7, seed=1), *tables.comb(2, x=-8, y=7.5, seed=2)]
    image, _ = tables.photograph([*tiles, layouts.Laid("face-down", 8, 7)], (2000, 1500))
    reading = hivesight.read(image)
    assert [(len(board.tiles), board.score.unused) for board in reading.boards] == [(13, 2), (10, 1)]
    assert sorted(tile.edges is None for tile in reading.loose) == [False, False, True]
    assert [len(board.tiles) for board in hivesight.read(image, players=3).boards] == [13, 10, 2]
    assert [board.score.unused for board in hivesight.read(image, dealt=13).boards] == [0, 3]


def test_combs_far_from_the_first_are_not_dropped_for_their_size():
    image, _ = tables.photograph(tables.comb(26), (900, 700), tilt=35)
    assert [len(board.tiles) for board in hivesight.read(np.vstack([image] * 3)).boards] == [26] * 3


def test_a_clear_photo_is_sure(table):
    reading = hivesight.read(table[0])
    assert (reading.boards[0].score.total, reading.doubts) == (table[1], ())


@pytest.mark.parametrize("width", [650, 700, 750, 800, 850])
def test_a_comb_cut_by_the_frame_is_not_sure(table, width):
    assert "cut-off" in codes(hivesight.read(table[0][:, :width]))


@pytest.mark.parametrize("cover", ["hand", "thing"])
@pytest.mark.parametrize("seed", range(4))
def test_a_partly_covered_comb_is_not_sure(cover, seed):
    """In `big` even a sticker on a tile's centre matters. A small one is doubted as the print that it hides."""
    reading = hivesight.read(tables.photograph(tables.comb(26), covered_by=cover, seed=seed)[0], mode="big")
    doubted = {doubt.code for doubt in single(reading.doubts)}
    assert doubted & ({"covered"} if cover == "hand" else {"covered", "symbol", "power"})


@pytest.mark.parametrize(("size", "grey"), [(0.55, 30), (0.55, 128), (0.55, 245), (0.17, 90)])
def test_a_flat_thing_over_a_whole_tile_or_a_symbol_at_a_joint_is_noticed(sample, size, grey):
    image, tiles = cv2.imread(str(sample)), hivesight.read(sample).boards[0].tiles
    last, pitch = max(tiles, key=lambda tile: tile.center), 170
    inner = min((tile for tile in tiles if tile is not last), key=lambda tile: math.dist(tile.center, last.center))
    at = np.array(last.center) + np.subtract(inner.center, last.center) * 0.3 * (size < 0.5)
    cv2.rectangle(image, (at - size * pitch).astype(int), (at + size * pitch).astype(int), (grey,) * 3, -1)
    assert codes(hivesight.read(image)) & ({"covered"} if size > 0.5 else {"covered", "symbol"})


@pytest.fixture(scope="module")
def hive():
    pieces = {(0, 0): "wQ", (1, 0): "bQ", (0, 1): "wA", (1, 1): "bS", (-1, 1): "wG", (2, 0): "bL", (0, 2): "bA"}
    tiles = [layouts.Laid("hive", cell=cell, piece=piece, buried=cell == (0, 2)) for cell, piece in pieces.items()]
    tiles = tables.laid([*tiles, layouts.Laid("hive", cell=(0, 2), piece="wB", height=2)])
    return tables.photograph([*tiles, layouts.Laid("hive", 6, 0, piece="bG")], tilt=40, fill=0.7)


def test_a_hive_is_read_with_its_stack_and_reserve(hive):
    image, truth = hive
    reading = hivesight.read(image, "hive")
    assert compare(truth | {"game": "hive"}, reading.to_dict())["exact"] == (True, 1)
    assert ([tile.piece for tile in reading.loose], reading.boards[0].status) == (["bG"], "in-progress")


def test_a_photo_of_the_other_game_says_so(table, hive):
    with pytest.raises(hivesight.WrongGameError, match="looks like Hive"):
        hivesight.read(hive[0], "honeycombs")
    with pytest.raises(hivesight.WrongGameError, match="looks like Honeycombs"):
        hivesight.read(table[0], "hive")


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (600, 800)])
def test_a_bare_picture_has_no_board(shape):
    with pytest.raises(hivesight.NoBoardError):
        hivesight.read(np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8))


def test_face_down_tiles_alone_are_no_board():
    tiles = tables.comb(7)
    with pytest.raises(hivesight.NoBoardError):
        hivesight.read(tables.photograph([replace(tile, kind="face-down") for tile in tiles])[0])


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "AVIF", "CMYK", "16-bit", "sideways"])
def test_every_format_gives_the_same_score(table, kind):
    image, file, exif = Image.fromarray(table[0][..., ::-1]), io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    if kind == "16-bit":
        file.write(cv2.imencode(".png", table[0].astype(np.uint16) * 257)[1])
    elif kind == "CMYK":
        image.convert("CMYK").save(file, "JPEG")
    elif kind == "sideways":
        image.transpose(Image.Transpose.ROTATE_90).save(file, "JPEG", exif=exif)
    else:
        image.save(file, kind)
    reading = hivesight.read(file.getvalue())
    assert (reading.size, reading.boards[0].score.total) == (image.size, table[1])


def test_one_bad_photo_does_not_stop_the_rest(sample, tmp_path):
    (tmp_path / "empty.jpg").touch()
    result = run("read", tmp_path / "empty.jpg", sample, tmp_path / "missing.jpg", "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, [line.get("error", {}).get("code") for line in lines]) == (
        1,
        ["not-an-image", None, "not-found"],
    )


def test_a_saved_reading_is_judged_to_the_same(sample):
    saved = run("read", sample, "--json", "--dealt", "20").stdout
    assert json.loads(run("score", "-", "--json", input=saved).stdout) == json.loads(saved) | {"timings_ms": {}}


def test_drawings_replace_neither_photos_nor_each_other(sample, tmp_path):
    for name in ("table.jpg", "table.jpeg"):
        shutil.copy(sample, tmp_path / name)
    assert run("read", tmp_path / "table.jpg", tmp_path / "table.jpeg", "--draw", tmp_path).exit_code == 0
    assert {path.name for path in tmp_path.glob("*reading*")} == {"table.reading.jpg", "table.reading-2.jpg"}
    assert (tmp_path / "table.jpg").read_bytes() == sample.read_bytes()
    assert Image.open(tmp_path / "table.reading.jpg").height > Image.open(sample).height


@pytest.mark.parametrize("options", [["--game", "chess"], ["--dealt", "-1"], ["--set", "nobody's"]])
def test_a_wrong_call_exits_with_2(sample, options):
    assert run("read", sample, *options).exit_code == 2


def test_python_callers_get_one_family_of_errors(sample):
    with pytest.raises(hivesight.HivesightError, match="Unknown mode") as raised:
        hivesight.read(sample, mode="fast")
    assert raised.value.code == "bad-request"


def test_a_set_taught_on_the_command_line_renames_symbols_and_exports_its_photo(tmp_path):
    first, second = (tmp_path / "first.png", tmp_path / "second.png")
    for seed, path in enumerate((first, second)):
        cv2.imwrite(str(path), tables.photograph(tables.comb(13, seed=seed), seed=seed + 1)[0])

    def swapped(text):
        return text.replace('"jar"', '"?"').replace('"bear"', '"jar"').replace('"?"', '"bear"')

    saved = swapped(run("read", first, "--json").stdout)
    assert run("teach", first, "--set", "Ours", "--reading", "-", input=saved).exit_code == 0
    expected = json.loads(swapped(run("read", second, "--json").stdout))["boards"][0]["tiles"]
    assert [list(tile.edges) for tile in hivesight.read(second, set="ours").boards[0].tiles] == [
        t["edges"] for t in expected
    ]
    assert "1 photo" in run("export", tmp_path / "out").stdout
    assert sorted(path.suffix for path in (tmp_path / "out").iterdir()) == [".jpg", ".json"]


def test_a_doubtful_photo_teaches_nothing_unchecked(table, tmp_path):
    cv2.imwrite(str(tmp_path / "cut.png"), table[0][:, :700])
    result = run("teach", tmp_path / "cut.png", "--set", "ours")
    assert (result.exit_code, "not sure" in result.stderr) == (1, True)
