// The surface under a user's edits.
//
// Toward the rim of an edit, its rock gives way to the very rock that was there. So nothing moves past that
// rim, although a wall's shape goes by ground that is some way off.

#import edits/all.wgsl
#import planet/job.wgsl
#import terrain/surface.wgsl

// Rock that is sculpted by this much is all wall to the materials.
const SCULPTED_TO_ROCK_M = 1.5;
// Relief that would undo a drawn overhang loses this share of itself, unless it is slight.
const RELIEF_GIVES_WAY = 0.75;
const SLIGHT_RELIEF_M = 1.0;
// Two kinds of rock meet along a line that is ruffled at this wavelength, by this much of a share.
const CONTACT_M = 9.0;
const CONTACT_RUFFLE = 0.12;

// A vertex as the unedited surface has it. Its position is the low bits, in its job's quanta.
struct StoredPoint {
    bits: vec3u,
    mask: f32,
    attributes: Attributes,
    water: Water,
}

struct EditedPoint {
    point: SurfacePoint,
    has_moved: bool,
    markings: Markings,
}

fn over_sphere(sphere: Fixed3, datum_m: f32, height_m: f32) -> Fixed3 {
    return fixed_add(sphere, fixed_mul(exact_up(sphere), fixed_offset(fixed_splat(datum_m), vec3f(height_m))));
}

// A vertex can blend only kinds that are next to each other, so under paint it shows the one that it has most of.
fn rock_shown(edited: Edited) -> f32 {
    let natural = rock_shares(edited.natural_rock);
    let painted = mat2x3f(max(edited.rocks[0] - natural[0], vec3f()), max(edited.rocks[1] - natural[1], vec3f()));
    let most = max(painted[0], painted[1]);
    let greatest = max(most.x, max(most.y, most.z));
    let kinds = max(select(vec3f(), vec3f(0.0, 1.0, 2.0), painted[0] == vec3f(greatest)), select(vec3f(), vec3f(3.0, 4.0, 0.0), painted[1] == vec3f(greatest)));
    let kind = max(kinds.x, max(kinds.y, kinds.z));
    let shares = rock_shares(kind);
    let ruffle = fractal(endless_noise(edited.spot.point, 1.0 / CONTACT_M, SEED_PAINTED_ROCK), CONTACT_M, 3u, 0.6, edited.spot.footprint_m);
    let covered = dot(edited.rocks[0], shares[0]) + dot(edited.rocks[1], shares[1]);
    return select(edited.natural_rock, kind, greatest > 1e-3 && covered > 0.5 + CONTACT_RUFFLE * clamp(ruffle, -3.0, 3.0));
}

fn base_at(job: Job, index: u32, vertex: Vertex) -> Edited {
    let spot = Spot(vertex.sphere, fixed_to_f32(exact_up(vertex.sphere)), vertex.footprint_m);
    let ground = ground_height(job, index, vertex.sphere, vertex.footprint_m, false);
    return unedited(spot, ground.node_m, ground.rest_m, ground.attributes, ground.rock);
}

// Where edits have `taken_all` of it over, `stored` counts for nothing.
fn edited_point(job: Job, index: u32, vertex: Vertex, nearby: Nearby, stored: StoredPoint, taken_all: bool) -> EditedPoint {
    let before = base_at(job, index, vertex);
    var edited = with_edits(before, nearby);
    edited.share = max(edited.share, f32(taken_all));
    let up = before.spot.up;
    let base = over_sphere(vertex.sphere, edited.datum_m, edited.height_m);

    let was = fixed_quantise(over_sphere(vertex.sphere, before.datum_m, before.height_m), job.quantum_log2);
    var offset_m = vec3f(bitcast<vec3i>(stored.bits - was)) * ldexp(f32(!taken_all), job.quantum_log2);
    var point = SurfacePoint(base, stored.mask, stored.attributes, stored.water, unprotected(vertex.sphere).x, 0.0);
    // A loop, which lavapipe skips where it would run a branch.
    for (var once = 0u; once < u32(edited.share > 0.0) * planet.one; once++) {
        point = surface_point(job, index, vertex.sphere, vertex.footprint_m, edited, edited.height_m - before.height_m);
        offset_m = mix(offset_m, fixed_to_f32(fixed_sub(point.position, base)), edited.share);
        point.mask = mix(select(stored.mask, 0.0, taken_all), point.mask, edited.share);
        point.attributes.rock = rock_shown(edited);
    }

    var markings = edited.markings;
    var carved_m = vec3f();
    if DISPLACED {
        let free = point.free;
        let against = saturate(-dot(offset_m, edited.undercutting) / (length(offset_m) + SLIGHT_RELIEF_M));
        offset_m *= 1.0 - RELIEF_GIVES_WAY * against;
        let lean_m = (edited.lean_m + edited.lean_per_m * dot(offset_m, up)) * free * min(edited.strength, 1.0) * edited.clear_of_roads;
        carved_m = sculpted_m(nearby, edited, offset_m + lean_m, free * edited.off_road);
        offset_m += lean_m + carved_m;
        point.water.depth_m -= dot(carved_m, up);
        point.mask = max(point.mask, saturate(length(carved_m) / SCULPTED_TO_ROCK_M));
        markings.mark = select(markings.mark, MARKED_BY_STROKE, any(carved_m != vec3f()));
    }
    point.position = fixed_offset(base, offset_m);
    point.ground_m = edited.datum_m + edited.unpaved_m;
    return EditedPoint(point, edited.share > 0.0 || any(carved_m != vec3f()), markings);
}
