import io
import json
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from hivesight import NotAnImageError, NotFoundError, TooLargeError
from hivesight_platform import memory, pillow
from hivesight_vision.photo.decode import MAX_BYTES, open_photo

QUARTERS = np.array([[(250, 10, 10), (10, 250, 10)], [(10, 10, 250), (120, 120, 120)]], np.uint8)
UPRIGHT = QUARTERS.repeat(32, 0).repeat(48, 1)


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def decoded(source):
    photo = open_photo(source)
    pixels = photo.pixels(10_000)
    assert (pixels.shape[1::-1], pixels.dtype) == (photo.size, np.uint8)
    return pixels.astype(int)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_orientation_comes_out_upright(kind, orientation):
    undo = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE", 6: "ROTATE_90"}
    undo |= {7: "TRANSVERSE", 8: "ROTATE_270"}
    image, exif = Image.fromarray(UPRIGHT), Image.Exif()
    exif[0x0112] = orientation
    stored = image.transpose(Image.Transpose[undo[orientation]]) if orientation > 1 else image
    assert (
        np.abs(
            decoded(saved(stored, kind, exif=exif, quality=95) if kind != "TIFF" else saved(stored, kind, exif=exif))
            - UPRIGHT
        ).mean()
        < 6
    )


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "GIF"), ("RGBA", "PNG"), ("RGB", "BMP")]
)
def test_colour_modes_give_the_same_colours(mode, kind):
    image = Image.fromarray(UPRIGHT).convert(mode, palette=Image.Palette.ADAPTIVE)
    assert np.abs(decoded(saved(image, kind)) - UPRIGHT).mean() < 6


@pytest.mark.parametrize("ending", [".png", ".tiff"])
def test_sixteen_bits_are_scaled_not_clipped(ending):
    deep = UPRIGHT.astype(np.uint16) * 257
    assert (decoded(cv2.imencode(ending, deep[..., ::-1])[1].tobytes()) == UPRIGHT).all()
    assert (decoded(cv2.imencode(ending, deep[..., 0])[1].tobytes()) == UPRIGHT[..., :1]).all()


def test_transparency_shows_white():
    assert (decoded(saved(Image.new("RGBA", (4, 4), (0, 0, 0, 0)), "PNG")) == 255).all()


def test_arrays_are_bgr():
    assert (decoded(UPRIGHT[..., ::-1]) == UPRIGHT).all()


@pytest.mark.parametrize(
    "array", [np.zeros((4, 4, 3)), np.zeros((4, 4, 2), "u1"), np.zeros((0, 4, 3), "u1"), np.zeros(9, "u1")]
)
def test_other_arrays_are_refused(array):
    with pytest.raises(NotAnImageError, match="Expected"):
        open_photo(array)


def test_a_large_jpeg_is_decoded_smaller_but_never_below_what_was_asked():
    assert open_photo(saved(Image.new("RGB", (4000, 3000)), "JPEG")).pixels(1500).shape == (1500, 2000, 3)


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"%PDF-1.7 and so on", "not a JPEG")])
def test_a_file_that_is_no_image_names_the_cause(data, cause):
    with pytest.raises(NotAnImageError, match=cause):
        decoded(data)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "GIF", "BMP"])
@pytest.mark.parametrize("share", [0.01, 0.6])
def test_a_cut_off_file_says_so(kind, share):
    data = saved(Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), np.uint8)), kind)
    with pytest.raises(NotAnImageError, match="cut off"):
        decoded(data[: int(len(data) * share)])


@pytest.mark.parametrize(("name", "cause"), [("missing.jpg", "No such file"), ("", "folder")])
def test_a_missing_file_names_the_cause(tmp_path, name, cause):
    with pytest.raises(NotFoundError, match=cause):
        open_photo(tmp_path / name)


def claiming(width, height):
    """A PNG whose header claims a size that its data could never fill, so that decoding it would fail."""
    data = saved(Image.new("RGB", (1, 1)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [(15_000, 14_001), (60_000, 60_000)])
def test_too_many_pixels_are_refused_before_decoding(size):
    with pytest.raises(TooLargeError, match="210 megapixels"):
        open_photo(claiming(*size))


@pytest.mark.filterwarnings("error")
def test_a_phones_200_megapixels_are_admitted():
    data = bytearray(saved(Image.new("RGB", (8, 8)), "JPEG"))
    struct.pack_into(">HH", data, data.index(b"\xff\xc0") + 5, 12_240, 16_320)
    assert open_photo(data).size == (16_320, 12_240)


def test_too_many_bytes_are_refused(tmp_path):
    with (tmp_path / "big.jpg").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(TooLargeError, match="50 MB"):
        open_photo(tmp_path / "big.jpg")


def test_files_as_cameras_save_them_decode_upright(shared):
    folder = shared / "eval" / "formats"
    stills = {
        name: size for name, size in json.loads((folder / "expected.json").read_bytes()).items() if ".mov" not in name
    }
    assert len(stills) > 20
    for name, size in stills.items():
        pixels = decoded(folder / name)
        assert pixels.shape == (size["height"], size["width"], 3), name
        if "16bit" not in name and "alpha" not in name:
            assert (pixels == np.asarray(ImageOps.exif_transpose(Image.open(folder / name)).convert("RGB"))).all(), name


def test_a_cut_off_heic_says_so(shared):
    with pytest.raises(NotAnImageError, match="cut off"):
        decoded((shared / "eval" / "formats" / "iphone-portrait.heic").read_bytes()[:-20_000])


def test_a_callers_lower_limit_is_judged_from_the_header():
    with pytest.raises(TooLargeError, match="14400 x 14400 pixels, more than 16 megapixels"):
        open_photo(claiming(14_400, 14_400), 16_000_000)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L"])
def test_a_vast_image_is_held_no_larger_than_it_was_asked_for(mode, monkeypatch):
    image = Image.fromarray(np.random.default_rng(0).integers(0, 255, (203, 301, 3), np.uint8)).convert(mode)
    for name, value in {"_VAST": 1000, "_FIRST_SIDE": 100, "_BLOCK": 64}.items():
        monkeypatch.setattr(pillow, name, value)
    photo = open_photo(saved(image, "PNG"))
    assert photo.size == (301, 203)
    assert np.array_equal(photo.pixels(50), image.convert("RGB").reduce(3))
    assert np.array_equal(photo.pixels(200), image.convert("RGB"))


def test_a_vast_image_is_refused_where_its_container_lacks_the_memory(tmp_path, monkeypatch):
    files = {
        "proc/meminfo": "MemAvailable:   8000000 kB\nSwapFree:  0 kB\n",
        "proc/self/cgroup": "0::/club/server\n",
        "sys/fs/cgroup/club/memory.max": "900000000\n",
        "sys/fs/cgroup/club/memory.current": "400000000\n",
        "sys/fs/cgroup/club/memory.stat": "anon 1\ninactive_file 100000000\n",
        "sys/fs/cgroup/club/server/memory.max": "max\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_ROOT", tmp_path)
    assert memory.available() == 600_000_000
    with pytest.raises(TooLargeError, match="not enough memory"):
        open_photo(claiming(14_400, 14_400))


def test_an_allocation_that_fails_is_too_large_and_no_traceback(monkeypatch):
    def refused(*_):
        raise MemoryError

    data = saved(Image.new("RGB", (8, 8)), "PNG")
    monkeypatch.setattr(Image.core, "new", refused)
    with pytest.raises(TooLargeError, match="not enough memory"):
        open_photo(data)
