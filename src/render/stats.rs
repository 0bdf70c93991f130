//! What a renderer says of its frames.

/// What one frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Chunks drawn, after culling.
    pub chunks: usize,
    /// The triangles of those chunks.
    pub triangles: usize,
    /// Chunks generated for this frame.
    pub generated: usize,
    /// Chunks in the cache.
    pub resident: usize,
    /// Whether the view has all its detail, so that drawing it again would give the same picture.
    pub settled: bool,
    /// Whether the picture may look different at another time: it has wind, clouds, waves or a billboard that moves.
    pub animated: bool,
    /// Whether the frame still lacks what `draw` would have waited for, as after a jump or a change of
    /// scene. It may then show no terrain, the last scene's, or coarse terrain from below.
    pub provisional: bool,
}
