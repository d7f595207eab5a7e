//! Network embedding: a vector for each node.
//!
//! # Example
//!
//! ```
//! use graphkin_embed::{Diffusion, Embedder};
//! use graphkin_graph::generate::small_world;
//!
//! let ring = small_world(200, 3, 0.0, 1)?;
//! let vectors = Diffusion::default().dim(32).embed(&ring)?;
//! assert!(ring.neighbours(17).any(|id| id == vectors.nearest(17, 1).unwrap()[0].0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cine;
mod diffusion;
mod dynamic;
mod embedder;
mod error;
mod inputs;
pub mod methods;

pub use cine::{Cine, CineFit, CineOutput, modularity};
pub use diffusion::Diffusion;
pub use dynamic::{DynamicEmbedder, DynamicFit, DynamicModel, DynamicTriad, Rnne};
pub use embedder::Embedder;
pub use error::{Error, Result};
