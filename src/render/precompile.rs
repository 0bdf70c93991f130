//! Compiling a still's pipelines while its view is searched for. A `Renderer` starts on them only with its first frame.

use super::RenderOptions;
use super::passes::Passes;
use crate::gpu::Precompiler;
use crate::{Planet, Result};

/// They go on compiling for as long as the result is kept.
pub fn precompile_still(planet: &Planet, options: &RenderOptions) -> Result<Precompiler> {
    if options.is_lit() {
        crate::textures::prepare_detail_textures();
    }
    let (surface, passes) = (planet.surface(), Passes::new(planet.gpu())?);
    let (mut precompiler, mut all) = (Precompiler::default(), planet.terrain.variants());
    all.extend(passes.variants((surface, options), surface.is_marked(), false));
    precompiler.start(all);
    Ok(precompiler)
}
