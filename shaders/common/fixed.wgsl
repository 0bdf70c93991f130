// Signed 32.32 fixed point, three numbers at a time.
//
// At Earth's radius one f32 step is half a metre. f64 is not portable in shaders, and Metal's
// fast-math undoes pairs of floats, so positions are integers until they are small. Everything
// here wraps modulo 2^32 in the whole part, which noise and residuals rely on.

struct Fixed3 {
    whole: vec3i,
    fraction: vec3u,
}

const FIXED_ONE = 4294967296.0;

fn fixed_from_f32(value: vec3f) -> Fixed3 {
    let whole = floor(value);
    return Fixed3(vec3i(whole), vec3u((value - whole) * FIXED_ONE));
}

fn fixed_splat(value: f32) -> Fixed3 {
    return fixed_from_f32(vec3f(value));
}

fn fixed_to_f32(a: Fixed3) -> vec3f {
    // Rounding to the nearest whole first keeps small negative numbers precise.
    let rest = bitcast<vec3i>(a.fraction);
    return vec3f(a.whole - (rest >> vec3u(31u))) + vec3f(rest) * (1.0 / FIXED_ONE);
}

fn fixed_add(a: Fixed3, b: Fixed3) -> Fixed3 {
    let fraction = a.fraction + b.fraction;
    return Fixed3(a.whole + b.whole + vec3i(fraction < a.fraction), fraction);
}

fn fixed_sub(a: Fixed3, b: Fixed3) -> Fixed3 {
    return Fixed3(a.whole - b.whole - vec3i(a.fraction < b.fraction), a.fraction - b.fraction);
}

fn fixed_offset(a: Fixed3, by: vec3f) -> Fixed3 {
    return fixed_add(a, fixed_from_f32(by));
}

// The top half of a 32 by 32 bit product, which WGSL lacks.
fn product_high(a: vec3u, b: vec3u) -> vec3u {
    //int64 if true { return vec3u((vec3<u64>(a) * vec3<u64>(b)) >> vec3u(32u)); }
    let half = vec3u(16u);
    let low = vec3u(0xffffu);
    let cross_a = (a >> half) * (b & low) + (((a & low) * (b & low)) >> half);
    let cross_b = (a & low) * (b >> half) + (cross_a & low);
    return (a >> half) * (b >> half) + (cross_a >> half) + (cross_b >> half);
}

// A signed whole part times an unsigned fraction.
fn whole_times_fraction(whole: vec3i, fraction: vec3u) -> Fixed3 {
    let bits = bitcast<vec3u>(whole);
    let high = product_high(bits, fraction) - select(vec3u(), fraction, whole < vec3i());
    return Fixed3(bitcast<vec3i>(high), bits * fraction);
}

// Rounds down.
fn fixed_mul(a: Fixed3, b: Fixed3) -> Fixed3 {
    let ends = Fixed3(a.whole * b.whole, product_high(a.fraction, b.fraction));
    let middle_a = whole_times_fraction(a.whole, b.fraction);
    return fixed_add(ends, fixed_add(middle_a, whole_times_fraction(b.whole, a.fraction)));
}

// Times 2^exponent, for exponents from -31 to 31. Rounds down.
fn fixed_ldexp(a: Fixed3, exponent: i32) -> Fixed3 {
    let by = vec3u(u32(abs(exponent)));
    // In two steps, because a shift by 32 is a shift by 0.
    let across = vec3u(31u) - by;
    let one = vec3u(1u);
    if exponent >= 0 {
        return Fixed3((a.whole << by) | bitcast<vec3i>(a.fraction >> across >> one), a.fraction << by);
    }
    return Fixed3(a.whole >> by, (a.fraction >> by) | (bitcast<vec3u>(a.whole) << across << one));
}

// The low 32 bits of the nearest multiple of 2^quantum_log2, for quanta from 2^-30 to 2^30.
fn fixed_quantise(a: Fixed3, quantum_log2: i32) -> vec3u {
    let quanta = fixed_ldexp(a, -quantum_log2);
    return bitcast<vec3u>(quanta.whole) + (quanta.fraction >> vec3u(31u));
}

// One component, in all three.
fn fixed_lane(a: Fixed3, lane: u32) -> Fixed3 {
    return Fixed3(vec3i(a.whole[lane]), vec3u(a.fraction[lane]));
}

// The dot product, repeated in all three components.
fn fixed_dot(a: Fixed3, b: Fixed3) -> Fixed3 {
    let products = fixed_mul(a, b);
    return fixed_add(fixed_lane(products, 0u), fixed_add(fixed_lane(products, 1u), fixed_lane(products, 2u)));
}
