//! A vertical cut through the terrain, down its slope: the base's profile, and each technique's.
//!
//! Rock comes into the plane from either side, so each profile is cut from a strip of mesh that is
//! as wide as the displacement reaches.

use crate::export::area::{Area, GridWindow};
use crate::terrain::Detail;
use crate::terrain::patch_of;
use crate::{Place, Planet, Result, Technique};
use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// Cells along the cut.
const CELLS: i32 = 400;

/// Points are metres along the cut from its middle, uphill, and metres of altitude.
pub struct Section {
    pub base: Profile,
    /// A profile for each of [`Technique::ALL`].
    pub techniques: Vec<Profile>,
    /// Sea level in the middle, and the direction of the cut, in the planet's axes.
    origin: DVec3,
    along: DVec3,
}

pub struct Profile {
    /// Each has the rock on its right.
    pub lines: Vec<Vec<DVec2>>,
    /// The lip of the deepest overhang, and the back of the hollow under it.
    pub overhang: Option<[DVec2; 2]>,
}

impl Section {
    /// `level` is the way to cut if the ground has no slope.
    pub fn through(planet: &Planet, point: DVec3, level: DVec3, width_m: f64) -> Result<Self> {
        let centre = Place::under(point);
        let uphill = uphill(planet, centre)?.unwrap_or_else(|| {
            (centre.axes().transpose() * level).truncate().normalize_or(DVec2::Y)
        });
        let base = cut(planet, centre, uphill, width_m, Detail::Base)?;
        let (mut planet, mut scene) = (planet.clone(), planet.scene().clone());
        let mut techniques = Vec::new();
        for &technique in Technique::ALL {
            scene.settings.displacement.technique = technique;
            planet.set_scene(&scene)?;
            techniques.push(cut(&planet, centre, uphill, width_m, Detail::Spacing)?);
        }
        let (origin, along) =
            (centre.up() * planet.surface().radius_m, centre.axes() * uphill.extend(0.0));
        Ok(Self { base, techniques, origin, along })
    }

    pub fn position(&self, point: DVec2) -> DVec3 {
        self.origin + self.along * point.x + self.origin.normalize() * point.y
    }
}

impl Profile {
    pub fn overhang_m(&self) -> f64 {
        self.overhang.map_or(0.0, |[lip, back]| back.x - lip.x)
    }
}

/// East and north, over about a wall's width.
fn uphill(planet: &Planet, centre: Place) -> Result<Option<DVec2>> {
    let patch =
        patch_of(&planet.terrain, centre, 8, 8.0 * planet.surface().cliff_scale, Detail::Base)?;
    let middle_m = patch.positions()[40].length();
    let moment =
        |at: &DVec3| (centre.axes().transpose() * at).truncate() * (at.length() - middle_m);
    Ok(Some(patch.positions().iter().map(moment).sum::<DVec2>())
        .filter(|sum| sum.length() > 1.0)
        .map(DVec2::normalize))
}

fn cut(
    planet: &Planet,
    centre: Place,
    uphill: DVec2,
    width_m: f64,
    detail: Detail,
) -> Result<Profile> {
    let spacing_m = width_m.min(0.5 * planet.surface().radius_m) / f64::from(CELLS);
    let reach_m = if detail == Detail::Base {
        0.0
    } else {
        planet.surface().edits.carry_m(planet.surface().reach_m)
    };
    let margin = ((reach_m / spacing_m).ceil() as i32).clamp(1, CELLS / 2);
    // An odd count of rows, so that the plane passes between two of them.
    let mut area =
        Area::patch(planet, centre, IVec2::new(CELLS + 2 * margin, 2 * margin + 1), spacing_m)?;
    area.along = uphill;
    let positions = area.sample(planet, area.whole(), detail, None)?.positions;
    let lift = DVec2::Y * area.origin_m;
    let is_shown = |point: &DVec2| point.x.abs() <= width_m / 2.0;
    let mut lines = Vec::new();
    for line in slice(area.whole(), &positions) {
        let parts = line.split(|point| !is_shown(point)).filter(|part| part.len() > 1);
        lines.extend(parts.map(|part| part.iter().map(|point| point + lift).collect::<Vec<_>>()));
    }
    let overhang = lines
        .iter()
        .filter_map(|line| deepest_overhang(line))
        .max_by(|a, b| (a[1].x - a[0].x).total_cmp(&(b[1].x - b[0].x)));
    Ok(Profile { lines, overhang })
}

