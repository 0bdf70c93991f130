//! The atmosphere's coefficients, and its lookup tables, which every lighting pass reads.

use super::context::FrameContext;
use super::shared::{self, AtmosphereParams, Frame};
use crate::Result;
use crate::gpu::{Binding, Gpu, Kernel, Texture, Variant};
use crate::scene::Atmosphere;
use glam::Vec3;
use wgpu::BindingResource;

/// Earth's air, per metre at sea level, and its ozone at the middle of the layer. Rayleigh scattering is as in
/// Hillaire. His ozone is for 680, 550 and 440 nm, which tints haze violet and clouds pink. Its red is
/// raised here toward that at 611 nm, the dominant wavelength of sRGB's.
pub const RAYLEIGH_SCATTERING: Vec3 = Vec3::new(5.802e-6, 13.558e-6, 33.1e-6);
const OZONE_ABSORPTION: Vec3 = Vec3::new(2.3e-6, 1.88e-6, 0.085e-6);

impl AtmosphereParams {
    /// On a small planet the air shrinks with the relief, and is as much denser.
    pub fn new(settings: &Atmosphere, scale: f64) -> Self {
        let length_m = |full_size_m: f64| (full_size_m * scale) as f32;
        let per_m = |amount: f64| (f64::from(settings.enabled) * amount / scale) as f32;
        let highest_m = settings.scale_height_m.max(settings.haze_height_m);
        Self {
            rayleigh_scattering: RAYLEIGH_SCATTERING * per_m(settings.density),
            rayleigh_height_m: length_m(settings.scale_height_m),
            mie_albedo: settings.haze_color.linear(),
            mie_height_m: length_m(settings.haze_height_m),
            mie_extinction: per_m(settings.haze / settings.haze_height_m),
            ozone_absorption: OZONE_ABSORPTION * per_m(settings.ozone),
            ozone_middle_m: length_m(settings.scale_height_m * 3.125),
            ozone_reach_m: length_m(settings.scale_height_m * 1.875),
            floor_m: length_m(settings.scale_height_m * -1.5),
            top_m: length_m(highest_m * 10.0),
        }
    }
}

/// Each table's name, the entry point that fills it from those before it, and its size.
const TABLES: [(&str, &str, [u32; 2]); 3] = [
    ("optical_depths", "fill_optical_depths", [256, 128]),
    ("multiple_scattering", "fill_multiple_scattering", [48, 16]),
    ("sky_light", "fill_sky_light", [64, SKY_FACES * 8]),
];
/// One thread fills all faces of the sky light, which lie one under another.
const SKY_FACES: u32 = 4;

pub struct AtmosphereLuts {
    tables: Vec<(&'static str, Kernel, Texture)>,
    /// Bilinear, and clamped at the edges.
    pub sampler: wgpu::Sampler,
    /// The atmosphere and the radius that the tables are for.
    holds: Option<(AtmosphereParams, f32)>,
}

impl AtmosphereLuts {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let shader = shared::shader(gpu, "render/atmosphere_luts.wgsl")?;
        let (format, usage) =
            (wgpu::TextureFormat::Rgba16Float, wgpu::TextureUsages::STORAGE_BINDING);
        let table = |&(name, fill, size)| {
            (name, shader.kernel(fill), gpu.target(name, size, format, usage))
        };
        Ok(Self {
            tables: TABLES.iter().map(table).collect(),
            sampler: gpu.linear_sampler(wgpu::AddressMode::ClampToEdge),
            holds: None,
        })
    }

    pub fn variants(&self) -> impl Iterator<Item = Variant> {
        self.tables.iter().map(|(_, kernel, _)| kernel.variant(&[]))
    }

    pub fn bindings(&self) -> Vec<Binding<'_>> {
        let tables = self.tables.iter().map(|(name, _, table)| (*name, table.binding()));
        tables.chain([("table_sampler", BindingResource::Sampler(&self.sampler))]).collect()
    }

    /// Fills the tables again if the atmosphere has changed.
    pub fn record(&mut self, context: &mut FrameContext, frame: &Frame) -> Result<()> {
        let wanted = Some((frame.atmosphere, frame.radius_m));
        if std::mem::replace(&mut self.holds, wanted) == wanted {
            return Ok(());
        }
        self.tables.iter().try_for_each(|(name, kernel, table)| {
            let rows = table.raw.height() / if *name == "sky_light" { SKY_FACES } else { 1 };
            let own = [self.bindings(), vec![("table", table.binding())]].concat();
            context.dispatch("atmosphere", kernel, &[], &own, [table.raw.width() / 8, rows / 8, 1])
        })
    }
}
