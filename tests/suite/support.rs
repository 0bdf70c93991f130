pub use crate::matrix::*;
pub use crate::wall;
use overhang::glam::DVec3;
use overhang::{Gpu, Layer, Place, Planet, Raster, Ray, RenderOptions, Renderer, Scene, View};
use std::sync::LazyLock;

pub const EARTH_RADIUS_M: f64 = 6_371_000.0;
/// The settings of a perfect sphere.
pub const SPHERE: &str = "terrain.relief=0 terrain.mountains.share=0 terrain.canyons.share=0 \
    terrain.cliffs.mesa_share=0 terrain.cliffs.coast_share=0";
/// The setting for landforms of noise, in place of land that drains.
pub const NOISE: &str = "terrain.drainage.enabled=false";
/// The settings of plants, boulders, clouds and waves.
pub const LIFE: &str =
    "plants.enabled=true boulders.enabled=true clouds.enabled=true sea.moving=true";
pub const RASTERS: [Raster; 2] = [Raster::Compute, Raster::Hardware];

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().expect("the tests need an adapter"));

/// The default scene, with `key=value` settings separated by spaces. It lacks [`LIFE`], which takes seconds
/// to grow, and would hide the ground from a test of it.
pub fn scene(settings: &str) -> Scene {
    wall::with_settings(Scene::default(), &format!("{} {settings}", LIFE.replace("true", "false")))
}

/// Those with the default terrain share its named views, since the search for them takes seconds.
pub fn planet(settings: &str) -> Planet {
    static DEFAULT: LazyLock<Planet> = LazyLock::new(|| Planet::new(&GPU, &scene("")).unwrap());
    with_scene(&DEFAULT, &scene(settings))
}

pub fn wall(settings: &str) -> Planet {
    static WALL: LazyLock<Planet> = LazyLock::new(|| wall::planet(&GPU, ""));
    with_scene(&WALL, &wall::scene(settings))
}

fn with_scene(planet: &Planet, scene: &Scene) -> Planet {
    let mut planet = planet.clone();
    planet.set_scene(scene).unwrap();
    planet
}

/// Draws normals, which is quick and shows every change of shape.
pub fn renderer(size: [u32; 2], change: impl FnOnce(&mut RenderOptions)) -> Renderer {
    let mut options = RenderOptions::default();
    (options.size, options.layer) = (size, Layer::Normals);
    // Left to grow, the cache would double the time of every close-up.
    options.cache_chunks = Some(4096);
    change(&mut options);
    Renderer::new(&GPU, options).unwrap()
}

pub fn change(renderer: &mut Renderer, change: impl FnOnce(&mut RenderOptions)) {
    let mut options = renderer.options();
    change(&mut options);
    renderer.set_options(options).unwrap();
}

pub fn picture(renderer: &mut Renderer, planet: &Planet, view: &View) -> Vec<u8> {
    renderer.draw_still(planet, view).unwrap();
    renderer.read_picture().unwrap()
}

pub fn place(lat_deg: f64, lon_deg: f64) -> Place {
    Place::new(lat_deg, lon_deg).unwrap()
}

/// A corner of the cube, an edge, both poles, and somewhere ordinary.
pub fn awkward_places() -> [Place; 5] {
    let corner = Place::under(DVec3::new(-1.0, 1.0, -1.0));
    [corner, place(12.0, 45.0), place(90.0, 0.0), place(-90.0, 77.0), place(27.3, -104.9)]
}

/// The ray through the centre of each pixel, in rows from the top.
pub fn pixel_rays(view: &View, size: [u32; 2]) -> Vec<Ray> {
    let centres =
        (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y].map(|n| f64::from(n) + 0.5)));
    centres
        .map(|pixel| Ray { origin: view.eye, direction: view.direction_through(pixel, size) })
        .collect()
}

fn middle_hit(planet: &Planet, view: &View) -> overhang::Hit {
    planet.cast_rays(&[Ray { origin: view.eye, direction: view.forward }]).unwrap()[0].unwrap()
}

/// Moves the eye along the view's middle ray, to this far short of the terrain.
pub fn close_to(planet: &Planet, mut view: View, distance_m: f64) -> View {
    view.eye = middle_hit(planet, &view).position - view.forward * distance_m;
    view
}

/// Faces the point in the middle of the view along its normal, from this far away.
pub fn square_on(planet: &Planet, mut view: View, distance_m: f64) -> View {
    let hit = middle_hit(planet, &view);
    (view.eye, view.forward) = (hit.position + hit.normal * distance_m, -hit.normal);
    view
}

pub fn mean_difference(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

/// The point of terrain that each pixel of the last frame shows.
pub fn pixel_points(renderer: &mut Renderer, view: &View) -> Vec<Option<DVec3>> {
    let rays = pixel_rays(view, renderer.options().size).into_iter();
    let point =
        |(ray, m): (Ray, f32)| m.is_finite().then(|| ray.origin + ray.direction * f64::from(m));
    rays.zip(renderer.read_depth().unwrap()).map(point).collect()
}

pub fn colours(picture: &[u8]) -> Vec<DVec3> {
    picture.chunks(4).map(|rgb| DVec3::new(rgb[0].into(), rgb[1].into(), rgb[2].into())).collect()
}

pub fn mean_colour(picture: &[u8]) -> DVec3 {
    colours(picture).iter().sum::<DVec3>() / (picture.len() / 4) as f64
}

/// The view with the sun this high, keeping its bearing.
pub fn with_sun_at(mut view: View, elevation_deg: f64) -> View {
    let (up, (sin, cos)) = (view.eye.normalize(), elevation_deg.to_radians().sin_cos());
    view.sun = view.sun.reject_from(up).normalize() * cos + up * sin;
    view
}
