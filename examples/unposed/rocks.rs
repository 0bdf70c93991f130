//! A row for each kind of rock on one wall: in clay, and then in colour from ever nearer.

use crate::places::Result;
use crate::sheet::Sheet;
use overhang::glam::DVec3;
use overhang::image::RgbaImage;
use overhang::{Layer, NamedView, Planet, Ray, View};

const TYPES: [&str; 5] = ["sandstone", "limestone", "granite", "basalt", "breccia"];
const SHOTS: [(Layer, f64); 4] =
    [(Layer::Clay, 200.0), (Layer::Color, 200.0), (Layer::Color, 20.0), (Layer::Color, 2.0)];

/// `options` are a picture's width, and then the types.
pub fn sheet(scene: &str, seed: u32, options: &[&str]) -> Result<RgbaImage> {
    let width: u32 = options.first().unwrap_or(&"480").parse()?;
    let types = options.get(1..).filter(|given| !given.is_empty()).unwrap_or(&TYPES);
    let (mut sheet, mut planet) =
        Sheet::new((scene, seed), [width, width * 2 / 3], [SHOTS.len(), types.len()])?;
    let mut scene = planet.scene().clone();

    let cliff = wall_view(&mut planet)?;
    for (row, rock) in types.iter().enumerate() {
        scene.set("rock.type", rock)?;
        planet.set_scene(&scene)?;
        let target = sunlit_point(&planet, &cliff)?;
        for (column, (layer, distance_m)) in SHOTS.into_iter().enumerate() {
            let mut view = cliff;
            view.eye = target - cliff.forward * distance_m;
            sheet.draw([column, row], &planet, &view, layer)?;
        }
    }
    Ok(sheet.pictures)
}

/// The first point of rock that is in the sun, on a spiral out from the middle of a view.
fn sunlit_point(planet: &Planet, view: &View) -> Result<DVec3> {
    for step in (0..60).map(f64::from) {
        let (sin, cos) = (2.4 * step).sin_cos();
        let aside = 2.5 * step.sqrt() * (cos * view.up.cross(view.forward) + sin * view.up);
        let look = Ray { origin: view.eye + aside, direction: view.forward };
        let hit = planet.cast_rays(&[look])?[0].filter(|hit| hit.normal.dot(view.sun) > 0.4);
        let Some(hit) = hit else { continue };
        let to_sun = Ray { origin: hit.position + 0.2 * hit.normal, direction: view.sun };
        if planet.cast_rays(&[to_sun])?[0].is_none() {
            return Ok(hit.position);
        }
    }
    Err("the wall is in shadow".into())
}

/// A view of the base surface's steep ground, from a little to one side and under a raking sun.
fn wall_view(planet: &mut Planet) -> Result<View> {
    let (mut view, target) =
        (planet.view(NamedView::Cliff)?, planet.view_target(NamedView::Cliff)?);
    let mut base = planet.scene().clone();
    base.set("displacement.strength", 0)?;
    planet.set_scene(&base)?;
    let patch = planet.patch(target, 400.0, 10.0)?;
    let (up, facets) =
        (target.up(), patch.triangles().map(|corners| corners.map(|n| patch.positions()[n])));
    let facets: Vec<_> =
        facets.map(|[a, b, c]| (a, (b - a).cross(c - a).reject_from(up))).collect();
    // The middle of the broadest wall that faces one way, and has open air before it.
    let facing = |at: DVec3| {
        facets
            .iter()
            .filter(|other| other.0.distance(at) < 60.0)
            .map(|other| other.1)
            .sum::<DVec3>()
    };
    let mut walls: Vec<_> = facets.iter().map(|&(at, _)| (at, facing(at))).collect();
    walls.sort_by(|a, b| b.1.length().total_cmp(&a.1.length()));
    for (at, outward) in walls.into_iter().step_by(7) {
        let (outward, side) = (outward.normalize(), up.cross(outward.normalize()));
        let away = (outward + 0.45 * side).normalize();
        if planet.cast_rays(&[Ray { origin: at + 15.0 * away, direction: away }])?[0]
            .is_none_or(|hit| hit.distance_m > 300.0)
        {
            (view.eye, view.forward, view.up) = (at + 200.0 * away, -away, up);
            view.sun = (0.7 * outward - side + 0.8 * up).normalize();
            return Ok(view);
        }
    }
    Err("no wall stands in the open".into())
}
