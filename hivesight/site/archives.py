"""The large files of the static app: Python, its libraries, our own code, ONNX Runtime and the models."""

import io
import json
import shutil
import zipfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from hivesight.site import runtimes
from hivesight_models.runtime import OF_TILE_GAMES

_OURS = ("hivesight", "hivesight_api", "hivesight_models", "hivesight_platform", "hivesight_rules", "hivesight_vision")
_UNUSED = ("tests", "__pycache__", "f2py", "include", "*.pyi", "*.pxd", "*.a", "RECORD", "licenses", "sboms")
_READS_ITSELF = "anyio/__init__.py"  # without its source, it imports modules that Pyodide lacks
_ONNX = "ort-wasm-simd-threaded"


class Archives(NamedTuple):
    large: dict[str, bytes]  # the runtimes' own files, by the names that they ask for, and what Python is to find
    scripts: dict[str, bytes]  # what starts the two runtimes
    licences: str


def _zipped(folder: Path) -> bytes:
    """Without its sources, and the same bytes at each build, so that an update fetches only what has changed."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file()):
            if not name.endswith(".py") or name == _READS_ITSELF:
                archive.writestr(zipfile.ZipInfo(name), (folder / name).read_bytes())
    return packed.getvalue()


def _licences(wheels: Path, *packages: Path) -> str:
    notes = [json.loads((package / "package.json").read_bytes()) for package in packages]
    named = [f"{note['name']} {note['version']}: {note['license']}, from {note['repository']['url']}" for note in notes]
    texts = (file for file in sorted(wheels.glob("*.dist-info/licenses/**/*")) if file.is_file())
    quoted = [f"{file.relative_to(wheels)}\n\n{file.read_text('utf-8', 'replace')}" for file in texts]
    return "\n\n".join(named + quoted)


def gathered(work: Path, tell: Callable[[str], None]) -> Archives:
    """`work` is an empty folder."""
    node, python = runtimes.Node(), work / "python"
    tell(f"Fetching {runtimes.PYODIDE} with npm")
    parts = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"
    pyodide = node.fetch(runtimes.PYODIDE, work, *parts)
    tell(f"Fetching {runtimes.ONNX_RUNTIME} with npm")
    onnx = node.fetch(runtimes.ONNX_RUNTIME, work, f"dist/{_ONNX}.mjs", f"dist/{_ONNX}.wasm")
    tell(f"Fetching numpy, FastAPI and {len(runtimes.WHEELS) - 2} more with pip")
    runtimes.fetch_wheels(wheels := work / "wheels")

    tell("Compiling the Python")
    shutil.unpack_archive(pyodide / "python_stdlib.zip", python / "python_stdlib")
    shutil.copytree(wheels, python / "libraries", ignore=shutil.ignore_patterns(*_UNUSED))
    for name in _OURS:
        unused = shutil.ignore_patterns("__pycache__", "*.onnx", "*.md", "web")
        shutil.copytree(str(files(name)), python / "hivesight" / name, ignore=unused)
    shutil.copytree(str(files("hivesight_api") / "web/text"), python / "hivesight/hivesight_api/web/text")
    node.run(Path(__file__).with_name("compile.mjs"), pyodide, python)

    large = {f"{name}.zip": _zipped(python / name) for name in ("python_stdlib", "libraries", "hivesight")}
    large |= {file.name: file.read_bytes() for file in (pyodide / "pyodide.asm.wasm", onnx / f"{_ONNX}.wasm")}
    large |= {f"{name}.onnx": (files("hivesight_models") / f"{name}.onnx").read_bytes() for name in OF_TILE_GAMES}
    # Many hosts do not know that a .mjs file is JavaScript.
    starters = {"pyodide.js": pyodide / "pyodide.mjs", "python.js": pyodide / "pyodide.asm.mjs"}
    scripts = {name: file.read_bytes() for name, file in (starters | {"onnx.js": onnx / f"{_ONNX}.mjs"}).items()}
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}  # it is to fetch none
    scripts["pyodide-lock.json"] = json.dumps(lock).encode()
    return Archives(large, scripts, _licences(wheels, pyodide, onnx))
