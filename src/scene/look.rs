//! The settings of materials, light, air and sea. None of them changes the surface.

use super::Colour;
use super::declare::{Visitor, Walk, settings};

use crate::names::choice;
use std::path::{Path, PathBuf};

choice! {
    /// A switch that can be left to Overhang.
    pub enum Toggle: "value" {
        #[default]
        Auto = "auto",
        On = "true",
        Off = "false",
    }
}

choice! {
    /// How a flat image, or noise, is laid on the terrain.
    pub enum Projection: "projection" {
        /// From three sides, blended by the normal.
        #[default]
        Triplanar = "triplanar",
        /// From the two sides that face the surface best.
        Biplanar = "biplanar",
        /// From above, as a chunk's own UVs do, which stretches on walls.
        Uv = "uv",
    }
}

settings! {
    struct Materials {
        /// How textures are laid on the terrain; `uv` stretches them down walls.
        projection: Projection;
        /// Off, each material is one plain colour.
        textures: bool = true;
        /// Added to the climate's moisture: -1 is desert everywhere, and 1 is grass everywhere.
        moisture: f64 = 0.0, in -1.0..=1.0;
        /// Height above which snow lies at the equator; it falls by 6,000 m toward the poles.
        snow_line_m: f64 = 5200.0, in -10_000.0..=30_000.0;
        /// How plainly rock is banded by its beds.
        banding: f64 = 1.0, in 0.0..=2.0;
        rock: Material = Material::of(0x906c52, 0x5a5856, 0.8);
        scree: Material = Material::of(0x7e624a, 0x78746e, 0.9);
        soil: Material = Material::of(0x82684a, 0x4e402e, 0.95);
        grass: Material = Material::of(0x605832, 0x30401c, 0.85);
        sand: Material = Material::of(0xa68a5c, 0xa89a7c, 0.85);
        snow: Material = Material::of(0xeaedf1, 0xeaedf1, 0.5);
        road: Material = Material::of(0xa39680, 0x847e72, 0.9);
    }

    struct Material {
        /// Its colour in a dry climate.
        dry_color: Colour = Colour::rgb(0x808080);
        /// Its colour in a wet or cold one.
        wet_color: Colour = Colour::rgb(0x808080);
        /// 0 is a mirror, and 1 is matt.
        roughness: f64 = 0.9, in 0.05..=1.0;
        /// An sRGB image that tiles, in place of the colours.
        albedo_map: PathBuf;
        /// A tangent-space normal map, with green up as in OpenGL.
        normal_map: PathBuf;
        /// A grey image, in place of `roughness`.
        roughness_map: PathBuf;
        /// The width that those images cover.
        map_size_m: f64 = 2.0, in 0.05..=1000.0;
        /// Stands them upright on walls, with their rows level; off, they follow the planet's axes.
        map_upright: bool = true;
        /// Slides upright images up the wall. At 0, their foot is at sea level.
        map_slide_m: f64 = 0.0, in -10_000.0..=10_000.0;
    }

    #[derive(Copy)]
    struct Sun {
        /// Solar time at the camera, with noon at 12; `auto` picks a sun that shows the relief.
        time_h: Option<f64>, in 0.0..=24.0;
        /// The season, once `time_h` is set: the latitude at which the sun is overhead at noon.
        declination_deg: f64 = 0.0, in -90.0..=90.0;
    }

    #[derive(Copy)]
    struct Light {
        /// The terrain casts shadows.
        shadows: bool = true;
        /// Hollows get less light from the sky, and more from the rock around them.
        occlusion: bool = true;
        /// Stars show where the sky is dark.
        stars: bool = true;
        /// Stops added to the exposure, which otherwise follows the height of the sun.
        exposure: f64 = 0.0, in -8.0..=8.0;
    }

    #[derive(Copy)]
    struct Atmosphere {
        /// Off, the sky is black and the distance is clear.
        enabled: bool = true;
        /// Gas, which makes the sky blue and sunsets red; 1 is Earth's.
        density: f64 = 1.0, in 0.0..=8.0;
        /// The climb over which the gas thins by a factor of e.
        scale_height_m: f64 = 8000.0, in 1000.0..=20_000.0;
        /// Optical depth of the haze or dust, straight up from sea level.
        haze: f64 = 0.04, in 0.0..=2.0;
        /// The climb over which the haze thins by a factor of e.
        haze_height_m: f64 = 2400.0, in 500.0..=20_000.0;
        /// The share of each colour that the haze scatters rather than absorbs.
        haze_color: Colour = Colour::rgb(0xfcfcfc);
        /// How much the air veils ground seen from high above: 1 is physical, and less is as in maps.
        veil: f64 = 0.35, in 0.0..=1.0;
        /// Ozone, which keeps twilight blue; 1 is Earth's.
        ozone: f64 = 1.0, in 0.0..=8.0;
    }

    #[derive(Copy)]
    struct Sea {
        /// Draws water up to the radius; `auto` does unless a file covers a planet of another size than Earth.
        enabled: Toggle;
        /// The colour of deep water.
        color: Colour = Colour::rgb(0x08203a);
        /// The depth at which the bed has all but vanished.
        clarity_m: f64 = 22.0, in 0.1..=200.0;
        /// The steepness of the waves; 0 is a mirror.
        waves: f64 = 1.0, in 0.0..=2.0;
        /// Waves with height and foam, and rivers that flow; off, water has still ripples.
        moving: bool = true;
    }
}

impl Material {
    pub fn images(&self) -> [&Path; 3] {
        [&self.albedo_map, &self.normal_map, &self.roughness_map]
    }

    fn of(dry: u32, wet: u32, roughness: f64) -> Self {
        let [dry_color, wet_color] = [dry, wet].map(Colour::rgb);
        Self { dry_color, wet_color, roughness, ..Self::default() }
    }
}

impl Materials {
    /// A bit each for rock and for scree, if the scene gives it no colour of its own.
    pub fn left_to_the_rock(&self) -> u32 {
        let (usual, colours) = (Self::default(), |of: &Material| (of.dry_color, of.wet_color));
        let is_left = |own: &Material, usual| {
            colours(own) == colours(usual) && own.albedo_map.as_os_str().is_empty()
        };
        u32::from(is_left(&self.rock, &usual.rock))
            | u32::from(is_left(&self.scree, &usual.scree)) << 1
    }

    /// The materials, in the shaders' order.
    pub fn all(&self) -> [&Material; 7] {
        [&self.rock, &self.scree, &self.soil, &self.grass, &self.sand, &self.snow, &self.road]
    }
}
