//! What a change of displacement leaves as it was: all ground where the slope mask is zero.

use super::Surface;
use crate::terrain::shared::SurfaceParams;

/// These move ground that the mask leaves out.
const UNMASKED: [&str; 2] = ["PLACED_MAPS", "USER_DISPLACEMENT"];

impl Surface {
    /// Whether the two differ only where the slope mask is on. They must have the same pipeline too,
    /// since another may round differently, and chunks of the two would then crack.
    pub fn has_flats_of(&self, other: &Self) -> bool {
        let moves_flats = |&(name, value): &(&str, u32)| UNMASKED.contains(&name) && value != 0;
        !self.technique_constants.iter().any(moves_flats) && self.flats() == other.flats()
    }

    /// Of two such, whether an unmasked chunk of this level has the very same vertices in both.
    pub fn meshes_flats_as(&self, other: &Self, level: u8) -> bool {
        let spacing_m = self.spacing_m(level);
        self.quantum_log2(spacing_m) == other.quantum_log2(spacing_m)
            && self.is_displaced_at(spacing_m) == other.is_displaced_at(spacing_m)
    }

    fn flats(&self) -> Self {
        let params = SurfaceParams {
            layers: Default::default(),
            guard_steps: 0,
            guide_reach_m: 0.0,
            sprite_map_size_m: 0.0,
            ..self.params
        };
        Self { params, reach_m: 0.0, longest_wavelength_m: 0.0, ..self.clone() }
    }
}
