// Gradient noise on integer coordinates.
//
// The lattice cell and the position within it arrive as separate integers, so the noise is as
// exact 6,000 km from the origin as beside it. The fade curve is from Perlin, "Improving Noise"
// (2002).

#import common/fixed.wgsl
#import common/maths.wgsl

// Where one octave is sampled.
struct Octave {
    // The point, in lattice cells.
    at: Fixed3,
    // Cells after which the noise repeats; 0 for never.
    period: u32,
    seed: u32,
}

// Brings the noise to an RMS of 1.
const NOISE_GAIN = 5.25;

// An integer finaliser with the constants of Chris Wellons's lowbias32.
fn hash4(key: vec4u) -> vec4u {
    var h = (key ^ (key >> vec4u(16u))) * 0x7feb352du;
    h = (h ^ (h >> vec4u(15u))) * 0x846ca68bu;
    return h ^ (h >> vec4u(16u));
}

fn wrap_cell(cell: vec3u, period: u32) -> vec3u {
    return select(cell, cell - period, cell >= vec3u(period));
}

// Slides the lattice by a random part of a cell, so that octaves share no grid lines.
fn first_octave(at: Fixed3, period: u32, seed: u32) -> Octave {
    let random = hash4(vec4u(1u, 2u, 3u, 4u) * 0x9e3779b9u + seed);
    let slid = fixed_add(at, Fixed3(vec3i(), random.xyz));
    let cell = wrap_cell(bitcast<vec3u>(slid.whole), period);
    return Octave(Fixed3(bitcast<vec3i>(cell), slid.fraction), period, random.w);
}

// Half the wavelength, and another pattern.
fn next_octave(octave: Octave) -> Octave {
    return first_octave(fixed_ldexp(octave.at, 1), octave.period * 2u, octave.seed);
}

// Ten bits of each hash, as numbers from -1 to 1. They are put straight into a float's mantissa,
// since a GPU converts integers at a fraction of the rate at which it shifts them.
fn signed_unit(hashes: vec4u, first_bit: u32) -> vec4f {
    let placed = select(hashes << vec4u((13u - first_bit) & 31u), hashes >> vec4u((first_bit - 13u) & 31u), first_bit > 13u);
    return (bitcast<vec4f>((placed & vec4u(1023u << 13u)) | vec4u(0x3f800000u)) - (1.0 + 511.5 / 1024.0)) * (1024.0 / 511.5);
}

// A cell's eight corners. Each vec4 holds its four edges along z.
struct Corners {
    low: vec4u,
    high: vec4u,
    // The point's place in the cell, from -0.5 to 0.5.
    from_middle: vec3f,
}

// The offsets from a cell's four edges along z to its middle.
const CORNER_X = vec4f(0.5, -0.5, 0.5, -0.5);
const CORNER_Y = vec4f(0.5, 0.5, -0.5, -0.5);
const PRIMES = vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);

fn from_cell_middle(octave: Octave) -> vec3f {
    return vec3f(bitcast<vec3i>(octave.at.fraction ^ vec3u(0x80000000u))) * (1.0 / FIXED_ONE);
}

fn cell_corners(octave: Octave) -> Corners {
    let cell = bitcast<vec3u>(octave.at.whole);
    let near = cell * PRIMES;
    let far = wrap_cell(cell + 1u, octave.period) * PRIMES;
    let keys = vec4u(near.x, far.x, near.x, far.x) + vec4u(near.y, near.y, far.y, far.y) + octave.seed;
    return Corners(hash4(keys + near.z), hash4(keys + far.z), from_cell_middle(octave));
}

// Four numbers from 0 to 1.
fn random4(key: u32) -> vec4f {
    return vec4f(hash4(vec4u(1u, 2u, 3u, 4u) * 0x9e3779b9u + key) >> vec4u(8u)) / 16777216.0;
}

// A disc on the ground that lies wholly in its cell, so that no neighbour need be looked at.
struct Disc {
    // From its centre to the point, and its radius, in cells. The radius is 0 if the cell has none.
    offset: vec3f,
    radius: f32,
    random: vec4f,
}

// Where the ground cuts a ball that lies somewhere in the cell.
fn cell_disc(octave: Octave, least_radius: f32, up: vec3f) -> Disc {
    let key = dot(bitcast<vec3u>(octave.at.whole), PRIMES) + octave.seed;
    let place = random4(key);
    let ball = mix(least_radius, 0.5, place.w * place.w);
    let offset = from_cell_middle(octave) - (place.xyz - 0.5) * (1.0 - 2.0 * ball);
    let above = dot(offset, up);
    return Disc(offset - up * above, sqrt(max(ball * ball - above * above, 0.0)), random4(key ^ 0x5bd1e995u));
}

// The gradient (xyz, per cell) and the value (w).
fn noise_with_gradient(octave: Octave) -> vec4f {
    let corners = cell_corners(octave);
    // From the cell's middle, where 6f^5 - 15f^4 + 10f^3 loses a tenth as much to rounding.
    let t = corners.from_middle;
    let fade = 0.5 + t * (1.875 + t * t * (6.0 * t * t - 5.0));
    let fade_slope = 30.0 * (0.25 - t * t) * (0.25 - t * t);

    let low = corners.low;
    let high = corners.high;
    let low_gradient = mat3x4f(signed_unit(low, 0u), signed_unit(low, 10u), signed_unit(low, 20u));
    let high_gradient = mat3x4f(signed_unit(high, 0u), signed_unit(high, 10u), signed_unit(high, 20u));
    let dx = t.x + CORNER_X;
    let dy = t.y + CORNER_Y;
    let low_value = low_gradient[0] * dx + low_gradient[1] * dy + low_gradient[2] * (t.z + 0.5);
    let high_value = high_gradient[0] * dx + high_gradient[1] * dy + high_gradient[2] * (t.z - 0.5);
    let values = mix(low_value, high_value, fade.z);

    let along_x = vec2f(1.0 - fade.x, fade.x).xyxy;
    let along_y = vec2f(1.0 - fade.y, fade.y).xxyy;
    let weights = along_x * along_y;
    let blended = weights * (low_gradient * (1.0 - fade.z) + high_gradient * fade.z);
    let across = vec3f(
        dot(values, along_y * vec4f(-1.0, 1.0, -1.0, 1.0)),
        dot(values, along_x * vec4f(-1.0, -1.0, 1.0, 1.0)),
        dot(high_value - low_value, weights),
    );
    return vec4f(blended + across * fade_slope, dot(values, weights)) * NOISE_GAIN;
}

fn noise(octave: Octave) -> f32 {
    return noise_with_gradient(octave).w;
}

// How much of an octave a mesh can carry: all at three samples a cell, none at one and a half.
fn octave_weight(wavelength_m: f32, footprint_m: f32) -> f32 {
    return saturate(wavelength_m / (1.5 * max(footprint_m, 1e-6)) - 1.0);
}
