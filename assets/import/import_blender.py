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
ROCK, SOIL = 0, 2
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


def data_texture(material: bpy.types.Material, file: Path) -> bpy.types.Node:
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(file), check_existing=True)
    texture.image.colorspace_settings.name = "Non-Color"
    return texture


def add_detail(material: bpy.types.Material, folder: Path, layer: Json, repeats: list[float]) -> None:
    """Tiles a layer's textures over the baked colour and normals, so many times across the UVs."""
    nodes, links = material.node_tree.nodes, material.node_tree.links

    def multiply_add(*terms: Any) -> bpy.types.NodeSocket:
        node = nodes.new("ShaderNodeVectorMath")
        node.operation = "MULTIPLY_ADD"
        for term, socket in zip(terms, node.inputs, strict=False):
            if isinstance(term, tuple):
                socket.default_value = term
            else:
                links.new(term, socket)
        return node.outputs[0]

    uv = multiply_add(nodes.new("ShaderNodeUVMap").outputs[0], (*repeats, 0))
    detail, bumps = (data_texture(material, folder / layer[kind]) for kind in ["detail", "normal"])
    for texture in [detail, bumps]:
        links.new(uv, texture.inputs[0])
    colour = next(node for node in nodes if node.type == "BSDF_PRINCIPLED").inputs["Base Color"]
    shaded = multiply_add(colour.links[0].from_socket, multiply_add(detail.outputs[0], (2, 2, 2)))
    # The importer leaves occlusion unused. Without it, cracks finer than the mesh would have no shade.
    for link in [link for link in links if link.to_socket.name == "Occlusion"]:
        shaded = multiply_add(shaded, link.from_socket)
    links.new(shaded, colour)
    normal = next(node for node in nodes if node.type == "NORMAL_MAP").inputs["Color"]
    lean = multiply_add(bumps.outputs[0], (1, 1, 0), (-0.5, -0.5, 0))
    links.new(multiply_add(normal.links[0].from_socket, (1, 1, 1), lean), normal)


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
    normal, normals = nodes.new("ShaderNodeNormalMap"), data_texture(material, folder / tile["normal"])
    normal.space, normals.extension = "OBJECT", "EXTEND"
    material.node_tree.links.new(normals.outputs["Color"], normal.inputs["Color"])
    material.node_tree.links.new(normal.outputs["Normal"], shader.inputs["Normal"])
    add_detail(material, folder, tile["layers"][SOIL], [side_m / tile["repeat_m"] for side_m in settings["size"][:2]])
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
            files = zip([*piece["lods"], piece["collision"]], [*lods, collision], strict=True)
            finest, *_ = [import_mesh(folder / file, into) for file, into in files]
            repeats = [side_m / level["repeat_m"] for side_m in piece["texture_m"]]
            add_detail(finest.active_material, folder, tile["layers"][ROCK], repeats)
    for tile in tiles:
        add_ground(folder, tile, ground)
        add_instances(folder / tile["instances"], meshes, props)


if __name__ == "__main__":
    # In the Scripting tab, __file__ is the text's name and not its place.
    text = bpy.data.texts.get(Path(__file__).name)
    build(Path(bpy.path.abspath(text.filepath) if text else __file__).resolve().parent)
