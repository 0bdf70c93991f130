// A list of edits, one after another.

#import edits/brushes.wgsl
#import edits/cliffs.wgsl
#import edits/regions.wgsl
#import edits/roads.wgsl

fn with_edits(before: Edited, list: vec2u) -> Edited {
    var own = before;
    for (var number = list.x; number < list.y; number++) {
        let edit = edits[number];
        let margin_m = f32(edit.form == FORM_ROAD) * MARKING_SPACINGS * own.spot.footprint_m;
        if edit.form == FORM_PUSH || !is_within(edit.ball, own.spot, margin_m) {
            continue;
        }
        if edit.form <= FORM_MASK {
            own = with_region(own, edit);
        } else if edit.form <= FORM_PIT {
            own = with_cliff(own, edit);
        } else if edit.form == FORM_ROAD {
            own = with_road(own, edit);
        } else {
            own = with_stroke(own, edit);
        }
    }
    return own;
}
