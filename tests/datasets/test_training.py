from dataclasses import replace
from importlib.resources import files

import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from hivesight_datasets.generate import Recipe, generate  # noqa: E402
from hivesight_datasets.scene.bee_boards import any_board  # noqa: E402
from hivesight_datasets.scene.bee_cells import bee_cells  # noqa: E402
from hivesight_datasets.scene.closeups import closeup, pile_closeup, print_closeup, stack_closeup  # noqa: E402
from hivesight_datasets.scene.sheets import any_sheet  # noqa: E402
from hivesight_datasets.training import export, loop  # noqa: E402
from hivesight_datasets.training.commands import Model  # noqa: E402
from hivesight_datasets.training.muon import orthogonal  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore")
SMALL = replace(Model.PIECES.task(), batch_size=8)


def bundled(name):
    return files("hivesight_models") / f"{name}.onnx"


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    jobs = [(Recipe(closeup, "0", None, False, None), 16), (Recipe(print_closeup, "print0", None, False, None), 2)]
    jobs += [(Recipe(stack_closeup, "stack0", None, False, None), 2)]
    jobs += [(Recipe(pile_closeup, "pile0", None, False, None), 2)]
    jobs += [(Recipe(bee_cells, "bee0", None, False, None), 2)]
    jobs += [(Recipe(any_sheet, "sheet0", None, False, None), 2)]
    jobs += [(Recipe(any_board, "owner0", None, False, None), 2)]
    generate(jobs, folder, workers=1)
    return folder


@pytest.fixture
def run(tmp_path):
    return loop.Run(tmp_path / "run.pt", 4, workers=1, fast=False, validate_every=2)


def head(run, which="network"):
    return torch.load(run.checkpoint)[which]["head.weight"]


@pytest.mark.parametrize("name", Model)
def test_each_bundled_model_can_be_fine_tuned_and_exported(name, scenes, run, tmp_path):
    loop.train(name.task(), replace(run, steps=2, start_from=bundled(name)), scenes)
    export.export(name.task(), run.checkpoint, tmp_path / "run.onnx")
    change = torch.dist(*(export.weights_of(path)["head.weight"] for path in (bundled(name), tmp_path / "run.onnx")))
    assert 0 < change < 0.1


def test_the_kernels_that_training_goes_on_from_are_the_exported_ones_to_seven_bits(scenes, run, tmp_path):
    loop.train(SMALL, run, scenes)
    export.export(SMALL, run.checkpoint, tmp_path / "run.onnx")
    trained, recovered = torch.load(run.checkpoint)["best"], export.weights_of(tmp_path / "run.onnx")
    errors = [torch.dist(each, recovered[name]) / each.norm() for name, each in trained.items() if "kernel" in name]
    assert min(errors) < 0.001 < max(errors) < 0.04  # the first is not quantised


def test_a_run_that_is_cut_off_resumes_to_the_same_weights(scenes, run, tmp_path):
    whole = replace(run, checkpoint=tmp_path / "whole.pt")
    loop.train(SMALL, whole, scenes)
    assert next(loop.steps_of(SMALL, run, scenes)) == 2
    assert not torch.equal(head(run), head(whole))
    assert list(loop.steps_of(SMALL, run, scenes)) == [4]
    assert torch.equal(head(run), head(whole))


def test_a_stale_checkpoint_does_not_override_the_start(scenes, run):
    loop.train(SMALL, run, scenes)
    stale = head(run)
    loop.train(SMALL, replace(run, start_from=bundled("pieces")), scenes)
    assert torch.dist(head(run), export.weights_of(bundled("pieces"))["head.weight"]) < 0.1
    assert torch.equal(torch.load(run.checkpoint.with_suffix(".previous.pt"))["network"]["head.weight"], stale)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no model"), (b"a note", "no model"), (bundled("owners").read_bytes(), "another shape")],
    ids=["empty", "text", "another network"],
)
def test_a_start_that_is_not_of_this_network_is_refused(scenes, run, tmp_path, content, cause):
    (start := tmp_path / "start.onnx").write_bytes(content)
    with pytest.raises(export.ForeignModelError, match=cause):
        loop.train(SMALL, replace(run, start_from=start), scenes)


def test_the_weights_that_validate_best_are_exported_and_not_the_last(scenes, run, tmp_path, monkeypatch):
    monkeypatch.setattr(loop.Run, "rate_at", lambda _, step: 1e-4 if step <= 2 else 0.3)  # ruins it after step 2
    loop.train(SMALL, replace(run, start_from=bundled("pieces")), scenes)
    export.export(SMALL, run.checkpoint, tmp_path / "run.onnx")
    exported = export.weights_of(tmp_path / "run.onnx")["head.weight"].float()
    assert torch.equal(exported, head(run, "best").half().float())
    assert torch.dist(exported, head(run)) > 1


def test_a_blend_lies_half_way_back_to_the_start(scenes, run, tmp_path):
    loop.train(SMALL, replace(run, steps=2, rate=0.1, frozen=2, start_from=bundled("pieces")), scenes)
    export.export(SMALL, run.checkpoint, tmp_path / "run.onnx", bundled("pieces"))
    start, blended = (export.weights_of(path) for path in (bundled("pieces"), tmp_path / "run.onnx"))
    moved = [float(torch.dist(start["head.weight"].float(), to)) for to in (blended["head.weight"].float(), head(run))]
    assert moved[0] == pytest.approx(moved[1] / 2, rel=0.05)
    frozen = [name for name in start if name.startswith(("body.0.", "body.1."))]
    assert all(torch.allclose(start[name], blended[name], atol=1e-5) for name in frozen)


@pytest.mark.parametrize("shape", [(16, 64), (64, 16)])
def test_a_step_of_muon_is_about_as_long_in_every_direction(shape):
    lopsided = torch.randn(shape, generator=torch.Generator().manual_seed(0)) * torch.linspace(0.1, 3, shape[1])
    values = torch.linalg.svdvals(orthogonal(lopsided))
    assert 0.6 < values.min() <= values.max() < 1.25
