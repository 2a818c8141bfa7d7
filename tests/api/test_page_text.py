"""The page's words, in its five languages."""

import re
from pathlib import Path

import pytest
from browsing import WEB, words

import hivesight_api
import hivesight_rules
import hivesight_vision
from hivesight_rules.doubt_codes import CODES
from hivesight_rules.errors import HivesightError
from hivesight_vision.video.alerts import MISGIVINGS, TROUBLES


def named(pattern, ending, *folders):
    files = (file for folder in folders for file in Path(folder).rglob(f"*.{ending}"))
    return {key for file in files for key in re.findall(pattern, file.read_text("utf-8"))}


@pytest.mark.parametrize("language", ["pt", "it", "fr", "ru"])
def test_every_language_has_every_text_with_the_same_blanks(language):
    def blanks(texts):
        return {key: set(re.findall(r"\{(\w+)\}", str(text))) for key, text in texts.items()}

    assert blanks(words(language)) == blanks(words("en"))


def test_every_text_that_the_scripts_name_exists():
    keys = named(r'\bt\("([^"]+)"', "ts*", WEB) | named(
        r'(?<!optionsOf\()"((?:live|desk|camera)\.[\w.-]+)"', "ts*", WEB
    )
    assert len(keys) > 400
    assert keys <= words("en").keys()


def test_every_doubt_that_a_reader_raises_is_translated():
    folders = *hivesight_api.__path__, *hivesight_rules.__path__, *hivesight_vision.__path__
    codes = named(r'[dD]oubt\(\s*(?:[^"\n]*,\s*)?"([a-z-]+)",', "py", *folders)
    assert len(codes) > 20
    assert {f"doubt.{code}" for code in {*codes, *CODES}} - words("en").keys() == set()


def test_every_refusal_of_the_desk_and_every_warning_of_a_camera_is_translated():
    reasons = named(r'DeskError\("([\w-]+)"', "py", *hivesight_api.__path__, *hivesight_rules.__path__)
    keys = {f"error.{reason}" for reason in reasons - {"no-such-game"}}  # which no page can ask for
    keys |= {f"video.warning.{code}" for code in MISGIVINGS} | {f"camera.{code}" for code in TROUBLES}
    assert keys - words("en").keys() == set()


def test_every_error_of_the_rules_is_translated():
    def family(kind):
        return {kind}.union(*map(family, kind.__subclasses__()))

    codes = {
        kind.code for kind in family(HivesightError) - {HivesightError} if kind.__module__.endswith("rules.errors")
    }
    assert {f"error.{code}" for code in codes} - words("en").keys() == set()
