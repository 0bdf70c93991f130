//! A mesh in memory, and the conversions that its formats share.

use glam::{Vec2, Vec3};

/// What a file says about its mesh, such as its place on the planet.
pub type Notes = serde_json::Map<String, serde_json::Value>;

/// In metres, with +Z up and +Y north. Triangles are anticlockwise from outside.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mesh {
    /// Positions, measured from the origin of the mesh's area.
    pub positions: Vec<Vec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// Linear RGBA.
    pub colours: Vec<[u16; 4]>,
    /// The slope mask, from 0 to 1.
    pub masks: Vec<f32>,
    /// Where each vertex lies on its area's flat grid. The whole planet has none.
    pub(crate) bases: Vec<Vec2>,
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Keeps the order of the rest.
    pub(crate) fn drop_unused_vertices(&mut self) {
        let mut used = vec![false; self.positions.len()];
        self.triangles.as_flattened().iter().for_each(|&index| used[index as usize] = true);
        let before = |count: &mut u32, &kept: &bool| {
            Some(std::mem::replace(count, *count + u32::from(kept)))
        };
        let renumbered: Vec<u32> = used.iter().scan(0, before).collect();
        self.triangles
            .as_flattened_mut()
            .iter_mut()
            .for_each(|index| *index = renumbered[*index as usize]);
        fn keep<T>(values: &mut Vec<T>, used: &[bool]) {
            let mut used = used.iter();
            values.retain(|_| used.next() == Some(&true));
        }
        keep(&mut self.positions, &used);
        keep(&mut self.normals, &used);
        keep(&mut self.colours, &used);
        keep(&mut self.masks, &used);
        keep(&mut self.bases, &used);
    }
}

pub fn y_up(vector: Vec3) -> Vec3 {
    // A subtraction, so that no 0 is written as -0.
    Vec3::new(vector.x, vector.z, 0.0 - vector.y)
}

pub fn srgb([red, green, blue, _]: [u16; 4]) -> [u8; 3] {
    let encode = |channel: u16| match f32::from(channel) / 65535.0 {
        dark @ ..=0.003_130_8 => dark * 12.92,
        value => 1.055 * value.powf(1.0 / 2.4) - 0.055,
    };
    [red, green, blue].map(|channel| (encode(channel) * 255.0).round() as u8)
}
