//! Node orders that keep neighbours near each other in memory.

use crate::{Csr, Real};

const SWEEPS: usize = 6;
/// Without a cap, one label floods any graph that has hubs.
const LARGEST_CLUSTER: u32 = 256;

/// The rows of an adjacency matrix, ordered so that those which share neighbours are close.
///
/// Clusters come from a few sweeps of label propagation, and are laid out depth first.
///
/// # Complexity
///
/// `O(nnz)`.
pub fn locality_order<T: Real>(adjacency: &Csr<T>) -> Vec<u32> {
    let nodes = adjacency.rows();
    let neighbours =
        |node: usize| adjacency.row_indices(node).iter().map(|&k| k as usize).filter(move |&k| k < nodes);

    let mut cluster: Vec<u32> = (0..nodes as u32).collect();
    let (mut size, mut votes, mut seen) = (vec![1_u32; nodes], vec![0_u32; nodes], Vec::new());
    for node in (0..SWEEPS).flat_map(|_| 0..nodes) {
        seen.clear();
        seen.extend(neighbours(node).map(|neighbour| cluster[neighbour] as usize));
        size[cluster[node] as usize] -= 1;
        let mut best = (0, cluster[node] as usize);
        for &option in &seen {
            votes[option] += 1;
            if votes[option] > best.0 && size[option] < LARGEST_CLUSTER {
                best = (votes[option], option);
            }
        }
        seen.iter().for_each(|&option| votes[option] = 0);
        cluster[node] = best.1 as u32;
        size[best.1] += 1;
    }

    let (mut order, mut visited, mut stack) = (Vec::with_capacity(nodes), vec![false; nodes], Vec::new());
    let (mut rank, mut ranked) = (vec![u32::MAX; nodes], 0);
    for root in 0..nodes {
        if !std::mem::replace(&mut visited[root], true) {
            stack.push(root);
        }
        while let Some(node) = stack.pop() {
            order.push(node as u32);
            rank[cluster[node] as usize] = rank[cluster[node] as usize].min(ranked);
            ranked += 1;
            stack.extend(neighbours(node).filter(|&next| !std::mem::replace(&mut visited[next], true)));
        }
    }
    order.sort_by_cached_key(|&node| rank[cluster[node as usize] as usize]);
    order
}

/// The place of each number in `order`. It panics unless `order` is a permutation.
pub fn inverse_permutation(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    (0..).zip(order).for_each(|(place, &item)| places[item as usize] = place);
    places
}
