// A thread's job, the prop that it draws, and what it draws into.

#import common/attributes.wgsl
#import common/dither.wgsl
#import common/water.wgsl
#import props/impostor.wgsl

// Bound at the length in use.
var<storage, read> jobs: array<PropJob>;
var<storage, read> instances: array<PropInstance>;
// For a shadow map, the first are its texels.
var<storage, read_write> first_words: array<atomic<u32>>;
var<storage, read_write> second_words: array<atomic<u32>>;
var<storage, read_write> third_words: array<atomic<u32>>;

const PICTURE = 0u;
const SHADOW_MAP = 1u;
const IMPOSTOR = 2u;
override TARGET = PICTURE;
// The threads that share an impostor when there are enough of those to go round: as many as run in step.
override TEAM_THREADS = 32u;

// The product of a leaf's vertex colour and its picture is this on average.
const LEAF_MEAN = 0.36;
// No two trunks are of one colour: the range of stops. The low bits of the leaves' colour draw the lot.
const WOOD_STOPS = vec3f(0.65, 0.7, 0.78);
// A forest takes this share of the sky from what stands on its floor, and less and less over about this height.
const FOREST_SHELTER = 0.35;
const SHELTERED_M = 13.0;
// A prop takes this share of the dwindling to shrink away.
const SHRINKING = 0.15;

// A plant in this range of height shrinks to keep this far from an eye that comes into it, which would otherwise see bare twigs.
const DUCKING_M = vec2f(1.0, 5.0);
const DUCKS_BY_M = 0.7;

// A workgroup's share of a job.
struct Task {
    job: PropJob,
    // The first of its faces or impostors, and the logarithm of the threads that there are for each.
    first: u32,
    threads_log2: u32,
    // A shadow map, or an impostor's view.
    layer: u32,
}

fn task_of(group: vec3u) -> Task {
    let index = group.y * GROUPS_IN_ROW + group.x;
    var found = 0u;
    for (var step = 1u << firstLeadingBit(arrayLength(&jobs)); step > 0u; step >>= 1u) {
        let next = min(found + step, arrayLength(&jobs) - 1u);
        found = select(found, next, jobs[next].first_group <= index);
    }
    let job = jobs[found];
    let threads_log2 = job.facts & 255u;
    return Task(job, ((index - job.first_group) * GROUP_THREADS) >> threads_log2, threads_log2, job.facts >> 8u);
}

fn least_of(four: vec4f) -> f32 {
    return min(min(four.x, four.y), min(four.z, four.w));
}

fn rotation_matrix(q: vec4f) -> mat3x3f {
    let d = 2.0 * q.xyz;
    return mat3x3f(
        vec3f(1.0 - d.y * q.y - d.z * q.z, d.x * q.y + d.z * q.w, d.x * q.z - d.y * q.w),
        vec3f(d.x * q.y - d.z * q.w, 1.0 - d.x * q.x - d.z * q.z, d.y * q.z + d.x * q.w),
        vec3f(d.x * q.z + d.y * q.w, d.y * q.z - d.x * q.w, 1.0 - d.x * q.x - d.y * q.y),
    );
}

// A crossfade's share. With a single sample it is all or nothing, since its dither would show.
fn dithered_share(share: f32) -> f32 {
    return select(step(0.5, share), saturate(share), frame.is_one_of_many == 1u && TARGET == PICTURE);
}

// The greatest scale at which a prop leaves room for the eye.
fn ducked_scale(prop: Prop) -> f32 {
    let height_m = prop.model.top_m * prop.scale / frame.cliff_scale;
    if prop.model.sway_m == 0.0 || height_m < DUCKING_M.x || height_m > DUCKING_M.y {
        return prop.scale;
    }
    let eye_m = -prop.from_eye_m * prop.planet_from_model;
    let room = (vec2f(length(eye_m.xy), abs(eye_m.z)) - DUCKS_BY_M * frame.cliff_scale) / vec2f(0.8 * prop.model.radius_m, prop.model.top_m);
    return clamp(max(room.x, room.y), 0.0, prop.scale);
}

