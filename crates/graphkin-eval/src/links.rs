//! Link prediction and reconstruction, by cosine similarity.

use std::ops::Bound;

use graphkin_graph::{Embedding, Graph, GraphBuilder, cosine, seeded};
use graphkin_linalg::{Csr, RowMatrix, TopK, check_parameter};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::{Error, Result};

/// The most edges that AUC is measured on, and the most nodes for precision.
const EDGE_SAMPLE: usize = 200_000;
const NODE_SAMPLE: usize = 1024;

/// Hides a random `share` of the edges: the graph to train on, which keeps every node and its
/// features, and the graph of the hidden edges. An edge stays if it is the last of one of its nodes.
///
/// # Errors
///
/// If `share` is not between 0 and 1.
pub fn hide_edges(graph: &Graph, share: f64, seed: u64) -> Result<(Graph, Graph)> {
    check_parameter("share", share, (Bound::Excluded(0.0), Bound::Excluded(1.0)))?;
    let both_ways = graph.symmetric_weights();
    let mut pairs: Vec<_> = both_ways.triplets().filter(|edge| edge.0 < edge.1).collect();
    let (mut degrees, mut hidden): (Vec<_>, _) =
        ((0..graph.node_count()).map(|node| both_ways.span(node).len()).collect(), Vec::new());
    pairs.shuffle(&mut seeded(seed, 0));
    for &(a, b, _) in &pairs {
        if (hidden.len() as f64) < share * pairs.len() as f64
            && degrees[a as usize].min(degrees[b as usize]) > 1
        {
            [a, b].iter().for_each(|&end| degrees[end as usize] -= 1);
            hidden.push((a, b));
        }
    }
    hidden.sort_unstable();
    let mut test = GraphBuilder::default();
    hidden.iter().for_each(|&(a, b)| test.add_edge(graph.ids().name(a), graph.ids().name(b)));
    Ok((graph.retain_edges(|a, b| hidden.binary_search(&(a.min(b), a.max(b))).is_err()), test.build()?))
}

/// How well cosine similarity finds some edges. Direction and weights are ignored.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LinkScores {
    /// The chance that an edge is more similar than the pair of one of its ends and a random other node.
    pub auc: f64,
    /// The share of a node's `k` nearest that are its neighbours by those edges, over nodes that have any.
    pub precision: f64,
}

impl LinkScores {
    /// Link prediction: finds the edges of `hidden` among the pairs that are not edges of `known`.
    /// Edges whose nodes have no vectors are left out.
    ///
    /// # Errors
    ///
    /// If `k` is zero, or no hidden edge has vectors.
    pub fn prediction(
        embedding: &Embedding,
        known: &Graph,
        hidden: &Graph,
        k: usize,
        seed: u64,
    ) -> Result<Self> {
        Self::of(
            embedding,
            &known.edges_among(embedding.ids())?,
            &hidden.edges_among(embedding.ids())?,
            k,
            seed,
        )
    }

    /// Reconstruction: finds the edges of the graph that was embedded.
    ///
    /// # Errors
    ///
    /// If `k` is zero, or no edge has vectors.
    pub fn reconstruction(embedding: &Embedding, graph: &Graph, k: usize, seed: u64) -> Result<Self> {
        let nodes = embedding.ids().len();
        Self::of(embedding, &Csr::zeros(nodes, nodes), &graph.edges_among(embedding.ids())?, k, seed)
    }

    fn of(embedding: &Embedding, known: &Csr<f32>, sought: &Csr<f32>, k: usize, seed: u64) -> Result<Self> {
        check_parameter("k", k, 1..)?;
        if sought.nnz() == 0 {
            return Err(Error::NoVectors("edges to find"));
        }
        let (vectors, mut rng) = (embedding.rows(), seeded(seed, 1));
        let similarity = |a: u32, b: u32| cosine(vectors.row(a as usize), vectors.row(b as usize));
        let edges: Vec<_> = sought.triplets().collect();
        let (mut positives, mut negatives) = (Vec::new(), Vec::new());
        for &(from, to, _) in edges.sample(&mut rng, EDGE_SAMPLE).collect::<Vec<_>>() {
            let unlinked = |&other: &u32| {
                other != from
                    && known
                        .position(from as usize, other)
                        .or(sought.position(from as usize, other))
                        .is_none()
            };
            positives.push(similarity(from, to));
            negatives.extend(
                (0..20)
                    .map(|_| rng.random_range(0..vectors.rows() as u32))
                    .find(unlinked)
                    .map(|other| similarity(from, other)),
            );
        }

        let seekers: Vec<u32> =
            (0..sought.rows() as u32).filter(|&node| !sought.span(node as usize).is_empty()).collect();
        let (seekers, units, mut found) = (
            seekers.sample(&mut rng, NODE_SAMPLE).copied().collect::<Vec<_>>(),
            vectors.clone().unit_rows(),
            0,
        );
        for group in seekers.chunks(32) {
            let similarities: RowMatrix<f32> = units.multiply(&units.select_rows(group).transpose())?;
            for (column, &node) in group.iter().enumerate() {
                let mut best = TopK::new(k.saturating_add(known.span(node as usize).len() + 1));
                (0..units.rows()).for_each(|other| best.offer(other as u32, similarities.row(other)[column]));
                let fresh = best
                    .drain()
                    .filter(|&(other, _)| other != node && known.position(node as usize, other).is_none());
                found += fresh
                    .take(k)
                    .filter(|&(other, _)| sought.position(node as usize, other).is_some())
                    .count();
            }
        }
        Ok(Self {
            auc: auc(&positives, negatives),
            precision: found as f64 / (k as f64 * seekers.len() as f64),
        })
    }
}

/// The chance that a positive scores above a negative, with ties counting half. One half if either is empty.
pub fn auc(positives: &[f32], mut negatives: Vec<f32>) -> f64 {
    negatives.sort_unstable_by(f32::total_cmp);
    let beaten = |score: &f32| {
        negatives.partition_point(|other| other < score) + negatives.partition_point(|other| other <= score)
    };
    match positives.len() * negatives.len() {
        0 => 0.5,
        pairs => positives.iter().map(beaten).sum::<usize>() as f64 / (2 * pairs) as f64,
    }
}
