"""Rebuilds a baked area in Blender, from a flat grid and two Displace modifiers.

    blender --python examples/blender_rebuild.py -- BAKED_FOLDER
"""

import json
import sys
from pathlib import Path

import bpy


def flat_grid(size: list[int], spacing_m: list[float]) -> bpy.types.Object:
    """One vertex for each pixel, with its UV at that pixel's centre."""
    columns, rows = size
    points = [(i, j) for j in range(rows) for i in range(columns)]
    vertices = [
        ((i - (columns - 1) / 2) * spacing_m[0], (j - (rows - 1) / 2) * spacing_m[1], 0.0)
        for i, j in points
    ]
    corners = [j * columns + i for i, j in points if i < columns - 1 and j < rows - 1]
    mesh = bpy.data.meshes.new("rebuilt")
    mesh.from_pydata(vertices, [], [(n, n + 1, n + columns + 1, n + columns) for n in corners])
    for loop, corner in zip(mesh.loops, mesh.uv_layers.new().data):
        i, j = points[loop.vertex_index]
        corner.uv = ((i + 0.5) / columns, (j + 0.5) / rows)
    grid = bpy.data.objects.new("rebuilt", mesh)
    bpy.context.collection.objects.link(grid)
    return grid


def displace(grid: bpy.types.Object, image: Path, direction: str, midlevel: float) -> None:
    texture = bpy.data.textures.new(image.stem, "IMAGE")
    texture.image = bpy.data.images.load(str(image))
    texture.image.colorspace_settings.name = "Non-Color"
    # Left on, these would cut values to 0..1 and blur them.
    texture.use_clamp = False
    texture.use_interpolation = False
    texture.extension = "EXTEND"
    modifier = grid.modifiers.new(image.stem, "DISPLACE")
    modifier.texture = texture
    modifier.texture_coords = "UV"
    modifier.direction = direction
    modifier.mid_level = midlevel


def rebuild(folder: Path) -> bpy.types.Object:
    notes = json.loads((folder / "bake.json").read_text(encoding="utf-8"))
    grid = flat_grid(notes["size"], notes["spacing_m"])
    displace(grid, folder / "height.exr", "Z", notes["origin_altitude_m"])
    displace(grid, folder / "displacement.exr", "RGB_TO_XYZ", 0.0)
    return grid


if __name__ == "__main__":
    rebuild(Path(sys.argv[sys.argv.index("--") + 1]).resolve())
