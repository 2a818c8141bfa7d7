import json
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import pytest
from hive_games import GAME_STRING, OPENING, pgn_of, random_game
from hypothesis import given
from hypothesis import strategies as st

from hivesight_rules.errors import BadRequestError, HivesightError, TooLargeError
from hivesight_rules.hive import notation, pgn
from hivesight_rules.hive.formats import forms, transcripts
from hivesight_rules.hive.transcript import check

PGN = pgn_of(OPENING, White="Åsa", Black="Борис")


def checked(text):
    (transcript,) = transcripts(text if isinstance(text, bytes) else text.encode())
    return forms(check(transcript))


@pytest.mark.parametrize(
    "saved",
    [
        PGN.replace("\n", "\r\n"),
        PGN.replace("\n", "\r"),
        PGN.replace("\n", " \t\n\n"),
        PGN.replace("\n", " "),
        PGN.encode("utf-8-sig"),
        PGN.encode("utf-16"),
        "Club night, round 2\n\n" + PGN,
        PGN.replace("wQ -wL", "WQ1  - wl!? {a [risky]\nchoice}"),
        PGN.replace("1. wL", "1.wL ."),
        PGN.replace("GameType", "gametype").replace("Base+MLP", "hive-plm"),
        PGN.replace('"', "“").replace("wL-", "wL\u2013"),
        PGN.replace("bB1 bP\n", "bB1 wL-\n"),
        PGN + "\n*\n",
        PGN.replace("wQ -wL", "wQ -wL  # too soon") + "\nWe stopped here for supper.\n",
    ],
)
def test_a_record_reads_the_same_however_it_was_saved(saved):
    assert checked(saved) == checked(PGN)
    assert (checked(saved).uhp, checked(saved).tags) == (GAME_STRING, {"White": "Åsa", "Black": "Борис"})


@pytest.mark.parametrize(
    "saved",
    [
        GAME_STRING + "\r",
        json.dumps(GAME_STRING),
        GAME_STRING.replace(";", "\r"),
        GAME_STRING.replace(";", "; ").lower(),
        GAME_STRING.replace("wQ ", "wQ\n"),
        f'Final\n"{GAME_STRING};"\n',
        "\r".join(["newgame Base+MLP", *(f"play {move}" for move in OPENING)]),
        checked(PGN).link,
    ],
)
def test_a_game_string_reads_the_same_however_it_was_saved(saved):
    assert (checked(saved).uhp, checked(saved).notes) == (GAME_STRING, ())


@pytest.mark.parametrize(
    ("spelling", "result"),
    [
        *((each, "white-wins") for each in ("1-0", "WhiteWins", "White won", "Winner(w)", "Black resigned")),
        *((each, "black-wins") for each in ("0-1", "BlackWins", "Finished(Winner(b))")),
        *((each, "draw") for each in ("1/2-1/2", "½-½", "0.5-0.5", "Draw")),
        *((each, "in-progress") for each in ("*", "", "InProgress", "error parsing result")),
    ],
)
def test_a_result_counts_in_the_tag_or_after_the_moves(spelling, result):
    for text in (pgn_of(OPENING, Result=spelling), pgn_of(OPENING) + f"\n{spelling}\n"):
        assert (checked(text).result, checked(text).status, checked(text).notes) == (result, "in-progress", ())
        assert checked(checked(text).pgn).result == result


@pytest.mark.parametrize("spelling", ["2024.01.30", "30-Jan-2024_16:10:56", "2024-01-30 16:10:56 UTC", "2024/1/30"])
def test_dates_are_written_in_one_way(spelling):
    assert '[Date "2024.01.30"]' in checked(pgn_of(OPENING, Date=spelling)).pgn


def test_a_date_that_can_be_read_in_two_ways_is_left_alone():
    assert checked(pgn_of(OPENING, Date="01/02/2024")).tags["Date"] == "01/02/2024"


def test_an_illegal_move_is_named_and_the_rest_is_kept():
    game = checked(pgn_of([*OPENING[:6], "wA1 bQ", "bB1 bP"]))
    assert [(each.move, each.text, each.rule) for each in game.violations] == [(7, "wA1 bQ", "cannot-climb")]
    assert (game.legal, game.uhp.split(";")[3:]) == (False, OPENING[:6])
    assert "8. bB1 bP" in game.pgn
    assert checked(game.pgn).pgn == game.pgn


