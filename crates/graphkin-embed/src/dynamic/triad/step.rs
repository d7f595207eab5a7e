//! One snapshot's vectors, and an epoch of sampled gradient steps on them.

use graphkin_graph::{Graph, Random};
use graphkin_linalg::{Csr, RowMatrix, dot, prefetch, vectorized};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::DynamicTriad;
use super::closure::{Strategy, Triad};

/// Samples are drawn this many ahead, so that their vectors can be fetched together.
const GROUP: usize = 16;

pub(super) struct Step {
    pub edges: Csr<f32>,
    /// The next snapshot's edges between this one's nodes, if there is a next.
    pub next: Option<Csr<f32>>,
    pub vectors: RowMatrix<f32>,
    /// Adagrad's sum of squared slopes for each vector.
    pub squares: Vec<f32>,
    pub rng: Random,
}

/// A snapshot's weights, tempered and at a mean of 1.
pub(super) fn tempered(graph: &Graph) -> Csr<f32> {
    let at_unit_mean = |edges: Csr<f32>| {
        let mean = (edges.values().iter().copied().map(f64::from).sum::<f64>() / edges.nnz() as f64) as f32;
        edges.map(|_, _, weight| weight / mean)
    };

    at_unit_mean(at_unit_mean(graph.symmetric_weights()).map(|_, _, weight| weight.ln_1p().sqrt()))
}

/// The slopes of `weight · max(0, g(j, k) - g(j, other) + margin)` in the three vectors, unless they are zero.
#[inline(always)]
pub(super) fn homophily_slopes(
    [j, k, other]: [&[f32]; 3],
    weight: f32,
    margin: f32,
    [of_j, of_k, of_other]: [&mut [f32]; 3],
) -> bool {
    let dim = j.len();
    let (k, other, of_j, of_k, of_other) =
        (&k[..dim], &other[..dim], &mut of_j[..dim], &mut of_k[..dim], &mut of_other[..dim]);
    for place in 0..dim {
        (of_k[place], of_other[place]) =
            (2.0 * weight * (k[place] - j[place]), 2.0 * weight * (j[place] - other[place]));
        of_j[place] = -of_k[place] - of_other[place];
    }
    dot(of_k, of_k) - dot(of_other, of_other) + 4.0 * weight * weight * margin > 0.0
}

impl Step {
    /// One pass over the edges. Returns the slope in `θ`. Vectors move only if the step is `live`.
    pub fn epoch(&mut self, method: &DynamicTriad, strategy: &Strategy, live: bool) -> Vec<f32> {
        // Taking each node's edges together keeps its vector and its neighbours in the cache.
        let mut turns: Vec<u32> = (0..self.edges.rows() as u32).collect();
        turns.shuffle(&mut self.rng);
        let mut order = Vec::with_capacity(self.edges.nnz());
        turns
            .into_iter()
            .for_each(|j| order.extend(self.edges.entries(j as usize).map(|(k, weight)| (j, k, weight))));
        let (dim, nodes) = (self.vectors.columns(), self.vectors.rows() as u32);
        let (mut slopes, mut of_theta) = ([(); 3].map(|()| vec![0.0; dim]), vec![0.0; dim + 1]);
        vectorized(
            #[inline(always)]
            || {
                for group in order.chunks(GROUP) {
                    let others: [u32; GROUP] = std::array::from_fn(|_| self.rng.random_range(0..nodes));
                    let touched = group.iter().zip(others).flat_map(|(edge, other)| [edge.1, other]);
                    prefetch(
                        touched
                            .flat_map(|node| self.vectors.row(node as usize).iter().step_by(16))
                            .map(|value| value.to_bits()),
                    );
                    self.edges.prefetch_rows(&std::array::from_fn::<_, GROUP, _>(|place| {
                        group[place % group.len()].1
                    }));
                    for (&(j, k, weight), other) in group.iter().zip(others) {
                        let nodes = [j, k, other].map(|node| node as usize);
                        let ([a, b, c], rows) = (
                            &mut slopes,
                            [
                                self.vectors.row(nodes[0]),
                                self.vectors.row(nodes[1]),
                                self.vectors.row(nodes[2]),
                            ],
                        );
                        if live
                            && homophily_slopes(rows, weight, method.margin, [a, b, c])
                            && other != j
                            && self.edges.position(j as usize, other).is_none()
                        {
                            for (node, slope) in nodes.into_iter().zip(&slopes) {
                                self.descend(method, node, 1.0, slope);
                            }
                        }
                        // Each edge is seen from both ends, and brings one triad.
                        if (j < k) == other.is_multiple_of(2)
                            && let Some((triad, slope)) =
                                self.sample_triad(strategy, nodes[0], nodes[1], weight)
                        {
                            for (node, factor) in triad.factors() {
                                of_theta
                                    .iter_mut()
                                    .zip(self.vectors.row(node))
                                    .for_each(|(sum, value)| *sum += slope * factor * value);
                                if live && method.triad_weight > 0.0 {
                                    self.descend(
                                        method,
                                        node,
                                        method.triad_weight * slope * factor,
                                        &strategy.theta[..dim],
                                    );
                                }
                            }
                            of_theta[dim] += slope;
                        }
                    }
                }
            },
        );
        of_theta
    }

    /// An open triad through the edge from `j` to `k`, with the slope in its logit.
    #[inline(always)]
    fn sample_triad(&mut self, strategy: &Strategy, j: usize, k: usize, weight: f32) -> Option<(Triad, f32)> {
        let (next, edge) = (self.next.as_ref()?, self.rng.random_range(self.edges.span(k)));
        let i = self.edges.indices()[edge];
        if i as usize == j || self.edges.position(j, i).is_some() {
            return None;
        }
        let triad = Triad { k, ends: [(i as usize, self.edges.values()[edge]), (j, weight)] };
        Some((triad, strategy.slope(&self.edges, &self.vectors, triad, next.position(j, i).is_some())))
    }

    /// An Adagrad step against `scale · direction`, back into the unit ball.
    #[inline(always)]
    fn descend(&mut self, method: &DynamicTriad, node: usize, scale: f32, direction: &[f32]) {
        self.squares[node] += scale * scale * dot(direction, direction);
        let (vector, rate) =
            (self.vectors.row_mut(node), scale * method.learning_rate / self.squares[node].sqrt());
        for (value, slope) in vector.iter_mut().zip(direction) {
            *value -= rate * slope;
        }
        let square = dot(vector, vector);
        if square > 1.0 {
            let shrink = square.sqrt().recip();
            vector.iter_mut().for_each(|value| *value *= shrink);
        }
    }

    /// The proximal step of `β1 Σ |u - other|²` for one node, where `others` are its vectors before and after.
    pub fn smooth<'a>(
        method: &DynamicTriad,
        vector: &mut [f32],
        squares: f32,
        others: impl Iterator<Item = &'a [f32]>,
    ) {
        let (pull, mut total) = (2.0 * method.smoothness * method.learning_rate / squares.sqrt(), 1.0);
        for other in others {
            total += pull;
            vector.iter_mut().zip(other).for_each(|(value, other)| *value += pull / total * (other - *value));
        }
    }
}
