//! t-SNE, for pictures of an embedding.

use graphkin_graph::{Embedding, seeded};
use graphkin_linalg::{
    Csr, LANES, Observer, RowMatrix, Svd, Wide, nearest_rows, report_progress, vectorized,
};
use rayon::prelude::*;

use crate::Result;

/// More points than this only fill a picture in.
const MOST_POINTS: usize = 4096;
const PERPLEXITY: f32 = 30.0;
const ITERATIONS: usize = 500;
/// For this many iterations, attraction is twelve times as strong.
const EXAGGERATED: usize = 150;

/// Places nodes in the plane by t-SNE (van der Maaten and Hinton, 2008) on their unit vectors, at
/// perplexity 30. Of more than 4,096 nodes, a random sample of that many is placed.
///
/// # Errors
///
/// If the observer cancels.
pub fn tsne<'a>(
    embedding: &'a Embedding,
    seed: u64,
    observer: &dyn Observer,
) -> Result<Vec<(&'a str, [f32; 2])>> {
    let all = embedding.ids().len();
    let mut nodes: Vec<u32> = rand::seq::index::sample(&mut seeded(seed, 0), all, all.min(MOST_POINTS))
        .iter()
        .map(|node| node as u32)
        .collect();
    nodes.sort_unstable();
    let (vectors, count) = (embedding.rows().select_rows(&nodes).unit_rows(), nodes.len());
    let affinities = affinities(&vectors)?;
    let (axes, noise) = (Svd::exact(&vectors, 3)?.vectors, graphkin_graph::gaussian(count, 2, seed, 1));
    // The first singular direction of unit vectors is mostly their mean.
    let start = |node: usize| {
        [0, 1].map(|axis| 1e-2 * axes.row(node).get(axis + 1).unwrap_or(&0.0) + 1e-5 * noise.row(node)[axis])
    };
    let mut points: Vec<[f32; 2]> = (0..count).map(start).collect();
    let (mut velocities, mut gains, rate) =
        (vec![0.0_f32; 2 * count], vec![1.0_f32; 2 * count], (count as f32 / 12.0).max(2.0));
    for iteration in 0..ITERATIONS {
        report_progress(observer, "placing", iteration, ITERATIONS)?;
        let (exaggeration, momentum) = if iteration < EXAGGERATED { (12.0, 0.5) } else { (1.0, 0.8) };
        let slopes = gradient(&points, &affinities, exaggeration);
        for (place, (value, slope)) in
            points.as_flattened_mut().iter_mut().zip(slopes.as_flattened()).enumerate()
        {
            gains[place] = if velocities[place] * slope < 0.0 {
                gains[place] + 0.2
            } else {
                (0.8 * gains[place]).max(0.01)
            };
            velocities[place] = momentum * velocities[place] - rate * gains[place] * slope;
            *value += velocities[place];
        }
    }
    Ok(nodes.iter().map(|&node| embedding.ids().name(node)).zip(points).collect())
}

/// The joint probabilities, over each point's nearest three perplexities of neighbours.
fn affinities(vectors: &RowMatrix<f32>) -> Result<Csr<f32>> {
    let count = vectors.rows();
    let perplexity = PERPLEXITY.min(count as f32 / 4.0).max(1.0);
    let near = nearest_rows(vectors, vectors, 3 * perplexity as usize + 1)?;
    let conditional = Csr::from_rows(count, count, |point, out| {
        let others = || near.entries(point).filter(|entry| entry.0 as usize != point);
        let (least, mut log_sharpness) =
            (others().fold(f32::MAX, |least, entry| entry.1.min(least)), 3.0_f32);
        for halving in 0..16 {
            out.clear();
            out.extend(others().map(|(other, distance)| {
                (other, ((least - distance) * log_sharpness.exp()).max(-40.0).exp())
            }));
            let total: f32 = out.iter().map(|entry| entry.1).sum();
            out.iter_mut().for_each(|entry| entry.1 /= total);
            let entropy: f32 = out.iter().map(|entry| -entry.1 * entry.1.ln()).sum();
            log_sharpness += 6.0 * 0.5_f32.powi(halving) * (entropy - perplexity.ln()).signum();
        }
    });
    let halves = conditional
        .triplets()
        .flat_map(|(a, b, chance)| [(a, b), (b, a)].map(|(a, b)| (a, b, chance / (2 * count) as f32)));
    Ok(Csr::from_triplets(count, count, halves)?)
}

/// The gradient of the Kullback–Leibler divergence, over 4, with exact repulsion.
fn gradient(points: &[[f32; 2]], affinities: &Csr<f32>, exaggeration: f32) -> Vec<[f32; 2]> {
    let repel = |group: &[[f32; 2]]| {
        let [x, y] = [0, 1]
            .map(|axis| Wide(std::array::from_fn(|lane| group.get(lane).map_or(0.0, |point| point[axis]))));
        let sums = vectorized(
            #[inline(always)]
            || {
                let mut sums = [Wide::default(); 3];
                for other in points {
                    let (across, down) = (x - other[0], y - other[1]);
                    let kernel = Wide::from(1.0) / (across * across + down * down + 1.0);
                    sums = [
                        sums[0] + kernel * kernel * across,
                        sums[1] + kernel * kernel * down,
                        sums[2] + kernel,
                    ];
                }
                sums
            },
        );
        (0..group.len()).map(move |lane| sums.map(|sum| sum.0[lane]))
    };
    let repulsion: Vec<[f32; 3]> = points.par_chunks(LANES).flat_map_iter(repel).collect();
    let total = repulsion.iter().map(|sums| f64::from(sums[2]) - 1.0).sum::<f64>().max(1e-9) as f32;
    let slope = |(point, here): (usize, &[f32; 2])| {
        affinities.entries(point).fold(
            [0, 1].map(|axis| -repulsion[point][axis] / total),
            |slope, (other, affinity)| {
                let gap = [0, 1].map(|axis| here[axis] - points[other as usize][axis]);
                let pull = exaggeration * affinity / (1.0 + gap[0] * gap[0] + gap[1] * gap[1]);
                [0, 1].map(|axis| slope[axis] + pull * gap[axis])
            },
        )
    };
    points.par_iter().enumerate().map(slope).collect()
}
