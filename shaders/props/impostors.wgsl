// Draws distant props from their impostors, each pixel at its own depth.
//
// A workgroup sets up its impostors once, and then shares out the pixels of those that show.

#import props/instance.wgsl

var<storage, read> impostors: array<vec2u>;

// Two views are dithered together over this share of the angle between them. Wider would blur a still.
const VIEW_BLEND = 0.3;
// And over this share for what does not sway, whose two hard outlines would show through each other.
const RIGID_VIEW_BLEND = 0.08;
// A texel's cover is tested against a half, give or take this.
const COVER_DITHER = 0.3;
// An impostor's depth is coarse, so its shadow starts this many of its texels behind it.
const SHADOW_BIAS_TEXELS = 1.2;
const LEAST_PIXELS = 1.2;

// Beside the eye an impostor would be stretched over the whole picture. `centre` is as `project_prop` gives it.
fn is_out_of_sight(centre: vec4f, radius_m: f32) -> bool {
    let half_px = 0.5 * vec2f(frame.size);
    return centre.z < radius_m || any(abs(centre.xy - half_px * centre.z) - half_px * centre.z > vec2f(radius_m * length(vec3f(half_px, frame.focal_px))));
}

// An impostor, as its pixels need it.
struct Sprite {
    prop: Prop,
    box: Box,
    // In the model's axes: a pixel's step each way on the plane that faces the eye, and the way to the eye.
    steps_m: mat2x3f,
    seen_from: vec3f,
    // Of its middle, from the box's corner.
    depth: f32,
    centre_px: vec2f,
    // Of the model, toward the eye.
    depth_per_m: f32,
    nearest_key: u32,
    // The first of the two views each way, the share of the second, and both their angles.
    first_view: vec2u,
    next_share: vec2f,
    azimuths: vec4f,
    elevations: vec4f,
    level: f32,
    bulge_m: f32,
}

override READS_AT_ONCE = TEAM_THREADS / 8u;

var<workgroup> sprites: array<Sprite, GROUP_SPRITES>;
var<workgroup> sprite_count: atomic<u32>;

fn set_up_sprite(task: Task, instance: u32) {
    let prop = prop_of(task, instance);
    let model = prop.model;
    let size_px = model.size_m * prop.scale * prop.pixels_per_m;
    let centre_m = prop.from_eye_m + prop.planet_from_model * middle_m(model) * prop.scale;
    let centre = project_prop(task.layer, model, centre_m);
    if size_px < LEAST_PIXELS || prop.mesh_share == 1.0 || TARGET == PICTURE && is_out_of_sight(centre, model.size_m * prop.scale) {
        return;
    }

    var axes = transpose(frame.view_from_planet);
    var toward_eye = -normalize(centre_m);
    var pixel_m = centre.z / frame.focal_px;
    var depth_per_m = dot(toward_eye, axes[2]);
    if TARGET == SHADOW_MAP {
        pixel_m = 1.0 / prop.pixels_per_m;
        axes = transpose(frame.shadow_maps[task.layer].from_planet) * pixel_m;
        toward_eye = axes[2];
        depth_per_m = prop.pixels_per_m;
    }
    let steps_m = transpose(prop.planet_from_model) * mat2x3f(along_ground(axes[0], toward_eye), along_ground(axes[1], toward_eye)) * (pixel_m / prop.scale);
    let seen_from = toward_eye * prop.planet_from_model;

    let centre_px = centre.xy / centre.z;
    let top = project_prop(task.layer, model, prop.from_eye_m + prop.planet_from_model[2] * model.top_m * prop.scale);
    let stem_px = top.xy / max(top.z, 1e-6) - centre_px;
    // A level circle is foreshortened along the stem.
    let stem_way = stem_px * stem_px / (dot(stem_px, stem_px) + 1e-9);
    let rim_px = (model.radius_m + length(prop.sway_m)) * prop.scale * sqrt(1.0 - stem_way * (1.0 - seen_from.z * seen_from.z)) / (pixel_m * abs(dot(toward_eye, axes[2])));
    // No texel is nearer than the cylinder that holds the model.
    let bulge_m = dot(vec2f(length(seen_from.xy), abs(seen_from.z)), vec2f(model.radius_m, 0.5 * (model.top_m - model.foot_m)));
    let nearest = centre.w + bulge_m * prop.scale * depth_per_m;
    let nearest_key = depth_key(select(nearest, max(nearest, NEAREST_PROP_M), TARGET == PICTURE));
    let box = box_of(task.layer, model, centre_px - abs(stem_px) - rim_px, centre_px + abs(stem_px) + rim_px);
    if any(box.size == vec2i()) {
        return;
    }

    let views = vec2f(atan2(seen_from.y, seen_from.x + 1e-9) / AZIMUTH_STEP + IMPOSTOR_AZIMUTHS, clamp(asin(clamp(seen_from.z, -1.0, 1.0)) / ELEVATION_STEP, 0.0, IMPOSTOR_ELEVATIONS - 1.001));
    let first_view = floor(views);
    let onward = (views - first_view - 0.5) / select(VIEW_BLEND, RIGID_VIEW_BLEND, model.sway_m == 0.0) + 0.5;
    let next_share = vec2f(dithered_share(onward.x), dithered_share(onward.y));
    let azimuths = vec4f(turned(first_view.x * AZIMUTH_STEP), turned((first_view.x + 1.0) * AZIMUTH_STEP));
    let elevations = vec4f(turned(first_view.y * ELEVATION_STEP), turned((first_view.y + 1.0) * ELEVATION_STEP));
    let level = log2(size_px / LEAST_IMPOSTOR_SIDE) + 0.2;
    sprites[atomicAdd(&sprite_count, 1u)] = Sprite(prop, box, steps_m, seen_from, centre.w, centre_px - vec2f(box.low), prop.scale * depth_per_m, nearest_key, vec2u(first_view), next_share, azimuths, elevations, level, bulge_m);
}

