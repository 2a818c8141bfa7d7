import numpy as np
import pytest

from hivesight_vision.chances import logit


@pytest.mark.filterwarnings("error")
def test_a_model_that_is_certain_in_single_precision_gives_the_most_nats_and_no_warning():
    assert logit(np.float32([0, 0.5, 1]), 6).tolist() == [-6, 0, 6]
