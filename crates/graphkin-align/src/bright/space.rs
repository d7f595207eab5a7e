//! The vectors of both graphs, and the scores that their distances give.

use graphkin_graph::{Embedding, Graph, NodeId};
use graphkin_linalg::{RowMatrix, l1_distances, quick_exp, vectorized};

use crate::{Problem, Report, Scores};

/// A vector for each node of both graphs, in one space where partners are near in L1 distance.
///
/// A node that nothing is known about has a vector of zeros.
#[derive(Debug, Clone)]
pub struct SharedSpace {
    graphs: [Graph; 2],
    vectors: [RowMatrix<f32>; 2],
    blank_targets: Vec<usize>,
    report: Report,
}

pub(super) fn is_blank(vector: &[f32]) -> bool {
    vector.iter().all(|&value| value == 0.0)
}

impl SharedSpace {
    pub(super) fn new(problem: &Problem, vectors: [RowMatrix<f32>; 2], report: Report) -> Self {
        let blank_targets =
            (0..vectors[1].rows()).filter(|&target| is_blank(vectors[1].row(target))).collect();
        Self { graphs: [problem.source().clone(), problem.target().clone()], vectors, blank_targets, report }
    }

    /// The vector of a source node.
    pub fn source(&self, id: impl NodeId) -> Option<&[f32]> {
        Some(self.vectors[0].row(self.graphs[0].ids().index(id)? as usize))
    }

    /// The vector of a target node.
    pub fn target(&self, id: impl NodeId) -> Option<&[f32]> {
        Some(self.vectors[1].row(self.graphs[1].ids().index(id)? as usize))
    }

    /// A copy of the source's and the target's vectors, with their ids.
    ///
    /// # Errors
    ///
    /// If training left a vector that is not finite.
    pub fn to_embeddings(&self) -> graphkin_graph::Result<[Embedding; 2]> {
        let side = |side: usize| Embedding::new(self.graphs[side].ids().iter(), self.vectors[side].clone());
        Ok([side(0)?, side(1)?])
    }

    /// The source's and the target's vectors, with rows in the order of each graph's ids.
    pub fn matrices(&self) -> &[RowMatrix<f32>; 2] {
        &self.vectors
    }
}

impl Scores for SharedSpace {
    fn rows(&self, sources: &[u32], rows: &mut [f32]) {
        let ([ours, theirs], vector) = (&self.vectors, |source: &u32| self.vectors[0].row(*source as usize));
        l1_distances(sources.iter().map(vector), theirs, rows);
        for (&source, row) in sources.iter().zip(rows.chunks_mut(theirs.rows().max(1))) {
            let known = f32::from(!is_blank(ours.row(source as usize)));
            vectorized(
                #[inline(always)]
                || {
                    for value in &mut *row {
                        *value = known * quick_exp(-*value);
                    }
                },
            );
            self.blank_targets.iter().for_each(|&target| row[target] = 0.0);
        }
    }

    fn report(&self) -> Report {
        self.report.clone()
    }
}
