// Stands in for the `height` of a user's file.

fn user_height(at: Point) -> f32 {
    return at.height_m;
}
