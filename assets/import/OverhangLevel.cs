// Builds a level in Unity 2022 or later. Install glTFast (com.unity.cloud.gltfast), put the level's folder
// under Assets, select its level.json, and choose Assets > Build Overhang Level.
// A project needs this file only once: delete it from any other level.
#if UNITY_EDITOR
using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

public static class OverhangLevel
{
#pragma warning disable 649
    [Serializable] class Settings { public float[] position, size; }
    [Serializable] class Heightmap { public string file; public int[] size; public Settings settings; }
    [Serializable] class Named { public string name, file, color, detail, normal, collision; public string[] lods; }
    [Serializable] class Instance { public string model; public float[] position, rotation; public float scale; }
    [Serializable] class Instances { public Instance[] all; }
    [Serializable] class Level
    {
        public string[] tiles;
        public Heightmap heightmap;
        public Named[] layers, pieces, models;
        public string instances;
        public float repeat_m;
    }
#pragma warning restore 649

    // The shares of the screen's height at which each level of detail ends.
    static readonly float[] LodHeights = { 0.55f, 0.2f, 0f };
    static string folder;

    [MenuItem("Assets/Build Overhang Level")]
    static void Build()
    {
        folder = Path.GetDirectoryName(AssetDatabase.GetAssetPath(Selection.activeObject));
        var tiles = Read("level.json").tiles;
        foreach (var file in tiles == null || tiles.Length == 0 ? new[] { "level.json" } : tiles)
        {
            var tile = Read(file);
            var root = new GameObject("Level").transform;
            AddGround(root, tile);
            foreach (var piece in tile.pieces) AddPiece(root, piece);
            AddInstances(root, tile);
        }
        AssetDatabase.SaveAssets();
    }

    static string Within(string file) => Path.Combine(folder, file).Replace('\\', '/');
    static Level Read(string file) => JsonUtility.FromJson<Level>(File.ReadAllText(Within(file)));
    static Vector3 Vector(float[] xyz) => new Vector3(xyz[0], xyz[1], xyz[2]);

    static GameObject Place(string file, Transform parent) =>
        (GameObject)PrefabUtility.InstantiatePrefab(AssetDatabase.LoadAssetAtPath<GameObject>(Within(file)), parent);

    static void AddGround(Transform root, Level tile)
    {
        var side = tile.heightmap.size[0];
        var levels = File.ReadAllBytes(Within(tile.heightmap.file));
        var heights = new float[side, side];
        for (var n = 0; n < side * side; n++) heights[n / side, n % side] = BitConverter.ToUInt16(levels, 2 * n) / 65535f;
        var data = new TerrainData { heightmapResolution = side, alphamapResolution = side - 1 };
        AssetDatabase.CreateAsset(data, Within(Path.ChangeExtension(tile.heightmap.file, "asset")));
        data.size = Vector(tile.heightmap.settings.size);
        data.SetHeights(0, 0, heights);

        data.terrainLayers = tile.layers.Select(layer =>
        {
            ColorUtility.TryParseHtmlString(layer.color, out var colour);
            var diffuse = new Texture2D(2, 2) { name = layer.name };
            diffuse.LoadImage(File.ReadAllBytes(Within(layer.detail)));
            diffuse.SetPixels(diffuse.GetPixels().Select(half => (colour.linear * (2f * half.r)).gamma).ToArray());
            diffuse.Apply();
            var importer = (TextureImporter)AssetImporter.GetAtPath(Within(layer.normal));
            importer.textureType = TextureImporterType.NormalMap;
            importer.SaveAndReimport();
            var made = new TerrainLayer
            {
                name = layer.name,
                diffuseTexture = diffuse,
                normalMapTexture = AssetDatabase.LoadAssetAtPath<Texture2D>(Within(layer.normal)),
                tileSize = Vector2.one * tile.repeat_m,
            };
            AssetDatabase.AddObjectToAsset(diffuse, data);
            AssetDatabase.AddObjectToAsset(made, data);
            return made;
        }).ToArray();
        var count = data.alphamapResolution;
        var weights = new float[count, count, tile.layers.Length];
        for (var layer = 0; layer < tile.layers.Length; layer++)
        {
            var splat = new Texture2D(2, 2) { wrapMode = TextureWrapMode.Clamp };
            splat.LoadImage(File.ReadAllBytes(Within(tile.layers[layer].file)));
            for (var n = 0; n < count * count; n++)
                weights[n / count, n % count, layer] = splat.GetPixel(n % count * side / count, n / count * side / count).r;
        }
        data.SetAlphamaps(0, 0, weights);

        var ground = Terrain.CreateTerrainGameObject(data);
        ground.transform.SetParent(root);
        ground.transform.position = Vector(tile.heightmap.settings.position);
    }

    static void AddPiece(Transform root, Named piece)
    {
        var group = new GameObject(piece.name).AddComponent<LODGroup>();
        group.transform.SetParent(root);
        group.SetLODs(piece.lods.Select((file, lod) =>
            new LOD(LodHeights[lod], Place(file, group.transform).GetComponentsInChildren<Renderer>())).ToArray());
        group.RecalculateBounds();
        var collision = Place(piece.collision, group.transform).GetComponentInChildren<MeshFilter>();
        collision.gameObject.AddComponent<MeshCollider>().sharedMesh = collision.sharedMesh;
        collision.GetComponent<Renderer>().enabled = false;
    }

    static void AddInstances(Transform root, Level tile)
    {
        var files = tile.models.ToDictionary(model => model.name, model => model.file);
        var list = "{\"all\":" + File.ReadAllText(Within(tile.instances)) + "}";
        foreach (var one in JsonUtility.FromJson<Instances>(list).all)
        {
            // From glTF's axes, as the importer does it.
            var (p, q, placed) = (one.position, one.rotation, Place(files[one.model], root).transform);
            placed.SetPositionAndRotation(new Vector3(-p[0], p[1], p[2]), new Quaternion(q[0], -q[1], -q[2], q[3]).normalized);
            placed.localScale = Vector3.one * one.scale;
        }
    }
}
#endif
