import numpy as np
import pytest

from hivesight_vision.honeycombs.symbols import Symbols, sort_symbols
from hivesight_vision.tiles.grouping import group_symbols, unit
from hivesight_vision.tiles.taught import UNTAUGHT

NAMES = ["flower", "jar", "hive", "dipper", "bear", "bee"]


def embedded(labels, noise=0.04):
    return unit(np.eye(64)[labels] + np.random.default_rng(0).normal(0, noise, (len(labels), 64)))


def read(pairs, looks, embeddings=None, matching=range(5)):
    """Crops that meet in `pairs`, and some that match. `looks` maps a symbol to the name that it looks like."""
    labels = np.array([*pairs, *[(symbol, symbol) for symbol in matching] * 4]).ravel()
    joints, labels = np.arange(len(labels)).reshape(-1, 2), np.r_[labels, 4, 4, 5, 5]
    grouping = group_symbols(embedded(labels) if embeddings is None else embeddings(embedded(labels)))
    logits = np.array([[6.0 * (looks.get(label) == name) for name in range(6)] for label in labels])
    return Symbols(np.zeros((len(labels), 2)), joints, grouping, logits)


TRUE_LOOKS = {symbol: symbol for symbol in range(6)}


@pytest.mark.parametrize("symbols", [2, 4, 6])
def test_there_are_as_many_groups_as_symbols(symbols):
    labels = np.arange(60) % symbols
    found = group_symbols(embedded(labels)).labels
    assert len(set(found)) == len(set(zip(found, labels, strict=True))) == symbols


def test_a_few_odd_crops_do_not_force_two_symbols_together():
    labels = np.r_[np.arange(72) % 6, 20, 21, 22]
    grouping = group_symbols(embedded(labels))
    assert len(set(grouping.labels[:72])) == 6
    assert grouping.fits[72:].max() < 0.4


def test_two_like_symbols_among_many_crops_are_told_apart():
    labels = np.arange(180) % 6
    embeddings = unit(embedded(np.minimum(labels, 4), 0.01) + 0.25 * np.outer(labels == 5, np.eye(64)[5]))
    assert len(set(zip(found := group_symbols(embeddings).labels, labels, strict=True))) == len(set(found)) == 6


def test_a_grouping_is_not_firm_where_one_symbol_varies_as_much_as_two_others_differ():
    def firmness(shade):
        labels = np.arange(120) % 6
        embeddings = embedded(np.minimum(labels, 4), 0.01) + 0.6 * np.outer(labels == 5, np.eye(64)[5])
        embeddings[:60:6, 9] += shade
        return group_symbols(unit(embeddings)).firmness

    assert firmness(0.5) < firmness(0) / 4


def test_joints_reveal_a_bee_that_looks_like_nothing():
    symbols = read([(5, 0), (5, 1), (5, 2), (5, 3), (5, 4)], {})
    assert (symbols.names()[0], symbols.mismatched().sum(), list(symbols.doubts())) == ("bee", 0, [])


def test_a_mismatch_is_reported_not_explained_away():
    symbols = read([(0, 1)], TRUE_LOOKS)
    assert (symbols.mismatched().tolist()[0], list(symbols.doubts())) == (True, [])


def test_a_rare_bee_that_the_classifier_does_not_know_is_a_doubt():
    assert [doubt.code for doubt in read([(5, 0)], {}, matching=range(4)).doubts()] == ["bee"]


def test_a_symbol_between_two_groups_is_a_doubt():
    def smudge(embeddings):
        embeddings[0] = unit(np.eye(64)[0] + np.eye(64)[1])
        return embeddings

    assert [doubt.code for doubt in read([(0, 0)], TRUE_LOOKS, smudge).doubts()] == ["symbol"]


def test_a_mismatch_is_riskier_where_a_symbol_leans_towards_the_one_it_faces():
    def risk(leaning_towards):
        embeddings = np.eye(6)[np.arange(120) % 6]
        logits = embeddings * 9
        embeddings[0, leaning_towards] = 0.8
        joints = np.vstack([(0, 1), np.arange(12, 120).reshape(-1, 2, 6).transpose(0, 2, 1).reshape(-1, 2)])
        return sort_symbols(np.zeros((120, 2)), unit(embeddings), logits, joints, UNTAUGHT).each.risks[0]

    assert risk(1) > 2 * risk(2)
