//! Times the program on large files, in and out, and fails past the limits that the manual states.
//! Peak memory is as Linux reports it, and on a software adapter includes the GPU's.
//!
//!     cargo bench --bench large_files

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MEMORY_LIMIT_MIB: f64 = 2048.0;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let mut within_limits = true;
    let mut measure = |name: String, limit_s: f64, arguments: &str| -> Result<(), Box<dyn Error>> {
        let (seconds, peak_mib) = run(folder.path(), arguments)?;
        let memory = peak_mib.map_or("unmeasured".to_owned(), |mib| format!("{mib:.0} MiB"));
        println!("{name:<34} {seconds:5.1} s  {memory}");
        within_limits &= seconds <= limit_s && peak_mib.is_none_or(|mib| mib <= MEMORY_LIMIT_MIB);
        Ok(())
    };
    // The first two also fill the driver's shader cache.
    for width in [256, 4096, 8192, 16_384] {
        write_world(&folder.path().join("world.png"), width)?;
        let query = "query --at 10,20 --elevation world.png --height-m 16000 --set elevation.offset_m=-8000";
        measure(format!("open a {width} x {} PNG", width / 2), 15.0, query)?;
    }
    for format in ["glb", "ply", "obj"] {
        let export = format!("export -o large.{format} --extent 1119 --spacing 0.5");
        measure(format!("export 10 million triangles, .{format}"), 60.0, &export)?;
    }
    if within_limits { Ok(()) } else { Err("a figure is past its limit".into()) }
}

/// Waves with noise in the low byte, which is as slow to inflate as real heights are.
fn write_world(path: &Path, width: u32) -> Result<(), Box<dyn Error>> {
    let file = std::io::BufWriter::new(std::fs::File::create(path)?);
    let mut encoder = png::Encoder::new(file, width, width / 2);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fast);
    let (mut stream, mut noise) = (encoder.write_header()?.into_stream_writer()?, 1_u32);
    let wave = |at: u32| (f64::from(at) / f64::from(width) * std::f64::consts::TAU * 9.0).sin();
    let waves: Vec<f64> = (0..width).map(wave).collect();
    for down in &waves[..waves.len() / 2] {
        let row = waves.iter().flat_map(|across| {
            noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            ((32_000.0 + 15_000.0 * across * down) as u16 + (noise >> 24) as u16).to_be_bytes()
        });
        stream.write_all(&row.collect::<Vec<u8>>())?;
    }
    Ok(stream.finish()?)
}

/// Seconds from the start of the process to its end, and its peak resident memory.
fn run(folder: &Path, arguments: &str) -> Result<(f64, Option<f64>), Box<dyn Error>> {
    let started = Instant::now();
    let mut program = Command::new(env!("CARGO_BIN_EXE_overhang"));
    program.args(arguments.split(' ')).current_dir(folder).env("RUST_LOG", "error");
    let (mut child, mut peak_mib) = (program.stdout(Stdio::null()).spawn()?, None);
    loop {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1);
        peak_mib = kib.and_then(|kib| Some(kib.parse::<f64>().ok()? / 1024.0)).or(peak_mib);
        match child.try_wait()? {
            Some(status) if status.success() => {
                return Ok((started.elapsed().as_secs_f64(), peak_mib));
            }
            Some(status) => return Err(format!("`overhang {arguments}` failed: {status}").into()),
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}
