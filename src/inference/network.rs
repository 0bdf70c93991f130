//! An ONNX file, held to the shapes that `docs/models.md` asks for.

use super::conform::conformed;
use rten::{Dimension, Model, ModelOptions, ValueView};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use xxhash_rust::xxh3::Xxh3;

/// The format's own limit. Weights beside the file are held to it too.
const MAX_BYTES: u64 = 2 << 30;
/// As for the setting `tile_size`.
const SIDES: std::ops::RangeInclusive<usize> = 16..=2048;

pub struct Network {
    model: Model,
    /// Of a tile, in samples.
    pub side: usize,
    /// 3 for a vector, and 1 for a distance.
    pub channels: usize,
    /// Of the file, and of any weights that it keeps beside it.
    pub hash: u128,
}

impl Network {
    /// `usual_side` serves if the model takes any size.
    pub fn open(file: &Path, usual_side: usize) -> Result<Self, String> {
        let (bytes, mut options, mut hasher) =
            (read(file)?, ModelOptions::with_all_ops(), Xxh3::new());
        hasher.update(&bytes);
        for name in external_weights(file, &bytes) {
            let weights = read(&file.with_file_name(&name))?;
            hasher.update(&weights);
            options.external_data(&name, weights);
        }
        let model = conformed(&bytes)
            .and_then(|bytes| caught(|| options.load(bytes)))
            .map_err(|cause| format!("cannot be loaded as an ONNX model: {cause}"))?;
        let side = input_side(&model, usual_side)?;
        let mut network = Self { model, side, channels: 0, hash: hasher.digest128() };
        // What a file declares of its output need not be so.
        network.channels = network.run(&vec![0.0; side * side])?.len() / (side * side);
        Ok(network)
    }

    /// Takes a tile in rows from the north, and returns one for each channel.
    pub fn run(&self, heights_m: &[f32]) -> Result<Vec<f32>, String> {
        let side = self.side;
        let input = ValueView::from_shape([1, 1, side, side], heights_m)
            .map_err(|cause| cause.to_string())?;
        let output = caught(|| self.model.run_one(input.into(), None))
            .map_err(|cause| format!("fails on a tile of {side} x {side} heights: {cause}"))?;
        let wanted =
            format!("f32 of [1, 3, {side}, {side}], or [1, 1, {side}, {side}] for a distance");
        match output.into_shape_vec::<f32, 4>() {
            Ok(([1, channels @ (1 | 3), rows, columns], values))
                if [rows, columns] == [side; 2] && [0, channels].contains(&self.channels) =>
            {
                Ok(values)
            }
            Ok((shape, _)) => {
                Err(format!("its output has the shape {shape:?}; it must be {wanted}"))
            }
            Err(cause) => Err(format!("its output must be {wanted}: {cause}")),
        }
    }
}

fn read(file: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |cause| format!("cannot read the model: {cause}");
    if file.metadata().map_err(unreadable)?.len() > MAX_BYTES {
        return Err("is larger than 2 GiB, the limit for a model".to_owned());
    }
    std::fs::read(file).map_err(unreadable)
}

/// The files beside a model that it names, as PyTorch writes `NAME.onnx.data`.
fn external_weights(file: &Path, bytes: &[u8]) -> Vec<String> {
    let beside = crate::formats::folder_of(file).read_dir().into_iter().flatten().flatten();
    let is_named = |name: &String| {
        name.rsplit_once('.').is_some_and(|(_, extension)| extension.contains("data"))
            && bytes.windows(name.len()).any(|part| part == name.as_bytes())
    };
    let names = beside.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<_> = names.filter(is_named).collect();
    names.sort();
    names
}

fn input_side(model: &Model, usual: usize) -> Result<usize, String> {
    let counts @ (inputs, outputs) = (model.input_ids().len(), model.output_ids().len());
    if counts != (1, 1) {
        return Err(format!(
            "has {inputs} input(s) and {outputs} output(s); it must have one of each: `height` and `displacement`"
        ));
    }
    let Some(shape) = model.input_shape(0) else { return Ok(usual) };
    let fixed =
        |one: &Dimension| if let Dimension::Fixed(length) = one { Some(*length) } else { None };
    let side = match Vec::from_iter(shape.iter().map(fixed))[..] {
        [None | Some(1), None | Some(1), rows, columns]
            if rows.zip(columns).is_none_or(|(a, b)| a == b) =>
        {
            Some(rows.or(columns).unwrap_or(usual))
        }
        _ => None,
    };
    side.filter(|side| SIDES.contains(side)).ok_or_else(|| {
        format!(
            "its input has the shape {shape:?}; it must be [1, 1, N, N], with N from {} to {}",
            SIDES.start(),
            SIDES.end()
        )
    })
}

/// The runtime trusts some of a file's numbers, and panics if they are wrong.
fn caught<T, E: ToString>(work: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).map_err(|_| "it is malformed".to_owned())?;
    outcome.map_err(|cause| cause.to_string().replace("operator error: ", ""))
}
