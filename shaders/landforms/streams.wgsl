// The streams that are narrower than a cell: lines from node to node, and the beds that are cut along them.
#import common/water.wgsl
#import landforms/network.wgsl

// No stream farther than this is seen, in cells: the 5 x 5 cells that are read hold all within it.
const STREAM_REACH = 1.0;
// Wider water is in the distance field instead.
const WIDEST_STREAM = 0.55;
// Under this half-width a stream has no lasting water, and at the second it has all of it.
const FLOWING_HALF_WIDTH_M = vec2f(0.9, 1.4);
// The ground's lattice could not hold narrower water.
const LEAST_HALF_WIDTH_M = 2.6;
// Floods clear a bed of gravel, wet or dry: its half-width for each root of the area, and the area at which it starts.
const WASH_M_PER_KM = 1.1;
const WASH_AREA_LOG2 = vec2f(-2.0, 2.0);
// The water's depth for each root of its half-width, and the height of the bank over it.
const STREAM_DEPTH = 0.42;
const BANK_HEIGHT_M = 0.7;

// A stream cuts through the hard beds over this range of half-widths, so none is lifted by the time that it is wet.
const GORGE_HALF_WIDTH_M = vec2f(0.55, 0.9);
// Water takes its own stream's level, not that of a gully which falls into it: this many times the weight for each metre of its half-width.
const WATER_WEIGHT = 40.0;
const WATER_MARGIN_M = 6.0;

// What the streams around a point come to.
struct Streams {
    // In cells, to the nearest of any size.
    distance: f32,
    // The level of those that are nearest, less the height that was given.
    level_m: f32,
    // From the nearest water's edge and from the nearest bed's, negative within them.
    shore_m: f32,
    wash_m: f32,
    // From 0 to 1: how far the hard beds have been cut away.
    gorge: f32,
    // Of the stream with that water.
    water: Water,
}

// Half the width of the water that is drawn, or 0 if the stream is dry.
fn wet_half_width_m(half_width_m: f32) -> f32 {
    return fade_in(FLOWING_HALF_WIDTH_M, half_width_m) * max(half_width_m, LEAST_HALF_WIDTH_M);
}

fn streams_at(on: OnNetwork, height_m: f32) -> Streams {
    var found = Streams(STREAM_REACH, 0.0, 1e9, 1e9, 0.0, DRY);
    var total = 1e-12;
    var prominence = 0.0;
    for (var index = 0; index < 25; index++) {
        let step = vec2i(index % 5, index / 5) - 2;
        let texel = &drainage_texels[texel_index(on, step)];
        let flow = unpack2x16float(texel.flow);
        let ends = unpack4x8snorm(texel.stream) * (127.0 / f32(STREAM_STEPS));
        let along = ends.zw - ends.xy;
        let offset = on.offset - vec2f(step) - ends.xy;
        let share = saturate(dot(offset, along) / max(dot(along, along), 1e-6));
        let distance = length(offset - along * share);
        if flow.x < 0.0 || distance >= STREAM_REACH {
            continue;
        }
        let distance_m = distance * on.cell_m;
        let widest_m = WIDEST_STREAM * on.cell_m;
        let wet_m = min(wet_half_width_m(flow.x), widest_m);
        let ashore_m = max(distance_m - wet_m, 0.0);
        let closeness = (STREAM_REACH - distance) / (ashore_m / on.cell_m + 0.03);
        let weight = closeness * closeness * closeness * closeness * (1.0 + WATER_WEIGHT * wet_m * (1.0 - smoothstep(0.0, WATER_MARGIN_M, ashore_m)));
        found.level_m += weight * mix(texel.stream_from_m - height_m, texel.stream_to_m - height_m, share);
        total += weight;
        found.distance = min(found.distance, distance);
        let up_gorge = smoothstep((wet_m + WATER_MARGIN_M) / on.cell_m, STREAM_REACH, distance);
        found.gorge = max(found.gorge, fade_in(GORGE_HALF_WIDTH_M, flow.x) * (1.0 - up_gorge));

        let wash_m = min(wet_m * 1.3 + WASH_M_PER_KM * exp2(0.5 * flow.y), widest_m) * fade_in(WASH_AREA_LOG2, flow.y);
        found.wash_m = min(found.wash_m, select(1e9, distance_m - wash_m, wash_m > 0.0));
        found.shore_m = min(found.shore_m, select(1e9, distance_m - wet_m, wet_m > 0.0));
        // Where two are within reach, the larger is the one that shows from afar.
        let own = (STREAM_REACH - distance) * (wet_m + 0.01 * exp2(0.25 * flow.y));
        if own > prominence {
            let side = select(-1.0, 1.0, along.x * offset.y > along.y * offset.x);
            found.water = Water(0.0, side * distance_m, wet_m, flow.y);
            prominence = own;
        }
    }
    found.level_m /= total;
    return found;
}

// The ground with the streams' gullies and beds in it. Both are heights from one base.
fn cut_by_streams_m(ground_m: f32, streams: Streams, cell_m: f32) -> f32 {
    let distance_m = streams.distance * cell_m;
    let bed_m = clamp(distance_m - streams.wash_m, 0.0, WIDEST_STREAM * cell_m);
    let up_the_side = ease_out((distance_m - bed_m) / (STREAM_REACH * cell_m - bed_m));
    // The water lies in a rounded channel, between banks that level off.
    let half_width_m = max(streams.water.half_width_m, 1.0);
    let depth_m = STREAM_DEPTH * sqrt(half_width_m) * ease_out(-streams.shore_m / half_width_m);
    let bank_m = BANK_HEIGHT_M * ease_out(streams.shore_m / (2.0 + 0.3 * half_width_m));
    return mix(streams.level_m + bank_m - depth_m, ground_m, up_the_side);
}