fn draw_pixel(sprite: Sprite, at: vec2i) {
    let prop = sprite.prop;
    let model = prop.model;
    let word = word_in(sprite.box, at);
    // Asked for now, to arrive with the texel.
    let held = atomicLoad(&first_words[word]);
    let dither = dither_at(sprite.box.low + at);
    let more = lattice_noise_at(vec2u(sprite.box.low + at), select(0u, frame.sample, TARGET == PICTURE));
    let is_next = more.xy < sprite.next_share;
    let view = impostor_view(model, select(sprite.azimuths.xy, sprite.azimuths.zw, is_next.x), select(sprite.elevations.xy, sprite.elevations.zw, is_next.y));
    var offset_m = sprite.steps_m * (vec2f(at) - sprite.centre_px);
    offset_m -= prop.sway_m * bend(model, middle_m(model).z + offset_m.z);
    let uv = vec2f(dot(offset_m, view.right), dot(offset_m, view.up));
    if any(abs(uv) >= vec2f(1.0)) || dither < prop.mesh_share {
        return;
    }
    let side = min(u32(LEAST_IMPOSTOR_SIDE) << u32(clamp(sprite.level + 0.5 + VIEW_BLEND * (more.z - 0.5), 0.0, 8.0)), model.side);
    let picture = sprite.first_view + vec2u(is_next);
    let cell = min(vec2u((0.5 + 0.5 * uv) * f32(side)), vec2u(side - 1u));
    let texel = unpack_texel(impostors[model.first_texel + texels_before(side) + ((picture.y * IMPOSTOR_AZIMUTHS + picture.x % IMPOSTOR_AZIMUTHS) * side + cell.y) * side + cell.x]);
    if texel.cover <= 0.5 + COVER_DITHER * (2.0 * more.w - 1.0) {
        return;
    }
    var nearer_m = (texel.nearness * depth_reach_m(model) - dot(offset_m, view.toward_eye)) / dot(sprite.seen_from, view.toward_eye);
    if TARGET == SHADOW_MAP {
        nearer_m -= SHADOW_BIAS_TEXELS * model.size_m / f32(side);
    }
    let key = depth_key(sprite.depth + min(nearer_m, sprite.bulge_m) * sprite.depth_per_m);
    if !is_behind(key, held) {
        plot(word, key, prop, texel.look, texel.normal, middle_m(model).z + offset_m.z + sprite.seen_from.z * nearer_m, dither);
    }
}

// Every `stride`th pixel of a sprite. From the ground most of a forest is behind the rest, so a thread spends
// its time waiting to hear that. It asks about several pixels at once.
fn draw_share(number: u32, start: i32, stride: i32) {
    let box = sprites[number].box;
    let nearest_key = sprites[number].nearest_key;
    let count = box.size.x * box.size.y;
    for (var first = start; first < count; first += 32 * stride) {
        var open = 0u;
        for (var step = 0u; step < 32u && first + i32(step) * stride < count; step += READS_AT_ONCE) {
            for (var read = 0u; read < READS_AT_ONCE; read++) {
                let index = first + i32(step + read) * stride;
                let held = atomicLoad(&first_words[word_in(box, pixel_in(box, index))]);
                open |= u32(index < count && !is_behind(nearest_key, held)) << (step + read);
            }
        }
        if open != 0u {
            let sprite = sprites[number];
            for (; open != 0u; open &= open - 1u) {
                draw_pixel(sprite, pixel_in(box, first + i32(firstTrailingBit(open)) * stride));
            }
        }
    }
}

@compute @workgroup_size(GROUP_THREADS)
fn draw_impostors(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        atomicStore(&sprite_count, 0u);
    }
    workgroupBarrier();
    if thread < GROUP_SPRITES {
        let task = task_of(group);
        if (thread << task.threads_log2) < GROUP_THREADS && task.first + thread < task.job.count {
            set_up_sprite(task, task.job.instance + task.first + thread);
        }
    }
    workgroupBarrier();

    let sprites_shown = atomicLoad(&sprite_count);
    let stride = max(TEAM_THREADS, u32(GROUP_THREADS) >> firstLeadingBit(max(sprites_shown, 1u)));
    for (var number = thread / stride; number < sprites_shown; number += GROUP_THREADS / stride) {
        draw_share(number, i32(thread % stride), i32(stride));
    }
}
