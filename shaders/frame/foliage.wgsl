// Plants, as the frame's passes know them: how far they are drawn, and what one leaves in the G-buffer.

#import frame/frame.wgsl

// The numbers of `Stuff`.
const WOOD = 1u;
const LEAF = 2u;
const STONE = 3u;

// In place of the water's depth, a plant stores this times its stuff. No bank is so high.
const PLANT_MARK_M = -1000.0;

struct PlantSample {
    // 0 where the pixel shows no plant.
    stuff: u32,
    albedo: vec3f,
    // The share of the sky that it sees past other leaves.
    openness: f32,
    // 1 in a closed forest.
    shelter: f32,
}

fn pack_plant(plant: PlantSample, shading: u32) -> vec4u {
    return vec4u(shading, pack4x8unorm(vec4f(sqrt(plant.albedo), plant.openness)), u32(255.0 * plant.shelter), pack2x16float(vec2f(0.0, PLANT_MARK_M * f32(plant.stuff))));
}

fn unpack_plant(stored: vec4u) -> PlantSample {
    let look = unpack4x8unorm(stored.y);
    return PlantSample(u32(max(unpack2x16float(stored.w).y / PLANT_MARK_M + 0.5, 0.0)), look.rgb * look.rgb, look.a, unpack4x8unorm(stored.z).x);
}

// In the shadow pass's result, `behind_land` takes this much under the range of `sunlit`. No point has both.
const BEHIND_LAND_RANGE = 0.25;

// Past this share of a stratum's reach its props dwindle, one by one.
const DWINDLES_FROM = 0.62;

// The share of a stratum's props that are drawn at a distance.
fn drawn_share(stratum: u32, distance_m: f32) -> f32 {
    return saturate((1.0 - distance_m / max(frame.plants.reach_m[stratum], 1e-3)) / (1.0 - DWINDLES_FROM));
}
