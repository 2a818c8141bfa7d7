import pytest

import hivesight


@pytest.mark.parametrize(("name", "count"), [("hive-home-made", 22), ("hive-pieces-in-rows", 14)])
def test_every_real_tile_in_plain_view_is_found_and_flat(shared, name, count):
    reading = hivesight.read(shared / "eval" / "real-extra" / f"{name}.jpg", "hive")
    assert [tile.height for tile in reading.tiles] == [1] * count
