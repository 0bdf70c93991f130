//! A tiny picture of some ground, drawn on the CPU, by which a search judges a view.

use glam::{DVec2, DVec3, Mat3, Mat3A, Vec2, Vec3, Vec3A};
use std::ops::Range;

pub const COLUMNS: usize = 96;
pub const ROWS: usize = 54;
/// For the 60 degrees of a named view.
const FOCAL_PX: f32 = ROWS as f32 / 2.0 * 1.732_050_8;
/// Anything nearer is drawn as if it were this far.
const NEAR_M: f32 = 1e-3;

/// A square grid of points, in metres east, north and up, row by row.
pub struct GridMesh {
    pub side: usize,
    pub points: Vec<Vec3>,
    /// The first corner of each cell that is drawn.
    pub cells: Vec<usize>,
}

impl GridMesh {
    /// With the cells whose first corner is `drawn`.
    pub fn new(points: Vec<Vec3>, drawn: impl Fn(Vec3) -> bool) -> Self {
        let side = points.len().isqrt();
        let starts_cell = |&first: &usize| first % side + 1 < side && drawn(points[first]);
        Self { side, cells: (0..points.len() - side).filter(starts_cell).collect(), points }
    }

    /// Anticlockwise from outside.
    pub fn triangles(&self, cell: usize) -> [[usize; 3]; 2] {
        let above = cell + self.side;
        [[cell, cell + 1, above + 1], [cell, above + 1, above]]
    }

    /// The normal, twice as long as the area.
    pub fn area(&self, corners: [usize; 3]) -> Vec3 {
        let [a, b, c] = corners.map(|corner| self.points[corner]);
        (b - a).cross(c - a)
    }
}

/// A level camera, in a mesh's axes.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub eye: DVec3,
    /// A unit vector.
    pub heading: DVec2,
    pub pitch_rad: f64,
}

impl Shot {
    /// The columns are the picture's right, down and forward.
    fn axes(&self) -> Mat3 {
        let (sin, cos) = self.pitch_rad.sin_cos();
        let right = -self.heading.perp().extend(0.0).as_vec3();
        let forward = (self.heading * cos).extend(sin).as_vec3();
        Mat3::from_cols(right, forward.cross(right), forward)
    }

    /// Through a pixel's middle, and one long in depth.
    pub fn ray(&self, column: usize, row: usize) -> Vec3 {
        let at = Vec2::new(column as f32, row as f32) - middle_px();
        self.axes() * (at / FOCAL_PX).extend(1.0)
    }
}

/// The pixels whose middles lie between two coordinates. A cast saturates at 0, and is far quicker than rounding.
fn span(low: f32, high: f32, count: usize) -> Range<usize> {
    (low + 1.0) as u32 as usize..count.min((high + 1.0) as u32 as usize)
}

fn middle_px() -> Vec2 {
    Vec2::new(COLUMNS as f32 - 1.0, ROWS as f32 - 1.0) / 2.0
}

#[derive(Clone, Copy)]
pub struct Pixel {
    /// Infinite where nothing was drawn.
    pub depth_m: f32,
    pub normal: Vec3,
}

/// Column by column, from the top.
pub struct Thumbnail(pub Vec<[Pixel; ROWS]>);

impl Thumbnail {
    pub fn draw(meshes: &[GridMesh], shot: &Shot) -> Self {
        let empty = Pixel { depth_m: f32::INFINITY, normal: Vec3::ZERO };
        let mut picture = Self(vec![[empty; ROWS]; COLUMNS]);
        let (eye, view) = (shot.eye.as_vec3a(), Mat3A::from(shot.axes().transpose()));
        let project = |&point: &Vec3| {
            let at = view * (Vec3A::from(point) - eye);
            let nearness = at.z.max(NEAR_M).recip();
            (at * (FOCAL_PX * nearness) + Vec3A::from(middle_px().extend(0.0))).with_z(nearness)
        };
        for mesh in meshes {
            let projected: Vec<_> = mesh.points.iter().map(project).collect();
            for &cell in &mesh.cells {
                let [a, b, c, d] =
                    [0, 1, mesh.side, mesh.side + 1].map(|step| projected[cell + step]);
                let (low, high) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
                let (columns, rows) = (span(low.x, high.x, COLUMNS), span(low.y, high.y, ROWS));
                if !columns.is_empty() && !rows.is_empty() && low.z < NEAR_M.recip() {
                    for corners in mesh.triangles(cell) {
                        let pixels = (columns.clone(), rows.clone());
                        picture.fill(corners.map(|corner| projected[corner]), pixels, || {
                            mesh.area(corners)
                        });
                    }
                }
            }
        }
        picture
    }

    /// Each corner is a column, a row and one over the depth.
    fn fill(
        &mut self,
        [a, b, c]: [Vec3A; 3],
        (columns, rows): (Range<usize>, Range<usize>),
        area: impl Fn() -> Vec3,
    ) {
        for (column, row) in columns.flat_map(|column| rows.clone().map(move |row| (column, row))) {
            let [to_a, to_b, to_c] =
                [a, b, c].map(|corner| corner.truncate() - Vec2::new(column as f32, row as f32));
            let weights = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
            let depth_m = weights.element_sum() / weights.dot(Vec3::new(a.z, b.z, c.z));
            let pixel = &mut self.0[column][row];
            if weights.max_element() <= 0.0 && depth_m < pixel.depth_m {
                *pixel = Pixel { depth_m, normal: area().normalize_or(Vec3::Z) };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_has_the_depth_at_which_its_ray_meets_a_plane() {
        let slope = Vec2::new(0.2, 0.5);
        let point = |n: i32| Vec2::new((n % 101 - 50) as f32, (n / 101 - 50) as f32) * 4.0;
        let points = (0..101 * 101).map(point).map(|at| at.extend(at.dot(slope))).collect();
        let shot = Shot { eye: DVec3::Z * 30.0, heading: DVec2::new(0.6, 0.8), pitch_rad: 0.2 };
        let picture = Thumbnail::draw(&[GridMesh::new(points, |_| true)], &shot);
        let (normal, mut counts) = ((-slope).extend(1.0), [0, 0]);
        for (column, row) in (0..COLUMNS * ROWS).map(|n| (n / ROWS, n % ROWS)) {
            let (ray, pixel) = (shot.ray(column, row), picture.0[column][row]);
            let depth_m = -30.0 / ray.dot(normal);
            let is_on_mesh =
                depth_m > 0.0 && (ray * depth_m).truncate().abs().max_element() < 200.0;
            counts[usize::from(is_on_mesh)] += 1;
            assert_eq!(pixel.depth_m.is_finite(), is_on_mesh, "{column}, {row}");
            assert!(!is_on_mesh || (pixel.depth_m / depth_m - 1.0).abs() < 1e-3);
            assert!(!is_on_mesh || pixel.normal.distance(normal.normalize()) < 1e-4);
        }
        assert!(counts[0] > 1000 && counts[1] > 1000, "{counts:?}");
    }
}
