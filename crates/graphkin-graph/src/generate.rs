//! Seeded random graphs, whose ids are `0`, `1`, …, and noisy copies to align them with.
//!
//! # Example
//!
//! ```
//! use graphkin_graph::generate::{NoisyCopy, preferential_attachment};
//!
//! let source = preferential_attachment(500, 4, 1)?;
//! let (target, truth) = NoisyCopy::default().drop_edges(0.2).of(&source)?;
//! assert_eq!(truth.len(), 500);
//! assert!(target.edge_count() < source.edge_count());
//! # Ok::<(), graphkin_graph::Error>(())
//! ```

use graphkin_linalg::check_parameter;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_distr::{Distribution, Geometric};

use crate::{DEFAULT_SEED, Direction, Graph, GraphBuilder, Result, seeded};

fn numbered(nodes: usize, direction: Direction) -> Result<GraphBuilder> {
    check_parameter("nodes", nodes, ..u32::MAX as usize)?;
    let mut builder = GraphBuilder::new(direction);
    (0..nodes).for_each(|node| builder.add_node(node));
    Ok(builder)
}

/// The Erdős–Rényi graph, which has each possible edge with the given probability.
///
/// # Errors
///
/// If `probability` is not in `[0, 1]`.
///
/// # Complexity
///
/// Linear in the nodes and edges made: it draws the gaps between edges.
pub fn erdos_renyi(nodes: usize, probability: f64, seed: u64) -> Result<Graph> {
    check_parameter("probability", probability, 0.0..=1.0)?;
    let gaps = Geometric::new(probability).expect("the probability was checked");
    let (mut builder, mut rng) = (numbered(nodes, Direction::Undirected)?, seeded(seed, 0));
    let mut next = gaps.sample(&mut rng);
    for node in 1..nodes as u64 {
        while next < node {
            builder.add_edge(node, next);
            next = (next + 1).saturating_add(gaps.sample(&mut rng));
        }
        next -= node;
    }
    builder.build()
}

/// The Barabási–Albert graph: each new node makes up to `links` edges, to nodes drawn by degree.
///
/// # Errors
///
/// If `links` is zero.
pub fn preferential_attachment(nodes: usize, links: usize, seed: u64) -> Result<Graph> {
    check_parameter("links", links, 1..)?;
    let (mut builder, mut rng) = (numbered(nodes, Direction::Undirected)?, seeded(seed, 1));
    let (mut ends, mut chosen) = (vec![0], Vec::new());
    for node in 1..nodes {
        chosen.clear();
        chosen.extend((0..links.min(node)).filter_map(|_| ends.choose(&mut rng).copied()));
        chosen.sort_unstable();
        chosen.dedup();
        for &other in &chosen {
            builder.add_edge(node, other);
            ends.extend([node, other]);
        }
    }
    builder.build()
}

/// The Watts–Strogatz graph: a ring where each node is joined to the next `links`, and each edge
/// goes to a random node instead with probability `rewire`.
///
/// # Errors
///
/// If `rewire` is not in `[0, 1]`.
pub fn small_world(nodes: usize, links: usize, rewire: f64, seed: u64) -> Result<Graph> {
    check_parameter("rewire", rewire, 0.0..=1.0)?;
    let (mut builder, mut rng) = (numbered(nodes, Direction::Undirected)?, seeded(seed, 2));
    for node in 0..nodes {
        for step in 1..=links.min(nodes) {
            let other =
                if rng.random_bool(rewire) { rng.random_range(0..nodes) } else { (node + step) % nodes };
            builder.add_edge(node, other);
        }
    }
    builder.build()
}

/// Pairs of a node in a graph and the same node in its copy, in random order.
pub type Truth = Vec<(String, String)>;

/// Makes a copy of a graph under shuffled ids, with some of it lost and some edges invented.
///
/// Weights, direction and node features are copied; edge features are not.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NoisyCopy {
    drop_nodes: f64,
    drop_edges: f64,
    add_edges: f64,
    seed: u64,
}

impl Default for NoisyCopy {
    /// An exact copy.
    fn default() -> Self {
        Self { drop_nodes: 0.0, drop_edges: 0.0, add_edges: 0.0, seed: DEFAULT_SEED }
    }
}

impl NoisyCopy {
    /// The chance that a node is lost, with its edges.
    pub fn drop_nodes(self, drop_nodes: f64) -> Self {
        Self { drop_nodes, ..self }
    }

    /// The chance that an edge is lost.
    pub fn drop_edges(self, drop_edges: f64) -> Self {
        Self { drop_edges, ..self }
    }

    /// The chance, for each edge, that one of the same weight appears between two random nodes.
    pub fn add_edges(self, add_edges: f64) -> Self {
        Self { add_edges, ..self }
    }

    /// The seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The copy, and which node became which. Any prefix of those pairs is a fair sample of anchors.
    ///
    /// # Errors
    ///
    /// If a chance is not in `[0, 1]`.
    pub fn of(&self, graph: &Graph) -> Result<(Graph, Truth)> {
        check_parameter("drop_nodes", self.drop_nodes, 0.0..=1.0)?;
        check_parameter("drop_edges", self.drop_edges, 0.0..=1.0)?;
        check_parameter("add_edges", self.add_edges, 0.0..=1.0)?;
        let mut rng = seeded(self.seed, 3);
        let mut kept: Vec<u32> =
            (0..graph.node_count() as u32).filter(|_| !rng.random_bool(self.drop_nodes)).collect();
        kept.shuffle(&mut rng);
        let mut renamed = vec![None; graph.node_count()];
        kept.iter().enumerate().for_each(|(new, &old)| renamed[old as usize] = Some(new));

        let (mut builder, weighted) = (numbered(kept.len(), graph.direction)?, graph.is_weighted());
        for (from, to, weight) in graph.numbered_edges() {
            let Some(copied) = renamed[from as usize].zip(renamed[to as usize]) else { continue };
            let invented = (rng.random_range(0..kept.len()), rng.random_range(0..kept.len()));
            for ((from, to), chance) in [(copied, 1.0 - self.drop_edges), (invented, self.add_edges)] {
                match rng.random_bool(chance) {
                    true if weighted => builder.add_weighted_edge(from, to, weight)?,
                    true => builder.add_edge(from, to),
                    false => {}
                }
            }
        }
        let mut copy = builder.build()?;
        let rows: Vec<_> = kept.iter().copied().map(Some).collect();
        copy.node_features = graph.node_features().map(|features| features.select(&rows).into());

        let pair = |(new, &old): (usize, &u32)| (graph.ids().name(old).to_owned(), new.to_string());
        let mut truth: Truth = kept.iter().enumerate().map(pair).collect();
        truth.shuffle(&mut rng);
        Ok((copy, truth))
    }
}