/// Where a grid's triangles cross y = 0, as x and z, joined into lines.
fn slice(grid: GridWindow, positions: &[Vec3]) -> Vec<Vec<DVec2>> {
    let is_left = |index: u32| positions[index as usize].y > 0.0;
    // Each edge is named from left to right. A line enters a triangle by one, and leaves by another.
    let mut next = FxHashMap::default();
    for [a, b, c] in grid.each_cell().flat_map(|cell| grid.triangles(cell)) {
        let crossing = |from_left| {
            [[a, b], [b, c], [c, a]]
                .into_iter()
                .find(|&[from, to]| is_left(from) == from_left && is_left(to) != from_left)
        };
        if let (Some(entry), Some([right, left])) = (crossing(true), crossing(false)) {
            next.insert(entry, [left, right]);
        }
    }
    let point = |edge: [u32; 2]| {
        let [left, right] = edge.map(|index| positions[index as usize]);
        left.lerp(right, left.y / (left.y - right.y)).xz().as_dvec2()
    };
    // Open lines first, from their starts; what is left is loops.
    let entered: rustc_hash::FxHashSet<_> = next.values().copied().collect();
    let mut starts: Vec<_> = next.keys().copied().collect();
    starts.sort_by_key(|edge| (entered.contains(edge), *edge));
    let line = |start| {
        std::iter::successors(Some(start), |edge| next.remove(edge)).map(point).collect::<Vec<_>>()
    };
    starts.into_iter().map(line).filter(|line| line.len() > 1).collect()
}

/// The farthest that a line doubles back: as its two ends, the lesser in x first.
fn deepest_overhang(line: &[DVec2]) -> Option<[DVec2; 2]> {
    let (mut back, mut deepest) = (*line.first()?, [DVec2::ZERO; 2]);
    for &point in line {
        back = if point.x > back.x { point } else { back };
        if back.x - point.x > deepest[1].x - deepest[0].x {
            deepest = [point, back];
        }
    }
    (deepest[1].x > deepest[0].x).then_some(deepest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wall;

    #[test]
    fn profiles_lie_on_the_surfaces_that_queries_find_and_only_sideways_ones_overhang() {
        let (planet, target) = (wall::planet(crate::gpu::test_gpu(), ""), wall::target());
        let section = Section::through(&planet, target.up(), DVec3::X, 200.0).unwrap();
        let depths_m: Vec<_> = section.techniques.iter().map(Profile::overhang_m).collect();
        assert!(
            section.base.overhang_m() == 0.0
                && depths_m[0] < 0.01
                && depths_m[1..].iter().all(|&m| m > 1.0),
            "{depths_m:?}"
        );
        let base = &section.base.lines[0];
        assert!(base[0].x < -99.0 && base[base.len() - 1].y > base[0].y + 100.0);

        let profile = &section.techniques[3];
        let [lip, back] = profile.overhang.unwrap();
        let middle = lip.midpoint(back);
        let hits_m = planet.crossings(&[Place::under(section.position(middle))]).unwrap().concat();
        assert!(hits_m.len() >= 3 && lip.y > back.y, "{hits_m:?}");
        for altitude_m in hits_m {
            let hit = DVec2::new(middle.x, altitude_m);
            let from_segment_m = |ends: &[DVec2]| {
                let (along, to_hit) = (ends[1] - ends[0], hit - ends[0]);
                to_hit
                    .distance(along * (to_hit.dot(along) / along.length_squared()).clamp(0.0, 1.0))
            };
            let gap_m = profile
                .lines
                .iter()
                .flat_map(|line| line.windows(2))
                .map(from_segment_m)
                .fold(f64::MAX, f64::min);
            assert!(gap_m < 1.0, "{gap_m}");
        }
    }
}
