// One mesa on a smooth planet, with the proportions of the default ones: a wall of 75 degrees over talus.

fn height(at: Point) -> f32 {
    let from_centre_m = metres_from(at, 20.0, 30.0);
    // Bays, since displacement folds only where a wall is concave.
    let foot_m = 300.0 + 22.0 * cos(5.0 * atan2(from_centre_m.y, from_centre_m.x));
    let inside_m = foot_m - length(from_centre_m);
    return 100.0 + 60.0 * saturate(1.0 + inside_m / 115.0) + 165.0 * saturate(inside_m / 44.0);
}
