// Laying a flat image on terrain: which of the three planet axes to project along, and how much.

// These follow the order of the `Projection` setting.
const TRIPLANAR = 0u;
const BIPLANAR = 1u;
const STRETCHED_UV = 2u;

// Weights that sum to 1. For stretched UVs, pass `up` as the normal and sample at sea level.
fn projection_weights(normal: vec3f, projection: u32) -> vec3f {
    let facing = abs(normal);
    var weights: vec3f;
    if projection == TRIPLANAR {
        // A side that stretches the image by more than 1 / 0.35 is not used at all.
        weights = max(facing - 0.35, vec3f());
        weights *= weights;
    } else {
        // After Inigo Quilez, "Biplanar Mapping": the worst side is never over 1 / sqrt(3), so
        // starting from there drops it without a seam. The trace keeps the exact diagonal finite.
        weights = max(facing - 0.57735, vec3f()) + max(facing - 0.577, vec3f()) * 1e-3;
        // A chunk's own UVs have one side only, so they change over in a narrow band.
        let best = max(facing.x, max(facing.y, facing.z));
        weights = select(weights, max(facing - best + 1e-3, vec3f()), projection == STRETCHED_UV);
    }
    return weights / (weights.x + weights.y + weights.z);
}

// For an image that stands upright on a wall: the share of each planet axis in its columns. They sum to 1.
// `right` is level, and runs along the wall.
fn upright_weights(right: vec3f) -> vec3f {
    let leads = max(abs(right) - 0.85 * max(abs(right.x), max(abs(right.y), abs(right.z))), vec3f());
    return leads / max(leads.x + leads.y + leads.z, 1e-9);
}
