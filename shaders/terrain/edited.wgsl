// The surface under a user's edits.
//
// Toward the rim of an edit, its rock gives way to the very rock that was there. So nothing moves past that
// rim, although a wall's shape goes by ground that is some way off.

#import terrain/edited_grids.wgsl
#import terrain/edited_room.wgsl
#import terrain/surface.wgsl

// The unedited rock would fold on ground that has moved up or down by more than this.
const OLD_ROCK_FITS_M = vec2f(0.0, 3.0);
// Relief that would undo a drawn overhang loses this share of itself, unless it is slight.
const RELIEF_GIVES_WAY = 0.75;
const SLIGHT_RELIEF_M = 1.0;
// Two kinds of rock meet along a line that is ruffled at this wavelength, by this much of a share.
const CONTACT_M = 9.0;
const CONTACT_RUFFLE = 0.12;

// A vertex can blend only kinds that are next to each other, so under paint it shows the one that it has most of.
fn rock_shown(edited: Edited) -> f32 {
    let natural = rock_shares(edited.natural_rock);
    let painted = mat2x3f(max(edited.rocks[0] - natural[0], vec3f()), max(edited.rocks[1] - natural[1], vec3f()));
    let most = max(painted[0], painted[1]);
    let greatest = max(most.x, max(most.y, most.z));
    if greatest <= 1e-3 {
        return edited.natural_rock;
    }
    let kinds = max(select(vec3f(), vec3f(0.0, 1.0, 2.0), painted[0] == vec3f(greatest)), select(vec3f(), vec3f(3.0, 4.0, 0.0), painted[1] == vec3f(greatest)));
    let kind = max(kinds.x, max(kinds.y, kinds.z));
    let shares = rock_shares(kind);
    let ruffle = fractal(endless_noise(edited.spot.point, 1.0 / CONTACT_M, SEED_PAINTED_ROCK), CONTACT_M, 3u, 0.6, edited.spot.footprint_m);
    let covered = dot(edited.rocks[0], shares[0]) + dot(edited.rocks[1], shares[1]);
    return select(edited.natural_rock, kind, covered > 0.5 + CONTACT_RUFFLE * clamp(ruffle, -3.0, 3.0));
}

// Unless edits have their full share of it, the grid must hold the unedited vertex.
fn edited_point(grid: u32, index: u32) -> SurfacePoint {
    let job = jobs[grid];
    let vertex = job_vertex(job, index);
    let before = unedited_vertex(job, index, vertex);
    let edited = read_edited(grid, index, before);
    let rise_m = edited.height_m - before.height_m;
    var point = surface_point(job, index, vertex.sphere, vertex.footprint_m, edited, rise_m);
    let base = over_sphere(vertex.sphere, edited.datum_m, edited.height_m);
    var offset_m = fixed_to_f32(fixed_sub(point.position, base));
    if DISPLACED && job.guide_windows != NO_WINDOWS && any(offset_m != vec3f()) {
        offset_m = within_edited_room_m(job.guide_windows, edited, offset_m);
    }
    if edited.share < 1.0 {
        let was_m = stored_offset_m(grid, index, over_sphere(vertex.sphere, before.datum_m, before.height_m));
        offset_m = mix(was_m * fade_out(OLD_ROCK_FITS_M, abs(rise_m)), offset_m, edited.share);
        point.mask = mix(bitcast<f32>(grids[grid].samples[index].w), point.mask, edited.share);
    }
    if DISPLACED {
        let against = saturate(-dot(offset_m, edited.undercutting) / (length(offset_m) + SLIGHT_RELIEF_M));
        offset_m *= 1.0 - RELIEF_GIVES_WAY * against;
        let lean_m = edited.lean_m + edited.lean_per_m * dot(offset_m, edited.spot.up);
        offset_m += lean_m * point.free * min(edited.strength, 1.0) * edited.clear_of_roads;
    }
    point.position = fixed_offset(base, offset_m);
    point.attributes.rock = rock_shown(edited);
    return point;
}
