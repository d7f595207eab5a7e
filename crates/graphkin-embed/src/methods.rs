//! The built-in embedders by name, for front ends and benchmarks.

use graphkin_linalg::unknown_name;

use crate::{Cine, Diffusion, DynamicEmbedder, DynamicTriad, Embedder, Result, Rnne};

/// The names that [`embedder`] knows. The first is the default.
pub const EMBEDDERS: &[&str] = &["diffusion", "cine", "tadw"];

/// The names that [`dynamic_embedder`] knows. The first is the default.
pub const DYNAMIC_EMBEDDERS: &[&str] = &["triad", "rnne"];

/// The static embedder of that name, with default parameters but for the width.
///
/// # Errors
///
/// If the name is not in [`EMBEDDERS`].
pub fn embedder(name: &str, dim: usize, seed: u64) -> Result<Box<dyn Embedder>> {
    Ok(match name {
        "diffusion" => Box::new(Diffusion::default().dim(dim).seed(seed)),
        "cine" => Box::new(Cine::default().dim(dim).seed(seed)),
        "tadw" => Box::new(Cine::tadw().dim(dim).seed(seed)),
        _ => return Err(unknown_name("method", name, EMBEDDERS).into()),
    })
}

/// The dynamic embedder of that name, with default parameters but for those given.
///
/// # Errors
///
/// If the name is not in [`DYNAMIC_EMBEDDERS`].
pub fn dynamic_embedder(
    name: &str,
    dim: Option<usize>,
    epochs: Option<usize>,
    seed: u64,
) -> Result<Box<dyn DynamicEmbedder>> {
    let (triad, rnne) = (DynamicTriad::default().seed(seed), Rnne::default().seed(seed));
    Ok(match name {
        "triad" => Box::new(
            epochs.into_iter().fold(dim.into_iter().fold(triad, DynamicTriad::dim), DynamicTriad::epochs),
        ),
        "rnne" => Box::new(epochs.into_iter().fold(dim.into_iter().fold(rnne, Rnne::dim), Rnne::epochs)),
        _ => return Err(unknown_name("method", name, DYNAMIC_EMBEDDERS).into()),
    })
}
