"""Builds this level in Blender 3.4 or later.

Open this file in the Scripting tab and run it, or: blender --python import_blender.py
The coarser levels of detail and the collision meshes go into collections that are hidden.
"""

import json
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

Json = dict[str, Any]
# Blender 3.4's glTF importer uses a name that NumPy 1.24 dropped, and Debian ships the two together.
vars(np).setdefault("bool", bool)


def collection(name: str, is_hidden: bool = False) -> bpy.types.Collection:
    made = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(made)
    made.hide_render = made.hide_viewport = is_hidden
    return made


def import_mesh(file: Path, into: bpy.types.Collection) -> bpy.types.Object:
    bpy.ops.import_scene.gltf(filepath=str(file))
    (imported,) = bpy.context.selected_objects
    imported.users_collection[0].objects.unlink(imported)
    into.objects.link(imported)
    return imported


def add_ground(folder: Path, tile: Json, into: bpy.types.Collection) -> None:
    heightmap = tile["heightmap"]
    side, settings = heightmap["size"][0], heightmap["settings"]
    image = bpy.data.images.load(str(folder / heightmap["file"]))
    image.colorspace_settings.name = "Non-Color"
    pixels = np.empty(4 * side * side, dtype=np.float32)
    image.pixels.foreach_get(pixels)
    # Blender's rows start at the bottom, which is south.
    east, north = (shares.ravel() for shares in np.meshgrid(*[np.linspace(0, 1, side)] * 2))
    points = np.stack([east - 0.5, north - 0.5, pixels[::4]], axis=1) * settings["size"]
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    quads = corners + np.array([0, 1, side + 1, side])

    mesh = bpy.data.meshes.new("Ground")
    mesh.from_pydata(points.tolist(), [], quads.tolist())
    mesh.polygons.foreach_set("use_smooth", np.ones(len(quads), dtype=bool))
    mesh.uv_layers.new().data.foreach_set("uv", np.stack([east, north], axis=1)[quads].ravel())
    material = bpy.data.materials.new("Ground")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    colour = nodes.new("ShaderNodeTexImage")
    colour.image, colour.extension = bpy.data.images.load(str(folder / tile["colour"])), "EXTEND"
    material.node_tree.links.new(colour.outputs["Color"], shader.inputs["Base Color"])
    shader.inputs["Roughness"].default_value = 1.0
    mesh.materials.append(material)
    ground = bpy.data.objects.new("Ground", mesh)
    ground.location = settings["location"]
    into.objects.link(ground)


def add_instances(file: Path, meshes: dict[str, bpy.types.Mesh], into: bpy.types.Collection) -> None:
    for instance in json.loads(file.read_text(encoding="utf-8")):
        # From glTF's axes.
        (x, y, z), (i, j, k, w) = instance["position"], instance["rotation"]
        turn = Quaternion((w, i, -k, j)).normalized()
        placed = bpy.data.objects.new(instance["model"], meshes[instance["model"]])
        placed.matrix_world = Matrix.LocRotScale(Vector((x, -z, y)), turn, [instance["scale"]] * 3)
        into.objects.link(placed)


def build(folder: Path) -> None:
    level = json.loads((folder / "level.json").read_text(encoding="utf-8"))
    tiles = [json.loads((folder / name).read_text(encoding="utf-8")) for name in level.get("tiles", ["level.json"])]
    lods = [collection(f"Cliffs LOD{lod}", lod > 0) for lod in range(len(level["triangles"]))]
    collision, models = collection("Collision", True), collection("Models", True)
    ground, props = collection("Ground"), collection("Plants and boulders")
    meshes = {model["name"]: import_mesh(folder / model["file"], models).data for model in level["models"]}
    for tile in tiles:
        for piece in tile["pieces"]:
            for file, into in zip([*piece["lods"], piece["collision"]], [*lods, collision], strict=True):
                import_mesh(folder / file, into)
    for tile in tiles:
        add_ground(folder, tile, ground)
        add_instances(folder / tile["instances"], meshes, props)


if __name__ == "__main__":
    # In the Scripting tab, __file__ is the text's name and not its place.
    text = bpy.data.texts.get(Path(__file__).name)
    build(Path(bpy.path.abspath(text.filepath) if text else __file__).resolve().parent)
