//! One graph as Witness reads it: undirected, renumbered for locality, and with a profile of each node.

use graphkin_graph::Graph;
use graphkin_linalg::{Csr, RowMatrix, inverse_permutation, locality_order};
use rayon::prelude::*;

/// The numbers that sum up a node's neighbours' degrees, after its own.
const QUANTILES: usize = 6;
pub(super) const TIES: usize = 32;
/// Shared neighbours are counted among at most this many, which keeps the time linear.
const SAMPLED: usize = 64;

pub(super) struct Side {
    /// The graph's number for each of ours, and ours for each of the graph's.
    pub nodes: Vec<u32>,
    pub places: Vec<u32>,
    pub edges: Csr<f32>,
    /// For each entry of `edges`, how many neighbours its ends share, as a rank below [`TIES`].
    pub ties: Vec<u8>,
    pub profiles: Vec<Profile>,
}

/// What a node's surroundings say of it, before any partner is known.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Profile {
    /// `ln(1 + degree)`.
    pub size: f32,
    /// The mean size of its neighbours.
    pub company: f32,
    /// Its worth as a witness, which is less for a hub.
    pub weight: f32,
    /// The sum of its neighbours' squared weights.
    pub reach: f32,
}

impl Side {
    pub fn new(graph: &Graph) -> Self {
        let edges = graph.symmetric_weights();
        let nodes = locality_order(&edges);
        let places = inverse_permutation(&nodes);
        let edges = edges.rearranged(&nodes, &places);
        let sizes: Vec<f32> = (0..edges.rows()).map(|node| (edges.span(node).len() as f32).ln_1p()).collect();

        let weights: Vec<f32> = sizes.iter().map(|size| (-0.25 * size).exp()).collect();
        let profile = |node: usize| {
            let around = || edges.row_indices(node).iter().map(|&next| next as usize);
            let company = around().map(|next| sizes[next]).sum::<f32>() / around().len().max(1) as f32;
            let reach = around().map(|next| weights[next].powi(2)).sum::<f32>() + 1e-3;
            Profile { size: sizes[node], company, weight: weights[node], reach }
        };
        Self {
            profiles: (0..edges.rows()).into_par_iter().map(profile).collect(),
            nodes,
            places,
            ties: ties(&edges),
            edges,
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn neighbours(&self, node: u32) -> &[u32] {
        self.edges.row_indices(node as usize)
    }

    /// Each node's size, and quantiles of its neighbours' sizes, all against the graph's mean.
    pub fn signatures(&self) -> RowMatrix<f32> {
        let mean = self.profiles.iter().map(|profile| f64::from(profile.size)).sum::<f64>() as f32
            / self.len() as f32;
        RowMatrix::from_rows(self.len(), QUANTILES + 2, |node, out| {
            let mut sizes: Vec<f32> =
                self.neighbours(node as u32).iter().map(|&next| self.profiles[next as usize].size).collect();
            sizes.sort_unstable_by(f32::total_cmp);
            for (step, out) in out[..QUANTILES].iter_mut().enumerate() {
                *out =
                    sizes.get((2 * step + 1) * sizes.len() / (2 * QUANTILES)).map_or(0.0, |size| size - mean);
            }
            out[QUANTILES] = 2.0 * (self.profiles[node].size - mean);
            out[QUANTILES + 1] = 2.0 * (self.profiles[node].company - mean);
        })
    }
}

/// For each edge, the rank of the share of its smaller end's neighbours that the other end has too.
fn ties(edges: &Csr<f32>) -> Vec<u8> {
    let degree = |node: u32| edges.span(node as usize).len();
    let unmarked = || vec![false; edges.rows()];
    let shares = Csr::from_rows_with(edges.rows(), edges.rows(), unmarked, |marked, node, out| {
        let around = edges.row_indices(node);
        around.iter().for_each(|&next| marked[next as usize] = true);
        for &next in around.iter().filter(|&&next| (degree(next), next as usize) < (around.len(), node)) {
            let sample = edges.row_indices(next as usize).iter().step_by(degree(next).div_ceil(SAMPLED));
            out.push((
                next,
                sample.clone().filter(|&&other| marked[other as usize]).count() as f32 / sample.len() as f32,
            ));
        }
        around.iter().for_each(|&next| marked[next as usize] = false);
    });
    ranks(shares.symmetrized().values())
        .into_iter()
        .map(|rank| (rank * TIES as f32).min(TIES as f32 - 1.0) as u8)
        .collect()
}

/// The share of `values` below each, counting ties as half. Many values are ranked against a sample.
pub(super) fn ranks(values: &[f32]) -> Vec<f32> {
    let mut sorted: Vec<f32> = values.iter().copied().step_by(values.len() / 4096 + 1).collect();
    sorted.sort_unstable_by(f32::total_cmp);
    let rank = |value: &f32| {
        sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value)
    };
    values.par_iter().map(|value| rank(value) as f32 / (2 * sorted.len()) as f32).collect()
}
