"""The openly licensed icon sets and fonts that synthesis draws on, and which of them training never sees."""

import subprocess
import tarfile
import tempfile
from pathlib import Path
from shutil import which

from rich.progress import track

TRAINING_ICONS = {
    "emojione": "1.2.3",
    "emojione-monotone": "1.2.1",
    "fa6-solid": "1.2.4",
    "fluent-emoji-flat": "1.2.6",
    "fluent-emoji-high-contrast": "1.2.6",
    "fxemoji": "1.2.2",
    "game-icons": "1.2.4",
    "hugeicons": "1.2.35",
    "icon-park": "1.2.4",
    "mdi": "1.2.3",
    "noto": "1.2.9",
    "noto-v1": "1.2.5",
    "ph": "1.2.2",
    "streamline-emojis": "1.2.4",
    "tabler": "1.2.46",
    "twemoji": "1.2.5",
}
HELD_OUT_ICONS = {"emojione-v1": "1.2.3", "lucide-lab": "1.2.3", "openmoji": "1.2.29"}
TRAINING_FONTS = (
    *("archivo-black", "bangers", "comic-neue", "fredoka", "lobster", "luckiest-guy", "merriweather", "montserrat"),
    *("nunito", "oswald", "pacifico", "permanent-marker", "playfair-display", "roboto", "roboto-slab"),
)
HELD_OUT_FONTS = ("baloo-2", "bitter", "chewy")


def fetch(folder: Path) -> None:
    """Download whichever icon sets and fonts `folder` lacks, with npm."""
    icons = TRAINING_ICONS | HELD_OUT_ICONS
    packages = {name: f"@iconify-json/{name}@{version}" for name, version in icons.items()}
    packages |= {name: f"@fontsource/{name}@5" for name in TRAINING_FONTS + HELD_OUT_FONTS}
    missing = [name for name in packages if not (folder / name).is_dir()]
    if not missing:
        return
    npm = which("npm")
    if npm is None:
        raise FileNotFoundError("npm is needed to fetch the icon sets and fonts: install Node.js")
    folder.mkdir(parents=True, exist_ok=True)
    for name in track(missing, "Fetching artwork"):
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            subprocess.run([npm, "pack", "--silent", packages[name]], cwd=scratch, check=True, capture_output=True)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
                archive.extractall(scratch, filter="data")
            Path(scratch, "package").rename(folder / name)
