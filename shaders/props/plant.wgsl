// Chooses what grows at each site.

#import materials/material.wgsl

var<storage, read> sites: array<PlantSite>;
var<storage, read_write> sprouts: array<Sprout>;

// Patterns are read as in pixels this small, so all but the finest count.
const SITE_PIXEL_M = 0.12;

// Each is a share of a stratum's sites. In a closed forest, conifers stand closer than broadleaves.
const BROADLEAF_STOCKING = 0.3;
const CONIFER_STOCKING = 0.5;
const LONE_TREES = 0.004;
const SAPLINGS_AT_EDGES = 0.02;
// Against a grown tree. A smaller birch would be a lollipop.
const CONIFER_SAPLING_SIZES = vec2f(0.1, 0.3);
const BIRCH_SAPLING_SIZES = vec2f(0.3, 0.42);
const BUSHES_AT_EDGES = 0.07;
const BUSHES_IN_FOREST = 0.012;
const FERNS_IN_FOREST = 0.45;
const LOGS_IN_FOREST = 0.012;
const LITTER_IN_FOREST = 0.75;
const SHRUBS_IN_SCRUB = 0.13;
const LARGE_SHRUBS_IN_SCRUB = 0.11;
const TUFTS_ON_BARE_SOIL = 0.07;
const FLOWERS_IN_DRIFTS = 0.3;
// On soil, scree, rock and sand that is no dune, and the slopes that it rolls off.
const GRAVEL_ON = vec4f(0.75, 1.1, 0.2, 0.4);
const GRAVEL_HOLDS_DEG = vec2f(36.0, 52.0);
// Against the colour of wet soil.
const FALLEN_LEAVES = vec3f(0.9, 0.84, 0.82);
// Shares of the trees.
const DEAD_TREES = 0.015;
const BIRCHES = 0.12;
// Pines take the place of other conifers, and scrub that of grass, where it is drier than this.
const PINE_DAMPNESS = vec2f(0.45, 0.62);
const SCRUB_DAMPNESS = vec4f(-0.05, 0.17, 0.42, 0.6);
// Plants stand at least this far over water, and on no steeper ground.
const DRY_FOOT_M = 0.12;
const PLANTS_HOLD_DEG = 52.0;
// The share of the ground under snow at which pebbles no longer show.
const BURYING_SNOW = 0.7;
// Logs roll off steeper ground.
const LOGS_HOLD_DEG = 25.0;

// What a site is like.
struct Habitat {
    woods: Woods,
    weights: SplatWeights,
    pattern: MacroVariation,
    dampness: f32,
    // 1 where there is soil, and where dry shrubs thrive.
    rooting: f32,
    scrub: f32,
    // 1 at a forest's edge.
    edge: f32,
    slope_deg: f32,
}

fn sprout(kind: u32, size: f32, colour: vec3f, habitat: Habitat, random: vec4f) -> Sprout {
    // No two are quite alike, and some have begun to turn.
    let own = exp2(0.75 * (random.z - 0.5) + (random.w * random.w * random.w - 0.25) * vec3f(0.6, 0.15, -0.2));
    return Sprout(kind, size, pack4x8unorm(vec4f(sqrt(colour * own), habitat.woods.cover)));
}

fn tree(habitat: Habitat, size: f32, random: vec4f, more: vec4f) -> Sprout {
    let woods = habitat.woods;
    let grown = size * mix(1.0, 0.4, woods.stunted) * mix(0.62, 1.0, smoothstep(0.35, 0.6, habitat.dampness)) * exp2(0.13 * clamp(habitat.pattern.tracts.x + habitat.pattern.clumps.x, -2.5, 1.5));
    if more.x < DEAD_TREES * (1.0 + 3.0 * woods.stunted) {
        return sprout(KIND_DEAD_TREE, grown, frame.plants.shrub, habitat, random);
    }
    if more.y < woods.conifers {
        let is_pine = more.z > 0.92 * fade_in(PINE_DAMPNESS, habitat.dampness);
        return sprout(select(KIND_CONIFER, KIND_PINE, is_pine), grown, frame.plants.conifer * woods.tint * select(1.0, 1.2, is_pine), habitat, random);
    }
    let is_birch = more.z < BIRCHES * (1.0 + 2.0 * woods.conifers + habitat.edge);
    return sprout(select(KIND_BROADLEAF, KIND_BIRCH, is_birch), grown, frame.plants.broadleaf * woods.tint * select(1.0, 1.2, is_birch), habitat, random);
}

