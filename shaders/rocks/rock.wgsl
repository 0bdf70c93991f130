// What every kind of rock is given and gives back. Its shapes and its look are in a file of its own.
//
// Lengths here are those under the default layer, whose wavelength and amplitude scale them. All
// shapes are continuous, with bevels no narrower than the mesh can follow.

#import common/noise.wgsl

// A lattice is squashed in whole steps of one over this, which needs no wide multiplication.
const SQUASH_STEPS = 20.0;

// A point of a wall.
struct Wall {
    // The point under it on the sphere, and a `SQUASH_STEPS`th of its rise from there, in 32 bits across a noise tile.
    plan: vec3u,
    rise: vec3u,
    // The point itself, in the same units.
    point: vec3u,
    tile_m: f32,
    // Across the beds, and over any water that it stands in.
    level: Fixed3,
    over_water_m: f32,
    // 1 at the sea and on the outer bend of a river, and less by other water.
    scour: f32,
    up: vec3f,
    normal: vec3f,
    slope: f32,
    // The distance between vertices, in plan and in height.
    footprint_m: f32,
    climb_m: f32,
    seed: u32,
    // On a mountainside that is bare but no wall, what makes up for the little that the slope mask leaves of small shapes.
    rugged: f32,
    // The rock's settings.
    bed_thickness: f32,
    block_size: f32,
    weathering: f32,
    undercut: f32,
}

struct Rock {
    // How far it stands out.
    offset_m: f32,
    // Its colour, from about -1 if soft to about 1 if hard.
    tone: f32,
    // -1 in a crack, and up to 1 on a proud block.
    convexity: f32,
    // The water that runs down it, which is 1 under a lip and less from there down (x); and 1 on a ledge or under it (y).
    lip: vec2f,
}

const NO_ROCK = Rock(0.0, 0.0, 0.0, vec2f());

fn add_rock(sum: Rock, part: Rock, share: f32) -> Rock {
    return Rock(sum.offset_m + share * part.offset_m, sum.tone + share * part.tone, sum.convexity + share * part.convexity, sum.lip + share * part.lip);
}

// How a kind wears: the widest flakes, how flat they are, and how bold; and how deep the sea cuts it.
struct Wear {
    width_m: f32,
    squash: f32,
    share: f32,
    notch_m: f32,
}

struct RockLook {
    // What multiplies the rock material's default colours, which are sandstone's: dry, and wet.
    dry: vec3f,
    wet: vec3f,
    // Stops of red, green and blue for each unit of tone, and how plain its thin beds are.
    tone_stops: vec3f,
    bands: f32,
    // What running water leaves.
    stain: vec3f,
    // How plainly the detail texture's flakes and cracks show on it.
    flaking: f32,
    // Stops of its crystals or grains, and the share of damp rock under lichen.
    grain: f32,
    lichen: f32,
}

// `at` is in 32 bits across a tile of so many cells.
fn octave_at(at: vec3u, cells: u32, seed: u32) -> Octave {
    return first_octave(whole_times_fraction(vec3i(i32(cells)), at), cells, seed);
}

// A lattice with cells of this width, and `squash` times less tall.
fn lattice(wall: Wall, width_m: f32, squash: f32, seed: u32) -> Octave {
    let cells = max(u32(round(wall.tile_m / width_m)), 1u);
    return octave_at(wall.plan + wall.rise * u32(round(squash * SQUASH_STEPS)), cells, wall.seed + seed * 0x632be5abu);
}

// The distance between vertices as such a lattice sees it.
fn spacing_m(wall: Wall, squash: f32) -> f32 {
    return max(wall.footprint_m, wall.climb_m * squash);
}

// Its gradient (xyz) and value (w), as far as the mesh can carry them.
fn wall_noise(wall: Wall, width_m: f32, squash: f32, seed: u32) -> vec4f {
    return noise_with_gradient(lattice(wall, width_m, squash, seed)) * octave_weight(width_m, spacing_m(wall, squash));
}

fn slid(wall: Wall, by_m: vec3f) -> Wall {
    var there = wall;
    let tiles = along_ground(by_m, wall.up) / wall.tile_m;
    // Signed, since a small step back would lose its precision as nearly a whole tile.
    there.plan += bitcast<vec3u>(vec3i((tiles - round(tiles)) * FIXED_ONE));
    return there;
}

// In beds of a thickness, from a level that is raised by so much.
fn beds_up(wall: Wall, thickness_m: f32, raised_m: f32) -> Fixed3 {
    return fixed_mul(fixed_offset(wall.level, vec3f(raised_m)), fixed_splat(1.0 / thickness_m));
}

// How far out along the normal stands a face upright, for each metre of its height.
fn upright(wall: Wall) -> f32 {
    return min(1.1 / max(wall.slope, 0.1), 0.7);
}
