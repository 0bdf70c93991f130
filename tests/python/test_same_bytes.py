"""Python gives what the command line does, to the bit."""

import json
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from conftest import TARGET, WALL
from PIL import Image

import overhang

AT = "--at 19.9975,30"


def exr(name):
    (channel,) = OpenEXR.File(name).channels().values()
    return channel.pixels


def same(a, b):
    return a.dtype == b.dtype and a.shape == b.shape and a.tobytes() == b.tobytes()


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_picture_of_a_preset_with_a_seed_and_settings(program):
    planet = overhang.Planet("canyon", seed=7, settings={"displacement.strength": 1.5, "plants": {"enabled": False}})
    settings = "--seed 7 --set displacement.strength=1.5 --set plants.enabled=false"
    program(f"render canyon {settings} --camera 10,20,900,30,-20 --fov 50 --time 3 --size 96x54 -o a.png")
    picture = planet.render(size=(96, 54), camera=(10, 20, 900, 30, -20), fov_deg=50, time_s=3)
    assert same(picture, np.array(Image.open("a.png").convert("RGBA"))) and picture.std() > 5


def test_layers_and_depth_whatever_was_drawn_before(wall, program):
    program("render WALL --size 80x60 --layer normals --quality low -o a.png")
    program("render WALL --size 64x48 --layer depth -o a.exr")
    assert same(wall.depth(size=(64, 48)), exr("a.exr"))
    picture = wall.render(size=(80, 60), layer="normals", quality="low")
    assert same(picture, np.array(Image.open("a.png").convert("RGBA")))


def test_queries(wall, program):
    places = [(19.9973 + step * 1e-4, 30.0) for step in range(4)]
    answers = json.loads(program("query WALL --json " + " ".join(f"--at {lat!r},{lon}" for lat, lon in places)))
    assert wall.query(places) == wall.query(np.array(places)) == [one["hits_m"] for one in answers]
    assert wall.water_levels(places) == [one["water_m"] for one in answers]
    assert wall.query([]) == [] and len(wall.query(TARGET)) == 1


def test_a_bake(wall, program):
    program(f"bake WALL {AT} --extent 64 --size 33 -o maps")
    maps = wall.bake(at=TARGET, extent_m=64, size=33)
    assert all(same(maps[name], exr(f"maps/{name}.exr")) for name in ["height", "displacement", "water", "flow"])
    assert np.abs(maps["mask"] - np.array(Image.open("maps/mask.png")) / 65535).max() < 1e-4
    # The wall faces south.
    assert maps["height"][0].mean() > maps["height"][-1].mean() + 100 and maps["normal"][..., 1].mean() < -0.3


@pytest.mark.parametrize(
    ("name", "arguments", "options"),
    [
        ("a.glb", "--simplify 0.2", {"simplify_m": 0.2}),
        ("a.ply", "--tiles 2 --spacing 2", {"tiles": 2, "spacing_m": 2}),
        (
            "level",
            "--engine godot --size 33 --triangles 2000 --textures 64",
            {"engine": "godot", "size": 33, "triangles": 2000, "textures": 64},
        ),
    ],
)
def test_exports(wall, program, name, arguments, options):
    for folder in ["theirs", "ours"]:
        Path(folder).mkdir()
    program(f"export WALL {AT} --extent 48 {arguments} -o theirs/{name}")
    wall.export(Path("ours") / name, at=TARGET, extent_m=48, **options)
    assert files("ours") == files("theirs") != {}


def test_heights_from_an_array_in_any_layout(program):
    y, x = np.mgrid[:40, :56]
    heights = (500 + 9 * x + 90 * np.sin(y / 5)).astype(np.float32)
    heights[7, 9] = np.nan
    np.save("a.npy", heights)
    program("bake --elevation a.npy --width-m 440 --set elevation.scale_m=1 --footprint -o maps")
    masked = np.ma.array(np.nan_to_num(heights, nan=123), mask=np.isnan(heights))
    for array in [heights, np.asfortranarray(heights.astype(">f8")), heights[None, None], heights.tolist(), masked]:
        maps = overhang.Planet.from_heights(array, width_m=440).bake(footprint=True)
        assert same(maps["height"], exr("maps/height.exr"))
        assert same(maps["displacement"], exr("maps/displacement.exr"))
    plain = overhang.Planet.from_heights(heights, width_m=440, settings={"terrain.detail": 0})
    assert np.nanmax(np.abs(plain.bake(footprint=True)["height"] - heights)) < 0.01


def test_sprites(program):
    rng = np.random.default_rng(1)
    sprite = rng.integers(0, 256, (20, 24, 4), np.uint8)
    sprite[..., 3] = 255
    shift = np.full((20, 24, 4), [130, 128, 0, 255], np.uint8)
    Image.fromarray(sprite).save("sprite.png")
    Image.fromarray(shift).save("map.png")
    program("sprite apply sprite.png --map map.png -o a.png")
    displaced = overhang.displace_sprite(sprite, shift)
    assert same(displaced, np.array(Image.open("a.png"))) and same(displaced[:, :-2], sprite[:, 2:])
    assert same(displaced, overhang.displace_sprite(Path("sprite.png"), Image.open("map.png")))

    program("sprite apply builtin --state flag --noise 3 -o a.gif")
    overhang.displace_sprite_file("builtin", "b.gif", states=["flag"], noise_px=3)
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "call", "kind"),
    [
        ("query --at 0,0 nowhere", lambda: overhang.Planet("nowhere"), OSError),
        ("query --at 0,0 --seed -1", lambda: overhang.Planet(seed=-1), ValueError),
        ("query --at 0,0 --set sea.wave=1", lambda: overhang.Planet(settings={"sea.wave": 1}), ValueError),
        ("query --at 0,0 --elevation no.tif", lambda: overhang.Planet(elevation="no.tif"), OSError),
        ("render WALL --view clif -o a.png", lambda: overhang.Planet(WALL).render("clif"), ValueError),
        ("render WALL --size 70000x9 -o a.png", lambda: overhang.Planet(WALL).render(size=(70000, 9)), ValueError),
        ("bake WALL --size 9999 -o a", lambda: overhang.Planet(WALL).bake(size=9999), ValueError),
        ("export WALL -o a.fbx", lambda: overhang.Planet(WALL).export("a.fbx"), ValueError),
    ],
)
def test_errors(program, arguments, call, kind):
    with pytest.raises(overhang.Error) as caught:
        call()
    assert str(caught.value) == program(arguments, fails=True) and isinstance(caught.value, kind)
