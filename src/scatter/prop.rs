//! One plant or boulder in its place.

use super::sites::PropSite;
use crate::Place;
use crate::drainage::Random;
use crate::models::{BUILT_IN_MODELS, variant_by_lot};
use crate::scene::Kind;
use crate::terrain::Surface;
use glam::{DQuat, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    pub model: usize,
    /// Of the model's origin, from the planet's centre.
    pub position: DVec3,
    /// From the model's axes to the planet's.
    pub rotation: DQuat,
    pub scale: f32,
}

impl Prop {
    /// Any model of a kind, turned any way. `size` multiplies it, as it would on a planet of full size, and
    /// `shelter` is the share of the ground around that lies under crowns.
    pub fn at(
        surface: &Surface,
        site: &PropSite,
        kind: Kind,
        [size, shelter]: [f32; 2],
        random: &mut Random,
    ) -> Self {
        // How far it follows the ground's tilt, and how far it leans at random.
        let (tilt, lean) = match kind {
            Kind::Conifer => (0.0, 0.025),
            Kind::Pine | Kind::Broadleaf | Kind::Birch => (0.08, 0.05),
            Kind::DeadTree => (0.1, 0.16),
            Kind::DryShrub | Kind::Bush | Kind::Fern => (0.5, 0.1),
            Kind::Grass | Kind::Flowers => (0.8, 0.08),
            Kind::Boulder | Kind::RiverBoulder => (1.0, 0.25),
            Kind::Litter | Kind::Needles | Kind::Log | Kind::Pebbles | Kind::Gravel => (1.0, 0.0),
        };
        let up = site.position.normalize();
        let axis = (up.lerp(site.normal, tilt) + lean * random.vector()).normalize();
        let turn = DQuat::from_rotation_z(std::f64::consts::PI * f64::from(random.signed()));
        let upright = DQuat::from_mat3(&Place::under(up).axes());
        let built_in = variant_by_lot(kind, shelter, random.share());
        let (altitude_m, slope_deg) =
            (site.position.length() - surface.radius_m, site.normal.angle_between(up).to_degrees());
        let own = surface.scene.species.iter().position(|species| {
            f64::from(random.share()) < species.share
                && species.like == kind
                && species.is_found_at(altitude_m, slope_deg)
        });
        Self {
            model: own.map_or(built_in, |index| BUILT_IN_MODELS + index),
            position: site.position,
            rotation: DQuat::from_rotation_arc(up, axis) * upright * turn,
            scale: size * planet_scale(surface),
        }
    }

    /// From its position.
    pub(super) fn reach_m(&self, surface: &Surface) -> f64 {
        (surface.files.models.get(self.model).reach_m() * self.scale).into()
    }

    pub fn triangles(self, surface: &Surface) -> impl Iterator<Item = [DVec3; 3]> {
        let model = surface.files.models.get(self.model);
        let corner = move |index: u32| {
            self.position
                + self.rotation * (model.vertices[index as usize].position * self.scale).as_dvec3()
        };
        model.triangles.iter().map(move |corners| corners.map(corner))
    }
}

/// Props shrink with the lattice on a small planet. On any other, its cell is 4 m.
pub(super) fn planet_scale(surface: &Surface) -> f32 {
    2_f32.powi(surface.ground_cell_log2) / 4.0
}
