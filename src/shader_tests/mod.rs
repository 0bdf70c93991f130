//! Checks of every shader that need no GPU.

mod translation;

use crate::gpu::shader::{FILES, Shared};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use std::collections::BTreeSet;

fn passes() -> impl Iterator<Item = (&'static str, Shared, naga::Module)> {
    FILES.iter().filter(|(path, _)| path.starts_with("passes/")).map(|&(path, text)| {
        let shared = match path {
            "passes/lattice.wgsl" | "passes/generate.wgsl" | "passes/store.wgsl" => {
                crate::terrain::shared::declarations()
            }
            "passes/sprite.wgsl" => crate::sprite::shared::declarations(),
            "passes/billboards.wgsl" => crate::render::billboards::declarations(),
            _ => crate::render::shared::declarations(),
        };
        let wgsl = shared.assemble(text).unwrap();
        let module = naga::front::wgsl::parse_str(&wgsl);
        (
            path,
            shared,
            module.unwrap_or_else(|error| panic!("{path}: {}", error.emit_to_string(&wgsl))),
        )
    })
}

#[test]
fn only_the_compute_rasteriser_needs_an_optional_feature() {
    for (path, _, module) in passes() {
        let mut capabilities = Capabilities::default();
        if path == "passes/raster_compute.wgsl" {
            capabilities |= Capabilities::SHADER_INT64 | Capabilities::SHADER_INT64_ATOMIC_MIN_MAX;
        }
        let outcome = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
        assert!(outcome.is_ok(), "{path}: {outcome:?}");
    }
}

#[test]
fn shared_structs_have_one_layout_in_rust_and_wgsl() {
    for (_, shared, module) in passes() {
        for layout in &shared.structs {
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
fn every_shader_file_is_embedded_and_used() {
    let entries = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let on_disk: BTreeSet<_> = entries(root.clone()).flat_map(entries).collect();
    assert_eq!(on_disk, FILES.iter().map(|(path, _)| root.join(path)).collect());
    for (path, _) in FILES.iter().filter(|(path, _)| !path.starts_with("passes/")) {
        assert!(FILES.iter().any(|(_, text)| text.contains(&format!("#import {path}"))), "{path}");
    }
}

#[test]
fn terrain_sprites_and_billboards_call_the_same_displacement_functions() {
    let users = ["passes/generate.wgsl", "passes/sprite.wgsl", "passes/billboards.wgsl"];
    for name in ["texel_displacement", "noise_offset_m"] {
        let homes: Vec<_> = FILES
            .iter()
            .filter(|(_, text)| text.contains(&format!("fn {name}(")))
            .map(|file| file.0)
            .collect();
        assert_eq!(homes, ["lib/displace.wgsl"]);
        for (path, _, mut module) in passes().filter(|(path, ..)| users.contains(path)) {
            // Leaves only what the entry points reach.
            naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
            assert!(
                module.functions.iter().any(|(_, f)| f.name.as_deref() == Some(name)),
                "{name} in {path}"
            );
        }
    }
}
