//! H.264 films, which `ffmpeg` encodes.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// x264's constant rate factor. Leaves and rock smear at its usual 23.
const RATE_FACTOR: &str = "16";

/// A running `ffmpeg`. Dropped before `finish`, it is stopped.
pub struct Encoder {
    ffmpeg: Child,
    complaints: std::fs::File,
}

impl Encoder {
    /// Fails unless `ffmpeg` is installed and can encode such frames.
    pub fn check(size: [u32; 2], fps: u32) -> io::Result<()> {
        let mut trial = Self::spawn(command(size, fps).args(["-f", "null", "-"]))?;
        trial.add(&vec![[0; 4]; size[0] as usize * size[1] as usize])?;
        trial.finish()
    }

    /// It replaces the file.
    pub fn start(path: &Path, size: [u32; 2], fps: u32) -> io::Result<Self> {
        // So that no name is taken for an option or a protocol.
        let mut target = std::ffi::OsString::from("file:");
        target.push(path);
        let container = ["-movflags", "+faststart", "-f", "mp4", "-y"];
        Self::spawn(command(size, fps).args(container).arg(target))
    }

    fn spawn(command: &mut Command) -> io::Result<Self> {
        let complaints = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?);
        let ffmpeg = command.spawn().map_err(|cause| {
            io::Error::other(format!(
                "a film needs ffmpeg on the PATH ({cause}); install it, or name a .png to get frames"
            ))
        })?;
        Ok(Self { ffmpeg, complaints })
    }

    /// sRGB, in rows from the top.
    pub fn add(&mut self, pixels: &[[u8; 4]]) -> io::Result<()> {
        let written =
            self.ffmpeg.stdin.iter_mut().try_for_each(|to| to.write_all(pixels.as_flattened()));
        // What it says of itself is clearer than a broken pipe.
        written.or_else(|cause| self.finish().and(Err(cause)))
    }

    pub fn finish(&mut self) -> io::Result<()> {
        let (status, mut said) = (self.ffmpeg.wait()?, Vec::new());
        self.complaints.rewind()?;
        self.complaints.read_to_end(&mut said)?;
        // It can fail to write a file's end, and still exit with 0.
        match (status.success(), String::from_utf8_lossy(&said).trim()) {
            (true, "") => Ok(()),
            (_, said) => Err(io::Error::other(format!("ffmpeg failed ({status}): {said}"))),
        }
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        let _ = self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait());
    }
}

/// Players take an untagged film for BT.709, but ffmpeg would convert by BT.601.
fn command([width, height]: [u32; 2], fps: u32) -> Command {
    let mut command = Command::new("ffmpeg");
    command
        .args(["-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgba"])
        .args([
            "-video_size",
            &format!("{width}x{height}"),
            "-framerate",
            &fps.to_string(),
            "-i",
            "-",
        ])
        .args(["-vf", "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p"])
        .args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"])
        .args(["-c:v", "libx264", "-crf", RATE_FACTOR]);
    command
}
