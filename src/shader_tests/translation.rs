//! Every pipeline in the languages of Metal and Direct3D 12, with each override at each of its values.
//!
//! With `OVERHANG_HLSL_DIR` set, the HLSL is also written there, for `scripts/check-hlsl` to compile.

use super::{COMPUTE_RASTERISER, PASSES, Pass};
use crate::scene::Projection;
use crate::{Layer, Technique};
use naga::back::{PipelineConstants, hlsl, msl, pipeline_constants};
use naga::valid::ModuleInfo;
use naga::{Module, ShaderStage};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// The values that an override is given, with the one that brings in most code last.
fn values_of(name: &str) -> Vec<u32> {
    let all = |count: usize| (0..count as u32).collect();
    match name {
        "TECHNIQUE" => all(Technique::ALL.len()),
        "DISPLACEMENT_PROJECTION" => (0..Projection::ALL.len() as u32).rev().collect(),
        "LAYER" => (Layer::Wireframe as u32..Layer::ALL.len() as u32).collect(),
        "MODEL_CHANNELS" => vec![0, 3, 1],
        "SOURCE" => all(3),
        "TARGET" => vec![2, 1, 0],
        "LIT_STEPS" => vec![28],
        "MOST_STEPS" => vec![110],
        "MOST_TAPS" => vec![1, 2, 3],
        "DIRECTIONS" => vec![2, 4],
        "STEPS" => vec![10, 16],
        "VERTEX_GROUP_SIZE" => vec![64],
        "OCTAVES" => vec![24],
        _ => vec![0, 1],
    }
}

/// The defaults; everything on; and everything on but for one override, at each of its other values.
fn settings(module: &Module) -> Vec<(String, PipelineConstants)> {
    let names: Vec<_> = module.overrides.iter().filter_map(|(_, one)| one.name.clone()).collect();
    let last = |name: &String| (name.clone(), values_of(name).pop().unwrap().into());
    let all_on: PipelineConstants = names.iter().map(last).collect();
    let mut all = vec![
        ("default".to_owned(), PipelineConstants::default()),
        ("all".to_owned(), all_on.clone()),
    ];
    for (name, value) in
        names.iter().flat_map(|name| values_of(name).into_iter().map(move |value| (name, value)))
    {
        let mut constants = all_on.clone();
        constants.insert(name.clone(), value.into());
        all.push((format!("{name}_{value}"), constants));
    }
    all
}

fn to_metal(path: &str, module: &Module, info: &ModuleInfo) {
    let options = msl::Options {
        lang_version: if path == COMPUTE_RASTERISER { (2, 4) } else { (2, 1) },
        ..Default::default()
    };
    let (_, written) = msl::write_string(module, info, &options, &Default::default())
        .unwrap_or_else(|cause| panic!("{path}: {cause}"));
    assert!(
        written.entry_point_names.iter().all(Result::is_ok),
        "{path}: {:?}",
        written.entry_point_names
    );
}

/// As wgpu has it written, under a line that names its entry point and profile.
fn to_hlsl(
    path: &str,
    module: &Module,
    info: &ModuleInfo,
    shader_model: hlsl::ShaderModel,
) -> String {
    let options = hlsl::Options {
        shader_model,
        force_loop_bounding: false,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let (pipeline, mut text) = (Default::default(), String::new());
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None);
    let entry = written
        .unwrap_or_else(|cause| panic!("{path}: {cause}"))
        .entry_point_names
        .remove(0)
        .unwrap();
    let stage = match module.entry_points[0].stage {
        ShaderStage::Vertex => "vs",
        ShaderStage::Fragment => "ps",
        _ => "cs",
    };
    format!("// {entry} {stage}_{}\n{text}", shader_model.to_str())
}

#[test]
fn every_pipeline_translates_for_metal_and_direct3d_under_every_override() {
    let folder = std::env::var_os("OVERHANG_HLSL_DIR").map(std::path::PathBuf::from);
    let translate = |&Pass { path, ref module, ref info, .. }: &Pass| {
        let mut distinct = BTreeSet::new();
        for (entry, (label, mut constants)) in module
            .entry_points
            .iter()
            .flat_map(|entry| settings(module).into_iter().map(move |one| (entry, one)))
        {
            if module.overrides.iter().any(|(_, one)| one.name.as_deref() == Some("EDITED")) {
                constants.insert("EDITED".to_owned(), (entry.name == "generate_edited").into());
            }
            let wanted = Some((entry.stage, entry.name.as_str()));
            let (module, info) =
                pipeline_constants::process_overrides(module, info, wanted, &constants).unwrap();
            to_metal(path, &module, &info);
            for (compiler, model) in
                [("dxc", hlsl::ShaderModel::V6_6), ("fxc", hlsl::ShaderModel::V5_1)]
            {
                let hlsl = (compiler == "dxc" || path != COMPUTE_RASTERISER)
                    .then(|| to_hlsl(path, &module, &info, model));
                if let Some(hlsl) = hlsl.filter(|hlsl| distinct.insert(hlsl.clone()))
                    && let Some(folder) = &folder
                {
                    let pass = path.rsplit('/').next().unwrap().trim_end_matches(".wgsl");
                    std::fs::write(
                        folder.join(format!("{pass}-{}-{label}.{compiler}", entry.name)),
                        hlsl,
                    )
                    .unwrap();
                }
            }
        }
        distinct.len()
    };
    assert!(PASSES.par_iter().map(translate).sum::<usize>() > 150);
}
