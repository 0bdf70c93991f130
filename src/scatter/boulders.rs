//! Where boulders lie: on the debris under walls and around craters, in river beds, and here and there.

use super::lattice::Stratum;
use super::prop::Prop;
use super::sites::PropSite;
use crate::drainage::{fade, noise};
use crate::scene::Kind;
use crate::terrain::{Surface, ground_attributes};

/// For each stratum: the share of its sites that have one in a full field and on any ground, and the least and greatest width.
const IN_A_FIELD: [f32; 3] = [0.14, 0.24, 0.3];
const ANYWHERE: [f32; 3] = [0.0005, 0.002, 0.012];
const WIDTHS_M: [[f32; 2]; 3] = [[1.5, 7.0], [0.4, 1.5], [0.7, 2.2]];
pub(super) const GREATEST_SIZE: f32 = WIDTHS_M[0][1];
/// Debris makes a field over this range, and fields come and go over this distance.
const FIELD_DEBRIS: [f32; 2] = [0.1, 0.6];
const FIELD_M: f64 = 45.0;
/// Wind leaves dry ground strewn with pebbles: up to this share of a field's, in drifts of this width, under this
/// range of moisture. Hollows under this range of convexity hold sand instead, as do beaches under this range of altitude.
const PAVEMENT: f32 = 0.7;
const PAVEMENT_M: f64 = 5.0;
const PAVED_MOISTURE: [f32; 2] = [0.35, 0.55];
const PAVED_CONVEXITY: [f32; 2] = [0.2, 0.4];
const BEACH_M: [f32; 2] = [1.0, 4.0];
/// They roll off ground whose slope has a cosine under this: 44 to 36 degrees.
const REPOSE_COSINE: [f32; 2] = [0.72, 0.81];
/// A river's bed fades in and out over these depths of water.
const BANK_M: [f32; 2] = [-0.8, -0.2];
const DEEP_M: [f32; 2] = [1.0, 3.0];
/// A river on the level carries none: the sine of its bed's slope.
const RAPIDS_SINE: [f32; 2] = [0.02, 0.12];

/// It takes the site's next random numbers.
pub fn boulder_at(surface: &Surface, stratum: Stratum, site: &mut PropSite) -> Option<Prop> {
    let (settings, chance) = (surface.scene.settings.boulders, site.random.share());
    let (index, density) = (stratum as usize, settings.density as f32);
    if !settings.enabled || chance >= (IN_A_FIELD[index] + ANYWHERE[index]) * density {
        return None;
    }
    let level = site.normal.dot(site.position.normalize()) as f32;
    let depth_m = site.water_depth_m / surface.cliff_scale as f32;
    let rapids = fade(RAPIDS_SINE, (1.0 - level * level).max(0.0).sqrt());
    let bed = f32::from(site.is_inland) * fade(BANK_M, depth_m) * rapids;
    let patch = noise(surface.params.seed, site.position / (FIELD_M * surface.cliff_scale));
    let field = fade(FIELD_DEBRIS, debris(site)).max(0.6 * bed) * fade([-1.0, 1.2], patch);
    let field = if stratum == Stratum::Herbs { field.max(pavement(surface, site)) } else { field };
    let share = (IN_A_FIELD[index] * field + ANYWHERE[index] * fade([0.0, 1.0], patch) * 3.0)
        * fade(REPOSE_COSINE, level)
        * (1.0 - fade(DEEP_M, depth_m));
    if chance >= share * density {
        return None;
    }
    // Small ones are many, as in all broken rock.
    let ([least, most], mut random) = (WIDTHS_M[index], site.random);
    let size = least * (most / least).powf(random.share().powf(2.5));
    let kind = match stratum {
        Stratum::Herbs => Kind::Pebbles,
        _ if depth_m > BANK_M[0] => Kind::RiverBoulder,
        _ => Kind::Boulder,
    };
    Some(Prop::at(surface, site, kind, [size, 0.0], &mut random))
}

fn pavement(surface: &Surface, site: &PropSite) -> f32 {
    let [moisture, convexity, ..] = ground_attributes(site.attributes);
    let dry =
        1.0 - fade(PAVED_MOISTURE, moisture + surface.scene.settings.materials.moisture as f32);
    let from_sea_level_m = (site.position.length() - surface.radius_m).abs() / surface.cliff_scale;
    let drift = noise(surface.params.seed, site.position / (PAVEMENT_M * surface.cliff_scale));
    PAVEMENT
        * dry
        * fade(PAVED_CONVEXITY, convexity)
        * fade(BEACH_M, from_sea_level_m as f32)
        * fade([-1.2, 1.5], drift)
}

/// On a wall its place holds its runoff instead.
fn debris(site: &PropSite) -> f32 {
    ground_attributes(site.attributes)[2] * (1.0 - site.mask)
}
