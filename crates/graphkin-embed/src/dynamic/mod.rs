//! Vectors for networks that change, in one coordinate frame over time.

mod model;
mod rnne;
mod storage;
mod triad;

use graphkin_graph::{Embedding, Snapshots};
use graphkin_linalg::Observer;
pub use model::DynamicModel;
pub use rnne::Rnne;
pub use triad::DynamicTriad;

use crate::Result;

/// A method that gives each node a vector at each step.
///
/// # Example
///
/// ```
/// use graphkin_embed::{DynamicEmbedder, DynamicTriad};
/// use graphkin_graph::{Graph, Snapshots};
/// use graphkin_linalg::Silent;
///
/// let monday = Graph::from_edges([("ann", "bob"), ("bob", "cy"), ("dee", "eve")])?;
/// let tuesday = Graph::from_edges([("ann", "cy"), ("dee", "fay")])?;
/// let fit = DynamicTriad::default().fit(&Snapshots::new([monday]), &Silent)?;
/// let mut model = fit.model.ok_or("both built-in methods have a model")?;
/// model.update(&tuesday, &Silent)?;
/// assert_eq!(model.current().ids().len(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait DynamicEmbedder: Send + Sync {
    /// A short name, such as `"triad"`.
    fn name(&self) -> &str;

    /// Learns from `snapshots`.
    ///
    /// # Errors
    ///
    /// If a parameter is out of range, there are no edges, training diverges, or the observer cancels.
    fn fit(&self, snapshots: &Snapshots, observer: &dyn Observer) -> Result<DynamicFit>;
}

/// What a [`DynamicEmbedder`] learns.
#[derive(Debug, Clone)]
pub struct DynamicFit {
    /// For each step, the vectors of the nodes that are present in it.
    pub steps: Vec<Embedding>,
    /// The model to save and update. Both built-in methods have one.
    pub model: Option<DynamicModel>,
}
