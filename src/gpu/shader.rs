//! Assembling shader modules from the embedded WGSL files.
//!
//! A line `#import lib/noise.wgsl` brings that file in, once. WGSL does not mind the order of
//! declarations, so plain concatenation does all that is needed of a module system.

use super::kernel::Compiled;
use super::{Gpu, Layout};
use crate::{Error, Result};

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../shaders/", $path))),)*]
    };
}

pub const FILES: &[(&str, &str)] = embed![
    "landforms/base.wgsl",
    "landforms/canyons.wgsl",
    "landforms/cliffs.wgsl",
    "landforms/continents.wgsl",
    "landforms/craters.wgsl",
    "landforms/gullies.wgsl",
    "landforms/hills.wgsl",
    "landforms/land.wgsl",
    "landforms/mountains.wgsl",
    "landforms/stones.wgsl",
    "landforms/surveyed.wgsl",
    "lib/angles.wgsl",
    "lib/chart.wgsl",
    "lib/chunk.wgsl",
    "lib/displace.wgsl",
    "lib/display.wgsl",
    "lib/elevation.wgsl",
    "lib/face_grid.wgsl",
    "lib/figures.wgsl",
    "lib/fixed.wgsl",
    "lib/frame.wgsl",
    "lib/job.wgsl",
    "lib/lattice.wgsl",
    "lib/layers.wgsl",
    "lib/maps.wgsl",
    "lib/maths.wgsl",
    "lib/noise.wgsl",
    "lib/planet.wgsl",
    "lib/pool.wgsl",
    "lib/projection.wgsl",
    "lib/protect.wgsl",
    "lib/rock.wgsl",
    "lib/screen.wgsl",
    "lib/site.wgsl",
    "lib/slots.wgsl",
    "lib/sprite.wgsl",
    "lib/surface.wgsl",
    "lib/texture_space.wgsl",
    "lib/user.wgsl",
    "lib/vertex.wgsl",
    "lib/visible.wgsl",
    "look/air.wgsl",
    "look/cover.wgsl",
    "look/daylight.wgsl",
    "look/exposure.wgsl",
    "look/grain.wgsl",
    "look/light_target.wgsl",
    "look/material.wgsl",
    "look/mottle.wgsl",
    "look/pixel.wgsl",
    "look/space.wgsl",
    "look/weathering.wgsl",
    "passes/air_tables.wgsl",
    "passes/atmosphere.wgsl",
    "passes/billboards.wgsl",
    "passes/clusters.wgsl",
    "passes/composite.wgsl",
    "passes/debug.wgsl",
    "passes/draws.wgsl",
    "passes/generate.wgsl",
    "passes/lattice.wgsl",
    "passes/mottle_volume.wgsl",
    "passes/noise_rate.wgsl",
    "passes/occlusion.wgsl",
    "passes/paint.wgsl",
    "passes/raster_compute.wgsl",
    "passes/raster_hardware.wgsl",
    "passes/resolve.wgsl",
    "passes/sea.wgsl",
    "passes/shade.wgsl",
    "passes/shadow_maps.wgsl",
    "passes/shadows.wgsl",
    "passes/sketch.wgsl",
    "passes/sprite.wgsl",
    "passes/store.wgsl",
    "passes/surface.wgsl",
    "passes/survey.wgsl",
    "passes/window.wgsl",
    "techniques/separate_axis.wgsl",
    "techniques/surface_aligned.wgsl",
    "techniques/vector.wgsl",
    "techniques/vertical.wgsl",
    "user/displacement.wgsl",
    "user/height.wgsl",
];

/// The structs and constants that Rust declares for a group of shaders.
pub struct Shared {
    pub structs: Vec<Layout>,
    pub constants: Vec<(&'static str, u32)>,
}

impl Shared {
    /// The WGSL of a source, with all that it imports and these declarations.
    pub fn assemble(&self, source: &str) -> Result<String> {
        self.assemble_without(source, Vec::new())
    }

    /// The same, leaving out files that the caller will replace.
    pub fn assemble_without(&self, source: &str, mut files: Vec<&'static str>) -> Result<String> {
        let mut wgsl: String = self.structs.iter().map(Layout::declaration).collect();
        wgsl.extend(self.constants.iter().map(|(name, n)| format!("const {name} = {n};\n")));
        // The structs hold fixed-point numbers.
        expand("#import lib/fixed.wgsl", &mut files, &mut wgsl)?;
        expand(source, &mut files, &mut wgsl)?;
        Ok(wgsl)
    }

    /// Compiles a file of `shaders/passes`.
    pub fn pass(&self, gpu: &Gpu, name: &str) -> Result<wgpu::ShaderModule> {
        self.compile(gpu, name, &format!("#import passes/{name}.wgsl"))
    }

    pub fn compile(&self, gpu: &Gpu, label: &str, source: &str) -> Result<wgpu::ShaderModule> {
        gpu.compile(label, self.assemble(source)?, Author::Overhang)
    }
}

/// Who wrote a shader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Overhang,
    /// In whole or in part.
    User,
}

impl Gpu {
    pub(crate) fn compile(
        &self,
        label: &str,
        wgsl: String,
        author: Author,
    ) -> Result<wgpu::ShaderModule> {
        let create = |wgsl: &String| {
            let source = wgpu::ShaderSource::Wgsl(wgsl.into());
            let descriptor = wgpu::ShaderModuleDescriptor { label: Some(label), source };
            // wgpu counts the turns of every loop, which keeps drivers from unrolling any.
            let checks = wgpu::ShaderRuntimeChecks {
                force_loop_bounding: author == Author::User,
                ..wgpu::ShaderRuntimeChecks::checked()
            };
            // SAFETY: every loop in `shaders/` ends, whatever the uniforms hold, and all other checks stay on.
            unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
        };
        let module =
            Compiled::lock(&self.compiled).modules.entry(wgsl).or_insert_with_key(create).clone();
        self.check().map(|()| module)
    }
}

fn expand(source: &str, imported: &mut Vec<&'static str>, wgsl: &mut String) -> Result<()> {
    for line in source.lines() {
        let Some(wanted) = line.trim().strip_prefix("#import ") else {
            wgsl.extend([line, "\n"]);
            continue;
        };
        let found = FILES.iter().find(|(path, _)| *path == wanted);
        let &(path, text) = found.ok_or_else(|| Error::Gpu(format!("no shader file {wanted}")))?;
        if !imported.contains(&path) {
            imported.push(path);
            expand(text, imported, wgsl)?;
        }
    }
    Ok(())
}
