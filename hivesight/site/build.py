"""Lays the static app out in a folder.

All that lies under `files/` is named by its content and never changes, so no browser can mix two releases.
"""

import gzip
import json
import shutil
from collections.abc import Callable
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from hivesight.site.archives import Archives, gathered
from hivesight_rules.errors import BadRequestError, NotFoundError, StorageError

_WEB = Path(str(files("hivesight_api") / "web"))
_ELSEWHERE = ("index.html", "manifest.json", "service-worker.js", "docs.html", "docs.js", "locked.html")
_MARK = '<html lang="en" data-alone>'
# It holds the page to its own host, where no header can be asked for.
_POLICY = "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; base-uri 'none'"
_SHARING = {
    "action": "./shared-photo",
    "method": "POST",
    "enctype": "multipart/form-data",
    "params": {"files": [{"name": "photo", "accept": ["image/*"]}]},
}


def _digest(*parts: bytes) -> str:
    return sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()[:12]


def _page(folder: str) -> str:
    page = (_WEB / "index.html").read_text("utf-8").replace('<html lang="en">', _MARK)
    page = page.replace("<title>", f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n    <title>')
    return page.replace('"web/manifest.json"', '"manifest.json"').replace('"web/', f'"{folder}/')


def _manifest(folder: str) -> bytes:
    manifest = json.loads((_WEB / "manifest.json").read_bytes())
    icons = [icon | {"src": f"{folder}/{icon['src']}"} for icon in manifest["icons"]]
    return json.dumps(manifest | {"start_url": "./", "scope": "./", "icons": icons, "share_target": _SHARING}).encode()


def laid_out(archives: Archives) -> dict[str, bytes]:
    """Every file by its path, in an order in which none names one that comes later."""
    site, listed = {}, {}
    for name, content in archives.large.items():
        # Packed here, since many hosts would not. The ending keeps others from unpacking it on its way.
        site[path := f"files/{name}-{_digest(content)}.bin"] = packed = gzip.compress(content, 6, mtime=0)
        listed[name] = {"address": path.replace("files/", "../"), "size": len(packed)}
    found = (file for file in sorted(_WEB.rglob("*")) if file.is_file() and file.name not in _ELSEWHERE)
    own = {file.relative_to(_WEB).as_posix(): file.read_bytes() for file in found} | archives.scripts
    own["licences.txt"] += f"\n\n{archives.licences}".encode()
    own["large.json"] = json.dumps(listed).encode()
    folder = f"files/{_digest(*own.values())}"
    site |= {f"{folder}/{name}": content for name, content in own.items()}
    release = json.dumps({"page": (page := _page(folder)), "files": list(site)})
    worker = f"const RELEASE = {release};\n".encode() + (_WEB / "service-worker.js").read_bytes()
    return site | {"manifest.json": _manifest(folder), "index.html": page.encode(), "service-worker.js": worker}


def _check(target: Path) -> None:
    if not (_WEB / "service-worker.js").is_file():
        raise NotFoundError("The pages have not been built. Run `make web`, or install the package with pip.")
    index = target / "index.html"
    is_ours = index.is_file() and _MARK.encode() in index.read_bytes()
    taken = [name for name in ("files", "index.html", "manifest.json", "service-worker.js") if (target / name).exists()]
    if taken and not is_ours:
        raise BadRequestError(f"{target} has a {taken[0]} that hivesight did not write. Name another folder.")
    target.mkdir(parents=True, exist_ok=True)


def write(site: dict[str, bytes], target: Path) -> None:
    """It replaces an earlier build, and leaves alone whatever else lies beside that."""
    for path, content in site.items():
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).write_bytes(content)
    current = {path.split("/")[1] for path in site if "/" in path}
    for old in (target / "files").iterdir():
        if old.name not in current:
            shutil.rmtree(old) if old.is_dir() else old.unlink()


def build(target: Path, tell: Callable[[str], None]) -> int:
    """Returns its size."""
    try:
        _check(target)
        with TemporaryDirectory() as work:
            archives = gathered(Path(work), tell)
        tell("Packing")
        write(site := laid_out(archives), target)
    except OSError as error:
        raise StorageError(f"Cannot write {error.filename or target}: {error.strerror}.") from error
    return sum(map(len, site.values()))
