//! Regions, drawn cliffs, roads and strokes.

mod brushes;
mod cliffs;
mod files;
mod folds;
mod reach;
mod regions;
mod roads;

use crate::support::*;
use overhang::glam::{DVec2, DVec3};
use overhang::{Patch, Place, Planet, Scene};

/// A perfect sphere with no sea, of one rock.
const FLAT: &str = "terrain.drainage.enabled=false sea.enabled=false rock.type=sandstone";

/// Metres east and north of a place.
#[derive(Clone, Copy)]
struct Chart(Place);

impl Chart {
    fn ordinary() -> Self {
        Self(place(36.1, -112.2))
    }

    fn place(self, [east, north]: [f64; 2]) -> Place {
        Place::under(self.0.axes() * DVec3::new(east, north, EARTH_RADIUS_M))
    }

    /// As `LAT, LON`.
    fn numbers(self, at: [f64; 2]) -> String {
        format!("{:.12}, {:.12}", self.place(at).lat_deg(), self.place(at).lon_deg())
    }

    fn path(self, points: &[[f64; 2]]) -> String {
        format!(
            "[{}]",
            Vec::from_iter(points.iter().map(|&at| format!("[{}]", self.numbers(at)))).join(", ")
        )
    }

    /// East, north and altitude.
    fn of(self, position: DVec3) -> DVec3 {
        let local = self.0.axes().transpose() * position;
        (local.truncate() * EARTH_RADIUS_M / local.z).extend(position.length() - EARTH_RADIUS_M)
    }

    fn heights_m(self, planet: &Planet, points: &[[f64; 2]]) -> Vec<Vec<f64>> {
        planet.crossings(&Vec::from_iter(points.iter().map(|&at| self.place(at)))).unwrap()
    }

    /// Each vertex of a patch around the middle: where its base is, and where it went.
    fn vertices(self, patch: &Patch, spacing_m: f64) -> Vec<(DVec2, DVec3)> {
        let (side, middle) = (patch.side(), (patch.side() - 1) as f64 / 2.0);
        let base = |index: usize| {
            (DVec2::new((index % side) as f64, (index / side) as f64) - middle) * spacing_m
        };
        patch
            .positions()
            .iter()
            .enumerate()
            .map(|(index, &at)| (base(index), self.of(at)))
            .collect()
    }
}

fn flat(settings: &str) -> Scene {
    scene(&format!("{SPHERE} {FLAT} {settings}"))
}

fn edited(mut scene: Scene, edits: &str) -> Planet {
    scene.add_edits(edits).unwrap();
    let mut planet = planet("");
    planet.set_scene(&scene).unwrap();
    planet
}

/// Triangles that pass through another.
fn folds(chart: Chart, patch: &Patch) -> usize {
    let face = |corners: [usize; 3]| corners.map(|index| chart.of(patch.positions()[index]));
    crate::levels::checks::crossings(&Vec::from_iter(patch.triangles().map(face)))
}

/// One of each kind, all within 130 m of the middle but for the cliff, which is 12 m high and reaches 160 m.
fn one_of_each(chart: Chart, ground_m: f64) -> String {
    let dab = |at| format!("[{}, {ground_m}, 180, 40]", chart.numbers(at));
    let stroke = |(brush, north_m): (&str, f64)| {
        let dabs = [-30.0, -25.0, -20.0].map(|east_m| dab([east_m, north_m])).join(", ");
        format!("[[stroke]]\nbrush = '{brush}'\nradius_m = 12\nrock = 'basalt'\ndabs = [{dabs}]\n")
    };
    let brushes =
        ["raise", "lower", "smooth", "flatten", "push", "carve", "strength", "rock", "plants"];
    let strokes: String =
        brushes.into_iter().zip((0..).map(|n| f64::from(n) * 9.0 - 50.0)).map(stroke).collect();
    format!(
        "[[region]]\nat = [{}]\nradius_m = 30\nfeather_m = 25\nraise_m = 14\nrock = 'breccia'\nstrength = 1.5\n\
         [[region]]\noutline = {}\nfeather_m = 15\nflatten = 1\n\
         [[cliff]]\npath = {}\nheight_m = 12\noverhang_m = 4\n\
         [[road]]\npath = {}\n{strokes}",
        chart.numbers([40.0, -40.0]),
        chart.path(&[[-70.0, 30.0], [-40.0, 30.0], [-50.0, 60.0]]),
        chart.path(&[[-35.0, 3.0], [0.0, 0.0], [35.0, 8.0]]),
        chart.path(&[[-20.0, -12.0], [10.0, -6.0], [20.0, -15.0]]),
    )
}