fn prop_of(task: Task, index: u32) -> Prop {
    var prop = Prop();
    if TARGET == IMPOSTOR {
        prop.model = models[index];
        prop.planet_from_model = rotation_matrix(vec4f(0.0, 0.0, 0.0, 1.0));
        prop.scale = 1.0;
        prop.mesh_share = 1.0;
        prop.pixels_per_m = f32(prop.model.side) / prop.model.size_m;
        return prop;
    }
    let instance = instances[index];
    let random = f32((instance.facts >> 8u) & 255u) / 255.0;
    prop.model = models[instance.facts & 63u];
    prop.from_eye_m = task.job.tile_from_eye_m + instance.position_m + select(vec3f(), frame.plants.listed_from_m, TARGET == PICTURE);
    prop.planet_from_model = rotation_matrix(normalize(vec4f(unpack2x16snorm(instance.rotation.x), unpack2x16snorm(instance.rotation.y))));
    prop.look = instance.look;
    prop.water_depth_m = unpack2x16float(instance.facts).y;
    let distance_m = length(prop.from_eye_m);
    prop.scale = instance.scale * saturate((drawn_share((instance.facts >> 6u) & 3u, distance_m) - random * (1.0 - SHRINKING)) / SHRINKING);
    prop.pixels_per_m = frame.focal_px / max(distance_m, 1e-3);
    if TARGET == SHADOW_MAP {
        prop.pixels_per_m = length(frame.shadow_maps[task.layer].from_planet[0]);
    } else {
        prop.scale = ducked_scale(prop);
        // A slow gust that crosses the country, and the plant's own rocking. Both repeat with the clock.
        prop.phase = TAU * (prop.water_depth_m + 0.35 * random);
        let gust = 0.6 + 0.4 * sin(frame.clock_rad * 90.0 - 0.25 * TAU * prop.water_depth_m);
        let rocking = sin(frame.clock_rad * vec2f(260.0, 370.0) * prop.model.sway_rate - prop.phase * vec2f(1.0, 2.0));
        let local = vec3f(0.4 + 0.6 * rocking.x, 0.3 * rocking.y, 0.0) * gust * frame.plants.wind * prop.model.sway_m;
        prop.sway_m = (local * frame.local_from_planet) * prop.planet_from_model;
    }
    let size = prop.model.size_m * instance.scale * prop.pixels_per_m / f32(prop.model.side);
    prop.mesh_share = dithered_share((size - 1.0) / (MESH_PERCENT / 100.0 - 1.0));
    return prop;
}

// The share of its top's sway that a point at a height takes.
fn bend(model: PropModel, height_m: f32) -> f32 {
    let share = max(height_m, 0.0) / model.top_m;
    return share * share;
}

// For a point from the eye: its pixel times w, and w, and then its depth toward the light or from the eye.
// Pixels' centres are whole numbers.
fn project_prop(layer: u32, model: PropModel, point_m: vec3f) -> vec4f {
    if TARGET == PICTURE {
        let view = frame.view_from_planet * point_m;
        return vec4f(view.xy * frame.focal_px + (frame.shift_px + 0.5 * vec2f(frame.size) - 0.5) * view.z, view.z, view.z);
    } else if TARGET == SHADOW_MAP {
        let map = frame.shadow_maps[layer];
        let at = map.eye + map.from_planet * point_m;
        return vec4f(at.xy, 1.0, at.z);
    } else {
        let view = impostor_view(model, turned(f32(layer % IMPOSTOR_AZIMUTHS) * AZIMUTH_STEP), turned(f32(layer / IMPOSTOR_AZIMUTHS) * ELEVATION_STEP));
        let at = (point_m - middle_m(model)) * mat3x3f(view.right, view.up, view.toward_eye / depth_reach_m(model));
        return vec4f((0.5 + 0.5 * at.xy) * f32(model.side) - 0.5, 1.0, 0.5 + 0.5 * at.z);
    }
}

