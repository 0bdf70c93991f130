// A list of edits, one after another.

#import edits/brushes.wgsl
#import edits/cliffs.wgsl
#import edits/nearby.wgsl
#import edits/regions.wgsl
#import edits/roads.wgsl

fn with_edit(before: Edited, edit: Edit, marked_m: f32) -> Edited {
    if edit.form == FORM_ROAD {
        return with_road(before, edit, marked_m);
    }
    var own = before;
    if edit.form <= FORM_MASK {
        own = with_region(own, edit);
    } else if edit.form <= FORM_PIT {
        own = with_cliff(own, edit);
    } else {
        own = with_stroke(own, edit);
    }
    own.unpaved_m = own.height_m;
    return own;
}

fn with_edits(before: Edited, nearby: Nearby) -> Edited {
    var own = before;
    for (var found = vec2u(0u, nearby.wanted.list.x); found.y < nearby.wanted.list.y;) {
        found = gather_nearby(nearby, before.spot, OF_BASE, found.y);
        for (var index = 0u; index < found.x; index++) {
            own = with_edit(own, edits[gathered[index]], nearby.wanted.marked_m);
        }
    }
    return own;
}
