// A list of edits, one after another.

#import edits/brushes.wgsl
#import edits/cliffs.wgsl
#import edits/nearby.wgsl
#import edits/regions.wgsl
#import edits/roads.wgsl

fn with_edits(before: Edited, nearby: Nearby) -> Edited {
    var own = before;
    for (var number = next_nearby(nearby, nearby.list.x); number < nearby.list.y; number = next_nearby(nearby, number + 1u)) {
        let edit = edits[number];
        if edit.form == FORM_PUSH || !is_within(edit.ball, own.spot, f32(edit.form == FORM_ROAD) * nearby.marked_m) {
            continue;
        }
        if edit.form <= FORM_MASK {
            own = with_region(own, edit);
        } else if edit.form <= FORM_PIT {
            own = with_cliff(own, edit);
        } else if edit.form == FORM_ROAD {
            own = with_road(own, edit, nearby.marked_m);
        } else {
            own = with_stroke(own, edit);
        }
        own.unpaved_m = select(own.height_m, own.unpaved_m, edit.form == FORM_ROAD);
    }
    return own;
}
