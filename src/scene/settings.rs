//! The tables of a scene, and the settings of its displacement.

use super::declare::{Visitor, Walk, settings};
use super::edits::StrokesFile;
use super::entries::{Billboards, SpriteMap};
use super::files::{Map, Protect, Shader, TrainedModel};
use super::landforms::Landforms;
use super::life::{Boulders, Clouds, Plants};
use super::look::{Atmosphere, Light, Materials, Projection, Sea, Sun};
use super::rock::Rocks;
use super::viewpoints::Camera;
use crate::names::choice;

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
    /// Where vector displacement comes from.
    pub enum VectorSource: "vector source" {
        /// The built-in rock map.
        #[default]
        Map = "map",
        /// Three-component noise.
        Noise = "noise",
    }
}

choice! {
    /// Where a displacement distance comes from.
    pub enum ScalarSource: "source" {
        /// The shapes of the rock that `rock.type` names.
        #[default]
        Rock = "rock",
        /// Fractal noise.
        Noise = "noise",
    }
}

settings! {
    struct Settings {
        planet: Globe;
        terrain: Landforms;
        displacement: Displacement;
        rock: Rocks;
        protect: Protect;
        shader: Shader;
        strokes: StrokesFile;
        noise: Noise;
        materials: Materials;
        sun: Sun;
        light: Light;
        atmosphere: Atmosphere;
        sea: Sea;
        plants: Plants;
        boulders: Boulders;
        clouds: Clouds;
        billboards: Billboards;
        camera: Camera;
    }

    #[derive(Copy)]
    struct Globe {
        /// Radius of the sea-level sphere.
        radius_m: f64 = 6_371_000.0, in 100.0..=100_000_000.0;
        /// Picks the planet: the same seed gives the same terrain.
        seed: u32 = 1, in 0..=u32::MAX;
    }

    struct Displacement {
        /// How the base surface is displaced.
        technique: Technique;
        /// Multiplies all displacement; 0 is the base surface.
        strength: f64 = 1.0, in 0.0..=8.0;
        /// Moves in small steps that follow the terrain, so that rock does not pass through itself.
        fold_guard: bool = true;
        /// Under the fold guard, how far the built-in vector and separate-axis fields may slide rock along a wall, which folds it.
        sliding: f64 = 0.0, in 0.0..=1.0;
        /// Gives walls of 4 to 50 m relief of their own size; off, all get that of the largest, or none.
        small_walls: bool = true;
        /// How noise and maps are laid on the terrain; `uv` stretches them down walls.
        projection: Projection;
        /// Where the vertical technique's distance comes from.
        vertical_source: ScalarSource = ScalarSource::Noise;
        /// Where the surface-aligned technique's distance comes from.
        surface_aligned_source: ScalarSource;
        /// Where the vector technique's field comes from.
        vector_source: VectorSource;
        sprite_map: SpriteMap;
        model: TrainedModel;
        mask: Mask;
        vertical: DisplacementLayer = DisplacementLayer { wavelength_m: 70.0, strata: 1.0, ledges: 0.5, ..DisplacementLayer::default() };
        separate_axis: SeparateAxis;
        vector: DisplacementLayer = DisplacementLayer { octaves: 8, ..DisplacementLayer::default() };
        surface_aligned: DisplacementLayer = DisplacementLayer { seed: 2, strata: 3.0, roughness: 0.45, ..DisplacementLayer::default() };
    }

    #[derive(Copy)]
    struct Mask {
        /// Displaces steep ground only.
        enabled: bool = true;
        /// Ground gentler than this does not move.
        start_deg: f64 = 39.0, in 0.0..=90.0;
        /// Ground steeper than this moves fully.
        full_deg: f64 = 58.0, in 0.0..=90.0;
    }

    struct SeparateAxis {
        x: DisplacementLayer = DisplacementLayer::one_of_three_axes(34);
        y: DisplacementLayer = DisplacementLayer::one_of_three_axes(35);
        z: DisplacementLayer = DisplacementLayer::one_of_three_axes(36);
    }

    struct DisplacementLayer {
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
        map: Map;
    }

    struct Noise {
        /// Takes noise from wrapped integer coordinates; off is plain f32, which breaks up close.
        tiling: bool = true;
        /// Distance at which displacement and bump noise repeat.
        tile_m: u32 = 8192, in 16..=262_144;
    }
}

impl DisplacementLayer {
    /// Three of these at right angles move the surface as far as one default layer does.
    fn one_of_three_axes(seed: u32) -> Self {
        let whole = Self::default();
        let amplitude_m = (whole.amplitude_m / 3_f64.sqrt() * 10.0).round() / 10.0;
        Self { amplitude_m, seed, roughness: 0.44, ..whole }
    }
}

impl Settings {
    /// Whether the undisplaced ground is the same under both, given the same files.
    pub fn shapes_ground_as(&self, other: &Self) -> bool {
        (self.planet, &self.terrain, &self.noise) == (other.planet, &other.terrain, &other.noise)
            && (self.sea.enabled, &self.protect) == (other.sea.enabled, &other.protect)
    }
}

impl Displacement {
    /// Whether the chosen technique reads the rock field.
    pub fn is_from_rock(&self) -> bool {
        match self.technique {
            Technique::Vertical => self.vertical_source == ScalarSource::Rock,
            Technique::SurfaceAligned => self.surface_aligned_source == ScalarSource::Rock,
            Technique::SeparateAxis | Technique::Vector => false,
        }
    }

    /// The layers that the chosen technique uses.
    pub fn layers(&self) -> Vec<&DisplacementLayer> {
        self.layers_of(self.technique)
    }

    /// The techniques that have a map on one of their layers.
    pub fn mapped_techniques(&self) -> Vec<Technique> {
        let is_mapped =
            |&one: &Technique| self.layers_of(one).iter().any(|layer| layer.map.is_named());
        Technique::ALL.iter().copied().filter(is_mapped).collect()
    }

    fn layers_of(&self, technique: Technique) -> Vec<&DisplacementLayer> {
        let SeparateAxis { x, y, z } = &self.separate_axis;
        match technique {
            Technique::Vertical => vec![&self.vertical],
            Technique::SeparateAxis => vec![x, y, z],
            Technique::Vector => vec![&self.vector],
            Technique::SurfaceAligned => vec![&self.surface_aligned],
        }
    }
}
