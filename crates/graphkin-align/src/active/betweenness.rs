//! The baseline that asks about the nodes on the most shortest paths.

use graphkin_linalg::{Csr, report_progress};
use rand::seq::index::sample;
use rayon::prelude::*;

use super::{Strategy, View};
use crate::Result;

/// Shortest paths are counted from this many nodes, which keeps the time linear in the edges.
const ORIGINS: usize = 256;

/// Asks about the source nodes of highest betweenness centrality.
///
/// It is exact up to 256 nodes, and estimated from 256 random origins beyond. Weights are ignored.
#[derive(Debug, Clone, Default)]
pub struct Betweenness {
    centrality: Vec<f64>,
}

impl Strategy for Betweenness {
    fn choose(&mut self, view: &View<'_>, count: usize) -> Result<Vec<u32>> {
        let adjacency = view.ranking.problem().source().adjacency();
        let nodes = adjacency.rows();
        if self.centrality.len() != nodes {
            let (origins, mut sums) =
                (sample(&mut view.random(), nodes, nodes.min(ORIGINS)).into_vec(), vec![0.0; nodes]);
            for (number, batch) in origins.chunks(16).enumerate() {
                report_progress(view.observer, "counting paths", 16 * number, origins.len())?;
                for shares in
                    batch.par_iter().map(|&origin| dependencies(adjacency, origin)).collect::<Vec<_>>()
                {
                    sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
                }
            }
            self.centrality = sums;
        }
        let priority = view.askable.iter().map(|&source| self.centrality[source as usize] as f32);
        Ok(view.ordered_by(priority).into_iter().take(count).collect())
    }
}

/// Brandes' recurrence: each node's share of the shortest paths from `origin`.
fn dependencies(adjacency: &Csr<f64>, origin: usize) -> Vec<f64> {
    let nodes = adjacency.rows();
    let (mut depth, mut paths, mut shares) = (vec![u32::MAX; nodes], vec![0.0_f64; nodes], vec![0.0; nodes]);
    let onward = |node: usize| adjacency.row_indices(node).iter().map(|&next| next as usize);
    let (mut order, mut visited) = (vec![origin], 0);
    (depth[origin], paths[origin]) = (0, 1.0);
    while let Some(&node) = order.get(visited) {
        visited += 1;
        for next in onward(node) {
            if depth[next] == u32::MAX {
                depth[next] = depth[node] + 1;
                order.push(next);
            }
            if depth[next] == depth[node] + 1 {
                // Paths in a large grid outnumber what an f64 can count.
                paths[next] = (paths[next] + paths[node]).min(f64::MAX);
            }
        }
    }
    for &node in order[1..].iter().rev() {
        let deeper = onward(node).filter(|&next| depth[next] == depth[node] + 1);
        shares[node] = deeper.map(|next| paths[node] / paths[next] * (1.0 + shares[next])).sum();
    }
    shares
}

#[test]
fn two_equal_routes_share_the_paths_through_them() {
    let edges = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 4)].map(|(a, b)| (a, b, 1.0));
    let adjacency = Csr::from_triplets(5, 5, edges).unwrap().symmetrized();
    assert_eq!(dependencies(&adjacency, 0), [0.0, 1.0, 1.0, 1.0, 0.0]);
}
