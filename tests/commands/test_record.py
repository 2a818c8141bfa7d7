import json
import subprocess
import sys

import cv2
import tables
from hive_games import GAME_STRING, OPENING, pgn_of, reading_of, shape
from typer.testing import CliRunner

from hivesight.cli import app
from hivesight_datasets.scene.layouts import Laid
from hivesight_rules.hive import notation
from hivesight_rules.hive.game import Variant


def record(*arguments, text=None):
    return CliRunner().invoke(app, ["record", *map(str, arguments)], input=text, catch_exceptions=False)


def test_each_form_alone_goes_to_standard_output():
    fields = json.loads(record("-", "--json", text=pgn_of(OPENING)).stdout)
    assert (fields["legal"], fields["violations"], fields["status"]) == (True, [], "in-progress")
    assert fields["uhp"] == GAME_STRING
    for form in ("pgn", "uhp", "link"):
        assert record("-", "--to", form.upper(), text=pgn_of(OPENING)).stdout == fields[form] + "\n"


def test_an_illegal_game_was_still_read():
    text = pgn_of([*OPENING[:6], "wA1 bQ"])
    plain, converted = record("-", text=text), record("-", "--to", "uhp", text=text)
    assert (plain.exit_code, converted.exit_code) == (0, 0)
    assert "Move 7, wA1 bQ, is illegal. The ant cannot" in plain.stdout
    assert "Move 7" in converted.stderr
    assert "wA1 bQ" not in converted.stdout


def test_what_cannot_be_read_ends_in_1_and_a_wrong_call_in_2(tmp_path):
    assert json.loads(record("-", "--json", text="hello").stdout)["error"]["code"] == "bad-request"
    assert record(tmp_path / "lost.pgn").exit_code == 1
    assert "--to-move" in record("hive.JPG").stderr
    assert record("-", "--to", "sgf").exit_code == record("-", "--engine", "no-such-engine").exit_code == 2


def test_a_position_gets_a_record_once_the_buried_are_named():
    stacks = notation.read_game(GAME_STRING, Variant()).stacks
    text = json.dumps(reading_of(stacks, hide=True))
    assert "under the black beetle on 1,0" in record("-", "--to-move", "w", text=text).stderr
    fields = json.loads(record("-", "--to-move", "w", "--under", "1,0=bP", "--best-move", "--json", text=text).stdout)
    game = notation.read_game(fields["uhp"], Variant())
    assert (shape(game.stacks), game.colour) == (shape(stacks), "w")
    assert notation.read_move(game, fields["best_move"]["uhp"]) in game.legal_moves()
    assert "[MadeUp " in fields["pgn"]


def test_a_photo_gets_a_record_and_a_best_move(tmp_path):
    pieces = {(0, 0): "wQ", (1, 0): "bQ", (0, 1): "wS", (2, 0): "bG", (-1, 0): "wG", (3, 0): "wA"}
    tiles = [Laid("hive", cell=cell, piece=piece) for cell, piece in pieces.items()]
    cv2.imwrite(str(tmp_path / "hive.png"), tables.photograph(tables.laid(tiles, seed=1), fill=0.7)[0])
    shown = record(tmp_path / "hive.png", "--to-move", "black", "--best-move").stdout
    assert all(words in shown for words in ("made up", "Best move, by hivesight: b", "hivegame.com/analysis?uhp="))


def test_the_engine_answers_a_line_that_ends_in_cr_at_once():
    command = [sys.executable, "-m", "hivesight", "uhp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as engine:
        engine.stdin.write(b"newgame\rplay wS1\r")
        assert [engine.stdout.readline().strip() for _ in range(7)][-2:] == [b"Base;InProgress;Black[1];wS1", b"ok"]
