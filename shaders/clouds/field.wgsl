// Where clouds are: a field that is over 0 inside them.
//
// It is the sum of the weather map and of one tiling volume read at several sizes, less a profile that gives them flat
// bases and domed tops. After Schneider and Vos, "The Real-time Volumetric Cloudscapes of Horizon Zero Dawn" (2015).

#import clouds/map.wgsl
#import frame/frame.wgsl

var weather: texture_2d<f32>;
var cloud_noise: texture_3d<f32>;
var cloud_sampler: sampler;

// The volume's width at each size, on a planet of full size: for fields of cloud, for their groups, for single
// clouds, for their billows and for wisps. And the RMS that each adds.
const FIELDS_M = 710000.0;
const GROUPS_M = 93000.0;
const CLOUDS_M = 13300.0;
const BILLOWS_M = 2630.0;
const WISPS_M = 570.0;
const FIELDS_RMS = 0.88;
const GROUPS_RMS = 0.75;
const CLOUDS_RMS = 0.85;
const BILLOWS_RMS = 0.4;
const WISPS_RMS = 0.17;
// Over this range of a pixel's size single clouds would be a grain of salt, and give way to clusters of this width and RMS.
const CLUSTERS_PIXEL_M = vec2f(150.0, 650.0);
const CLUSTERS_M = 33000.0;
const CLUSTERS_RMS = 0.6;
// This share of them stays where clouds are scattered, and this where they have spread into a sheet. There this share of the clusters does.
const SINGLES_AMONG_CLUSTERS = vec2f(0.55, 0.12);
const CLUSTERS_IN_SHEETS = 0.3;
// Groups are drawn out along the wind, into streets.
const STREETS = vec3f(0.85, 0.85, 1.25);
// Fields and groups are shifted this far for each unit of the weather map, which draws them out along its fronts.
const ALONG_FRONTS_M = vec3f(55000.0, -35000.0, 45000.0);
const GROUPS_ALONG_FRONTS = 0.2;
// Fields fade to this share over this range of a pixel's size.
const FIELDS_PIXEL_M = vec2f(1500.0, 7000.0);
const LEAST_FIELDS = 0.35;
// Each size is shifted by the one before, by about this share of its width, so that it does not repeat.
const UNTILING = 0.032;
// Single clouds are shifted by more, which stretches some and crowds others. All of one size, they would look like beads.
const STIRRING = 0.085;
// The field loses this much from a cloud's base to the top of the tallest, and this much under the share of that which rounds the base.
const TOP_LOSS = 3.1;
const BASE_LOSS = 2.6;
const BASE_ROUNDING = 0.08;
// The lowest clouds are this share of the tallest.
const LEAST_TALLNESS = 0.25;
// A full overcast is little denser than this, so that it keeps its lumps.
const MOST_CLOUDINESS = 1.6;
// Over this range of cloudiness, cumulus merge into a deck with this share of their lumps.
const DECK_CLOUDINESS = vec2f(0.0, 1.7);
const DECK_LUMPS = 0.45;
// Between its cells its top is lower by about this share.
const DECK_HOLLOWS = 0.9;
// Its billows are nearly a cumulus's. Over this range of a pixel's size they would look like felt, and become this much round and this much smooth.
const NEAR_DECK_HEAPS = 0.92;
const DECK_SMOOTHS_PIXEL_M = vec2f(20.0, 45.0);
const DECK_BILLOWS = vec2f(0.16, 0.25);
// Away from fronts, skies keep nearer to this cloudiness, which is a few cumulus, by this factor.
const FAIR_WEATHER = -0.9;
const FAIR_WEATHER_SPREAD = 0.3;
// Under this range of the map's tallness the air is stable: fair skies are clearer by this much, and cloud lies in sheets with this share of its lumps.
const STABLE_TALLNESS = vec2f(0.3, 0.52);
const STABLE_CLEARING = 1.0;
const STABLE_LUMPS = 0.4;
// Where the field without its billows is under this range, a cloud is only shreds.
const SHREDS_FIELD = vec2f(-0.3, 0.45);
// Wisps are stirred by this share of their width, and have finer ones that are this many times smaller.
const WISPS_STIRRED = 0.014;
const FINER_WISPS = 2.7;
// Over this range of a pixel's size they are lost, and tatters of this width and so many times their strength keep an edge ragged.
// Past this range of cloudiness there are no edges, and they would be a carpet's pile.
const TATTERS_PIXEL_M = vec2f(25.0, 60.0);
const TATTERED_CLOUDINESS = vec2f(0.2, 1.2);
const TATTERS_M = 1750.0;
const TATTERS_STRENGTH = 1.7;
// A clearing takes this much from the field, and fades out over this range of distance from its line.
const CLEARING_LOSS = 7.0;
const CLEARING_M = vec2f(500.0, 3200.0);
// A long one is wider, by this share of its length.
const CLEARING_WIDENS = 0.5;

