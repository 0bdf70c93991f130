// What the materials need to know of a vertex, and how it is packed.

struct Attributes {
    // Each from 0 to 1: moisture, convexity, debris and the tone of the rock.
    ground: vec4f,
    // The rock's place among the types. Between two whole numbers, one gives way to the next.
    rock: f32,
}

// 7, 7, 6 and 6 bits, each with a step for exactly a half; and then 6 for the rock.
const ATTRIBUTE_SHIFTS = vec4u(0u, 7u, 14u, 20u);
const ATTRIBUTE_STEPS = vec4u(126u, 126u, 62u, 62u);

fn pack_attributes(own: Attributes) -> u32 {
    let steps = vec4u(round(saturate(own.ground) * vec4f(ATTRIBUTE_STEPS))) << ATTRIBUTE_SHIFTS;
    return steps.x | steps.y | steps.z | steps.w | (u32(round(own.rock * ROCK_STEPS)) << ROCK_SHIFT);
}

fn unpack_attributes(word: u32) -> Attributes {
    let steps = (vec4u(word) >> ATTRIBUTE_SHIFTS) & (ATTRIBUTE_STEPS + 1u);
    return Attributes(vec4f(steps) / vec4f(ATTRIBUTE_STEPS), f32(word >> ROCK_SHIFT) / ROCK_STEPS);
}

// In the G-buffer the rock has a byte, with a step for each whole number.
const STORED_PER_ROCK = 0.2;
