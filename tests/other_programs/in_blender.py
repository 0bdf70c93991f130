"""Runs in Blender: calls the function named after "--", and prints its result as JSON."""

import json
import runpy
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree

# Blender 3.4's glTF importer uses a name that NumPy 1.24 dropped.
numpy.bool = bool
sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parents[2] / "examples"))
from blender_rebuild import rebuild


def imported(name):
    """With the importer's default options, in the scene's own axes."""
    importers = {
        ".glb": bpy.ops.import_scene.gltf,
        ".obj": bpy.ops.wm.obj_import,
        ".ply": bpy.ops.wm.ply_import if bpy.app.version >= (4,) else bpy.ops.import_mesh.ply,
    }
    importers[Path(name).suffix](filepath=str(Path(name).resolve()))
    (thing,) = bpy.context.selected_objects
    bpy.context.view_layer.update()
    thing.data.transform(thing.matrix_world)
    thing.data.update()
    return thing.data


def describe(name):
    mesh = imported(name)
    return {
        "points": [list(vertex.co) for vertex in mesh.vertices],
        "faces_up": sum(face.normal.z > 0 for face in mesh.polygons),
        "colours": len(mesh.color_attributes) > 0,
    }


def compare(folder, name):
    exported = imported(name).vertices
    grid = rebuild(Path(folder).resolve())
    rebuilt = grid.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return {
        "vertices": len(rebuilt.vertices),
        "faces_down": sum(face.normal.z < 0 for face in rebuilt.polygons),
        "error_m": max((a.co - b.co).length for a, b in zip(exported, rebuilt.vertices, strict=True)),
    }


def build_level(folder, true_name):
    """Runs a level's script, and holds what it built against a dense mesh of the same area."""
    runpy.run_path(str(Path(folder, "import_blender.py").resolve()), run_name="__main__")
    bpy.context.view_layer.update()
    walls, ground, props = (bpy.data.collections[name].objects for name in ["Cliffs LOD0", "Ground", "Plants and boulders"])
    trees = [
        BVHTree.FromPolygons(
            [thing.matrix_world @ vertex.co for vertex in thing.data.vertices],
            [face.vertices for face in thing.data.polygons],
        )
        for thing in [*walls, *ground]
    ]

    def distances_m(points):
        return sorted(min(tree.find_nearest(point)[3] for tree in trees) for point in points)

    floats_m = distances_m(thing.location for thing in props)
    built = {
        "wall_triangles": sum(len(thing.data.polygons) for thing in walls),
        "instances": len(props),
        "median_float_m": floats_m[len(floats_m) // 2],
        "tiled_materials": sum("UV Map" in thing.active_material.node_tree.nodes for thing in [*walls, *ground]),
    }
    true = imported(true_name)
    lift = Vector((0, 0, bpy.context.selected_objects[0]["origin_altitude_m"]))
    misses_m = distances_m(vertex.co + lift for vertex in list(true.vertices)[::7])
    return built | {"median_miss_m": misses_m[len(misses_m) // 2], "worst_miss_m": misses_m[-1]}


bpy.ops.wm.read_factory_settings(use_empty=True)
function, *arguments = sys.argv[sys.argv.index("--") + 1 :]
print("RESULT", json.dumps(globals()[function](*arguments)))
