// The fold guard's part for fields that may point any way.
//
// A wall's triangles are tall and thin. Rock that slides along the wall shears them until they cross,
// and adds next to no relief.

#import displacement/guide.wgsl

// The sine of the slope, from 45 to 60 degrees.
const SHEARS_FROM_SINE = vec2f(0.7, 0.87);

fn without_sliding(field_m: vec3f, here: Site) -> vec3f {
    let along = cross(here.up, here.normal);
    let held = planet.held_from_sliding * fade_in(SHEARS_FROM_SINE, length(along));
    return field_m - held * along * dot(along, field_m) / max(dot(along, along), 1e-6);
}
