from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hivesight_datasets.scene import layouts, photos
from hivesight_rules import hexgrid
from hivesight_vision.photo import outline
from hivesight_vision.tiles import lattice


def seen(tiles, tilt, rng):
    """Outlines as a detector gives them: noisy, and each turned by any number of sixths."""
    camera = photos.framing(tiles, (1600, 1200), tilt, 0.9)
    centres, shapes = map(np.array, zip(*(camera.outline(t.x, t.y, t.angle, 0) for t in tiles), strict=True))
    turns = rng.integers(6, size=len(tiles))
    noise = (shapes @ rng.normal(0, 0.03, (len(tiles), 2, 1)))[..., 0]
    return centres + noise, shapes @ outline.TURNS[turns] @ (np.eye(2) + rng.normal(0, 0.015, shapes.shape)), turns


def groups_of(centres, shapes):
    return lattice.find_groups(len(centres), lattice.find_contacts(centres, shapes))


@given(seed=st.integers(0, 10**6), count=st.integers(2, 52), tilt=st.integers(0, 60), compact=st.sampled_from([-4, 3]))
def test_cells_and_sides_are_recovered_up_to_a_turn_and_never_mirrored(seed, count, tilt, compact):
    rng = Random(seed)
    cells = layouts.grow(rng, count, compact)
    grid = layouts.Grid.around(rng, cells, 0.1)
    centres, shapes, turns = seen(
        [grid.lay(rng, layouts.Laid("", cell=c)) for c in cells], tilt, np.random.default_rng(seed)
    )
    (group,) = groups_of(centres, shapes)
    group = lattice.tidied(group, centres, shapes)
    (turn,) = {-(turns[row] + group.turns[row]) % 6 for row in group.rows}
    assert len({tuple(np.subtract(group.cells[row], hexgrid.turned(cells[row], turn))) for row in group.rows}) == 1
    assert lattice.off_lattice(group, centres).max() < 0.3


@pytest.mark.parametrize(
    ("x", "angle", "sizes", "shaky"), [(1.75, 0, [3], 0), (2.2, 0, [3], 1), (2.6, 0, [2, 1], 0), (1.9, 0.5, [2, 1], 0)]
)
def test_a_tile_joins_only_when_it_lies_side_against_side(x, angle, sizes, shaky):
    centres = np.array([[-1.75, 0], [0, 0], [x, 0]]) * 50
    groups = groups_of(centres, outline.rotations(np.array([0, 0, angle])) * 50)
    assert ([len(group) for group in groups], len(groups[0].shaky)) == (sizes, shaky)


def test_two_outlines_never_share_a_cell():
    groups = groups_of(np.array([[0, 0], [87, 0], [90, 4]]), np.tile(np.eye(2) * 50, (3, 1, 1)))
    assert [len(group) for group in groups] == [2, 1]


def test_a_tile_far_from_its_cell_is_pointed_out():
    cells = layouts.grow(Random(0), 20, 5)
    centres = np.array([hexgrid.position(cell) for cell in cells]) * 100
    centres[0] += 45
    off = lattice.off_lattice(lattice.Group(dict(enumerate(cells)), {}, {}), centres)
    assert np.flatnonzero(off > 0.3).tolist() == [0]


def test_the_code_of_an_outline_is_the_same_for_all_six_turns_and_can_be_undone():
    shapes = np.array([[40, 9], [-4, 22]]) @ outline.TURNS
    codes = outline.encode(shapes)
    np.testing.assert_allclose(codes, codes[[0] * 6], atol=1e-9)
    assert np.abs(outline.decode(codes)[0] - shapes).max((1, 2)).min() < 1e-9