// The pixels of the target that lie within a box.
struct Box {
    low: vec2i,
    size: vec2i,
    // The index of the word at `low`, and the words in a row.
    first: u32,
    row: u32,
}

fn box_of(layer: u32, model: PropModel, low: vec2f, high: vec2f) -> Box {
    var size = frame.size;
    var first = 0u;
    if TARGET == SHADOW_MAP {
        size = vec2u(frame.shadow_maps[layer].side);
        first = frame.shadow_maps[layer].first;
    } else if TARGET == IMPOSTOR {
        size = vec2u(model.side);
        first = layer * model.side * model.side;
    }
    let start = vec2u(clamp(ceil(low), vec2f(), vec2f(size)));
    let end = vec2u(clamp(floor(high) + 1.0, vec2f(), vec2f(size)));
    return Box(vec2i(start), max(vec2i(end) - vec2i(start), vec2i()), first + start.y * size.x + start.x, size.x);
}

// A box's pixels are numbered in rows.
fn pixel_in(box: Box, index: i32) -> vec2i {
    let row = i32((f32(index) + 0.5) / f32(box.size.x));
    return clamp(vec2i(index - row * box.size.x, row), vec2i(), box.size - 1);
}

fn word_in(box: Box, at: vec2i) -> u32 {
    return box.first + u32(at.y) * box.row + u32(at.x);
}

fn dither_at(pixel: vec2i) -> f32 {
    return gradient_noise_at(vec2u(pixel), select(0u, frame.sample, TARGET == PICTURE));
}

// What `depth` makes of a word, without the payload.
fn depth_key(depth: f32) -> u32 {
    if TARGET == SHADOW_MAP {
        return bitcast<u32>(max(depth, 0.0));
    } else if TARGET == PICTURE {
        return pack_nearness(nearness_at(depth));
    } else {
        return pack_nearness(saturate(depth));
    }
}

// Whether a key loses to what a first word holds.
fn is_behind(key: u32, held: u32) -> bool {
    return (key | select(PAYLOAD_MASK, 0u, TARGET == SHADOW_MAP)) < held;
}

// `look` and `normal` are as the model has them, at a height over its origin.
fn plot(word: u32, key: u32, prop: Prop, look: PlantSample, normal: vec3f, height_m: f32, dither: f32) {
    if TARGET == SHADOW_MAP {
        atomicMax(&first_words[word], key);
        return;
    }
    var payload = pack_look(look, 0.5);
    if TARGET == PICTURE {
        let own = unpack4x8unorm(prop.look);
        let albedo = look.albedo * select(exp2(WOOD_STOPS * (fract(own.g * 97.0) - 0.5)), own.rgb * own.rgb / LEAF_MEAN, look.stuff == LEAF);
        let shelter = own.a * saturate(1.3 - height_m * prop.scale / (SHELTERED_M * frame.cliff_scale));
        // A boulder passes on the ground's rock and moisture, and the depth of the water over it.
        let depth = u32(round(511.0 + 511.0 * companded(prop.water_depth_m - height_m * prop.scale, DEPTH_KNEE_M, DEPTH_DOUBLINGS)));
        let stone = vec2u(STONE | ((prop.look >> ROCK_SHIFT) << 2u) | ((prop.look & 126u) << 7u), depth);
        payload = select(pack_look(PlantSample(look.stuff, albedo, look.openness * (1.0 - FOREST_SHELTER * shelter), shelter), dither), stone, look.stuff == STONE);
    }
    atomicMax(&first_words[word], key | pack_normal(prop.planet_from_model * normal));
    atomicMax(&second_words[word], key | payload.x);
    atomicMax(&third_words[word], key | payload.y);
}
