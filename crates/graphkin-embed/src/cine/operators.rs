//! The proximity matrix `S` and the modularity matrix `B`, applied without being formed.

use graphkin_graph::Graph;
use graphkin_linalg::{Csr, RowMatrix, check_size};

use crate::Result;

/// `S X` for `S = (T + T²) / 2`.
pub(super) fn proximity(edges: &Csr<f32>, x: &RowMatrix<f32>) -> Result<RowMatrix<f32>> {
    let degrees = edges.row_sums();
    let step = edges.map(|from, _, weight| weight / degrees[from]);
    let mut once = step.multiply(x)?;
    once.combine(&step.multiply(&once)?, |once, twice| 0.5 * (once + twice));
    Ok(once)
}

/// `B = A - d dᵀ / 2m`, with `A` scaled to a mean degree of 1.
pub(super) struct Modularity {
    edges: Csr<f32>,
    degrees: RowMatrix<f32>,
}

impl Modularity {
    pub fn new(edges: &Csr<f32>) -> Self {
        let scale = (edges.rows() as f64 / edges.values().iter().copied().map(f64::from).sum::<f64>()) as f32;
        let edges = edges.map(|_, _, weight| scale * weight);
        Self {
            degrees: RowMatrix::from_rows(edges.rows(), 1, |node, out| {
                out[0] = edges.row_values(node).iter().sum()
            }),
            edges,
        }
    }

    pub fn apply(&self, h: &RowMatrix<f32>) -> Result<RowMatrix<f32>> {
        let (volumes, mut image) =
            (self.degrees.transpose_multiply(h)?, RowMatrix::zeros(h.rows(), h.columns()));
        self.edges.multiply_then(h.values(), h.columns(), image.values_mut(), |node, out| {
            let share = self.degrees.values()[node] / h.rows() as f32;
            out.iter_mut().zip(volumes.values()).for_each(|(out, volume)| *out -= share * volume);
        })?;
        Ok(image)
    }
}

/// Newman's modularity of a partition, given as each node's community in the order of the graph's ids.
/// Direction is ignored, and a graph without edges has 0.
///
/// # Errors
///
/// If there is not a community for each node.
pub fn modularity(graph: &Graph, communities: &[u32]) -> Result<f64> {
    check_size("the number of memberships", communities.len(), graph.node_count())?;
    let (mut volumes, mut inside) = (std::collections::BTreeMap::<u32, f64>::new(), 0.0);
    for (from, to, weight) in graph.symmetric_weights().triplets() {
        *volumes.entry(communities[from as usize]).or_default() += f64::from(weight);
        inside +=
            if communities[from as usize] == communities[to as usize] { f64::from(weight) } else { 0.0 };
    }
    let total = volumes.values().sum::<f64>().max(f64::MIN_POSITIVE);
    Ok(inside / total - volumes.values().map(|volume| (volume / total).powi(2)).sum::<f64>())
}
