//! Why a pair is thought right.

use graphkin_linalg::Csr;

use crate::Problem;
use crate::confidence::Verdict;
use crate::inputs::node_features;

/// The neighbours and features that support a pair.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// Matched pairs of the two nodes' neighbours, the surest first: source, target and confidence.
    pub neighbours: Vec<(String, String, f32)>,
    /// The source's neighbours whose likely partners are *not* next to the target.
    pub dissenters: Vec<String>,
    /// The features that both nodes have, largest first, each with its part of their cosine similarity.
    /// A feature without a name goes by its column, from 0.
    pub features: Vec<(String, f32)>,
    /// The pair's prior score over the largest one, or 0.
    pub prior: f32,
}

/// What explanations need and the problem does not hold.
#[derive(Debug)]
pub(crate) struct Explainer {
    incoming: Option<Csr<f64>>,
    features: Option<[Csr<f32>; 2]>,
}

impl Explainer {
    pub fn new(problem: &Problem) -> Self {
        let incoming = problem.source().is_directed().then(|| problem.source().adjacency().transpose());
        // An aligner that ignores features may have been given ones that cannot be compared.
        let features = node_features(problem).ok().flatten().map(|both| both.each_ref().map(Csr::unit_rows));
        Self { incoming, features }
    }

    pub fn explain(&self, problem: &Problem, verdicts: &[Verdict], source: u32, target: u32) -> Explanation {
        let (row, theirs) = (source as usize, problem.target().adjacency());
        let edges = self.incoming.iter().chain([problem.source().adjacency()]);
        let mut around: Vec<u32> = edges.flat_map(|edges| edges.row_indices(row)).copied().collect();
        around.sort_unstable();
        around.dedup();
        let (mut neighbours, mut dissenters) = (Vec::new(), Vec::new());
        for neighbour in around {
            let Verdict { partner: Some(partner), confidence, .. } = verdicts[neighbour as usize] else {
                continue;
            };
            let (ours, other) = problem.named(neighbour, partner);
            if theirs
                .position(target as usize, partner)
                .or(theirs.position(partner as usize, target))
                .is_some()
            {
                neighbours.push((ours, other, confidence));
            } else if confidence > 0.5 {
                dissenters.push(ours);
            }
        }
        neighbours.sort_by(|a, b| b.2.total_cmp(&a.2));

        // The shared columns start with the source's own, in their order.
        let names = problem.source().node_features().and_then(|features| features.names());
        let name = |column: u32| {
            names.map_or_else(
                || column.to_string(),
                |names| names[column as usize].trim_start_matches('=').into(),
            )
        };
        let parts = self.features.iter().flat_map(|[a, b]| {
            a.entries(row).map(|(column, value)| (column, value * b.get(target as usize, column)))
        });
        let mut features: Vec<_> =
            parts.filter(|part| part.1 > 0.0).map(|(column, part)| (name(column), part)).collect();
        features.sort_by(|a, b| b.1.total_cmp(&a.1));
        Explanation {
            neighbours,
            dissenters,
            features,
            prior: problem.prior_scores().map_or(0.0, |prior| prior.get(row, target)),
        }
    }
}
