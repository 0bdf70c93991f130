// Discs, outlines and masks.

#import edits/lines.wgsl
#import overlays/chart.wgsl

var mask_pool: texture_2d_array<f32>;

// Its share, and how far inside it a spot lies. `width_m` is where it ends: from a disc's middle, or from an outline.
fn region_share(edit: Edit, at: Edited) -> vec2f {
    if edit.form == FORM_MASK {
        let on = locate(mask_pool, edit.mask, at.spot.point);
        let footprint_px = max(at.spot.footprint_m / max(overlays[edit.mask].pixel_m.x, overlays[edit.mask].pixel_m.y), 1.0);
        let found = image_value(mask_pool, overlays[edit.mask].image, on.pixel, footprint_px);
        let share = saturate(1.002 * found.x - 0.001) * blend_share(on.outside_m, overlays[edit.mask].skirt_m);
        let inside_m = max(found.y - on.outside_m, 0.0) * f32(share > 0.0);
        return vec2f(share * select(1.0, smoothstep(0.0, edit.feather_m, inside_m), edit.moves_base == 1u), inside_m);
    }
    var outside_m = length(from_point_m(edit_points[edit.first_point], at.spot));
    if edit.form == FORM_OUTLINE {
        let beside = beside_line(edit, at, max(edit.feather_m, WELL_INSIDE_M * f32(edit.moves_base)));
        outside_m = select(beside.distance_m, -beside.distance_m, beside.is_inside);
    }
    let inside_m = max(edit.width_m - outside_m, 0.0);
    return vec2f(smoothstep(0.0, edit.feather_m, inside_m), inside_m);
}

fn with_region(before: Edited, edit: Edit) -> Edited {
    let found = region_share(edit, before);
    let own = with_settings(before, edit, found.x, edit.level_m - before.datum_m, MARKED_BY_REGION);
    return taken_over(before, own, edit, found.x, found.y);
}
