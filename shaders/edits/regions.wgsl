// Discs, outlines and masks.

#import edits/lines.wgsl
#import overlays/chart.wgsl

var mask_pool: texture_2d_array<f32>;

// `width_m` is where a region ends: from a disc's middle, or from an outline.
fn region_share(edit: Edit, at: Edited) -> f32 {
    if edit.form == FORM_MASK {
        let on = locate(mask_pool, edit.mask, at.spot.point);
        let footprint_px = max(at.spot.footprint_m / max(overlays[edit.mask].pixel_m.x, overlays[edit.mask].pixel_m.y), 1.0);
        let paint = image_value(mask_pool, overlays[edit.mask].image, on.pixel, footprint_px).x;
        return saturate(1.002 * paint - 0.001) * blend_share(on.outside_m, overlays[edit.mask].skirt_m);
    }
    var outside_m = length(from_point_m(edit_points[edit.first_point], at.spot));
    if edit.form == FORM_OUTLINE {
        let beside = beside_line(edit, at, edit.feather_m);
        outside_m = select(beside.distance_m, -beside.distance_m, beside.is_inside);
    }
    return smoothstep(0.0, edit.feather_m, edit.width_m - outside_m);
}

fn with_region(before: Edited, edit: Edit) -> Edited {
    let share = region_share(edit, before);
    var own = with_settings(before, edit, share, edit.level_m - before.datum_m, MARKED_BY_REGION);
    own.share = taken_over(own.share, edit, share);
    return own;
}
