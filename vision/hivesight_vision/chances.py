"""From a network's scores to chances. SciPy has the same, but importing it takes longer than reading a photo."""

import numpy as np

from hivesight_vision.arrays import Array


def expit(scores: Array) -> Array:
    return np.tanh(scores / 2) / 2 + 0.5


def log_softmax(scores: Array) -> Array:
    """Along the last axis."""
    shifted = scores - scores.max(-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


def softmax(scores: Array) -> Array:
    return np.exp(log_softmax(scores))


def lead(scores: Array, chosen: Array) -> Array:
    """For each row of (n, k) scores, the nats by which its `chosen` column beats all the others together."""
    own = np.arange(scores.shape[1]) == chosen[:, None]
    return scores[own] - np.logaddexp.reduce(np.where(own, -np.inf, scores), axis=1)


def logit(chances: Array, most: float) -> Array:
    """Within `most` nats of even odds, past which a network's word says no more."""
    inside = np.clip(chances, 1e-9, 1 - 1e-9, dtype=float)
    return np.log(inside / (1 - inside)).clip(-most, most)


def likeliest(scores: Array, chosen: int, most: int = 3) -> list[int]:
    """The `chosen` column of one row of scores, and then its best rivals."""
    return [chosen, *(column for column in np.argsort(-scores).tolist() if column != chosen)][:most]
