//! A row for each kind of rock on one wall: in clay, and then in colour from ever nearer.

use crate::places::Result;
use overhang::glam::DVec3;
use overhang::image::{RgbaImage, imageops};
use overhang::{Gpu, Hit, Layer, NamedView, Planet, Ray, RenderOptions, Renderer, Scene, View};

const TYPES: [&str; 5] = ["sandstone", "limestone", "granite", "basalt", "breccia"];
const SHOTS: [(Layer, f64); 4] =
    [(Layer::Clay, 200.0), (Layer::Color, 200.0), (Layer::Color, 20.0), (Layer::Color, 2.0)];
/// Rays along each side of the picture, in search of a wall.
const RAYS: u32 = 12;

/// `options` are a picture's width, and then the types.
pub fn sheet(scene: &str, seed: u32, options: &[&str]) -> Result<RgbaImage> {
    let width: u32 = options.first().unwrap_or(&"480").parse()?;
    let types = options.get(1..).filter(|given| !given.is_empty()).unwrap_or(&TYPES);
    let mut scene = Scene::open(scene)?;
    scene.set("planet.seed", seed)?;
    scene.set("billboards.enabled", false)?;
    let gpu = Gpu::new()?;
    let mut planet = Planet::new(&gpu, &scene)?;
    let (height, mut options) = (width * 2 / 3, RenderOptions::default());
    options.size = [width, height];
    let mut renderer = Renderer::new(&gpu, options)?;

    let mut cliff = planet.view(NamedView::Cliff)?;
    let mut base = scene.clone();
    base.set("displacement.strength", 0)?;
    planet.set_scene(&base)?;
    let (toward, outward) = wall_in_view(&planet, &cliff)?;
    // From the side, which shows relief, and from the one that the eye is on, which is open.
    let (up, side) =
        (cliff.eye.normalize(), -toward.reject_from(outward).normalize_or(cliff.up.cross(outward)));
    (cliff.forward, cliff.sun) =
        (toward, (0.6 * outward + side.reject_from(up).normalize() + 0.8 * up).normalize());
    let mut sheet = RgbaImage::new(width * SHOTS.len() as u32, height * types.len() as u32);
    for (row, rock) in (0..).zip(types) {
        scene.set("rock.type", rock)?;
        planet.set_scene(&scene)?;
        let hit = planet.cast_rays(&[Ray { origin: cliff.eye, direction: toward }])?[0]
            .ok_or("the wall has gone")?;
        for (column, (layer, distance_m)) in (0..).zip(SHOTS) {
            let mut view = cliff;
            view.eye = hit.position - toward * distance_m;
            options.layer = layer;
            renderer.set_options(options)?;
            renderer.draw_still(&planet, &view)?;
            let picture =
                RgbaImage::from_raw(width, height, renderer.read_picture()?).ok_or("no picture")?;
            imageops::replace(
                &mut sheet,
                &picture,
                column * i64::from(width),
                row * i64::from(height),
            );
        }
    }
    Ok(sheet)
}

/// The direction and the normal of steep ground in the middle of a wall that faces the eye.
fn wall_in_view(planet: &Planet, view: &View) -> Result<(DVec3, DVec3)> {
    let through = |n: u32| {
        view.direction_through([n % RAYS, n / RAYS].map(|at| f64::from(at) + 0.5), [RAYS; 2])
    };
    let rays: Vec<_> =
        (0..RAYS * RAYS).map(|n| Ray { origin: view.eye, direction: through(n) }).collect();
    let is_steep = |hit: &Hit| hit.normal.dot(hit.position.normalize()) < 0.45;
    let hits: Vec<_> =
        planet.cast_rays(&rays)?.into_iter().map(|hit| hit.filter(is_steep)).collect();
    let walls = rays.iter().zip(&hits).filter_map(|(ray, hit)| {
        let hit = hit.as_ref()?;
        let near = hits
            .iter()
            .flatten()
            .filter(|other| other.position.distance(hit.position) < 60.0)
            .count();
        let facing = (-hit.normal.dot(ray.direction)).min(0.8);
        Some((
            facing * facing * (near as f64).sqrt() * hit.distance_m.min(200.0),
            ray.direction,
            hit.normal,
        ))
    });
    let (_, toward, outward) =
        walls.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or("no wall is in view")?;
    Ok((toward, outward))
}
