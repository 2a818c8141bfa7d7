"""The stress suite: which photos it holds, and its figures as a table and a plot."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hivesight_datasets.evaluate import evaluate_photos
from hivesight_datasets.generate import Recipe
from hivesight_datasets.grading import Shares, pooled
from hivesight_datasets.scene.stress import SWEEPS, stress_photo

_FIGURES = ("exact", "sure", "mismatches", "wrong_while_sure")


@dataclass(frozen=True)
class Results:
    by_level: dict[tuple[str, float | str], list[Shares]]
    recommended: list[Shares]
    beyond: list[Shares]


def jobs(seed: int, each: int, art: Path | None, backgrounds: Path | None) -> list[tuple[Recipe, int]]:
    return [
        (Recipe(partial(stress_photo, sweep, level), f"{sweep}{step}-{seed}", art, True, backgrounds), each)
        for sweep, (_, levels) in SWEEPS.items()
        for step, level in enumerate(levels)
    ]


def measure(folder: Path) -> Results:
    results = Results(defaultdict(list), [], [])
    for name, shares in evaluate_photos(folder):
        truth = json.loads((folder / f"{name}.json").read_bytes())
        results.by_level[truth["sweep"], truth["level"]].append(shares)
        (results.recommended if truth["recommended"] else results.beyond).append(shares)
    return results


def report(results: Results) -> Iterator[str]:
    rows = {f"{sweep} {level}": shares for (sweep, level), shares in results.by_level.items()}
    rows |= {"within the recommended": results.recommended, "beyond it": results.beyond}
    yield f"{'':26}{'photos':>8}" + "".join(f"{figure:>18}" for figure in _FIGURES)
    for name, shares in rows.items():
        figures = pooled(shares)
        yield f"{name:26}{len(shares):8}" + "".join(f"{figures.get(figure, ''):>18}" for figure in _FIGURES)


def plot(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure

    page = Figure((13, 7), layout="constrained")
    panels = list(page.subplots(3, 5, sharey=True).flat)
    for panel, (sweep, (unit, levels)) in zip(panels, SWEEPS.items(), strict=False):
        figures = [pooled(results.by_level[sweep, level]) for level in levels]
        for figure, style in (("exact", "o-"), ("sure", "s--"), ("wrong_while_sure", "x:")):
            shares = [each.get(figure, float("nan")) for each in figures]
            panel.plot(list(map(str, levels)), shares, style, label=figure.replace("_", " "))
        panel.set(title=sweep, xlabel=unit, ylim=(-0.05, 1.05))
        panel.grid(alpha=0.3)
    panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="center")
    panels[-1].axis("off")
    page.savefig(path, dpi=80)
