"""Runs in Blender: calls the function named after "--", and prints its result as JSON."""

import json
import sys
from pathlib import Path

import bpy
import numpy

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


bpy.ops.wm.read_factory_settings(use_empty=True)
function, *arguments = sys.argv[sys.argv.index("--") + 1 :]
print("RESULT", json.dumps(globals()[function](*arguments)))