fn among_trees(habitat: Habitat, random: vec4f, more: vec4f) -> Sprout {
    let woods = habitat.woods;
    let trees = woods.cover * mix(BROADLEAF_STOCKING, CONIFER_STOCKING, woods.conifers) + LONE_TREES * woods.livable * habitat.rooting;
    if random.x < trees {
        // The young and the overtopped are fewer than the full-grown, and a lone tree is low.
        return tree(habitat, mix(0.42, 1.2, pow(random.y, 0.6)) * mix(0.66, 1.0, woods.cover), random, more);
    }
    if random.x < trees + LARGE_SHRUBS_IN_SCRUB * habitat.scrub * frame.plants.shrubs {
        return sprout(KIND_DRY_SHRUB, mix(1.4, 3.8, random.y * random.y), frame.plants.shrub * vec3f(0.48, 0.55, 0.4), habitat, random);
    }
    return Sprout();
}

fn among_brush(habitat: Habitat, random: vec4f, more: vec4f) -> Sprout {
    let woods = habitat.woods;
    let clumped = saturate(0.5 + 0.7 * habitat.pattern.clumps.y);
    var left = random.x / max(frame.plants.shrubs, 1e-6);
    left -= SAPLINGS_AT_EDGES * (habitat.edge + 0.3 * woods.cover);
    if left < 0.0 {
        let sizes = select(BIRCH_SAPLING_SIZES, CONIFER_SAPLING_SIZES, more.y < woods.conifers);
        return tree(habitat, mix(sizes.x, sizes.y, random.y * random.y), random, vec4f(1.0, more.y, 0.0, 0.0));
    }
    left -= 2.0 * clumped * (BUSHES_AT_EDGES * habitat.edge + BUSHES_IN_FOREST * woods.cover + 0.002 * woods.livable) * habitat.rooting;
    if left < 0.0 {
        return sprout(KIND_BUSH, mix(0.45, 1.3, random.y * random.y), frame.plants.broadleaf * woods.tint, habitat, random);
    }
    left -= FERNS_IN_FOREST * woods.cover * clumped * smoothstep(0.45, 0.65, habitat.dampness) * habitat.rooting;
    if left < 0.0 {
        return sprout(KIND_FERN, mix(0.6, 1.3, random.y), frame.plants.broadleaf * 1.15, habitat, random);
    }
    left -= LOGS_IN_FOREST * woods.cover * habitat.rooting * f32(habitat.slope_deg < LOGS_HOLD_DEG);
    if left < 0.0 {
        return sprout(KIND_LOG, mix(0.5, 1.3, random.y), frame.plants.shrub, habitat, random);
    }
    if left < SHRUBS_IN_SCRUB * habitat.scrub * (0.4 + 1.2 * clumped) {
        return sprout(KIND_DRY_SHRUB, mix(0.4, 1.2, random.y * random.y), frame.plants.shrub, habitat, random);
    }
    return Sprout();
}

