//! A flight drawn to a video.

use crate::formats::mp4::Encoder;
use crate::formats::{FileSet, OutputFile};
use crate::progress::Progress;
use crate::render::tiled::StillRenderer;
use crate::stills::Shot;
use crate::{Error, Planet, RenderOptions, Renderer, Result};

/// A video that is known to be writable, before the long work of drawing it.
pub struct Film {
    output: OutputFile,
    fps: u32,
}

impl Film {
    pub fn new(output: OutputFile, size: [u32; 2], fps: u32) -> Result<Self> {
        if size.iter().any(|side| side % 2 == 1) {
            let cause = "a film's width and height must be even; change --size";
            return Err(Error::Invalid(cause.to_owned()));
        }
        Encoder::check(size, fps).map_err(|cause| Error::file(output.path(), cause))?;
        Ok(Self { output, fps })
    }

    /// Each frame is the picture that a still of it would be.
    pub fn write(self, planet: &Planet, options: RenderOptions, shots: &[Shot]) -> Result<()> {
        let (path, mut files) = (self.output.path(), FileSet::default());
        let failure = |cause| Error::file(path, cause);
        let (mut still, progress) =
            (StillRenderer::new(planet.gpu(), options), Progress::new("filming", shots.len()));
        let frames = shots.iter().map(|Shot { view, region }| {
            let read = |from: &mut Renderer| from.read_pixels();
            let (pixels, _) = still.draw(planet, view, *region, read)?;
            progress.step(1).map(|()| pixels)
        });
        // ffmpeg opens its file only at the first frame, and would make it anew if Ctrl-C had removed it by then.
        let mut frames = frames.peekable();
        frames.peek();
        let temporary = files.add_empty(&self.output)?;
        let mut encoder = Encoder::start(&temporary, options.size, self.fps).map_err(failure)?;
        frames.try_for_each(|pixels| encoder.add(&pixels?).map_err(failure))?;
        encoder.finish().map_err(failure)?;
        files.commit()?;
        log::info!("wrote {} ({} frames at {} a second)", path.display(), shots.len(), self.fps);
        Ok(())
    }
}
