@tool
extends EditorScript
## Adds this level to the open 3D scene in Godot 4. Put its folder in the project, open this file, and choose File > Run.

const ROCK := 0
const SOIL := 2
const DETAIL := """
shader_type spatial;
uniform sampler2D detail : filter_linear_mipmap_anisotropic;
uniform sampler2D bumps : filter_linear_mipmap_anisotropic;
uniform vec2 repeats;
uniform sampler2D colour : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform sampler2D normals : filter_linear_mipmap_anisotropic, repeat_disable;
"""
const WALL_SHADER := DETAIL + """
uniform sampler2D orm : filter_linear_mipmap_anisotropic, repeat_disable;
void fragment() {
	ALBEDO = texture(colour, UV).rgb * 2.0 * texture(detail, UV * repeats).r;
	NORMAL_MAP = texture(normals, UV).rgb + vec3(texture(bumps, UV * repeats).rg - 0.5, 0.0);
	AO = texture(orm, UV).r;
	ROUGHNESS = texture(orm, UV).g;
}
"""
const GROUND_SHADER := DETAIL + """
uniform sampler2D heights : filter_nearest, repeat_disable;
uniform vec3 size;
void vertex() {
	UV = VERTEX.xz / size.xz + 0.5;
	VERTEX.y = texelFetch(heights, ivec2(round(UV * vec2(textureSize(heights, 0) - 1))), 0).r;
}
void fragment() {
	ALBEDO = texture(colour, UV).rgb * 2.0 * texture(detail, UV * repeats).r;
	vec3 normal = texture(normals, UV).rgb - 0.5 + vec3(texture(bumps, UV * repeats).rg - 0.5, 0.0);
	NORMAL = normalize(mat3(VIEW_MATRIX) * vec3(normal.x, normal.z, -normal.y));
	ROUGHNESS = 1.0;
}
"""

var folder: String
var pictures := {}


func _run() -> void:
	folder = get_script().resource_path.get_base_dir()
	var level: Dictionary = read("level.json")
	for file in level.get("tiles", ["level.json"]):
		var tile: Dictionary = read(file)
		var root := add(get_scene(), Node3D.new(), "Level")
		add_ground(root, tile)
		for piece in tile.pieces:
			add_piece(root, piece, tile)
		var instances: Array = read(tile.instances)
		for model in level.models:
			add_instances(root, model, instances.filter(func(one): return one.model == model.name))


func read(file: String) -> Variant:
	return JSON.parse_string(FileAccess.get_file_as_string(folder.path_join(file)))


func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func add(parent: Node, node: Node, title: String) -> Node:
	node.name = title
	parent.add_child(node, true)
	node.owner = get_scene()
	return node


func mesh_in(file: String) -> MeshInstance3D:
	var scene: Node = load(folder.path_join(file)).instantiate()
	var found: MeshInstance3D = scene.find_children("*", "MeshInstance3D")[0].duplicate()
	scene.free()
	return found


## With mipmaps, which the importer would make only once it had seen the picture in 3D.
func picture(file: String) -> Texture2D:
	if not pictures.has(file):
		var image := Image.new()
		image.load_jpg_from_buffer(FileAccess.get_file_as_bytes(folder.path_join(file)))
		image.generate_mipmaps()
		pictures[file] = ImageTexture.create_from_image(image)
	return pictures[file]


## A material that tiles a layer's textures so many times across the UVs.
func detailed(code: String, layer: Dictionary, repeats: Vector2) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code
	material.set_shader_parameter("detail", picture(layer.detail))
	material.set_shader_parameter("bumps", picture(layer.normal))
	material.set_shader_parameter("repeats", repeats)
	return material


func add_ground(root: Node, tile: Dictionary) -> void:
	var side := int(tile.heightmap["size"][0])
	var size := vector(tile.heightmap.settings["size"])
	var levels := FileAccess.get_file_as_bytes(folder.path_join(tile.heightmap.file))
	var heights := PackedFloat32Array()
	for index in side * side:
		heights.append(levels.decode_u16(2 * index) * size.y / 65535.0)
	var body: StaticBody3D = add(root, StaticBody3D.new(), "Ground")
	body.position = vector(tile.heightmap.settings.position)

	var shape := HeightMapShape3D.new()
	shape.map_width = side
	shape.map_depth = side
	var cell := size / (side - 1)
	shape.map_data = PackedFloat32Array(Array(heights).map(func(metres): return metres / cell.x))
	var collider: CollisionShape3D = add(body, CollisionShape3D.new(), "Collision")
	collider.shape = shape
	collider.scale = Vector3(cell.x, cell.x, cell.z)

	var material := detailed(GROUND_SHADER, tile.layers[SOIL], Vector2(size.x, size.z) / tile.repeat_m)
	var image := Image.create_from_data(side, side, false, Image.FORMAT_RF, heights.to_byte_array())
	material.set_shader_parameter("heights", ImageTexture.create_from_image(image))
	material.set_shader_parameter("colour", picture(tile.colour))
	material.set_shader_parameter("normals", picture(tile.normal))
	material.set_shader_parameter("size", size)
	var plane := PlaneMesh.new()
	plane.size = Vector2(size.x, size.z)
	plane.subdivide_width = side - 2
	plane.subdivide_depth = side - 2
	plane.material = material
	plane.custom_aabb = AABB(Vector3(-size.x / 2.0, 0.0, -size.z / 2.0), size)
	add(body, MeshInstance3D.new(), "Mesh").mesh = plane


func add_piece(root: Node, piece: Dictionary, tile: Dictionary) -> void:
	var group := add(root, Node3D.new(), piece.name)
	var bounds: Array = [0.0] + tile.lod_distances_m + [0.0]
	for lod in piece.lods.size():
		var mesh: MeshInstance3D = add(group, mesh_in(piece.lods[lod]), "lod%d" % lod)
		# All levels switch by the distance to one box, so that exactly one shows.
		mesh.custom_aabb = group.get_child(0).mesh.get_aabb()
		mesh.visibility_range_begin = bounds[lod]
		mesh.visibility_range_end = bounds[lod + 1]
		# Godot's own levels would open the seams.
		mesh.lod_bias = 128.0
	var finest: MeshInstance3D = group.get_child(0)
	var baked: BaseMaterial3D = finest.mesh.surface_get_material(0)
	var material := detailed(WALL_SHADER, tile.layers[ROCK], Vector2(piece.texture_m[0], piece.texture_m[1]) / tile.repeat_m)
	material.set_shader_parameter("colour", baked.albedo_texture)
	material.set_shader_parameter("normals", baked.normal_texture)
	material.set_shader_parameter("orm", baked.roughness_texture)
	finest.material_override = material
	add(group, load(folder.path_join(piece.collision)).instantiate(), "Collision")


func add_instances(root: Node, model: Dictionary, instances: Array) -> void:
	var source := mesh_in(model.file)
	var many := MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.mesh = source.mesh
	many.instance_count = instances.size()
	source.free()
	for index in instances.size():
		var one: Dictionary = instances[index]
		var turn := Quaternion(one.rotation[0], one.rotation[1], one.rotation[2], one.rotation[3]).normalized()
		many.set_instance_transform(index, Transform3D(Basis(turn).scaled(Vector3.ONE * one.scale), vector(one.position)))
	add(root, MultiMeshInstance3D.new(), model.name).multimesh = many
