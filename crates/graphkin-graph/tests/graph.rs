//! Graphs as users make them.

use std::collections::{BTreeSet, HashMap};

use graphkin_graph::generate::{NoisyCopy, erdos_renyi, preferential_attachment, small_world};
use graphkin_graph::*;
use nalgebra::dmatrix;
use petgraph::stable_graph::StableDiGraph;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn row(features: &Features, row: usize) -> Vec<f32> {
    features.to_sparse().to_dense().row(row).to_vec()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(64) })]

    #[test]
    fn a_graph_is_its_set_of_edges(edges in prop::collection::vec(("[0a\\x00é]{0,9}", "[0a\\x00é]{0,2}"), 0..40)) {
        let graph = Graph::from_edges(edges.clone()).unwrap();
        assert_eq!(graph, Graph::from_edges(edges.iter().rev().map(|(a, b)| (b, a))).unwrap());
        let given: BTreeSet<_> = edges.iter().filter(|(a, b)| a != b).map(|(a, b)| (&**a.min(b), &**a.max(b))).collect();
        assert_eq!(graph.edges().map(|(a, b, _)| (a.min(b), a.max(b))).collect::<BTreeSet<_>>(), given);
        assert!((0..).zip(graph.ids().iter()).all(|(index, id)| graph.ids().index(id) == Some(index)));
    }

    #[test]
    fn conversions_round_trip(nodes in 0..40usize, seed: u64) {
        let graph = erdos_renyi(nodes, 0.2, seed).unwrap();
        assert_eq!(Graph::from_petgraph(&graph.to_petgraph::<petgraph::Undirected>()).unwrap(), graph);
        assert_eq!(Graph::from_adjacency(&graph.to_adjacency(), Direction::Undirected).unwrap(), graph);
    }

    #[test]
    fn an_exact_copy_maps_edges_to_edges(seed: u64) {
        let graph = preferential_attachment(40, 3, seed).unwrap();
        let (copy, truth) = NoisyCopy::default().seed(seed).of(&graph).unwrap();
        let truth: HashMap<_, _> = truth.into_iter().collect();
        assert_eq!(copy, Graph::from_edges(graph.edges().map(|(a, b, _)| (&truth[a], &truth[b]))).unwrap());
    }
}

#[test]
fn repeats_add_up_and_mirrors_do_not() {
    let mut builder = GraphBuilder::new(Direction::Undirected);
    for (from, to, weight) in
        [("7", "007", 1.0), ("7", "007", 2.0), ("007", "7", 3.0), ("x", "x", 1.0), ("y", "7", 0.0)]
    {
        builder.add_weighted_edge(from, to, weight).unwrap();
    }
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(builder.add_weighted_edge("p", "q", bad), Err(Error::Weight { .. })));
    }
    let graph = builder.build().unwrap();
    assert_eq!(graph.edges().collect::<Vec<_>>(), [("7", "007", 3.0)]);
    assert_eq!(graph.ids().iter().collect::<Vec<_>>(), ["7", "x", "y", "007"]);
    let tally = graph.tally();
    assert_eq!([tally.repeated_edges, tally.mirrored_edges, tally.self_loops, tally.zero_weights], [1; 4]);
}

#[test]
fn features_are_joined_by_id() {
    let graph = Graph::from_edges([("b", "d"), ("d", "e")]).unwrap();
    let types = Features::categorical(["work", "home", "none"]).unwrap();
    let graph = graph.with_edge_features([("d", "b"), ("b", "d"), ("b", "e")], types).unwrap();
    let graph = graph
        .with_node_features(["d", "a"], Features::dense(&dmatrix![1.0, 2.0; 3.0, 4.0]).unwrap())
        .unwrap();
    let nodes: Vec<_> = (0..4).map(|node| row(graph.node_features().unwrap(), node)).collect();
    assert_eq!(nodes, [[3.0, 4.0], [0.0, 0.0], [1.0, 2.0], [0.0, 0.0]]);
    assert_eq!(
        row(graph.edge_features().unwrap(), graph.adjacency().position(2, 1).unwrap()),
        [1.0, 0.0, 1.0]
    );
    let tally = graph.tally();
    assert_eq!((tally.nodes_from_features, tally.nodes_without_features), (1, 2));
    assert_eq!((tally.features_without_edge, tally.edges_without_features), (1, 1));
}

#[test]
fn features_that_do_not_fit_are_errors() {
    let (graph, two) = (Graph::from_edges([(1, 2)]).unwrap(), || Features::categorical(["x", "y"]).unwrap());
    assert_eq!(graph.with_feature_matrix(two()), Err(Error::NotARow { id: "2".into(), rows: 2 }));
    assert_eq!(graph.with_node_features([1, 1], two()), Err(Error::RepeatedId("1".into())));
    assert!(matches!(graph.with_node_features([1], two()), Err(Error::FeatureRows { .. })));
    assert!(matches!(graph.with_node_features([8, 9], two()), Err(Error::NothingJoined { .. })));
    assert_eq!(Features::dense(&dmatrix![0.0, 1e300]), Err(Error::Feature { row: 0, column: 1 }));
}

#[test]
fn a_petgraph_with_holes_keeps_its_indices_and_direction() {
    let mut original = StableDiGraph::<(), f64>::new();
    let [a, gone, b] = [(); 3].map(|()| original.add_node(()));
    original.add_edge(b, a, 2.5);
    original.remove_node(gone);
    let graph = Graph::from_weighted_petgraph(&original, |weight| *weight).unwrap();
    assert!(graph.is_directed());
    assert_eq!(graph.edges().collect::<Vec<_>>(), [("2", "0", 2.5)]);
    assert_eq!(petgraph_node(&original, "2"), Some(b));
}

#[test]
fn generators_make_the_edges_they_promise() {
    assert_eq!([0.0, 1.0].map(|p| erdos_renyi(20, p, 0).unwrap().edge_count()), [0, 190]);
    assert!(erdos_renyi(1000, 0.02, 0).unwrap().edge_count().abs_diff(9990) < 400);
    assert_eq!(small_world(50, 3, 0.0, 0).unwrap().edge_count(), 150);
    assert!(erdos_renyi(5, f64::NAN, 0).is_err());
}