fn among_herbs(habitat: Habitat, random: vec4f, more: vec4f) -> Sprout {
    let weights = habitat.weights;
    let pattern = habitat.pattern;
    let sward = weights.shares[GRASS] * weights.shares[GRASS] * mix(1.0, 0.3 * saturate(0.5 - pattern.clumps.y), habitat.woods.cover);
    let stray = TUFTS_ON_BARE_SOIL * weights.shares[SOIL] * smoothstep(0.05, 0.35, habitat.dampness) * saturate(0.6 - pattern.clumps.x);
    let earth = weights.shares[GRASS] + weights.shares[SOIL];
    if random.x > max(sward + stray, 1.0 - LITTER_IN_FOREST * habitat.woods.cover * earth) {
        return sprout(select(KIND_LITTER, KIND_NEEDLES, more.z < 0.95 * habitat.woods.conifers), mix(0.8, 1.2, random.y), frame.materials[SOIL].wet_colour * FALLEN_LEAVES, habitat, random);
    }
    if random.x >= sward + stray {
        // Flat ground would look like paint.
        let stony = dot(GRAVEL_ON, vec4f(weights.shares[SOIL], weights.shares[SCREE], weights.shares[ROCK], weights.shares[SAND] * (1.0 - weights.drifted))) * saturate(0.75 + 0.4 * pattern.clumps.y);
        let lies = more.y < stony * (1.0 - 0.6 * habitat.woods.cover) * fade_out(GRAVEL_HOLDS_DEG, habitat.slope_deg);
        return Sprout(KIND_GRAVEL, f32(lies) * mix(0.6, 1.2, random.y) * (1.0 + 0.7 * weights.shares[SCREE]), 0u);
    }
    // The ground's own colour there, so that the blades fade into it.
    let plain = grass_colour(weights);
    let drift = (CLUMP_STOPS * pattern.clumps + TRACT_STOPS * pattern.tracts) * frame.materials[GRASS].variety;
    let colour = plain * exp2(drift.x + 0.7 * drift.y * material_hue(plain)) * mix(1.3, 1.1, sward);
    let size = mix(0.7, 1.15, random.y) * exp2(0.22 * clamp(pattern.clumps.y, -2.0, 1.5)) * mix(0.75, 1.05, weights.lushness);
    let is_in_flower = more.x < FLOWERS_IN_DRIFTS * weights.lushness * sward * smoothstep(0.5, 1.6, pattern.clumps.x + 0.6 * pattern.stands.y);
    return sprout(select(KIND_GRASS, KIND_FLOWERS, is_in_flower), size, colour, habitat, mix(random, vec4f(0.55), 0.4));
}

@compute @workgroup_size(GROUP_THREADS)
fn plant(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&sites) {
        return;
    }
    let site = sites[thread.x];
    let attributes = unpack_attributes(site.attributes);
    // More plants are a denser forest. Fewer are any of them, left out by chance.
    let density = unpack_markings(site.markings).plants;
    let seen = GBufferSample(
        true, -site.normal, SITE_PIXEL_M * frame.focal_px, site.from_eye_m, site.normal, site.mask, vertical_at(site.from_eye_m).up, site.altitude_m,
        attributes.ground.x, attributes.ground.y, attributes.ground.z, attributes.ground.w, attributes.rock, NO_TERRAIN_M, site.water_depth_m, site.facts >= 4u, 1.0, vec3f(),
        Tending(0.0, 0.0, max(density, 1.0)),
    );
    var habitat = Habitat();
    habitat.slope_deg = slope_of_deg(seen);
    habitat.pattern = macro_variation(site.from_eye_m, SITE_PIXEL_M);
    habitat.weights = splat_weights(seen, habitat.pattern, SITE_PIXEL_M, 1.0);
    habitat.woods = woods_at(seen, habitat.pattern, SITE_PIXEL_M);
    let climate = climate_at(seen, habitat.pattern, SITE_PIXEL_M);
    let shares = habitat.weights.shares;
    habitat.dampness = climate.dampness;
    habitat.rooting = shares[GRASS] + shares[SOIL] + 0.7 * shares[SCREE] + 0.3 * (shares[SAND] + shares[ROCK]);
    habitat.edge = 4.0 * habitat.woods.cover * (1.0 - habitat.woods.cover);
    habitat.scrub = fade_in(SCRUB_DAMPNESS.xy, climate.dampness) * fade_out(SCRUB_DAMPNESS.zw, climate.dampness) * (1.0 - climate.alpine)
        * habitat.rooting * saturate(0.75 + 0.4 * habitat.pattern.stands.x) * (1.0 - beach_cover(seen, habitat.pattern, SITE_PIXEL_M)) * seen.tending.plants;

    let random = random4(site.key);
    let more = random4(site.key ^ 0x9e3779b9u);
    var chosen = Sprout();
    if site.water_depth_m < -DRY_FOOT_M * frame.cliff_scale && habitat.slope_deg < PLANTS_HOLD_DEG {
        switch site.facts & 3u {
            case STRATUM_TREES: { chosen = among_trees(habitat, random, more); }
            case STRATUM_BRUSH: { chosen = among_brush(habitat, random, more); }
            default: { chosen = among_herbs(habitat, random, more); }
        }
    }
    if chosen.kind != KIND_GRAVEL && random4(site.key ^ 0x85ebca6bu).x >= density {
        chosen = Sprout();
    }
    if chosen.size == 0.0 && shares[SNOW] > BURYING_SNOW {
        chosen.size = -1.0;
    }
    sprouts[thread.x] = chosen;
}