// The weather over a place.
struct Sky {
    cloudiness: f32,
    thickness_m: f32,
    // 1 for cumulus, and less for sheets.
    lumps: f32,
    // Where single clouds are read from.
    shift_m: vec3f,
    // The groups' round part, and how plainly a deck here has cells.
    cells: f32,
    cellular: f32,
}

fn weather_at(direction: vec3f) -> vec3f {
    let side = f32(textureDimensions(weather).x);
    return textureSampleLevel(weather, cloud_sampler, ((0.5 + 0.5 * weather_place(direction)) * (side - 1.0) + 0.5) / side, 0.0).xyz;
}

fn from_centre_m(from_eye_m: vec3f) -> vec3f {
    return frame.eye_up * frame.eye_radius_m + from_eye_m;
}

// The altitude of the clouds' base. It stays with the ground as they drift.
fn cloud_base_m(from_eye_m: vec3f) -> f32 {
    return 1e3 * weather_at(from_centre_m(from_eye_m)).z + frame.clouds.base_m;
}

// A point in the clouds' own axes, which drift east, and in metres of a planet of full size.
fn drifted_m(from_eye_m: vec3f) -> vec3f {
    let at = from_centre_m(from_eye_m) / frame.relief_scale;
    return vec3f(at.xy * frame.clouds.drift.x + vec2f(-at.y, at.x) * frame.clouds.drift.y, at.z);
}

// It fades to its mean in pixels too large to show it.
fn cloud_octave(at_m: vec3f, width_m: f32, pixel_m: f32) -> vec2f {
    return textureSampleLevel(cloud_noise, cloud_sampler, at_m / width_m, 0.0).xy * cloud_octave_weight(width_m, pixel_m);
}

fn cloud_octave_weight(width_m: f32, pixel_m: f32) -> f32 {
    return saturate(width_m * frame.relief_scale / (9.0 * pixel_m) - 0.7);
}

// From far out they would only spot the fronts and swirls of the weather map.
fn fields_weight(pixel_m: f32) -> f32 {
    return mix(LEAST_FIELDS, 1.0, fade_out(FIELDS_PIXEL_M * frame.relief_scale, pixel_m));
}

// 1 between a named view's eye and what it looks at, and from there toward the sun.
fn clearing_at(from_eye_m: vec3f) -> f32 {
    let sight_m = frame.clouds.clearing_from_m - frame.clouds.clearing_to_m;
    let offset_m = from_eye_m - frame.clouds.clearing_to_m;
    let from_sight_m = distance(offset_m, sight_m * saturate(dot(offset_m, sight_m) / (dot(sight_m, sight_m) + 1e-6)));
    let from_sunbeam_m = distance(offset_m, frame.sun * clamp(dot(offset_m, frame.sun), 0.0, 40000.0 * frame.relief_scale));
    let widened_m = CLEARING_WIDENS * length(sight_m);
    return fade_out(CLEARING_M * frame.relief_scale + vec2f(0.5, 1.0) * widened_m, min(from_sight_m - widened_m * 0.5, from_sunbeam_m));
}

