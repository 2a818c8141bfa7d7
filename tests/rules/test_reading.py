import json
import pickle
from dataclasses import asdict, replace

from hivesight_rules.codec import judge_again


def test_a_reading_keeps_its_games_wording_when_it_is_copied_and_that_is_no_part_of_its_data():
    reading = judge_again({"game": "hive", "tiles": [{"cell": [0, 0], "piece": "wQ"}, {"cell": [1, 0], "piece": "bQ"}]})
    assert str(reading).startswith("Hive\n")
    assert str(pickle.loads(pickle.dumps(reading))) == str(reading)
    assert str(replace(reading, source="a.jpg")) == f"a.jpg: {reading}"
    assert json.loads(json.dumps(asdict(reading))) == reading.to_dict()
