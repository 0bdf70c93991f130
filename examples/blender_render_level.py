"""Renders a level in Blender from the camera of an Overhang scene, to hold the two side by side.

    blender --background --python blender_render_level.py -- LEVEL SCENE.toml PICTURE.png WIDTH HEIGHT

The level is from `overhang export --engine blender`. The scene's `[camera]` needs `at`, `altitude_m`
above the radius, `heading_deg`, `pitch_deg`, `fov_deg` and `sun_deg`.
"""

import json
import math
import runpy
import sys
import tomllib
from pathlib import Path
from typing import Any

import bpy
from mathutils import Euler

EARTH_RADIUS_M = 6_371_000
# About Overhang's sun and sky by day, at its exposure.
SUN_STRENGTH, SUN_COLOUR, SKY_COLOUR = 6.5, (1.0, 0.93, 0.76), (0.17, 0.24, 0.38, 1.0)


def aimed(data: Any, heading_deg: float, pitch_deg: float) -> bpy.types.Object:
    made = bpy.data.objects.new(data.name, data)
    made.rotation_euler = Euler((math.radians(90 + pitch_deg), 0, -math.radians(heading_deg)))
    bpy.context.scene.collection.objects.link(made)
    return made


def render(folder: Path, pose: dict[str, Any], picture: Path, size: tuple[int, int]) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    runpy.run_path(str(folder / "import_blender.py"), run_name="__main__")
    level, scene = json.loads((folder / "level.json").read_text(encoding="utf-8")), bpy.context.scene

    lens = bpy.data.cameras.new("Camera")
    lens.sensor_fit, lens.clip_end = "VERTICAL", 50_000
    lens.angle_y = math.radians(pose["fov_deg"])
    scene.camera = aimed(lens, pose["heading_deg"], pose["pitch_deg"])
    north_rad, east_rad = (math.radians(pose["at"][n] - level[key]) for n, key in enumerate(["lat_deg", "lon_deg"]))
    east_rad *= math.cos(math.radians(pose["at"][0]))
    scene.camera.location = (east_rad * EARTH_RADIUS_M, north_rad * EARTH_RADIUS_M, pose["altitude_m"])

    sun = bpy.data.lights.new("Sun", "SUN")
    sun.energy, sun.color = SUN_STRENGTH, SUN_COLOUR
    aimed(sun, pose["sun_deg"][0] + 180, -pose["sun_deg"][1])
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = SKY_COLOUR

    scene.render.engine, scene.view_settings.view_transform = "CYCLES", "Standard"
    scene.view_settings.look = "Medium High Contrast"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.max_bounces = 24, False, 3
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.filepath = str(picture.resolve())
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    level_folder, scene_file, output, width, height = sys.argv[sys.argv.index("--") + 1 :]
    camera = tomllib.loads(Path(scene_file).read_text(encoding="utf-8"))["camera"]
    render(Path(level_folder).resolve(), camera, Path(output), (int(width), int(height)))
