//! The images that engines take, from values on an area's grid, and the JSON that describes them.

use super::area::GridWindow;
use crate::Result;
use crate::elevation::Scale;
use crate::formats::mesh::Notes;
use crate::formats::{FileSet, OutputFile, exr, png};
use glam::{IVec2, Vec3};
use serde_json::{Value, json};

/// The extensions of what `add_heights` adds, in order.
pub const HEIGHT_FILES: [&str; 3] = ["exr", "png", "r16"];
const TOP_LEVEL: f64 = u16::MAX as f64;

/// Each image that is added goes to the next of the outputs.
pub struct Images<'a> {
    grid: GridWindow,
    outputs: &'a [OutputFile],
    contents: Vec<Vec<u8>>,
    descriptions: Notes,
}

impl<'a> Images<'a> {
    pub fn new(grid: GridWindow, outputs: &'a [OutputFile]) -> Self {
        Self { grid, outputs, contents: Vec::new(), descriptions: Notes::new() }
    }

    pub fn add(&mut self, bytes: Vec<u8>, description: Value) {
        let name = self.outputs[self.contents.len()].name();
        self.descriptions.insert(name.to_owned(), description);
        self.contents.push(bytes);
    }

    /// `altitude_m` takes a vertex's index. Returns the scale of the 16-bit files, which is the
    /// `wanted` one as far as the heights fit it.
    pub fn add_heights(
        &mut self,
        altitude_m: impl Fn(usize) -> f32,
        wanted: Option<Scale>,
    ) -> Result<Scale> {
        let heights: Vec<f32> = self.pixels().map(altitude_m).collect();
        let low = heights.iter().copied().fold(f32::MAX, f32::min);
        let high = heights.iter().copied().fold(low + 1e-3, f32::max);
        let level = |scale: Scale, m: f32| ((f64::from(m) - scale.offset_m) / scale.step_m).round();
        let lowered = wanted
            .map(|scale| Scale { offset_m: scale.metres(level(scale, low).min(0.0)), ..scale });
        let fitting = Scale { step_m: f64::from(high - low) / TOP_LEVEL, offset_m: low.into() };
        let scale =
            lowered.filter(|&scale| level(scale, high - 1e-3) <= TOP_LEVEL).unwrap_or(fitting);

        let steps: Vec<u16> = heights.iter().map(|&m| level(scale, m) as u16).collect();
        let range_m = [0.0, TOP_LEVEL].map(|level| scale.metres(level));
        let stepped = |encoding| json!({"holds": "altitude", "encoding": encoding, "range_m": range_m, "scale_m": scale.step_m, "offset_m": scale.offset_m});
        let float = json!({"holds": "altitude", "encoding": "f32", "range_m": [low, high], "scale_m": 1, "offset_m": 0});
        self.add(exr::encode(self.size(), vec![("Y", heights)], None)?, float);
        self.add(png::encode_16(self.size(), &steps)?, stepped("u16"));
        self.add(steps.iter().flat_map(|step| step.to_le_bytes()).collect(), stepped("u16le"));
        Ok(scale)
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
            None,
        )?;
        self.add(floats, described("f32", 0.0, 1.0));
        let steps = self.signed_png(|index| offsets_m[index] / greatest_m)?;
        self.add(steps, described("u16", 0.5, 2.0 * greatest_m));
        Ok(())
    }

    pub fn add_normals(&mut self, normals: &[Vec3]) -> Result<()> {
        let description = json!({"holds": "normal", "encoding": "u16", "range": [-1, 1]});
        self.add(self.signed_png(|index| normals[index])?, description);
        Ok(())
    }

    pub fn add_mask(&mut self, masks: &[f32]) -> Result<()> {
        let steps: Vec<u16> = self.pixels().map(|index| to_16_bits(masks[index])).collect();
        let description = json!({"holds": "mask", "encoding": "u16", "range": [0, 1]});
        self.add(png::encode_16(self.size(), &steps)?, description);
        Ok(())
    }

    /// One channel of floats, as they are.
    pub fn add_floats(&mut self, values: &[f32], holds: &str, units: &str) -> Result<()> {
        let channel = ("Y", self.pixels().map(|index| values[index]).collect());
        let description = json!({"holds": holds, "encoding": "f32", "units": units});
        self.add(exr::encode(self.size(), vec![channel], None)?, description);
        Ok(())
    }

    /// Adds the JSON file that describes the others.
    pub fn add_notes(&mut self, mut notes: Notes) {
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
        notes.insert("files".into(), std::mem::take(&mut self.descriptions).into());
        self.contents.push(format!("{:#}\n", Value::from(notes)).into_bytes());
    }

    pub fn stage(&self, files: &mut FileSet) -> Result<()> {
        files.add_all(
            &self.outputs.iter().zip(self.contents.iter().map(Vec::as_slice)).collect::<Vec<_>>(),
        )
    }

    fn size(&self) -> [u32; 2] {
        (self.grid.cells + 1).as_uvec2().into()
    }

    /// Each pixel's vertex, in rows from the north.
    fn pixels(&self) -> impl Iterator<Item = usize> + use<> {
        let grid = self.grid;
        grid.vertices().map(move |at| grid.index(IVec2::new(at.x, grid.cells.y - at.y)))
    }

    /// Encodes vectors whose components are between -1 and 1.
    fn signed_png(&self, vector: impl Fn(usize) -> Vec3) -> Result<Vec<u8>> {
        let steps =
            self.pixels().flat_map(|index| (vector(index) * 0.5 + 0.5).to_array().map(to_16_bits));
        png::encode_16(self.size(), &steps.collect::<Vec<_>>())
    }
}

fn to_16_bits(share: f32) -> u16 {
    (share * 65535.0).round() as u16
}
