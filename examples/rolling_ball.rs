//! Rolls a ball under an overhang, with a patch of the planet as a `rapier3d` collider. A
//! heightfield could not hold both the floor and the roof.
//!
//!     cargo run --release --example rolling_ball

use overhang::glam::DVec3;
use overhang::{Gpu, NamedView, Planet, Scene};
use rapier3d::prelude::*;

const BALL_RADIUS_M: f32 = 0.5;
/// The ball starts within this of the patch's middle, so that it cannot roll off the edge.
const FARTHEST_START_M: f32 = 80.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let planet = Planet::new(&Gpu::new()?, &Scene::default())?;
    let place = planet.view_target(NamedView::Cliff)?;
    let patch = planet.patch(place, 300.0, 1.0)?;

    // Physics runs in f32, so it gets axes of its own: east, north and up from the patch's middle.
    let origin = patch.positions()[patch.positions().len() / 2];
    let local = |position: &DVec3| (place.axes().transpose() * (position - origin)).as_vec3();
    let vertices: Vec<Vector> = patch.positions().iter().map(local).collect();
    let triangles: Vec<_> =
        patch.triangles().map(|corners| corners.map(|index| index as u32)).collect();
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, 0.0, -9.81);
    let rock = ColliderBuilder::trimesh_with_flags(
        vertices.clone(),
        triangles.clone(),
        TriMeshFlags::FIX_INTERNAL_EDGES,
    )?;
    world.insert_collider(rock, None);
    world.step();

    let (start, roof_m) =
        sheltered_spot(&world, &vertices, &triangles).ok_or("this cliff has no overhang")?;
    println!("the ball starts under a roof {roof_m:.1} m above it");
    let body =
        RigidBodyBuilder::dynamic().translation(start).angular_damping(1.0).ccd_enabled(true);
    let (ball, _) = world.insert(body, ColliderBuilder::ball(BALL_RADIUS_M));

    let (mut at, mut sheltered_m) = (start, 0.0);
    for step in 1..=480 {
        world.step();
        let before = std::mem::replace(&mut at, world.bodies[ball].translation());
        let floor_m = rock_toward(&world, at, Vector::NEG_Z).ok_or("the ball fell through")?;
        let roof = rock_toward(&world, at, Vector::Z);
        if roof.is_some() && floor_m < 2.0 * BALL_RADIUS_M {
            sheltered_m += at.distance(before);
        }
        if step % 60 == 0 {
            let above = roof.map_or("open sky".to_owned(), |m| format!("rock {m:.1} m up"));
            println!("{} s: {:5.1} m from the start, under {above}", step / 60, at.distance(start));
        }
    }
    println!("it rolled {sheltered_m:.1} m with rock both below and above it");
    if sheltered_m > 2.0 { Ok(()) } else { Err("the ball did not roll under the overhang".into()) }
}

/// The distance to the terrain in a direction.
fn rock_toward(world: &PhysicsWorld, from: Vector, direction: Vector) -> Option<f32> {
    let ray = Ray::new(from, direction);
    world.cast_ray(&ray, 1000.0, false, QueryFilter::only_fixed()).map(|(_, distance_m)| distance_m)
}

/// A place just over a floor that slopes on down, as deep under a roof as there is, and that roof's height.
fn sheltered_spot(
    world: &PhysicsWorld,
    vertices: &[Vector],
    triangles: &[[u32; 3]],
) -> Option<(Vector, f32)> {
    let spot = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|index| vertices[index as usize]);
        let floor = (b - a).cross(c - a).try_normalize().filter(|normal| normal.z > 0.75)?;
        let at = (a + b + c) / 3.0 + floor * 1.2 * BALL_RADIUS_M;
        let roof_m = rock_toward(world, at, Vector::Z).filter(|&m| m > 2.0)?;
        let downhill = floor.with_z(0.0).try_normalize()?;
        let covered = |m: &u8| {
            let ahead = at + downhill * f32::from(*m);
            let drop_m = rock_toward(world, ahead, Vector::NEG_Z).unwrap_or(0.0) - BALL_RADIUS_M;
            (0.4..0.8).contains(&(drop_m / f32::from(*m)))
                && rock_toward(world, ahead, Vector::Z).is_some()
        };
        Some(((1..30).take_while(covered).count(), at, roof_m))
    };
    let spots = triangles
        .iter()
        .filter_map(spot)
        .filter(|spot| spot.1.truncate().abs().max_element() < FARTHEST_START_M);
    spots.max_by_key(|spot| spot.0).map(|(_, at, roof_m)| (at, roof_m))
}
