//! Every setting of a scene.

use super::declare::{Visitor, Walk, choice, settings};
use super::entries::{Billboards, SpriteMap};

choice! {
    /// How the base surface is displaced.
    pub enum Technique: "technique" {
        /// Up and down only: a heightfield, which cannot overhang.
        Vertical = "vertical",
        /// Three independent scalar layers, one along each of the planet's axes.
        SeparateAxis = "separate-axis",
        /// One three-component field: a prebaked map, or noise.
        Vector = "vector",
        /// One scalar layer, along the base surface's own normal.
        #[default]
        SurfaceAligned = "surface-aligned",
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

choice! {
    /// Where vector displacement comes from.
    pub enum VectorSource: "vector source" {
        /// The built-in rock map.
        #[default]
        Map = "map",
        /// Three-component noise.
        Noise = "noise",
    }
}

settings! {
    struct Settings {
        planet: Globe;
        terrain: Terrain;
        displacement: Displacement;
        noise: Noise;
        materials: Materials;
        sea: Sea;
        billboards: Billboards;
    }

    #[derive(Copy)]
    struct Globe {
        /// Radius of the sea-level sphere.
        radius_m: f64 = 6_371_000.0, in 100.0..=100_000_000.0;
        /// Picks the planet: the same seed gives the same terrain.
        seed: u32 = 1, in 0..=u32::MAX;
    }

    struct Terrain {
        /// Multiplies all procedural height; 0 is a perfect sphere.
        relief: f64 = 1.0, in 0.0..=4.0;
        /// Procedural detail on top of elevation files; 0 is the file alone.
        detail: f64 = 1.0, in 0.0..=4.0;
        continents: Continents;
        mountains: Mountains;
        hills: Hills;
        cliffs: Cliffs;
        bumps: Bumps;
    }

    struct Continents {
        /// Depth of the ocean floor; inland plateaus rise to a fifth of it.
        depth_m: f64 = 4000.0, in 0.0..=10_000.0;
        /// Roughly the share of the planet that is land.
        land: f64 = 0.42, in 0.0..=1.0;
    }

    struct Mountains {
        /// Height of the tallest ranges above their foot.
        height_m: f64 = 4600.0, in 0.0..=10_000.0;
        /// Distance between main ridges.
        wavelength_m: f64 = 26_000.0, in 1000.0..=100_000.0;
    }

    struct Hills {
        /// Amplitude of the first octave of plain fractal noise over the whole planet.
        height_m: f64 = 70.0, in 0.0..=5000.0;
        /// Wavelength of that octave.
        wavelength_m: f64 = 9000.0, in 100.0..=100_000.0;
    }

    struct Cliffs {
        /// Height of one wall, without the talus at its foot.
        height_m: f64 = 165.0, in 0.0..=500.0;
        /// Slope of a wall before displacement.
        slope_deg: f64 = 78.0, in 45.0..=80.0;
        /// Distance between mesas.
        wavelength_m: f64 = 3400.0, in 1000.0..=8000.0;
    }

    struct Bumps {
        /// Amplitude of the small unevenness of all ground.
        height_m: f64 = 0.35, in 0.0..=4.0;
    }

    struct Displacement {
        /// How the base surface is displaced.
        technique: Technique;
        /// Multiplies all displacement; 0 is the base surface.
        strength: f64 = 1.0, in 0.0..=8.0;
        /// Moves in small steps that follow the terrain, so that rock does not pass through itself.
        fold_guard: bool = true;
        /// How noise and maps are laid on the terrain; `uv` stretches them down walls.
        projection: Projection;
        /// Where the vector technique's field comes from.
        vector_source: VectorSource;
        sprite_map: SpriteMap;
        mask: Mask;
        vertical: Layer = Layer { wavelength_m: 70.0, strata: 1.0, ledges: 0.5, ..Layer::default() };
        separate_axis: SeparateAxis;
        vector: Layer = Layer { octaves: 8, ..Layer::default() };
        surface_aligned: Layer = Layer { seed: 5, ..Layer::default() };
    }

    #[derive(Copy)]
    struct Mask {
        /// Displaces steep ground only.
        enabled: bool = true;
        /// Ground gentler than this does not move.
        start_deg: f64 = 32.0, in 0.0..=90.0;
        /// Ground steeper than this moves fully.
        full_deg: f64 = 56.0, in 0.0..=90.0;
    }

    #[derive(Copy)]
    struct SeparateAxis {
        x: Layer = Layer::one_of_three_axes(34);
        y: Layer = Layer::one_of_three_axes(35);
        z: Layer = Layer::one_of_three_axes(36);
    }

    #[derive(Copy)]
    struct Layer {
        /// About the greatest displacement; the RMS is a third of it.
        amplitude_m: f64 = 29.0, in 0.0..=200.0;
        /// Width of the largest features.
        wavelength_m: f64 = 130.0, in 1.0..=2000.0;
        /// Number of ever finer copies, each half the size of the last; the map comes in fours.
        octaves: u32 = 9, in 1..=14;
        /// Amplitude of each octave over the one before.
        roughness: f64 = 0.4, in 0.0..=0.8;
        /// Flattens features into beds by altitude: how many times wider than tall they are.
        strata: f64 = 3.4, in 1.0..=8.0;
        /// Breaks noise into flat faces with sharp steps between; 0 is smooth.
        ledges: f64 = 0.9, in 0.0..=1.0;
        /// Picks another pattern for this layer.
        seed: u32 = 0, in 0..=u32::MAX;
    }

    struct Noise {
        /// Takes noise from wrapped integer coordinates; off is plain f32, which breaks up close.
        tiling: bool = true;
        /// Distance at which displacement and bump noise repeat.
        tile_m: u32 = 8192, in 16..=262_144;
    }

    struct Materials {
        /// How textures are laid on the terrain; `uv` stretches them down walls.
        projection: Projection;
    }

    struct Sea {
        /// Draws water up to the planet's radius.
        enabled: bool = true;
    }
}

impl Layer {
    /// Three of these at right angles move the surface as far as one default layer does.
    fn one_of_three_axes(seed: u32) -> Self {
        let whole = Self::default();
        let amplitude_m = (whole.amplitude_m / 3_f64.sqrt() * 10.0).round() / 10.0;
        Self { amplitude_m, seed, roughness: 0.44, ..whole }
    }
}

impl Displacement {
    /// The layers that the chosen technique uses.
    pub fn layers(&self) -> Vec<Layer> {
        let SeparateAxis { x, y, z } = self.separate_axis;
        match self.technique {
            Technique::Vertical => vec![self.vertical],
            Technique::SeparateAxis => vec![x, y, z],
            Technique::Vector => vec![self.vector],
            Technique::SurfaceAligned => vec![self.surface_aligned],
        }
    }
}
