"""Training patches, and models that other programs have written and can run."""

import multiprocessing
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
from conftest import TARGET, WALL
from onnx import TensorProto, helper, numpy_helper

import overhang


def network(path, scale=1.0):
    """Three convolutions of the slope, with their weights in a file beside them, as PyTorch writes it."""
    rng = np.random.default_rng(1)
    first = rng.normal(size=(6, 1, 3, 3))
    weights = [0.2 * (first - first.mean((2, 3), keepdims=True)), rng.normal(size=(6, 6, 3, 3)) / 7]
    weights.append(scale * rng.normal(size=(3, 6, 3, 3)) / 3)
    nodes = [
        helper.make_node("Conv", ["height", "w0"], ["a"], pads=[1] * 4),
        helper.make_node("Tanh", ["a"], ["b"]),
        helper.make_node("Conv", ["b", "w1"], ["c"], pads=[4] * 4, dilations=[4, 4]),
        helper.make_node("Relu", ["c"], ["d"]),
        helper.make_node("Conv", ["d", "w2"], ["displacement"], pads=[1] * 4),
    ]
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", channels, "rows", "columns"])]
        for name, channels in [("height", 1), ("displacement", 3)]
    ]
    tensors = [numpy_helper.from_array(one.astype(np.float32), f"w{index}") for index, one in enumerate(weights)]
    graph = helper.make_graph(nodes, "rock", *ends, tensors)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    path.with_suffix(".onnx.data").unlink(missing_ok=True)
    onnx.save(model, path, save_as_external_data=True, location=path.name + ".data", size_threshold=0)
    return path


def test_a_model_in_tiles_gives_what_onnxruntime_does_with_a_whole_training_patch(tmp_path):
    # Land that drains, with all of its stones and outcrops.
    planet = overhang.Planet("canyon", seed=3)
    place = overhang.TrainingPatches(planet, 1, size=161, spacing_m=1.5).places[0]
    for scale in [1, 2]:
        model = {"file": network(tmp_path / "rock.onnx", scale), "spacing_m": 1.5, "tile_size": 64}
        modelled = planet.with_settings({"displacement.model": model | {"at": place, "width_m": 240}})
        patches = overhang.TrainingPatches(modelled, 1, size=161, spacing_m=1.5)
        assert (patches.places[0] == place).all()
        (expected,) = onnxruntime.InferenceSession(model["file"]).run(None, {"height": patches[0]["height"][None]})
        errors = np.abs(expected[0] - patches[0]["displacement"])[:, 6:-6, 6:-6]
        assert errors.max() < 0.02 and expected.std() > 0.3


def on_the_wall(wall, path, *nodes, **constants):
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, 1, 64, 64])] for name in ["height", "out"]]
    tensors = [numpy_helper.from_array(np.float32(value), name) for name, value in constants.items()]
    onnx.save(helper.make_model(helper.make_graph(nodes, "rock", *ends, tensors)), path)
    planet = wall.with_settings({"displacement.model": {"file": path, "at": TARGET, "width_m": 40}})
    return planet.bake(at=TARGET, size=33)["displacement"]


def test_a_model_with_random_numbers_gives_the_same_without_its_cache(wall, tmp_path, monkeypatch):
    results = []
    for cache in ["first", "second"]:
        monkeypatch.setenv("OVERHANG_CACHE_DIR", str(tmp_path / cache))
        noise = helper.make_node("RandomNormalLike", ["height"], ["noise"])
        pool = helper.make_node("AveragePool", ["noise"], ["out"], kernel_shape=[3, 3], pads=[1] * 4)
        results.append(on_the_wall(wall, tmp_path / "rock.onnx", noise, pool))
        assert len(list((tmp_path / cache / "models").iterdir())) == 1
    assert np.array_equal(*results) and results[0].std() > 0.1


def test_what_the_runtime_would_only_approximate_is_refused(wall, tmp_path):
    resize = helper.make_node("Resize", ["height", "", "scales"], ["out"], mode="cubic")
    with pytest.raises(overhang.FileError, match="Resize is not supported with `mode` = cubic"):
        on_the_wall(wall, tmp_path / "rock.onnx", resize, scales=[1, 1, 1, 1])


def test_memory_follows_a_tile_and_not_the_area(tmp_path):
    def peak_mib(width_m):
        model = {"file": str(network(tmp_path / "rock.onnx")), "at": TARGET, "width_m": width_m}
        script = f"""
import overhang, re
planet = overhang.Planet({str(WALL)!r}, settings={{"displacement.model": {model}}})
planet.query({TARGET})
planet.patch({TARGET}, {width_m}, {width_m} / 64)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
        return int(subprocess.check_output([sys.executable, "-c", script])) / 1024

    # The first also compiles shaders. The larger one's displacement alone is 200 MiB.
    _, small, large = peak_mib(999), peak_mib(1000), peak_mib(4000)
    print(f"{small:.0f} MiB for 1 km, and {large:.0f} MiB for 4 km")
    assert large < small + 60


@pytest.fixture(scope="module")
def patches():
    return overhang.TrainingPatches(overhang.Planet("canyon", seed=3), 12, size=49, spacing_m=2, seed=5)


def test_patches_hold_walls_and_are_what_a_bake_of_their_place_is(patches):
    for place, patch in zip(patches.places, patches, strict=True):
        maps = patches.planet.bake(at=place, size=49, spacing_m=2)
        assert {name: (array.shape, array.dtype) for name, array in patch.items()} == {
            name: ((channels, 49, 49), np.float32)
            for name, channels in [("height", 1), ("mask", 1), ("displacement", 3)]
        }
        # A bake's spacing is at the ground's altitude, so its samples are up to 3 cm away.
        assert np.abs(patch["height"][0] - maps["height"] + maps["height"].mean()).mean() < 0.05
        assert np.abs(patch["displacement"].transpose(1, 2, 0) - maps["displacement"]).mean() < 0.05
        assert np.abs(patch["mask"][0] - maps["mask"]).mean() < 0.01
        assert patch["mask"].max() > 0.5 and np.abs(patch["displacement"]).max() > 1


def test_patches_are_the_same_for_a_seed_in_any_order(patches):
    again, other = (overhang.TrainingPatches(patches.planet, 12, 49, 2, seed) for seed in [5, 6])
    assert (again.places == patches.places).all() and (other.places != patches.places).all()
    assert len(np.unique(patches.places, axis=0)) == 12
    for index, patch in reversed(list(enumerate(patches))):
        assert all(np.array_equal(array, again[index][name]) for name, array in patch.items())
    with pytest.raises(IndexError):
        patches[12]


def work(patches, answers):
    try:
        patches.planet.query(TARGET)
    except overhang.GpuError as error:
        answers.put(str(error))
    else:
        answers.put("")
    answers.put([patches[3], *patches.__getitems__([1, 2])])


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_that_starts_as_a_data_loaders_does_gets_the_same_patches(patches, method):
    context = multiprocessing.get_context(method)
    answers = context.Queue()
    worker = context.Process(target=work, args=(patches, answers), daemon=True)
    worker.start()
    assert ("does not survive a fork" in answers.get(timeout=200)) == (method == "fork")
    for index, patch in zip([3, 1, 2], answers.get(timeout=200), strict=True):
        assert all(np.array_equal(array, patches[index][name]) for name, array in patch.items())
    worker.join()
    assert worker.exitcode == 0
