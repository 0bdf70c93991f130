"""What only Python has: arrays, keywords, threads, signals and pickles."""

import pickle
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import TARGET, WALL

import overhang


def test_rays_meet_what_depth_shows_and_miss_the_sky(wall):
    eye, directions = wall.camera_rays(size=(96, 64))
    hits = wall.cast_rays(eye, directions[::8, ::8].reshape(-1, 3))
    depth = wall.depth(size=(96, 64))[::8, ::8].ravel()
    near, sky = depth < 600, np.isinf(hits["distance"])
    assert near.sum() > 20 and np.median(np.abs(hits["distance"][near] - depth[near])) < 1
    assert sky.any() and np.isnan(hits["position"][sky]).all() and np.isinf(depth[sky]).mean() > 0.9

    above = wall.position(TARGET, 900)
    (distance,) = wall.cast_rays(above, -above)["distance"]
    assert abs(900 - distance - wall.query(TARGET)[0][0]) < 0.01


def test_a_patch_a_mesh_and_their_figures_agree(wall):
    patch, mesh = wall.patch(TARGET, 64, 2), wall.mesh(at=TARGET, extent_m=64, spacing_m=2)
    altitudes = np.linalg.norm(patch["position"], axis=-1) - wall.radius_m
    offsets = altitudes[::-1].ravel() - mesh["position"][:, 2]
    assert altitudes[0].mean() > altitudes[-1].mean() + 100 and np.ptp(offsets) < 0.2

    a, b, c = mesh["position"][mesh["triangles"]].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    areas = np.linalg.norm(normals, axis=-1)
    share = areas[normals[:, 2] < 0].sum() / areas[normals[:, 2] < areas * 0.5**0.5].sum()
    figures = wall.measure(TARGET, 64, 2)
    assert share > 0.05 and abs(figures["overhang_share"] - share) < 0.01 and figures["folded_triangles"] == 0


def test_settings_take_pythons_own_values_and_a_pickle_keeps_them(tmp_path):
    shader = tmp_path / "it's 1, 2.wgsl"
    shader.write_text("fn displacement(at: Point) -> vec3f { return at.up * 4.0; }")
    settings = {"terrain.detail": np.float32(0), "shader.file": shader, "sea.enabled": np.False_, "sun.time_h": None}
    edits = "[[region]]\nat = [1.5, 2.5]\nradius_m = 20\nraise_m = 2"
    planet = overhang.Planet.from_heights(
        np.full((9, 9), 0.75), width_m=400, at=np.array([1.5, 2.5]), settings=settings, edits=edits
    )
    doubled = pickle.loads(pickle.dumps(planet.with_settings({"displacement.strength": 2})))
    assert [one.query((1.5, 2.5))[0][0] for one in [planet, doubled]] == pytest.approx([6.75, 10.75], abs=0.01)


