//! Checks of every shader that need no GPU.

mod translation;

use crate::gpu::Declarations;
use crate::gpu::source::SHADERS;
use naga::valid::{Capabilities, ModuleInfo};
use naga::{AddressSpace, Module};

use std::sync::LazyLock;

/// wgpu offers its 64-bit atomics only on some adapters, and on Direct3D only with DXC.
const COMPUTE_RASTERISER: &str = "render/raster_compute.wgsl";

/// Each file's path and text.
fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = SHADERS.dirs().flat_map(|folder| folder.files());
    all.map(|file| (file.path().to_str().unwrap(), file.contents_utf8().unwrap()))
}

/// A file with entry points.
struct Pass {
    path: &'static str,
    declarations: Declarations,
    module: Module,
    info: ModuleInfo,
}

/// Every pass but one is valid with no optional feature.
static PASSES: LazyLock<Vec<Pass>> = LazyLock::new(|| {
    let has_entry =
        |(_, text): &(_, &str)| ["@compute", "@vertex"].iter().any(|stage| text.contains(stage));
    let pass = |(path, _): (&'static str, _)| {
        let declarations = match path {
            _ if path.starts_with("terrain/") => crate::terrain::shared::declarations(),
            _ if path.starts_with("sprite/") => crate::sprite::shared::declarations(),
            _ if path.starts_with("props/") => crate::render::props::shared::declarations(),
            "render/billboards.wgsl" => crate::render::billboards::declarations(),
            _ => crate::render::shared::declarations(),
        };
        // `pack2x16float` is core WGSL, though naga lists it apart.
        let mut capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
        capabilities.set(
            Capabilities::SHADER_INT64 | Capabilities::SHADER_INT64_ATOMIC_MIN_MAX,
            path == COMPUTE_RASTERISER,
        );
        let source = declarations.source(path).unwrap();
        let (module, info) =
            source.parse(capabilities).unwrap_or_else(|fault| panic!("{}", source.error(fault)));
        Pass { path, declarations, module, info }
    };
    files().filter(has_entry).map(pass).collect()
});

#[test]
fn shared_structs_have_one_layout_in_rust_and_wgsl() {
    for Pass { declarations, module, .. } in PASSES.iter() {
        for layout in &declarations.structs {
            let mut types = module.types.iter().map(|(_, ty)| ty);
            let found = types.find(|ty| ty.name.as_deref() == Some(layout.name)).unwrap();
            let naga::TypeInner::Struct { members, span } = &found.inner else {
                panic!("{found:?}")
            };
            let offsets: Vec<_> = members.iter().map(|member| member.offset as usize).collect();
            let expected: Vec<_> = layout.fields.iter().map(|field| field.2).collect();
            assert_eq!((offsets, *span as usize), (expected, layout.size), "{}", layout.name);
        }
    }
}

#[test]
fn every_shader_file_is_a_pass_or_is_imported() {
    for (path, _) in files().filter(|(path, _)| PASSES.iter().all(|pass| pass.path != *path)) {
        assert!(files().any(|(_, text)| text.contains(&format!("#import {path}"))), "{path}");
    }
}

/// WebGPU promises eight. Generating terrain leaves room for what a new landform may need.
#[test]
fn no_entry_point_needs_more_storage_buffers_than_every_adapter_has() {
    for Pass { path, module, info, .. } in PASSES.iter() {
        for (index, entry) in module.entry_points.iter().enumerate() {
            let is_used = |&(handle, global): &(
                naga::Handle<naga::GlobalVariable>,
                &naga::GlobalVariable,
            )| {
                matches!(global.space, AddressSpace::Storage { .. })
                    && !info.get_entry_point(index)[handle].is_empty()
            };
            let count = module.global_variables.iter().filter(is_used).count();
            assert!(
                count <= if path.starts_with("terrain/") { 7 } else { 8 },
                "{} has {count}",
                entry.name
            );
        }
    }
}

#[test]
fn no_two_noise_fields_take_one_number_from_the_table_of_seeds() {
    let (_, table) = files().find(|file| file.0 == "planet/seeds.wgsl").unwrap();
    let mut taken = std::collections::BTreeSet::new();
    for (name, value) in table.lines().filter_map(|line| line.split_once(" = ")) {
        let (first, last) = value.split_once("u;").unwrap_or((value, ""));
        // The rest are given as another's number.
        let Ok(first) = first.parse::<u32>() else { continue };
        let last = last.strip_prefix(" // to ").map_or(first, |last| last.parse().unwrap());
        assert!((first..=last).all(|seed| seed <= 100 && taken.insert(seed)), "{name}");
    }
    assert!(taken.len() >= 32);
}

#[test]
fn terrain_sprites_and_billboards_call_the_same_displacement_functions() {
    for name in ["texel_displacement", "noise_offset_m"] {
        let homes: Vec<_> = files()
            .filter(|(_, text)| text.contains(&format!("fn {name}(")))
            .map(|file| file.0)
            .collect();
        assert_eq!(homes, ["common/displace.wgsl"]);
        for path in
            ["terrain/generate.wgsl", "sprite/displace_frames.wgsl", "render/billboards.wgsl"]
        {
            let mut module = PASSES.iter().find(|pass| pass.path == path).unwrap().module.clone();
            // Leaves only what the entry points reach.
            naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
            assert!(
                module.functions.iter().any(|(_, f)| f.name.as_deref() == Some(name)),
                "{name} in {path}"
            );
        }
    }
}
