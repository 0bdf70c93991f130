// How much of the sky the terrain around each pixel hides, and how sunlit that terrain is.
//
// It finds the horizon in a few directions across the picture, after Bavoil, Sainz and Dimitrov,
// "Image-Space Horizon-Based Ambient Occlusion" (2008). The reach is a share of the picture rather
// than a length, so it serves a crack and a canyon alike. Each pixel of a 3 x 3 block looks along
// other directions, and the shading pass averages the block.

#import frame/gbuffer.wgsl
#import lighting/sun_visibility.wgsl

var occlusion: texture_storage_2d<rgba8unorm, write>;

override DIRECTIONS = 4u;
const STEPS = 5;
// A plant also spreads over the ground where the picture does not show it, which hides this much more of the sky. That ends over this range of distance.
const UNSEEN_LEAVES = 0.8;
const UNSEEN_LEAVES_M = vec2f(40.0, 160.0);

@compute @workgroup_size(8, 8)
fn occlude(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let distance_m = distance_at_m(thread.xy);
    let normal = frame.view_from_planet * unpack_shading(textureLoad(gbuffer_attributes, thread.xy, 0).x).xyz;
    let here_m = normalize(view_ray(thread.xy)) * distance_m;
    let turn = f32(thread.x % 3u + thread.y % 3u * 3u);
    let offsets = fract(turn * vec2f(1.0, 4.0) / 9.0 + f32(frame.sample) * vec2f(0.618034, 0.414214));
    let reach_px = clamp(OCCLUSION_REACH_PERCENT * frame.focal_px / 100.0, 3.0, OCCLUSION_REACH_PX);
    let growth = pow(reach_px / 1.5, 1.0 / STEPS);

    let unseen = UNSEEN_LEAVES * (1.0 - frame.plants.under_crowns) * f32(frame.plants.reach_m.x > 0.0) * sun_visibility_at(thread.xy).overhead * fade_out(UNSEEN_LEAVES_M * frame.cliff_scale, distance_m);
    var sum = vec2f();
    for (var direction = 0u; direction < select(0u, DIRECTIONS, distance_m < NO_TERRAIN_M); direction++) {
        let angle = TAU * (f32(direction) + offsets.x) / f32(DIRECTIONS);
        var step_px = vec2f(cos(angle), sin(angle)) * 1.5 * pow(growth, fract(offsets.y + 0.382 * f32(direction)));
        var hidden = 0.0;
        for (var step = 0; step < STEPS; step++) {
            let other = inside(vec2i(thread.xy) + vec2i(round(step_px)));
            let other_m = distance_at_m(other);
            let toward_m = normalize(view_ray(other)) * other_m - here_m;
            let sine = saturate(dot(toward_m, normal) * inverseSqrt(dot(toward_m, toward_m) + 1e-12) * 1.06 - 0.06);
            // What stands far in front of the pixel, or far behind it, is not beside it.
            let beside = saturate(1.5 - abs(distance_m - other_m) / (distance_m * (0.02 + 3.0 * length(step_px) / frame.focal_px)));
            let more = max(sine * (0.4 + 0.6 * sine) - hidden, 0.0) * beside;
            hidden += more;
            // Most taps add nothing, and their reads are what the pass waits for.
            if more > 0.0 {
                let lit = sun_visibility_at(other);
                sum += more * vec2f(1.0 + unseen * (1.0 - lit.overhead), lit.sunlit);
            }
            step_px *= growth;
        }
    }
    textureStore(occlusion, thread.xy, vec4f(sum / f32(DIRECTIONS), 0.0, 0.0));
}
