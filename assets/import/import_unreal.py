"""Brings this level's walls, plants and boulders into Unreal Engine 5: Tools > Execute Python Script.

Python cannot make a landscape, so first import each heightmap.png in Landscape mode, with the
splat maps as its layers. This script prints the location and the scale to give that actor.
"""

import json
from pathlib import Path
from typing import Any

import unreal

Json = dict[str, Any]
FOLDER = Path(__file__).resolve().parent
CONTENT = "/Game/Overhang/" + "".join(letter if letter.isalnum() else "_" for letter in FOLDER.name)
ACTORS = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
MESHES = unreal.get_editor_subsystem(unreal.StaticMeshEditorSubsystem)


def read(name: str) -> Any:
    return json.loads((FOLDER / name).read_text(encoding="utf-8"))


def import_mesh(name: str) -> unreal.StaticMesh:
    """The importer bakes a node's transform into its mesh, so every piece goes at the origin."""
    task = unreal.AssetImportTask()
    task.filename, task.destination_path = str(FOLDER / name), f"{CONTENT}/{Path(name).stem}"
    task.automated = task.replace_existing = task.save = True
    unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])
    assets = map(unreal.load_asset, unreal.EditorAssetLibrary.list_assets(task.destination_path))
    return next(asset for asset in assets if isinstance(asset, unreal.StaticMesh))


def add_piece(piece: Json) -> None:
    mesh, *coarser = map(import_mesh, piece["lods"])
    for lod, source in enumerate(coarser, start=1):
        MESHES.set_lod_from_static_mesh(mesh, lod, source, 0, True)
    mesh.set_editor_property("complex_collision_mesh", import_mesh(piece["collision"]))
    complex_as_simple = unreal.CollisionTraceFlag.CTF_USE_COMPLEX_AS_SIMPLE
    mesh.get_editor_property("body_setup").set_editor_property("collision_trace_flag", complex_as_simple)
    ACTORS.spawn_actor_from_object(mesh, unreal.Vector()).set_actor_label(piece["name"])


def add_foliage(model: Json, instances: list[Json]) -> None:
    def placed(instance: Json) -> unreal.Transform:
        # From glTF's axes and metres.
        (x, y, z), (i, j, k, w), scale = instance["position"], instance["rotation"], instance["scale"]
        turn = unreal.Quat(-i, -k, -j, w).normalized().rotator()
        return unreal.Transform(unreal.Vector(100 * x, 100 * z, 100 * y), turn, unreal.Vector(scale, scale, scale))

    kind = unreal.AssetToolsHelpers.get_asset_tools().create_asset(
        f"FT_{model['name']}",
        CONTENT,
        unreal.FoliageType_InstancedStaticMesh,
        unreal.FoliageType_InstancedStaticMeshFactory(),
    )
    kind.set_editor_property("mesh", import_mesh(model["file"]))
    world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    own = [placed(instance) for instance in instances if instance["model"] == model["name"]]
    unreal.InstancedFoliageActor.add_instances(world, kind, own)


def build() -> None:
    level, instances = read("level.json"), []
    for tile in map(read, level.get("tiles", ["level.json"])):
        for piece in tile["pieces"]:
            add_piece(piece)
        instances += read(tile["instances"])
        unreal.log(f"Give the landscape of {tile['heightmap']['file']} {tile['heightmap']['settings']}")
    for model in level["models"]:
        add_foliage(model, instances)
    unreal.EditorAssetLibrary.save_directory(CONTENT)


build()