fn sky_at(from_eye_m: vec3f, pixel_m: f32) -> Sky {
    let at_m = drifted_m(from_eye_m);
    let map = weather_at(at_m);
    let fields = cloud_octave(at_m + map.x * ALONG_FRONTS_M, FIELDS_M, pixel_m) * fields_weight(pixel_m);
    let groups = cloud_octave((at_m * STREETS).yzx + GROUPS_ALONG_FRONTS * map.x * ALONG_FRONTS_M + UNTILING * GROUPS_M * vec3f(fields.xy, -fields.y), GROUPS_M, pixel_m);
    let regional = frame.clouds.bias + map.x;
    let stable = fade_out(STABLE_TALLNESS, map.y);
    let lumps = mix(1.0, STABLE_LUMPS, stable);
    // Some fields are broken into groups, and others into single clouds.
    let grouped = clamp(0.85 + 0.35 * fields.x, 0.3, 1.3);
    let clustered = fade_in(CLUSTERS_PIXEL_M * frame.relief_scale, pixel_m);
    let broad = max(regional, mix(FAIR_WEATHER - STABLE_CLEARING * stable, regional, FAIR_WEATHER_SPREAD)) + FIELDS_RMS * fields.y;
    let spread = smoothstep(-1.0, 1.0, broad + 0.7 * fields.x);
    var clusters = 0.0;
    if clustered > 0.0 {
        clusters = clustered * mix(1.0, CLUSTERS_IN_SHEETS, spread) * CLUSTERS_RMS * dot(cloud_octave(at_m + UNTILING * CLUSTERS_M * vec3f(groups.xy, -groups.x), CLUSTERS_M, pixel_m), vec2f(0.7));
    }
    let cloudiness = broad + lumps * (grouped * GROUPS_RMS * dot(groups, vec2f(0.6, 0.8)) + clusters);
    let tallness = mix(LEAST_TALLNESS, 1.0, 1.0 / (1.0 + exp2(-6.5 * (map.y - 0.5 + 0.2 * fields.x + 0.28 * groups.x))));
    let unmerged = mix(1.0, DECK_LUMPS, fade_in(DECK_CLOUDINESS, cloudiness)) * mix(1.0, mix(SINGLES_AMONG_CLUSTERS.x, SINGLES_AMONG_CLUSTERS.y, spread), clustered);
    return Sky(min(cloudiness, mix(MOST_CLOUDINESS, cloudiness, 0.2)) - CLEARING_LOSS * clearing_at(from_eye_m), frame.clouds.thickness_m * tallness, lumps * unmerged * clamp(0.85 - 0.3 * fields.x - 0.2 * groups.y, 0.3, 1.15), STIRRING * CLOUDS_M * vec3f(groups.y, 0.5 * groups.x, -groups.y), groups.x, clamp(0.8 - 0.4 * fields.x - 0.25 * fields.y - 0.06 * regional, 0.15, 1.2) * saturate(0.5 + 0.5 * cloudiness) * (1.0 - 0.6 * spread * clustered));
}

// `height` is a share of the sky's thickness.
fn profile_loss(height: f32) -> f32 {
    let under = 1.0 - min(height / BASE_ROUNDING, 1.0);
    return BASE_LOSS * under * under + TOP_LOSS * height * abs(height) + 30.0 * max(height - 0.9, 0.0);
}

// Without billows or wisps.
fn cloud_shape(at_m: vec3f, sky: Sky, over_base_m: f32, pixel_m: f32) -> f32 {
    // Cumulus are round, and a deck's lumps run into one another.
    let kinds = mix(vec2f(0.3, 0.95), vec2f(0.8, 0.6), sky.lumps);
    let own = cloud_octave(at_m.zxy + sky.shift_m, CLOUDS_M, pixel_m);
    let sunk = DECK_HOLLOWS * sky.cellular * saturate(0.5 * sky.cloudiness) * saturate(0.5 - 0.3 * (own.x + 0.6 * sky.cells));
    return sky.cloudiness + sky.lumps * CLOUDS_RMS * dot(own, kinds) - profile_loss(over_base_m * (1.0 + sunk) / sky.thickness_m);
}

