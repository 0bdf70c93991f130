//! The images that engines take, from values on an area's grid, and the JSON that describes them.

use super::area::Window;
use crate::Result;
use crate::formats::mesh::Notes;
use crate::formats::{exr, png, spare_inputs, write_together};
use glam::{IVec2, Vec3};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub struct Images {
    grid: Window,
    folder: PathBuf,
    /// Goes before each file's name.
    prefix: String,
    files: Vec<(PathBuf, Vec<u8>)>,
    descriptions: Notes,
}

impl Images {
    pub fn new(grid: Window, folder: &Path, prefix: &str) -> Self {
        let (folder, prefix) = (folder.to_owned(), prefix.to_owned());
        Self { grid, folder, prefix, files: Vec::new(), descriptions: Notes::new() }
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>, description: Value) {
        let name = format!("{}{name}", self.prefix);
        self.files.push((self.folder.join(&name), bytes));
        self.descriptions.insert(name, description);
    }

    /// `altitude_m` takes a vertex's index. Returns the range that 16 bits span.
    pub fn add_heights(&mut self, altitude_m: impl Fn(usize) -> f32) -> Result<[f32; 2]> {
        let heights: Vec<f32> = self.pixels().map(altitude_m).collect();
        let low = heights.iter().copied().fold(f32::MAX, f32::min);
        let high = heights.iter().copied().fold(low + 1e-3, f32::max);
        let steps: Vec<u16> =
            heights.iter().map(|m| to_16_bits((m - low) / (high - low))).collect();
        let scale_m = f64::from(high - low) / 65535.0;
        let stepped = |encoding| json!({"holds": "altitude", "encoding": encoding, "range_m": [low, high], "scale_m": scale_m, "offset_m": low});
        let float = json!({"holds": "altitude", "encoding": "f32", "range_m": [low, high], "scale_m": 1, "offset_m": 0});
        self.add("height.exr", exr::encode(self.size(), vec![("Y", heights)])?, float);
        self.add("height.png", png::encode_16(self.size(), &steps)?, stepped("u16"));
        self.add(
            "height.r16",
            steps.iter().flat_map(|step| step.to_le_bytes()).collect(),
            stepped("u16le"),
        );
        Ok([low, high])
    }

    pub fn add_displacement(&mut self, offsets_m: &[Vec3]) -> Result<()> {
        let greatest_m =
            offsets_m.iter().map(|offset| offset.abs().max_element()).fold(1e-3, f32::max);
        let described = |encoding, midlevel, scale_m: f32| json!({"holds": "displacement", "encoding": encoding, "range_m": [-greatest_m, greatest_m], "midlevel": midlevel, "scale_m": scale_m});
        let channel =
            |(axis, name)| (name, self.pixels().map(|index| offsets_m[index][axis]).collect());
        let floats = exr::encode(
            self.size(),
            ["R", "G", "B"].into_iter().enumerate().map(channel).collect(),
        )?;
        self.add("displacement.exr", floats, described("f32", 0.0, 1.0));
        let steps = self.signed_png(|index| offsets_m[index] / greatest_m)?;
        self.add("displacement.png", steps, described("u16", 0.5, 2.0 * greatest_m));
        Ok(())
    }

    pub fn add_normals(&mut self, normals: &[Vec3]) -> Result<()> {
        let description = json!({"holds": "normal", "encoding": "u16", "range": [-1, 1]});
        self.add("normal.png", self.signed_png(|index| normals[index])?, description);
        Ok(())
    }

    pub fn add_mask(&mut self, masks: &[f32]) -> Result<()> {
        let steps: Vec<u16> = self.pixels().map(|index| to_16_bits(masks[index])).collect();
        let description = json!({"holds": "mask", "encoding": "u16", "range": [0, 1]});
        self.add("mask.png", png::encode_16(self.size(), &steps)?, description);
        Ok(())
    }

    /// Writes all of them or none, with a JSON file of this name. No input is written over.
    pub fn write(mut self, name: &str, mut notes: Notes, inputs: &[PathBuf]) -> Result<()> {
        notes.insert("size".into(), json!(self.size()));
        let spacing = |axis: usize| {
            notes["extent_m"][axis].as_f64().map(|m| m / f64::from(self.grid.cells[axis]))
        };
        let spacing_m = json!([spacing(0), spacing(1)]);
        notes.insert("spacing_m".into(), spacing_m);
        let axes = json!({
            "columns": "west to east", "rows": "north to south", "pixels": "vertices",
            "red": "east", "green": "north", "blue": "up",
        });
        notes.insert("axes".into(), axes);
        notes.insert("files".into(), self.descriptions.into());
        self.files
            .push((self.folder.join(name), format!("{:#}\n", Value::from(notes)).into_bytes()));
        self.files.iter().try_for_each(|(path, _)| spare_inputs(path, inputs))?;
        write_together(&self.files)
    }

    fn size(&self) -> [u32; 2] {
        (self.grid.cells + 1).as_uvec2().into()
    }

    /// Each pixel's vertex, in rows from the north.
    fn pixels(&self) -> impl Iterator<Item = usize> + use<> {
        let grid = self.grid;
        grid.vertices().map(move |at| grid.index(IVec2::new(at.x, grid.cells.y - at.y)))
    }

    /// From vectors whose components are within 1.
    fn signed_png(&self, vector: impl Fn(usize) -> Vec3) -> Result<Vec<u8>> {
        let steps =
            self.pixels().flat_map(|index| (vector(index) * 0.5 + 0.5).to_array().map(to_16_bits));
        png::encode_16(self.size(), &steps.collect::<Vec<_>>())
    }
}

fn to_16_bits(share: f32) -> u16 {
    (share * 65535.0).round() as u16
}
