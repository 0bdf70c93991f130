//! Reading a level as each engine would, and what must hold of any level. `real_data` uses it too.

pub mod checks;
pub mod glb;

use overhang::glam::{DVec2, DVec3};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// One `level.json` that has a heightmap. Points are in metres along its engine's own axes, but with up moved last.
pub struct Tile {
    pub folder: PathBuf,
    pub list: Value,
    side: usize,
    levels: Vec<u16>,
}

impl Tile {
    pub fn open(folder: &Path, name: &str) -> Self {
        let list: Value =
            serde_json::from_slice(&std::fs::read(folder.join(name)).unwrap()).unwrap();
        let file = folder.join(list["heightmap"]["file"].as_str().unwrap());
        let levels: Vec<u16> = match file.extension().unwrap() == "png" {
            true => image::open(file).unwrap().as_luma16().unwrap().to_vec(),
            false => bytemuck::pod_collect_to_vec(&std::fs::read(file).unwrap()),
        };
        let side = list["heightmap"]["size"][0].as_u64().unwrap() as usize;
        assert_eq!(levels.len(), side * side);
        Self { folder: folder.to_owned(), list, side, levels }
    }

    fn engine(&self) -> &str {
        self.list["engine"].as_str().unwrap()
    }

    /// What its glTF importer makes of a point. The sources are in `src/export/level/engine.rs`.
    pub fn imported(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        match self.engine() {
            "unity" => DVec3::new(-x, z, y),
            "unreal" | "godot" => DVec3::new(x, z, y),
            _ => DVec3::new(x, -z, y),
        }
    }

    /// Where the numbers to type in put a level at the file's column and row.
    fn placed(&self, pixel: DVec2, level: f64) -> DVec3 {
        let setting = |name: &str| {
            DVec3::from_array(
                serde_json::from_value(self.list["heightmap"]["settings"][name].clone()).unwrap(),
            )
        };
        let up_last = |name| DVec3::new(setting(name).x, setting(name).z, setting(name).y);
        let share = (pixel / (self.side - 1) as f64).extend(level / 65535.0);
        let centred = share - DVec3::new(0.5, 0.5, 0.0);
        match self.engine() {
            "unity" => up_last("position") + share * up_last("size"),
            "unreal" => {
                (setting("location") + pixel.extend((level - 32768.0) / 128.0) * setting("scale"))
                    / 100.0
            }
            "godot" => up_last("position") + centred * up_last("size"),
            _ => setting("location") + centred * DVec3::new(1.0, -1.0, 1.0) * setting("size"),
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = DVec3> {
        let pixel =
            |index: usize| DVec2::new((index % self.side) as f64, (index / self.side) as f64);
        self.levels
            .iter()
            .enumerate()
            .map(move |(index, &level)| self.placed(pixel(index), level.into()))
    }

    /// The heightmap under a point, by the diagonal that makes it lower and by the other. It is `None` at the border and past it.
    pub fn ground(&self) -> impl Fn(DVec3) -> Option<[f64; 2]> {
        let corner = self.placed(DVec2::ZERO, 0.0);
        let step = self.placed(DVec2::ONE, 1.0) - corner;
        move |at| {
            let pixel = ((at - corner) / step).truncate();
            (pixel.min_element() > 0.01 && pixel.max_element() < self.side as f64 - 1.01).then(
                || {
                    let first = pixel.y as usize * self.side + pixel.x as usize;
                    let [a, b, c, d] =
                        [0, 1, self.side, self.side + 1].map(|n| f64::from(self.levels[first + n]));
                    let DVec2 { x, y } = pixel.fract();
                    let [one, other] = [x.min(y), (x + y - 1.0).max(0.0)].map(|share| {
                        corner.z
                            + step.z * (a + (b - a) * x + (c - a) * y + (a - b - c + d) * share)
                    });
                    [one.min(other), one.max(other)]
                },
            )
        }
    }

    /// Within as far as rock can be displaced.
    pub fn is_near_border(&self, at: DVec3) -> bool {
        let ends = [0.0, (self.side - 1) as f64].map(|pixel| self.placed(DVec2::splat(pixel), 0.0));
        let inside = (at - ends[0].min(ends[1])).min(ends[0].max(ends[1]) - at);
        inside.truncate().min_element() < 25.0
    }

    /// Each piece's levels of detail, and then its collision mesh.
    pub fn pieces(&self) -> Vec<Vec<glb::Model>> {
        let open = |name: &Value| {
            let mut model = glb::Model::open(&self.folder.join(name.as_str().unwrap()));
            model.positions.iter_mut().for_each(|at| *at = self.imported(*at));
            model
        };
        let files = |piece: &Value| {
            piece["lods"]
                .as_array()
                .unwrap()
                .iter()
                .chain([&piece["collision"]])
                .map(open)
                .collect()
        };
        self.list["pieces"].as_array().unwrap().iter().map(files).collect()
    }
}
