//! Stands in for `network.rs` in a build without the `onnx` feature.

pub struct Network {
    pub side: usize,
    pub channels: usize,
    pub hash: u128,
}

const REFUSAL: &str =
    "is a model, and this build of Overhang lacks the `onnx` feature that runs those";

impl Network {
    pub fn open(_: &std::path::Path, _: usize) -> Result<Self, String> {
        Err(REFUSAL.to_owned())
    }

    pub fn run(&self, _: &[f32]) -> Result<Vec<f32>, String> {
        Err(REFUSAL.to_owned())
    }
}
