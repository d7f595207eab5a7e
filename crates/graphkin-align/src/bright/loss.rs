//! The margin ranking loss, with sort-then-select negatives.

use graphkin_graph::Random;
use graphkin_linalg::{Csr, LANES, RowMatrix, TopK, l1_distances, vectorized};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::space::is_blank;
use crate::{Problem, Result};

/// On larger graphs, negatives are the nearest of a random sample of this many nodes.
const SAMPLE: usize = 12_000;

/// One end of a true pair: the distance to its partner, and its nearest other nodes in the other graph.
pub(super) struct Contest {
    /// Which graph the end is in.
    side: usize,
    pair: [u32; 2],
    distance: f32,
    rivals: Vec<(u32, f32)>,
}

/// The contests of `pairs`' ends in the graph `side`, among the nodes that are in no anchor of `problem`.
pub(super) fn contests(
    vectors: [&RowMatrix<f32>; 2],
    problem: &Problem,
    pairs: &[(u32, u32)],
    side: usize,
    rivals: usize,
    rng: &mut Random,
) -> Vec<Contest> {
    let (ours, theirs) = (vectors[side], vectors[1 - side]);
    let is_free =
        |node: u32| if side == 0 { problem.is_free(node) } else { problem.anchor_of(node).is_none() };
    let free: Vec<u32> = (0..theirs.rows() as u32)
        .filter(|&node| is_free(node) && !is_blank(theirs.row(node as usize)))
        .collect();
    let sample: Vec<u32> = free.sample(rng, SAMPLE).copied().collect();
    let pool = theirs.select_rows(&sample);
    let pairs: Vec<[u32; 2]> = pairs.iter().map(|&pair| pair.into()).collect();
    let group = |pairs: &[[u32; 2]]| {
        let (mut distances, mut nearest) =
            (vec![0.0; pairs.len() * sample.len()], TopK::new(rivals.saturating_add(1)));
        l1_distances(pairs.iter().map(|pair| ours.row(pair[side] as usize)), &pool, &mut distances);
        distances.iter_mut().for_each(|distance| *distance = -*distance);
        let contest = |(number, &pair): (usize, &[u32; 2])| {
            nearest.offer_all(0, &distances[number * sample.len()..][..sample.len()]);
            let others = nearest
                .drain()
                .map(|(place, nearness)| (sample[place as usize], -nearness))
                .filter(|rival| rival.0 != pair[1 - side]);
            let [a, b] = [0, 1].map(|side| vectors[side].row(pair[side] as usize));
            let rivals = others.take(if is_blank(a) || is_blank(b) { 0 } else { rivals }).collect();
            Contest { side, pair, distance: a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum(), rivals }
        };
        pairs.iter().enumerate().map(contest).collect::<Vec<_>>()
    };
    pairs.par_chunks(LANES).flat_map_iter(group).collect()
}

/// The mean reciprocal rank of the partners among their rivals.
pub(super) fn mean_reciprocal_rank(contests: &[Contest]) -> f64 {
    let rank = |contest: &Contest| 1 + contest.rivals.partition_point(|rival| rival.1 <= contest.distance);
    let placed = contests.iter().filter(|contest| !contest.rivals.is_empty());
    placed.map(|contest| 1.0 / rank(contest) as f64).sum::<f64>() / contests.len().max(1) as f64
}

/// The loss, and its slope in each graph's vectors.
pub(super) fn loss(
    vectors: [&RowMatrix<f32>; 2],
    contests: &[Contest],
    margin: f32,
) -> Result<(f64, [RowMatrix<f32>; 2])> {
    // Where its terms are not clipped, the loss is a weighted sum of distances between the graphs.
    let (mut total, mut terms) = (0.0, Vec::new());
    for Contest { side, pair, distance, rivals } in contests {
        let share = 1.0 / (contests.len() * rivals.len().max(1)) as f32;
        let too_near = &rivals[..rivals.partition_point(|rival| rival.1 < margin + distance)];
        terms.push((pair[0], pair[1], share * too_near.len() as f32));
        for &(rival, gap) in too_near {
            total += f64::from(share * (margin + distance - gap));
            terms.push(if *side == 0 { (pair[0], rival, -share) } else { (rival, pair[1], -share) });
        }
    }
    let weights = Csr::from_triplets(vectors[0].rows(), vectors[1].rows(), terms)?;
    let slope = |weights: &Csr<f32>, ours: &RowMatrix<f32>, theirs: &RowMatrix<f32>| {
        RowMatrix::from_rows(ours.rows(), ours.columns(), |node, out| {
            vectorized(
                #[inline(always)]
                || {
                    for (other, weight) in weights.entries(node) {
                        for ((out, a), b) in
                            out.iter_mut().zip(ours.row(node)).zip(theirs.row(other as usize))
                        {
                            *out += if a > b {
                                weight
                            } else if a < b {
                                -weight
                            } else {
                                0.0
                            };
                        }
                    }
                },
            );
        })
    };
    Ok((
        total,
        [slope(&weights, vectors[0], vectors[1]), slope(&weights.transpose(), vectors[1], vectors[0])],
    ))
}
