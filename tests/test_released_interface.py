"""Everything that the last release offered is offered still."""

import inspect
import json
import re
from pathlib import Path

import pytest
import typer
from serving import make_app

import hivesight
from hivesight.cli import app

SIGNATURES = json.loads(Path(__file__).with_name("released_python.json").read_bytes())  # written by that release


def offered():
    yield from (f"python {name}" for name in hivesight.__all__)
    for name, command in typer.main.get_command(app).commands.items():
        flags = [flag for parameter in command.params for flag in parameter.opts]
        yield from (f"hivesight {name} {flag}" for flag in [*flags, "--help"])
    for path, operations in make_app().openapi()["paths"].items():
        for method, operation in operations.items():
            names = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
            yield from (f"{method} {re.sub(r'{[^}]*}', '{}', path)} {name}" for name in ["", *names])


def test_every_released_name_flag_and_route_is_there(shared):
    released = json.loads((shared / "released/471cacd/offered.json").read_bytes())["surface"]
    assert len(released) == 185
    # The list was taken from each command's help, and that of `edition` mentions the flag of other commands.
    assert set(released) - set(offered()) == {"hivesight edition --edition"}
    assert {f"python {name}" for name in SIGNATURES} == {each for each in released if each.startswith("python ")}


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_released_call_still_binds(name):
    then, now = SIGNATURES[name], getattr(hivesight, name)
    if "code" in then:
        assert issubclass(now, hivesight.HivesightError)
        assert (getattr(now, "code", None), str(now("why"))) == (then["code"], "why")
        return
    signature = inspect.signature(now)
    given = signature.bind(*then["positional"], **{keyword: keyword for keyword in then["keywords"]}).arguments
    assert given == {each: each for each in then["positional"] + then["keywords"]}
    signature.bind(**dict.fromkeys(then["required"]))
    fields = getattr(now, "__dataclass_fields__", ())
    assert [each for each in then.get("attributes", ()) if not hasattr(now, each) and each not in fields] == []
