// Rasterises props' meshes into shadow maps and impostors, face by face. Neither has perspective.

#import props/faces.wgsl

// Sprays of leaves are drawn denser than life, so that a crown looks full. This share of them casts no shadow, which lets flecks of sun through.
const SHADOWLESS_LEAVES = 0.45;

@compute @workgroup_size(GROUP_THREADS)
fn draw_meshes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let task = task_of(group);
    let prop = prop_of(task, task.job.instance);
    let thing = task.first + (thread >> task.threads_log2);
    if thing >= task.job.count || prop.scale * prop.mesh_share == 0.0 {
        return;
    }
    let face = faces[task.job.first_face + thing];
    if TARGET == SHADOW_MAP && (face.facts >> STUFF_SHIFT) == LEAF && fract(0.618034 * f32(thing)) < SHADOWLESS_LEAVES {
        return;
    }
    let corners = corners_of(task.layer, prop, face);
    let box = box_of_face(task.layer, prop, face, corners);
    let edges = edges_of(face, corners, box.low);
    let depths = transpose(corners)[3];
    let all_depths = vec4f(depths, last_corner(face, corners).w);
    let depth_range = vec2f(least_of(all_depths), -least_of(-all_depths));
    let count = select(0, box.size.x * box.size.y, edges.has_area);
    let stride = 1 << task.threads_log2;
    for (var index = i32(thread) & (stride - 1); index < count; index += stride) {
        // First to the next pixel of the face, so that neighbouring threads shade theirs together.
        var at = vec2i();
        var weights = vec3f();
        for (; index < count; index += stride) {
            at = pixel_in(box, index);
            weights = edges.sides * vec3f(vec2f(at), 1.0);
            if all(margins(weights, card_of(face.facts)) >= vec4f()) {
                break;
            }
        }
        if index >= count {
            break;
        }
        weights /= weights.x + weights.y + weights.z;
        let texel = textureSampleLevel(foliage, foliage_sampler, uvs_of(face.uvs) * weights, face.facts & 255u, edges.level);
        if texel.a >= 0.5 {
            let key = depth_key(clamp(dot(weights, depths), depth_range.x, depth_range.y));
            plot_face(word_in(box, at), key, prop, face, weights, texel, 0.5);
        }
    }
}
