"""The second look: straightens each candidate, says what it is, and corrects its outline."""

from dataclasses import replace

import numpy as np

from hivesight_models.runtime import load
from hivesight_vision.chances import expit, log_softmax, softmax
from hivesight_vision.photo.crops import FACE, Pyramid
from hivesight_vision.photo.outline import TURNS
from hivesight_vision.tiles.detections import KINDS, Detections


def examine(pyramid: Pyramid, places: Detections) -> Detections:
    if not places:
        return places
    model = load("faces")
    seen = pyramid.show(model, places.centres, places.shapes, FACE)
    kinds = softmax(seen["kind"])[:, [model.labels["kind"].index(kind) for kind in KINDS]]
    # Where no tile lies, the correction means nothing.
    fix = seen["fix"].reshape(-1, 2, 3).clip(-0.4, 0.4) * (kinds[:, 0] < 0.9)[:, None, None]
    return replace(
        places,
        centres=places.centres + (places.shapes @ fix[..., 2:])[..., 0],
        shapes=places.shapes @ (np.eye(2) + fix[..., :2]),
        heights=places.heights + log_softmax(seen["height"]) / 3,
        kinds=kinds,
        covered=expit(seen["covered"]),
        glare=expit(seen["glare"]),
    )


def confirm(pyramid: Pyramid, examined: Detections) -> Detections:
    """Look again, from the corrected outline and turned half round, and pool both looks."""
    again = examine(pyramid, replace(examined, shapes=examined.shapes @ TURNS[3]))
    return replace(again, kinds=(examined.kinds + 2 * again.kinds) / 3, covered=(examined.covered + again.covered) / 2)