def test_a_game_noted_at_a_table_may_start_with_black_and_any_ant():
    game = checked(pgn_of(["bA3", "wG2 bA3-", "bA1 -bA3"], White="Ivory", Black="Ebony", Result="0-1"))
    assert game.uhp.split(";")[3:] == ["wA1", "bG1 wA1-", "wA2 -wA1"]
    assert (game.tags, game.result, len(game.notes)) == ({"White": "Ebony", "Black": "Ivory"}, "white-wins", 2)


def test_a_forced_pass_need_not_be_written(shared):
    whole = checked((shared / "eval/hive-pgn/valid-base_with_pass.pgn").read_bytes())
    without = checked("\n".join(line for line in whole.pgn.splitlines() if not line.endswith("pass")))
    assert (without.uhp, len(without.notes)) == (whole.uhp, 1)


def test_a_cut_game_string_says_so():
    assert "says White[5]" in checked(GAME_STRING.rpartition(";")[0]).notes[0]


def test_the_link_holds_the_game_string():
    link = urlsplit(checked(PGN).link)
    assert (link.netloc, link.path, parse_qs(link.query)) == ("hivegame.com", "/analysis", {"uhp": [GAME_STRING]})


def test_names_stay_text():
    game = checked(pgn_of(OPENING, White=r"\"][Result \"1-0\"] {x} \\"))
    assert checked(game.pgn).tags["White"] == '"][Result "1-0"] {x} \\'
    assert checked(game.pgn).result == "in-progress"


def test_a_file_may_hold_several_games():
    for text in (PGN + "\n" + pgn_of(OPENING[:2]), f"{GAME_STRING}\rBase+MLP;InProgress;White[2];wL;bP wL-\r"):
        assert [len(each.moves) for each in transcripts(text.encode())] == [8, 2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n", "empty"),
        (b"Dear Ann,\nsee you at 8.", "no record"),
        (bytes(range(256)), "no record"),
        (b'[Event "Chess"]\n\n1. e4 e5', "Line 3: 'e4 e5' is not a move"),
        (b"(;\nGM[27]", "SGF"),
        (PGN.replace("wQ -wL", "wX -wL").encode(), "Line 7"),
    ],
)
def test_what_is_no_record_is_refused_with_its_cause(data, message):
    with pytest.raises(BadRequestError, match=message):
        transcripts(data)


def test_an_endless_game_is_refused():
    with pytest.raises(TooLargeError):
        transcripts(pgn_of(["pass"] * 2001).encode())


@given(
    st.sampled_from([PGN, GAME_STRING]),
    st.integers(0, 150),
    st.integers(0, 9),
    st.text('wbAQ19 .;[]"{}-/\\\n', max_size=6),
)
def test_a_damaged_record_is_judged_or_refused(text, at, cut, noise):
    with suppress(HivesightError):
        for transcript in transcripts((text[:at] + noise + text[at + cut :]).encode()):
            assert checked(forms(check(transcript)).uhp).legal


@pytest.mark.parametrize("seed", range(4))
def test_a_game_goes_to_pgn_and_back_unchanged(seed):
    text = notation.write_game(random_game(seed, 60, "MLP"[:seed]))
    assert checked(checked(text).pgn).uhp == text


def test_the_recorded_games_go_to_pgn_and_back_unchanged(shared):
    games = [json.loads(line)["game"] for line in (shared / "eval/hive-rules/games.jsonl").read_text().splitlines()]
    archive = "\n".join(pgn.write(each) for each in transcripts("\n".join(games).encode()))
    assert [check(each).uhp for each in transcripts(archive.encode())] == games
    assert len(games) == 1000


def test_the_sites_records_are_judged_as_labelled(shared):
    games = {path.stem: checked(path.read_bytes()) for path in (shared / "eval/hive-pgn").glob("*.pgn")}
    assert {name: [each.move for each in game.violations] for name, game in games.items() if not game.legal} == {
        "invalid-ant_climb": [12]
    }
    assert [games[name].result for name in sorted(games)] == ["draw", "white-wins", "draw", "draw", "white-wins"]