def test_a_file_that_has_changed_is_read_again_by_new_settings_and_refused_by_a_pickle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scene.toml").write_text("terrain.detail = 0")
    np.save("a.npy", np.full((9, 9), 500.0))
    Path("lift.wgsl").write_text("fn displacement(at: Point) -> vec3f { return at.up * 4.0; }")
    settings = {"elevation": {"at": (1, 2), "width_m": 400}, "shader.file": "lift.wgsl"}
    planet = overhang.Planet("scene.toml", elevation="a.npy", settings=settings)
    monkeypatch.chdir(tmp_path.parent)
    before = pickle.loads(pickle.dumps(planet))
    monkeypatch.chdir(tmp_path)
    np.save("a.npy", np.full((9, 9), 600.0))
    heights = [one.query((1, 2))[0][0] for one in [planet, before, planet.with_settings({})]]
    assert heights == pytest.approx([504, 504, 604], abs=0.01)
    with pytest.raises(overhang.FileError, match="has changed since the planet was made"):
        pickle.loads(pickle.dumps(planet))


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda wall: wall.bake(extent=9), TypeError, "unknown keyword `extent`; choose from at, view"),
        (lambda wall: wall.bake(size=1.5), TypeError, "`size` cannot be 1.5"),
        (lambda wall: wall.bake(at=TARGET, view="cliff"), ValueError, "only one of `at`"),
        (lambda wall: wall.bake(at=TARGET, extent_m=np.nan), ValueError, "cannot make a grid"),
        (lambda wall: wall.render(size=(0, 9)), ValueError, "0x9"),
        (lambda wall: wall.render(size=(-1, 9)), ValueError, "`size` cannot be (-1, 9)"),
        (lambda wall: wall.render((32, 18)), TypeError, "`view` cannot be (32, 18)"),
        (lambda wall: wall.bake(extent_m=9, size=1), ValueError, "2 vertices or more"),
        (lambda wall: wall.with_settings(["sea.enabled=false"]), TypeError, "`settings` cannot be"),
        (lambda wall: wall.with_settings({"displacement.model": "a.onnx"}), ValueError, "`displacement.model.file`?"),
        (lambda wall: overhang.TrainingPatches(wall, -1), ValueError, "`count` cannot be -1"),
        (lambda wall: wall.render(layer="colur"), ValueError, "unknown layer `colur`"),
        (lambda wall: wall.query([(1, 2, 3)]), ValueError, "`places` must have the shape [count, 2], not [1, 3]"),
        (lambda wall: wall.query([(-112, 36)]), ValueError, "latitude"),
        (lambda wall: wall.cast_rays(np.ones((2, 3)), np.ones((3, 3))), ValueError, "one origin"),
        (lambda wall: wall.export(WALL), overhang.Error, "scene.toml"),
        (lambda _: overhang.Planet.from_heights(np.ones((4, 4, 3)), width_m=9), ValueError, "[rows, columns]"),
        (lambda _: overhang.Planet.from_heights(np.ones((0, 4)), width_m=9), ValueError, "is 4 x 0"),
        (lambda _: overhang.displace_sprite(np.ones((4, 4, 4))), ValueError, "an array of uint8"),
    ],
)
def test_a_wrong_argument_is_named(wall, call, kind, message):
    with pytest.raises(kind, match=re.escape(message)):
        call(wall)


def test_a_guess_about_a_file_is_logged(tmp_path, caplog):
    np.save(tmp_path / "a.npy", np.arange(64, dtype=np.uint8).reshape(8, 8))
    overhang.Planet(elevation=tmp_path / "a.npy", settings={"elevation": {"width_m": 100, "height_m": 50}})
    assert any(record.levelname == "WARNING" and "a.npy" in record.message for record in caplog.records)


def test_other_threads_run_during_a_call(wall):
    call = threading.Thread(target=lambda: wall.bake(at=TARGET, size=769))
    moments = [time.monotonic()]
    call.start()
    while call.is_alive():
        time.sleep(0.001)
        moments.append(time.monotonic())
    assert np.diff(moments).max() < (moments[-1] - moments[0]) / 2


def test_ctrl_c_raises_at_once_writes_nothing_and_leaves_the_planet_usable(tmp_path):
    script = f"""
import overhang
planet = overhang.Planet({str(WALL)!r})
try:
    print("started", flush=True)
    planet.export("large.glb", at={TARGET}, size=4097)
except KeyboardInterrupt:
    print("interrupted", flush=True)
print(len(planet.query({TARGET})))
"""
    child = subprocess.Popen(
        [sys.executable, "-c", "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + script],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
    )
    assert child.stdout.readline() == "started\n"
    time.sleep(1)
    child.send_signal(signal.SIGINT)
    sent = time.monotonic()
    assert child.stdout.readline() == "interrupted\n" and time.monotonic() - sent < 2
    assert child.communicate()[0] == "1\n" and child.returncode == 0 and not list(tmp_path.iterdir())


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    blocks = [block for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "torch" not in block]
    names = {}
    exec("\n".join(blocks).replace("(640, 360)", "(64, 36)"), names)  # noqa: S102
    assert names["picture"].shape == (36, 64, 4) and Path("cliff.glb").exists()
