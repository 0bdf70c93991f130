//! The atmosphere's shaders against a plain integration in f64.

use crate::gpu::{test_gpu, test_kernel};
use crate::render::shared;
use crate::scene::Atmosphere;
use crate::{Place, Planet, RenderOptions, Renderer, Scene, View};
use glam::{DVec2, DVec3, Vec4};

/// Each case is an altitude, the ray's rise and the sun's, in one vertical plane.
const SHADER: &str = "#import lighting/atmosphere.wgsl
var<storage, read_write> cases: array<array<vec4f, 3>>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
    let c = cases[id.x][0];
    let cosine = c.y * c.z + sqrt((1.0 - c.y * c.y) * (1.0 - c.z * c.z));
    let passage = through_atmosphere(Ray(c.x, c.y, c.z, cosine), NO_TERRAIN_M, 16.0);
    cases[id.x] = array(vec4f(transmittance(c.x, c.y), 0.0), vec4f(passage.transmittance, 0.0), vec4f(passage.once, 0.0));
}";

struct Reference {
    atmosphere: Atmosphere,
    radius_m: f64,
}

impl Reference {
    /// Scattering by gas, and extinction by haze and by everything.
    fn medium(&self, at: DVec2) -> (DVec3, f64, DVec3) {
        let (atmosphere, height_m) = (self.atmosphere, at.length() - self.radius_m);
        let gas = DVec3::new(5.802e-6, 13.558e-6, 33.1e-6)
            * atmosphere.density
            * (-height_m / atmosphere.scale_height_m).exp();
        let haze = atmosphere.haze / atmosphere.haze_height_m
            * (-height_m.max(0.0) / atmosphere.haze_height_m).exp();
        let layer =
            (1.0 - (height_m * 8000.0 / atmosphere.scale_height_m - 25e3).abs() / 15e3).max(0.0);
        (gas, haze, gas + haze + DVec3::new(2.3e-6, 1.88e-6, 0.085e-6) * atmosphere.ozone * layer)
    }

    /// Points along a ray until it is out of the air.
    fn steps(&self, from: DVec2, along: DVec2, step_m: f64) -> impl Iterator<Item = DVec2> {
        let points = (0..).map(move |n| from + along * step_m * (f64::from(n) + 0.5));
        points.take_while(move |at| at.dot(along) < 0.0 || at.length() < self.radius_m + 130e3)
    }

    fn transmittance(&self, from: DVec2, along: DVec2, step_m: f64) -> DVec3 {
        (-self.steps(from, along, step_m).map(|at| self.medium(at).2).sum::<DVec3>() * step_m).exp()
    }

    fn single_scattering(&self, from: DVec2, along: DVec2, sun: DVec2) -> DVec3 {
        let (cosine, albedo) = (along.dot(sun), self.atmosphere.haze_color.linear().as_dvec3());
        let g = 0.86 - 0.18 * albedo;
        let rayleigh = 3.0 / (16.0 * std::f64::consts::PI) * (1.0 + cosine * cosine);
        let mie = 2.0 * rayleigh * (1.0 - g * g)
            / ((2.0 + g * g) * (1.0 + g * g - 2.0 * g * cosine).powf(1.5));
        let (step_m, mut depth, mut sum) =
            (300.0 / along.y.abs().max(0.1), DVec3::ZERO, DVec3::ZERO);
        for at in self.steps(from, along, step_m) {
            let (gas, haze, extinction) = self.medium(at);
            let light =
                self.transmittance(at, sun, 500.0) * (-depth - extinction * step_m / 2.0).exp();
            sum += light * (gas * rayleigh + albedo * haze * mie) * step_m;
            depth += extinction * step_m;
        }
        sum
    }
}

fn on_gpu(scene: &Scene, cases: &[DVec3]) -> Vec<[DVec3; 3]> {
    let gpu = test_gpu();
    let mut renderer =
        Renderer::new(gpu, RenderOptions { size: [1, 1], ..Default::default() }).unwrap();
    let view = View::new(Place::new(0.0, 0.0).unwrap(), 3e7, 0.0, 90.0);
    renderer.draw_still(&Planet::new(gpu, scene).unwrap(), &view).unwrap();

    let buffer = gpu.buffer::<[Vec4; 3]>("", cases.len(), wgpu::BufferUsages::STORAGE);
    gpu.write(
        &buffer,
        &cases.iter().map(|case| [case.as_vec3().extend(0.0); 3]).collect::<Vec<_>>(),
    );
    let (kernel, own) =
        (test_kernel(&shared::declarations(), SHADER), [("cases", buffer.binding())]);
    let bindings: [&[_]; 3] =
        [&own, &renderer.passes.shade.luts.bindings(), &renderer.targets.bindings()];
    kernel.submit(&[], &bindings, [cases.len() as u32, 1, 1]).unwrap();
    let results = gpu.read_buffer::<[Vec4; 3]>(&buffer, cases.len()).unwrap();
    results.iter().map(|all| all.map(|v| v.truncate().as_dvec3())).collect()
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn transmittance_and_sky_light_match_an_f64_integration_from_below_the_datum_to_space() {
    let mut cases = Vec::new();
    for altitude_m in [-7000.0, -400.0, 0.0, 2.0, 900.0, 6000.0, 30_000.0] {
        cases.extend(
            [0.0, 0.004, 0.03, 0.15, 0.5, 1.0].map(|rise| DVec3::new(altitude_m, rise, 0.6)),
        );
        cases.push(DVec3::new(altitude_m, 0.1, 0.05));
    }
    // Under the horizontal from a summit, and through the limb from space.
    cases.extend([DVec3::new(6000.0, -0.03, 0.6), DVec3::new(400e3, -0.325, 0.6)]);

    let mut worst = DVec3::ZERO;
    for preset in ["earth", "mars"] {
        let scene = Scene::open(preset).unwrap();
        let reference =
            Reference { atmosphere: scene.settings.atmosphere, radius_m: scene.radius_m() };
        for (case, [tabled, marched, sky]) in cases.iter().zip(on_gpu(&scene, &cases)) {
            let from = DVec2::Y * (reference.radius_m + case.x);
            let [along, sun] =
                [case.y, case.z].map(|rise| DVec2::new((1.0 - rise * rise).sqrt(), rise));
            let expected = reference.transmittance(from, along, 50.0);
            let expected_sky = reference.single_scattering(from, along, sun);
            let errors = DVec3::new(
                // The table is for points in the air.
                if case.x < 80e3 { (tabled - expected).abs().max_element() } else { 0.0 },
                (marched - expected).abs().max_element(),
                (sky - expected_sky).abs().max_element() / (expected_sky.max_element() + 1e-4),
            );
            assert!(errors.cmplt(DVec3::new(0.003, 0.01, 0.05)).all(), "{preset} {case}: {errors}");
            worst = worst.max(errors);
        }
    }
    println!("table, march, sky: {worst:.4}");
}
