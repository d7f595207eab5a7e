//! A vector for each node.

use graphkin_linalg::{RowMatrix, TopK, check_size, dot, vectorized};
use nalgebra::{DMatrixView, Dyn};

use crate::{Error, Ids, Interner, NodeId, Report, Result};

/// A finite `f32` vector for each of some ids.
///
/// # Example
///
/// ```
/// use graphkin_graph::Embedding;
/// use nalgebra::dmatrix;
///
/// let vectors = Embedding::new(["up", "right", "steep"], (&dmatrix![0.0, 1.0; 1.0, 0.0; 1.0, 3.0]).into())?;
/// assert_eq!(vectors.get("right"), Some(&[1.0, 0.0][..]));
/// assert_eq!(vectors.nearest("up", 1)?[0].0, "steep");
/// # Ok::<(), graphkin_graph::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding {
    ids: Ids,
    vectors: RowMatrix<f32>,
    report: Report,
}

impl Embedding {
    /// Row `i` of `vectors` for the node `ids[i]`. The rows are then put in the order of [`Ids`].
    ///
    /// # Errors
    ///
    /// If there are not as many ids as rows, an id is repeated, or a value is not finite.
    pub fn new(ids: impl IntoIterator<Item: NodeId>, vectors: RowMatrix<f32>) -> Result<Self> {
        let (mut interner, mut count) = (Interner::default(), 0);
        for id in ids {
            if interner.intern(&id.as_id()) as usize != count {
                return Err(Error::RepeatedId(id.as_id().into()));
            }
            count += 1;
        }
        check_size("the number of vectors", vectors.rows(), count)?;
        let (ids, places) = interner.finish()?;
        let vectors = if places.is_sorted() {
            vectors
        } else {
            vectors.select_rows(&graphkin_linalg::inverse_permutation(&places))
        };
        if let Some(row) = vectors
            .map_rows(|row| row.iter().all(|value| value.is_finite()))
            .iter()
            .position(|finite| !finite)
        {
            return Err(Error::Vector(ids.name(row as u32).into()));
        }
        Ok(Self { ids, vectors, report: Report::default() })
    }

    /// This embedding with the report of the run that made it.
    pub fn with_report(self, report: Report) -> Self {
        Self { report, ..self }
    }

    /// How the run that made it ended, and what it ignored.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The ids, in the order of the rows.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The vectors' width.
    pub fn dim(&self) -> usize {
        self.vectors.columns()
    }

    /// One node's vector.
    pub fn get(&self, id: impl NodeId) -> Option<&[f32]> {
        Some(self.vectors.row(self.ids.index(id)? as usize))
    }

    /// Each id with its vector.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &[f32])> {
        self.ids.iter().enumerate().map(|(row, id)| (id, self.vectors.row(row)))
    }

    /// All vectors, a row each.
    pub fn rows(&self) -> &RowMatrix<f32> {
        &self.vectors
    }

    /// The same as a nalgebra view, without a copy.
    pub fn matrix(&self) -> DMatrixView<'_, f32, Dyn, Dyn> {
        DMatrixView::from_slice_with_strides(self.vectors.values(), self.ids.len(), self.dim(), self.dim(), 1)
    }

    /// The `k` other nodes of highest cosine similarity to `id`, most similar first. The search is exact.
    ///
    /// # Errors
    ///
    /// If there is no such node.
    pub fn nearest(&self, id: impl NodeId, k: usize) -> Result<Vec<(&str, f32)>> {
        let node = self.ids.index(&id).ok_or_else(|| Error::UnknownId(id.as_id().into()))?;
        let query = self.vectors.row(node as usize);
        let (mut similarities, mut best) = (self.vectors.map_rows(|row| cosine(query, row)), TopK::new(k));
        similarities[node as usize] = f32::NAN;
        best.offer_all(0, &similarities);
        Ok(best.drain().map(|(other, similarity)| (self.ids.name(other), similarity)).collect())
    }
}

/// The cosine similarity of two vectors, or 0 if either is zero.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    vectorized(
        #[inline(always)]
        || dot(a, b) / (dot(a, a).sqrt() * dot(b, b).sqrt()).max(f32::MIN_POSITIVE),
    )
}
