//! The trait that every static embedding method implements.

use graphkin_graph::{Embedding, Graph};
use graphkin_linalg::{Observer, Silent, check_parameter, ensure_fits};

use crate::Result;

/// A method that gives each node of a graph a vector.
pub trait Embedder: Send + Sync {
    /// A short name, such as `"cine"`.
    fn name(&self) -> &str;

    /// [`embed`](Self::embed), with progress and cancellation.
    ///
    /// # Errors
    ///
    /// If a parameter is out of range, there is nothing to learn from, or the observer cancels.
    fn embed_observed(&self, graph: &Graph, observer: &dyn Observer) -> Result<Embedding>;

    /// A finite vector for every node, of exactly the width asked for.
    ///
    /// # Errors
    ///
    /// If a parameter is out of range, or there is nothing to learn from.
    fn embed(&self, graph: &Graph) -> Result<Embedding> {
        self.embed_observed(graph, &Silent)
    }
}

/// Checks a width, and that `rows` vectors of it fit in memory.
pub(crate) fn check_dim(dim: usize, rows: usize) -> Result<()> {
    check_parameter("dim", dim, 1..=4096)?;
    Ok(ensure_fits(4.0 * rows as f64 * dim as f64)?)
}
