//! Louvain's communities (Blondel et al., 2008), which CINE starts from.

use graphkin_linalg::{Csr, RowSums};

use crate::Result;

const SWEEPS: usize = 6;

/// Each node's community, numbered from the largest. A higher `resolution` gives more of them.
pub(super) fn louvain(edges: &Csr<f32>, resolution: f64) -> Result<Vec<u32>> {
    let (mut communities, mut level): (Vec<u32>, _) = ((0..edges.rows() as u32).collect(), edges.clone());
    loop {
        let (merged, count) = by_size(&move_nodes(&level, resolution));
        communities.iter_mut().for_each(|community| *community = merged[*community as usize]);
        if count == level.rows() {
            return Ok(by_size(&communities).0);
        }
        let joined =
            level.triplets().map(|(from, to, weight)| (merged[from as usize], merged[to as usize], weight));
        level = Csr::from_triplets(count, count, joined)?;
    }
}

/// Moves each node to the neighbouring community that raises modularity most, until few move.
fn move_nodes(edges: &Csr<f32>, resolution: f64) -> Vec<u32> {
    let degrees: Vec<f64> = edges.row_sums().into_iter().map(f64::from).collect();
    let (mut volumes, price) = (degrees.clone(), resolution / degrees.iter().sum::<f64>());
    let (mut communities, mut links): (Vec<u32>, _) =
        ((0..edges.rows() as u32).collect(), RowSums::<1>::new(edges.rows()));
    for _ in 0..SWEEPS {
        let mut moved = 0;
        for (node, &degree) in degrees.iter().enumerate() {
            links.clear();
            edges
                .entries(node)
                .filter(|edge| edge.0 as usize != node)
                .for_each(|(next, weight)| links.add(communities[next as usize], [weight]));
            let own = communities[node];
            volumes[own as usize] -= degree;
            let gain = |community: u32| {
                f64::from(links.get(community)[0]) - price * degree * volumes[community as usize]
            };
            let best = links
                .entries()
                .fold(own, |best, (other, _)| if gain(other) > gain(best) { other } else { best });
            volumes[best as usize] += degree;
            (communities[node], moved) = (best, moved + usize::from(best != own));
        }
        if 100 * moved <= edges.rows() {
            break;
        }
    }
    communities
}

/// The same partition numbered from its largest part, and the number of parts.
fn by_size(parts: &[u32]) -> (Vec<u32>, usize) {
    let mut sizes = vec![0_u32; parts.len()];
    parts.iter().for_each(|&part| sizes[part as usize] += 1);
    let mut order: Vec<u32> = (0..parts.len() as u32).collect();
    order.sort_by_key(|&part| std::cmp::Reverse(sizes[part as usize]));
    let numbers = graphkin_linalg::inverse_permutation(&order);
    (
        parts.iter().map(|&part| numbers[part as usize]).collect(),
        sizes.iter().filter(|&&size| size > 0).count(),
    )
}
