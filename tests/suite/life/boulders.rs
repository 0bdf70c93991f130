use super::*;
use overhang::Ray;

#[test]
fn boulders_gather_on_debris_and_rays_meet_them_but_verticals_do_not() {
    let files = Files::new();
    files.write(
        "scene.toml",
        "version = 2\nplants.enabled = false\nterrain.drainage.enabled = false\n",
    );
    let planet = planet(&format!("{NOISE} boulders.enabled=true"));
    let foot = planet.view_target(overhang::NamedView::Cliff).unwrap();
    let under_wall = instances(&files, foot, 200.0, "");
    let on_plain = instances(&wall_files(), plain(), 200.0, "boulders.enabled=true");
    assert!(
        under_wall.len() > 4 * on_plain.len() && !on_plain.is_empty(),
        "{} and {}",
        under_wall.len(),
        on_plain.len()
    );

    let large = under_wall.iter().filter(|one| one.scale > 2.0).take(if is_wide() { 8 } else { 2 });
    assert!(large.clone().count() >= 2);
    for boulder in large {
        let (up, ground_m) =
            (boulder.position.normalize(), boulder.position.length() - EARTH_RADIUS_M);
        let hits_m = &planet.crossings(&[Place::under(up)]).unwrap()[0];
        assert!(hits_m.iter().any(|m| (m - ground_m).abs() < 0.05), "{ground_m}: {hits_m:?}");
        let down = Ray { origin: boulder.position + up * 2.0 * boulder.height_m, direction: -up };
        let hit = planet.cast_rays(&[down]).unwrap()[0].unwrap();
        let over_m = hit.position.distance(boulder.position);
        assert!(
            over_m > 0.5 * boulder.height_m && hit.normal.dot(up) > 0.0,
            "{boulder:?}: {hit:?}"
        );
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn pebbles_strew_dry_ground_more_than_damp_ground_and_never_snow() {
    let mut renderer = colour_renderer([96, 96]);
    let mut strewn = |climate: &str| {
        let [bare, stony] = ["false", "true"].map(|enabled| {
            let planet = wall(&format!("{climate} boulders.enabled={enabled} boulders.density=2"));
            picture(&mut renderer, &planet, &from_above(&planet, plain(), 3.0))
        });
        share_changed(&bare, &stony)
    };
    let dry = strewn("materials.moisture=-0.5");
    let damp = strewn("materials.moisture=0.7");
    let snow = strewn("materials.moisture=-0.5 materials.snow_line_m=-2000");
    assert!(dry > 0.01 && dry > 2.0 * damp && snow == 0.0, "{dry}, {damp} and {snow}");
}
