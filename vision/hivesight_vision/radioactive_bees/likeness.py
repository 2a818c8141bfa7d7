"""Tells the bees from other things on the board, such as a die: every bee is the same drawing, turned some way."""

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from hivesight_vision.arrays import Array
from hivesight_vision.radioactive_bees.faces import MARKED, OFFSETS, STEP, Faces, contrast

# Lengths are in pitches.
_TURNS = np.arange(36) * np.pi / 18
_RADII = np.arange(0.02, 0.15, 0.025)  # short of the rings, even round a small bee
_WHEEL = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])[:, None] * _RADII[:, None]
_NUDGES = np.array([(x, y) for x in (0, -1, 1) for y in (0, -1, 1)]) * 0.025
_DRAWING, _CENTRINGS = 0.24, 3  # most of a bee lies within this of its middle, which so many steps find
_BLUR = 1.5  # steps of a face
_UNLIKE, _ALIKE = 0.7, 0.78  # correlations: hardly two bees fall below the first, and no die reaches the second
_AS_SOLID = 0.8  # of the usual print: with less, it may be a bee that is partly of its tile's colour
_A_FEW, _A_CROWD = 2, 6  # two dice are alike too, but so many more bees outnumber them


def _wheels(face: Array, ground: Array) -> Array:
    """(2, nudges, turns, radii) round the drawing's middle: its outline, and its shades whatever the ground's."""
    printed, middle = (contrast(face, ground) / MARKED).clip(0, 1), np.zeros(2)
    for _ in range(_CENTRINGS):
        weights = printed**2 * np.exp(-((((OFFSETS - middle) ** 2).sum(2) / _DRAWING**2) ** 2))
        middle = np.tensordot(weights, OFFSETS, 2) / (weights.sum() + 1e-9)
    pixels = ((middle + _NUDGES[:, None, None] + _WHEEL - OFFSETS[0, 0]) / STEP).astype(np.float32)
    outline, shades = (
        cv2.remap(cv2.GaussianBlur(each, (0, 0), _BLUR), pixels.reshape(len(_NUDGES), -1, 2), None, cv2.INTER_LINEAR)
        for each in (printed, face.mean(2) - (1 - printed) * ground.mean())
    )
    shades -= outline * shades.sum(1, keepdims=True) / (outline.sum(1, keepdims=True) + 1e-9)
    wheels = np.reshape([outline, shades], (2, *pixels.shape[:3]))
    wheels = (wheels - (wheels.mean(2) @ _RADII / _RADII.sum())[..., None, None]) * np.sqrt(_RADII)
    return wheels / (np.linalg.norm(wheels, axis=(2, 3), keepdims=True) + 1e-9)


def _likeness(faces: Faces, rows: Array) -> Array:
    """(n, n) correlations, at the turn and the nudge that fit best."""
    spectra = np.fft.rfft([_wheels(faces.rgb[row], faces.grounds[row]) for row in rows], axis=3)
    products = np.einsum("awtr,bwntr->abnt", spectra[:, :, 0].conj(), spectra, optimize=True)
    best = np.fft.irfft(products).max((2, 3)) / 2
    return np.maximum(best, best.T) * (1 - np.eye(len(rows)))


def odd_ones(faces: Faces, drawn: Array) -> tuple[Array, Array]:
    """Of the cells with something `drawn` in their middle: which hold no bee, and which may hold none."""
    things, odd, rows = np.zeros_like(drawn), np.zeros_like(drawn), np.flatnonzero(drawn)
    if len(rows) > 1:
        likeness = _likeness(faces, rows)
        kinds = connected_components(likeness > _ALIKE)[1]
        sizes = np.bincount(kinds)[kinds]
        apart = (likeness * (kinds[:, None] != kinds)).max(1) < _UNLIKE
        solid = faces.print_shares[rows] > _AS_SOLID * np.median(faces.print_shares[rows])
        odd[rows] = (sizes == 1) | (apart & solid & (sizes <= _A_FEW) & (sizes.max() >= _A_CROWD))
        things[rows] = (sizes == 1) & apart & solid & (np.mean(odd[rows]) < 1 / 2)
    return things, odd
