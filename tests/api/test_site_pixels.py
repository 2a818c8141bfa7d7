"""The browser's stand-ins for Pillow and OpenCV give the pixels that a computer does."""

import subprocess
from base64 import b64decode, b64encode
from pathlib import Path

import numpy as np
import pytest

from hivesight_platform import native

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
NOISE = np.random.default_rng(0).integers(0, 256, (600, 1000, 3), np.uint8)  # more than one strip, even when halved
RUN = """async ([name, source, [height, width], extra]) => {
  let from = { ...source, data: Uint8Array.from(atob(source.data) + " ", (each) => each.charCodeAt(0)) };
  if (name === "draw") from = await createImageBitmap(new Blob([await pixels.encode(from)]));
  const to = { data: new Uint8Array(width * height * 3), width, height };
  pixels[name](from, to, ...extra);
  return btoa(Array.from(to.data, (each) => String.fromCharCode(each)).join(""));
}"""


@pytest.fixture(scope="module")
def difference(browser):
    """The most by which a function of pixels.ts, given the noise, misses a picture."""
    if not (esbuild := ROOT / "node_modules/.bin/esbuild").exists():
        pytest.skip("needs the packages that `make web` installs")
    script = subprocess.check_output([esbuild, ROOT / "web/site/pixels.ts", "--bundle", "--global-name=pixels"])
    source = {"data": b64encode(NOISE).decode(), "width": 1000, "height": 600}

    def of(name, expected, *extra):
        made = b64decode(page.evaluate(RUN, [name, source, expected.shape[:2], extra]))
        return np.abs(np.frombuffer(made, np.uint8) - expected.ravel().astype(int)).max()

    with browser.new_page() as page:
        page.add_script_tag(content=script.decode())
        yield of


def test_a_file_is_drawn_whole_or_with_each_pixel_the_mean_of_four(difference):
    assert difference("draw", NOISE) == 0
    assert difference("draw", native.halved(NOISE)) <= 1


def test_shrinking(difference):
    assert difference("halve", native.halved(NOISE)) == 0
    assert difference("resize", native.resized(NOISE, 371, 223)) <= 1


def test_a_turned_view_across_the_pictures_edge(difference):
    matrix, views = np.array([[0.75, -0.5, 10.25], [0.5, 0.75, -20.5]]), np.empty((1, 64, 96, 3), np.uint8)
    native.warp([NOISE], np.array([0]), matrix[None], views, 118)
    assert difference("warp", views[0], matrix.ravel().tolist(), 118) <= 1
