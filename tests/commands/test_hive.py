import json

import cv2
import tables
from typer.testing import CliRunner

from hivesight.cli import app
from hivesight_datasets.scene.layouts import Laid


def run(*arguments, text=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=text, catch_exceptions=False)


def replies(*commands):
    return run("uhp", text="\r\n".join(commands).encode("utf-8-sig")).stdout.split("\nok\n")[:-1]


def test_a_viewer_can_drive_the_engine():
    greeting, *rest = replies("newgame Base+PM", "", "PLAY ws1", "play bG1  -wS1", "undo", "perft 1", "exit", "info")
    assert greeting.startswith("id hivesight ")
    assert greeting.endswith("\nMosquito;Ladybug;Pillbug")
    assert rest == [
        "Base+MP;NotStarted;White[1]",
        "Base+MP;InProgress;Black[1];wS1",
        "Base+MP;InProgress;White[2];wS1;bG1 -wS1",
        "Base+MP;InProgress;Black[1];wS1",
        "36",
    ]


def test_the_boxed_opening_is_an_option():
    _, strict, option, boxed = replies("validmoves", "options set QueenMayOpen True", "play wQ")
    assert (strict, option, boxed) == ("wS1;wB1;wG1;wA1", "QueenMayOpen;bool;True;False", "Base;InProgress;Black[1];wQ")


def test_a_bad_command_is_answered_and_leaves_the_game_as_it_was():
    bad = [
        "dance",
        "undo 5",
        "perft 99",
        "options get Speed",
        "newgame Chess",
        "newgame Base;InProgress;White[2];wS1;wQ wS1-",
        "x" * 2**21,
    ]
    answers = replies("play wS1", *bad, "play bQ wS1-", "play bS1 --wS1", "play bS1 wS1-")[2:]
    assert [answer.split()[0] for answer in answers] == ["err"] * 7 + ["invalidmove"] * 2 + [
        "Base;InProgress;White[2];wS1;bS1"
    ]


def typed(*pieces):
    return json.dumps({"game": "hive", "tiles": [{"cell": [q, 0], "piece": piece} for q, piece in enumerate(pieces)]})


def test_the_verdict_lists_free_sides_pins_and_moves():
    (board,) = json.loads(run("score", "-", "--json", "--to-move", "White", text=typed("wG", "wQ", "bQ")).stdout)[
        "boards"
    ]
    assert (board["free_sides"], board["pinned"]) == ({"w": 4, "b": 5}, [[1, 0]])
    assert [move for move in board["moves"] if move["start"]] == [{"piece": "wG", "start": [0, 0], "end": [3, 0]}]
    assert "white grasshopper on 0,0 to 3,0" in run("score", "-", "--to-move", "w", text=typed("wG", "wQ", "bQ")).stdout


def test_saying_what_is_under_a_stack_settles_the_result():
    tiles = [
        {"cell": cell, "piece": piece}
        for cell, piece in zip(
            [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)], ["wQ", "wA", "wA", "bA", "bG", "wG"], strict=True
        )
    ]
    for under, status in ((None, "in-progress"), ("bQ", "white-wins")):
        reading = {"game": "hive", "tiles": [*tiles, {"cell": [0, 0], "piece": "wB", "under": [under]}]}
        assert json.loads(run("score", "-", "--json", text=json.dumps(reading)).stdout)["boards"][0]["status"] == status


def test_the_move_between_two_photos_is_named(tmp_path):
    pieces = {(0, 0): "wQ", (1, 0): "bQ", (0, 1): "wS", (2, 0): "bG", (-1, 0): "wG"}
    for seed, (name, ant) in enumerate({"before.png": (-1, 2), "after.png": (3, 0)}.items()):
        tiles = [Laid("hive", cell=cell, piece=piece) for cell, piece in (pieces | {ant: "wA"}).items()]
        cv2.imwrite(str(tmp_path / name), tables.photograph(tables.laid(tiles, seed=seed), fill=0.7)[0])
    verdict = json.loads(run("move", tmp_path / "before.png", tmp_path / "after.png", "--json").stdout)
    assert (verdict["move"]["piece"], verdict["by"], verdict["legal"]) == ("wA", "w", True)
    assert "not legal" in run("move", tmp_path / "before.png", tmp_path / "after.png", "--to-move", "black").stdout
