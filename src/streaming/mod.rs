//! Keeps the vertex cache filled with the chunks that the tree asks for.
//!
//! A chunk can join the tree only once its measurements have come back from the GPU. A step either
//! waits for those that a picture cannot do without, or leaves them to later steps: see [`Waiting`].

mod jump;
mod step;
mod streamer;

pub use step::Waiting;
pub use streamer::ChunkStreamer;
