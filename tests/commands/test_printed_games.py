import json

import printed
import pytest
from PIL import Image
from typer.testing import CliRunner

import hivesight
from hivesight.cli import app
from hivesight_rules.beerush.sheet import sides

BEE = {"game": "radioactive-bees", "boards": [{"tiles": [{"cell": [0, 0], "owner": "Red", "bee": True, "rings": 1}]}]}
EDITION = "# édition\n[radioactive-bees]\nring_points = 5\nqueen_rings = 2\n"


def run(*arguments, stdin=None, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def scored(document, *options, status=0):
    return json.loads(run("score", "-", "--json", *options, stdin=json.dumps(document), status=status).stdout)


def saved(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(("made", "line"), [(printed.bees, "uncovered bee"), (printed.rush, "signed 2 red cells")])
def test_a_photo_is_read_drawn_and_scored_again_alike(tmp_path, made, line):
    content, truth = made()
    photo = saved(tmp_path / "table.jpg", content)
    text = run("read", photo, "--game", truth["game"], "--draw", tmp_path).stdout
    assert line in text
    assert "renders only" in text
    assert Image.open(tmp_path / "table.reading.jpg").width >= 1100
    reading = json.loads(run("read", photo, "--game", truth["game"], "--json").stdout)
    assert scored(reading) == reading | {"timings_ms": {}}


def test_the_blank_sheet_reads_as_109_bare_cells(tmp_path):
    run("sheet", tmp_path / "sheet.PNG")
    reading = hivesight.read(tmp_path / "sheet.PNG", "beerush")
    assert reading.sure
    assert [tile.edges for tile in reading.tiles] == [(None,) * 6] * 109
    run("sheet", tmp_path / "sheet.pdf")
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")


def test_a_sheet_needs_a_known_ending_and_a_folder(tmp_path):
    assert ".pdf" in run("sheet", tmp_path / "sheet.doc", status=2).stderr
    assert "Cannot write" in run("sheet", tmp_path / "nowhere" / "sheet.pdf", status=1).stderr


def test_an_editions_own_board_is_printed_and_read(tmp_path):
    cells = [[q - r // 2, r] for r in range(7) for q in range(5 + (r < 3))]
    edition = saved(tmp_path / "box.toml", f"[beerush]\nboard = {cells}".encode())
    run("sheet", tmp_path / "sheet.png", "--edition", edition)
    Image.open(tmp_path / "sheet.png").rotate(110, expand=True, fillcolor=255).save(tmp_path / "turned.png")
    assert [
        list(tile.cell) for tile in hivesight.read(tmp_path / "turned.png", "beerush", edition=edition).tiles
    ] == cells


@pytest.mark.parametrize(
    "content",
    [
        EDITION.encode(),
        EDITION.encode("utf-8-sig"),
        EDITION.encode("utf-16"),
        EDITION.encode("utf-16-be"),
        EDITION.encode("cp1252"),
        EDITION.replace("\n", "\r\n").encode(),
        EDITION.replace("\n", "\r").encode(),
        EDITION.upper().replace("_", "-").encode(),
        EDITION.replace("5", '"5"').replace("2", "2.0").encode(),
    ],
)
def test_an_edition_holds_however_it_was_saved_and_stays_with_the_reading(tmp_path, content):
    assert scored(BEE)["boards"][0]["queens"] == []
    reading = scored(BEE, "--edition", saved(tmp_path / "box.toml", content))
    (board,) = reading["boards"]
    assert (board["awards"][0]["ring_points"], board["queens"]) == (10, [[0, 0]])
    assert scored(reading) == reading


def test_the_printed_edition_is_the_usual_one(tmp_path):
    assert scored(BEE, "--edition", saved(tmp_path / "box.toml", run("edition").stdout_bytes)) == scored(BEE)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[radioactive-bees]\nqueen_rings = 0", "'radioactive-bees.queen_rings'"),
        ("[radioactive-bees]\nqueen_rings = true", "'radioactive-bees.queen_rings'"),
        ("[radioactive-bees]\nqueen_rings = four\n", "queen_rings = four"),
        ("[radioactive-bees]\nqueens = 4", "'radioactive-bees.queens'"),
        ("[radioactive-bees]\nboard = 3\nBoard = 4", "'radioactive-bees.board' is given twice"),
        ("[radioactive-bees.shapes]\nline = [[0, 0], [2, 0]]", "'radioactive-bees.shapes.line'"),
        ("[radioactive-bees.hands]\n2 = {star = 1}", "'radioactive-bees.hands.2.star'"),
        ("[radioactive-bees.hands]\n5 = {line = 1}", "'radioactive-bees.hands.5'"),
        ("[beerush]\nboard = 100000", "'beerush.board'"),
        ("[beerush]\ndraw_cards = 3", "'beerush.draw_cards'"),
        ("beerush = 3", "'beerush'"),
        ("version = 2", "upgrade"),
        ("", "empty"),
        ("#" * 70_000, "64 KB"),
        ("a = " + "[" * 5000, "nested"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_edition_is_a_wrong_call_that_names_the_key(tmp_path, text, named):
    edition = saved(tmp_path / "box.toml", text.encode())
    assert named in run("score", "-", "--edition", edition, stdin=json.dumps(BEE), status=2).stderr


def typed_sheet(*tiles):
    return {"game": "beerush", "boards": [{"tiles": list(tiles)}]}


def test_a_typed_stroke_counts_for_both_its_cells():
    reading = scored(typed_sheet({"cell": [0, 0], "edges": ["RED"] * 6}, {"cell": [1, 0], "edges": "- - - - - -"}))
    assert reading["boards"][0]["closed"] == [[0, 0]]
    assert reading["boards"][0]["tiles"][1]["edges"] == [None, None, None, "red", None, None]
    assert [doubt["code"] for doubt in reading["doubts"]] == ["one-sided"]


@pytest.mark.parametrize(
    ("document", "named"),
    [
        (typed_sheet({"cell": [0, 0], "edges": ["red"] * 6}, {"cell": [1, 0], "edges": ["blue"] * 6}), "is both"),
        (typed_sheet({"cell": [0, 0], "edges": ["red"]}), "six sides"),
        (typed_sheet({"cell": [0, 0], "edges": [[]] * 6}), "colour's name"),
        (typed_sheet({"cell": [0, 0], "edges": [None] * 6, "starts": [6]}), "'starts'"),
        (BEE | {"boards": [{"tiles": [{"cell": [0, 0], "rings": -1}]}]}, "'rings'"),
        (BEE | {"boards": [{"tiles": [{"cell": [0, 0], "bee": "perhaps"}]}]}, "'bee'"),
    ],
)
def test_a_bad_typed_board_says_what_is_wrong(document, named):
    assert named in scored(document, status=1)["error"]["message"]


def test_two_photos_give_what_changed_and_flag_a_locked_side(tmp_path):
    later = printed.rush_sheet()
    later.strokes[sides((-2, 3))[2]] = "blue"
    erased = {sides((0, 0))[3]: later.strokes.pop(sides((0, 0))[3])}
    photos = saved(tmp_path / "1.jpg", printed.rush()[0]), saved(tmp_path / "2.jpg", printed.rush(later, erased, 2)[0])
    change = json.loads(run("move", *photos, "--game", "beerush", "--json").stdout)
    assert [[stroke["pen"] for stroke in change[kind]] for kind in ("drawn", "erased")] == [["blue"], ["red"]]
    assert [violation["rule"] for violation in change["violations"]] == ["locked-side"]
    assert "face down" in run("move", *photos, "--game", "beerush").stdout


def test_these_games_learn_no_sets(tmp_path):
    photo = saved(tmp_path / "table.jpg", printed.rush()[0])
    assert "learns no sets" in run("teach", photo, "--set", "ours", "--game", "beerush", status=1).stderr
