//! The aligners against independent oracles: explicit Kronecker products, dense solves, brute force.

mod dense;
mod final_aligner;
mod influence;
mod problems;
mod questions;
mod witness;

use graphkin_align::{Problem, Ranking};
use graphkin_graph::generate::{NoisyCopy, preferential_attachment};
use graphkin_graph::{Features, Graph, GraphBuilder};
use nalgebra::DMatrix;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;

type Truth = Vec<(String, String)>;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A weighted graph. `kind` picks no node features, signed ones or categories, and edge features if above 2.
fn small_graph(nodes: usize, kind: u8, seed: u64, name: impl Fn(usize) -> usize) -> Graph {
    let (mut rng, mut builder) = (graphkin_graph::seeded(seed, 9), GraphBuilder::default());
    (0..nodes).for_each(|node| builder.add_node(name(node)));
    let pairs = (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges: Vec<_> =
        pairs.filter(|&(a, _)| a == 1 || rng.random_bool(0.45)).map(|(a, b)| (name(a), name(b))).collect();
    edges.iter().for_each(|(a, b)| builder.add_weighted_edge(a, b, rng.random_range(0.5..2.0)).unwrap());
    let mut signed =
        |rows| Features::dense(&DMatrix::from_fn(rows, 3, |_, _| rng.random_range(-1.0..1.0))).unwrap();
    let (graph, ids) = (builder.build().unwrap(), (0..nodes).map(&name));
    let graph = match kind % 3 {
        0 => graph,
        1 => graph.with_node_features(ids, signed(nodes)).unwrap(),
        _ => graph
            .with_node_features(ids, Features::categorical((0..nodes).map(|node| node % 2)).unwrap())
            .unwrap(),
    };
    if kind > 2 { graph.with_edge_features(edges.clone(), signed(edges.len())).unwrap() } else { graph }
}

fn small_problem(kind: u8, seed: u64) -> Problem {
    let (source, target) =
        (small_graph(6, kind, seed, |node| node), small_graph(7, kind, seed + 1, |node| node));
    Problem::new(&source, &target).anchors([(0, 2), (3, 1)]).unwrap()
}

/// A problem with `anchors` known pairs, and the other true pairs.
fn noisy_problem(nodes: usize, noise: NoisyCopy, anchors: usize) -> (Problem, Truth) {
    let source = preferential_attachment(nodes, 4, 1).unwrap();
    let (target, mut truth) = noise.of(&source).unwrap();
    (Problem::new(&source, &target).anchors(truth.drain(..anchors)).unwrap(), truth)
}

fn all_scores(ranking: &Ranking) -> DMatrix<f64> {
    let (rows, columns) = ranking.problem().shape();
    let (sources, mut values) = ((0..rows as u32).collect::<Vec<_>>(), vec![0.0; rows * columns]);
    for (sources, values) in sources.chunks(16).zip(values.chunks_mut(16 * columns)) {
        ranking.scores().rows(sources, values);
    }
    DMatrix::from_row_slice(rows, columns, &values).cast()
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
