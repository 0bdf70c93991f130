// What lies behind the air: the sun's disc and the stars.

#import common/noise.wgsl
#import lighting/atmosphere.wgsl

// Cells along half a side of the cube that the stars are scattered over.
const STAR_CELLS = 70.0;

fn stars(ray: vec3f) -> vec3f {
    let size = abs(ray);
    let major = max(size.x, max(size.y, size.z));
    let on_face = size == vec3f(major);
    let cell = select(floor(ray / major * STAR_CELLS), sign(ray) * STAR_CELLS, on_face);
    let random = random4(dot(bitcast<vec3u>(vec3i(cell)), PRIMES));
    let star = normalize(cell + select(0.2 + 0.6 * random.xyz, vec3f(), on_face));
    // A star is a point, so it gets a pixel's width, as far as its cell has room.
    let width = min(0.55 / frame.focal_px, 0.05 / STAR_CELLS);
    let aside = (ray - star) / width;
    let spread = width * frame.focal_px / 0.55;
    // They crowd toward the galaxy's plane, and faint ones are many.
    let from_plane = dot(star, vec3f(0.35, 0.55, 0.76));
    let crowding = 0.35 + 1.2 * exp(-30.0 * from_plane * from_plane);
    let brightness = min(0.004 * pow(crowding / (random.w + 1e-4), 0.95), 2.5);
    let tint = mix(vec3f(1.0, 0.8, 0.6), vec3f(0.75, 0.87, 1.15), fract(random.x * 97.0));
    return tint * max(brightness - 0.006, 0.0) * spread * exp(-0.5 * dot(aside, aside));
}

// Already exposed.
fn space(ray: vec3f) -> vec3f {
    let from_sun = distance(ray, frame.sun);
    let disc = saturate((SUN_RADIUS - from_sun) * frame.focal_px + 0.5);
    // The glare that a lens or an eye puts around it.
    let glare = 2.0 * pow(SUN_RADIUS / max(from_sun, SUN_RADIUS), 2.6);
    return vec3f(500.0 * disc + glare) + stars(ray) * frame.star_light;
}
