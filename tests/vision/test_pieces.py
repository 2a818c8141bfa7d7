import numpy as np
import pytest

from hivesight_vision.hive.pieces import climbing, kinds, within_the_box

KINDS = ["wQ", "wS", "wA"]


def named(*chances):
    chosen, leads = within_the_box(np.log(chances), KINDS)
    return [KINDS[kind] for kind in chosen], leads


def test_an_unclear_second_queen_is_read_as_what_else_it_looks_like():
    assert named([0.98, 0.01, 0.01], [0.55, 0.44, 0.01])[0] == ["wQ", "wS"]


def test_two_clear_queens_stay_two_queens():
    assert named([0.98, 0.01, 0.01], [0.98, 0.01, 0.01])[0] == ["wQ", "wQ"]


def test_a_piece_is_surer_when_its_rival_kind_is_all_in_view():
    torn = [0.39, 0.6, 0.01]
    assert named(torn, [0.998, 0.001, 0.001])[1][0] > named(torn)[1][0] + 2


@pytest.mark.parametrize(("laid", "beside", "chance"), [(1, 3, 1), (0, 0, 0.5), (0, 4, 0)])
def test_a_mosquito_has_not_climbed_while_every_beetle_lies_beside_the_hive(laid, beside, chance):
    looks = np.where(np.array(["wM", *["bB", "wB", "bB", "wB"][: laid + beside]])[:, None] == kinds(), 0, -30)
    assert climbing(looks, np.arange(len(looks)) <= laid)[0] == pytest.approx(chance, abs=1e-6)