// From afar a deck is smoother than a cumulus.
fn cloud_billows(at_m: vec3f, sky: Sky, pixel_m: f32) -> f32 {
    let heaped = max(saturate(1.3 * sky.lumps), NEAR_DECK_HEAPS * fade_out(DECK_SMOOTHS_PIXEL_M * frame.relief_scale, pixel_m));
    return BILLOWS_RMS * dot(cloud_octave(at_m + 0.6 * sky.shift_m, BILLOWS_M, pixel_m), mix(DECK_BILLOWS, vec2f(1.0, 0.0), heaped * heaped));
}

// Round on a cloud's body, and torn on its shreds.
fn cloud_wisps(at_m: vec3f, sky: Sky, bulk: f32, pixel_m: f32) -> f32 {
    let coarse = cloud_octave(at_m.yzx, WISPS_M, pixel_m);
    let fine = cloud_octave(at_m.zxy + WISPS_STIRRED * WISPS_M * vec3f(coarse.yx, -coarse.y), WISPS_M / FINER_WISPS, pixel_m);
    var wisps = mix(0.8 * coarse.y + 0.6 * fine.y, 0.9 * coarse.x + 0.45 * fine.x, fade_in(SHREDS_FIELD, bulk));
    let is_far = fade_in(TATTERS_PIXEL_M * frame.relief_scale, pixel_m) * fade_out(TATTERED_CLOUDINESS, sky.cloudiness);
    if is_far > 0.0 {
        wisps += is_far * TATTERS_STRENGTH * cloud_octave(at_m.zxy, TATTERS_M, pixel_m).y;
    }
    return WISPS_RMS * wisps;
}

// The RMS of what a pixel is too large to show of the field.
fn unresolved_rms(pixel_m: f32) -> f32 {
    let weights = vec3f(cloud_octave_weight(GROUPS_M, pixel_m), cloud_octave_weight(CLOUDS_M, pixel_m), cloud_octave_weight(BILLOWS_M, pixel_m));
    return length(vec3f(GROUPS_RMS, CLOUDS_RMS, BILLOWS_RMS) * sqrt(1.0 - weights * weights));
}

// Clouds hide the sky from a point by the greatest of the field at these shares of their thickness.
const SHADING_HEIGHTS = vec2f(0.12, 0.42);
// Over this range of the field, from a thin edge to a cloud that lets no beam through.
const SHADING_FIELD = vec2f(-0.15, 0.75);

// The share of what lies in a direction that clouds hide from a point.
fn clouded(from_eye_m: vec3f, direction: vec3f, pixel_m: f32) -> f32 {
    let vertical = vertical_at(from_eye_m);
    let altitude_m = frame.eye_altitude_m + vertical.climb_m;
    let rise = max(dot(direction, vertical.up), 0.02);
    let base_m = cloud_base_m(from_eye_m);
    let sky = sky_at(from_eye_m + direction * sphere_crossings_m(min(altitude_m, base_m - 1.0), rise, base_m).y, pixel_m);
    var field = -9.0;
    for (var index = 0; index < 2; index++) {
        let over_base_m = max(select(SHADING_HEIGHTS.x, SHADING_HEIGHTS.y, index == 1) * sky.thickness_m, altitude_m + 1.0 - base_m);
        let at_m = drifted_m(from_eye_m + direction * sphere_crossings_m(altitude_m, rise, base_m + over_base_m).y);
        field = max(field, cloud_shape(at_m, sky, over_base_m, pixel_m) + cloud_billows(at_m, sky, pixel_m));
    }
    return fade_in(SHADING_FIELD + vec2f(-1.5, 1.5) * sky.lumps * unresolved_rms(pixel_m), field);
}
