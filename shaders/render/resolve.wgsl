// Blends this sample with those before it, and maps the light to the picture.
//
// In motion the history is fetched from where each point was, and kept only as far as it resembles
// this frame, after Karis, "High-Quality Temporal Supersampling" (2014) and Salvi, "An Excursion in
// Temporal Supersampling" (2016).

#import frame/display.wgsl
#import frame/gbuffer.wgsl
#import frame/tone.wgsl

var history_out: texture_storage_2d<rgba16float, write>;
var history: texture_2d<f32>;
var light: texture_2d<f32>;
var history_sampler: sampler;

override MOVING = false;

// Light that is marked as sparse varies over this many pixels as other light does over one, and a new frame of it counts for this much.
const SPARSE_PX = 3;
const SPARSE_WEIGHT = 0.45;

// The history's alpha counts the frames for which a pixel has shown open sky, up to this. Clouds' loose bounds
// would keep a trail of whatever has just passed in front, so their history starts afresh behind it.
const OLDEST_SKY = 64.0;

fn is_sparse(pixel: vec2u) -> bool {
    return textureLoad(light, pixel, 0).a > 0.0;
}

fn sample_at(pixel: vec2u) -> vec3f {
    return compress(textureLoad(light, pixel, 0).rgb);
}

// A film's S curve on each channel. The channels leak into one another as they brighten, so that a
// very bright colour goes to white.
fn tone_map(exposed: vec3f) -> vec3f {
    let grey = luminance(exposed);
    let leaked = mix(exposed, vec3f(grey), 0.25 * grey / (grey + 2.0));
    // The toe is held up, so that shadows stay readable.
    let lit = max(leaked, vec3f(1e-9));
    let raised = pow(lit, vec3f(1.36)) + 0.07 * lit / (1.0 + 8.0 * lit);
    return saturate(1.01 * raised * pow(pow(raised, vec3f(1.35)) + 0.38, vec3f(-1.0 / 1.35)));
}

fn history_tap(at_px: vec2f, weight: f32) -> vec4f {
    return vec4f(textureSampleLevel(history, history_sampler, at_px / vec2f(frame.size), 0.0).rgb, 1.0) * weight;
}

// Catmull-Rom, without its corners. Bilinear would blur a little more with every frame.
fn history_at(at_px: vec2f) -> vec3f {
    let centre = floor(at_px - 0.5) + 0.5;
    let t = at_px - centre;
    let s = 1.0 - t;
    let before = -0.5 * t * s * s;
    let after = -0.5 * s * t * t;
    let inner = 1.0 - before - after;
    let middle = centre + (1.0 + s * s * (1.5 * s - 2.5)) / inner;
    let sum = history_tap(middle, inner.x * inner.y)
        + history_tap(vec2f(centre.x - 1.0, middle.y), before.x * inner.y)
        + history_tap(vec2f(centre.x + 2.0, middle.y), after.x * inner.y)
        + history_tap(vec2f(middle.x, centre.y - 1.0), inner.x * before.y)
        + history_tap(vec2f(middle.x, centre.y + 2.0), inner.x * after.y);
    return sum.rgb / sum.a;
}

fn blend_moving(pixel: vec2u, own: vec3f) -> vec4f {
    var moments = mat2x3f();
    // An edge moves with whatever is in front.
    var distance_m = nearest_m(gbuffer_at(pixel));
    for (var tap = 0; tap < 9; tap++) {
        let other = inside(vec2i(pixel) + vec2i(tap % 3, tap / 3) - 1);
        let value = sample_at(other);
        moments += mat2x3f(value, value * value) * (1.0 / 9.0);
        distance_m = min(distance_m, distance_at_m(other));
    }
    let centre = normalize(view_ray(pixel) + vec3f(frame.shift_px, 0.0)) * frame.view_from_planet;
    let before = frame.last_view_from_planet * (centre + frame.eye_moved_m / distance_m);
    let at_px = before.xy / max(before.z, 1e-6) * frame.last_focal_px + 0.5 * vec2f(frame.size);
    if any(at_px < vec2f()) || any(at_px > vec2f(frame.size)) || before.z <= 0.0 {
        return vec4f(own, 0.0);
    }

    let spread = 1.15 * sqrt(max(moments[1] - moments[0] * moments[0], vec3f()));
    var bounds = mat2x3f(min(moments[0] - spread, own), max(moments[0] + spread, own));
    for (var tap = 0; tap < 8 && is_sparse(pixel); tap++) {
        let place = tap + i32(tap >= 4);
        let other = inside(vec2i(pixel) + SPARSE_PX * (vec2i(place % 3, place / 3) - 1));
        let value = select(own, sample_at(other), is_sparse(other));
        bounds = mat2x3f(min(bounds[0], value), max(bounds[1], value));
    }
    let kept = clamp(history_at(at_px), bounds[0], bounds[1]);
    // Each move blurs the history a little, so a fast one keeps less of it and adds a sharper sample.
    let moving = saturate(2.0 * distance(at_px, vec2f(pixel) + 0.5));
    let sharpened = clamp(own + 0.3 * moving * (own - moments[0]), 0.5 * own, 0.5 + 0.5 * own);
    // A sample counts for more the nearer it fell to the pixel's centre.
    let centred = select(1.6 * exp(-3.0 * dot(frame.shift_px, frame.shift_px)), SPARSE_WEIGHT, is_sparse(pixel));
    let sky_frames = f32(distance_m >= NO_TERRAIN_M) * min(textureLoad(history, inside(vec2i(at_px)), 0).a + 1.0, OLDEST_SKY);
    let afresh = select(0.0, 1.0 / sky_frames, sky_frames > 0.0 && is_sparse(pixel));
    return vec4f(mix(kept, sharpened, max(frame.sample_share * (1.0 + 0.7 * moving) * centred, afresh)), sky_frames);
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    var blended = vec4f(sample_at(thread.xy), OLDEST_SKY * f32(distance_at_m(thread.xy) >= NO_TERRAIN_M));
    if MOVING {
        blended = blend_moving(thread.xy, blended.rgb);
    } else if frame.sample_share < 1.0 {
        blended = vec4f(mix(textureLoad(history, thread.xy, 0).rgb, blended.rgb, frame.sample_share), blended.a);
    }
    textureStore(history_out, thread.xy, blended);
    store_pixel(thread.xy, tone_map(expand(blended.rgb)));
}
