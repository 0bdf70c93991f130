// Stands in for the `displacement` of a user's file.

fn user_displacement(at: Point) -> vec3f {
    return at.offset_m;
}
