//! What holds for every aligner.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use graphkin_align::{Alignment, Error, Problem, methods};
use graphkin_graph::generate::{NoisyCopy, preferential_attachment};
use graphkin_graph::{Features, Graph};
use nalgebra::DMatrix;

use crate::{noisy_problem, on_threads, small_problem};

fn each_aligner(problem: &Problem, check: impl Fn(&str, Alignment)) {
    for name in methods::ALIGNERS {
        check(name, methods::aligner(name, 0).unwrap().align(problem).unwrap());
    }
}

#[test]
fn confidence_is_calibrated_and_the_matching_is_one_to_one() {
    let (problem, truth) = noisy_problem(2500, NoisyCopy::default().drop_edges(0.4).add_edges(0.2), 600);
    let truth: HashMap<_, _> = truth.into_iter().collect();
    each_aligner(&problem, |name, alignment| {
        let targets: HashSet<_> = alignment.matching_above(0.0).map(|pair| pair.target).collect();
        assert_eq!(targets.len(), alignment.matching_above(0.0).count());
        assert_eq!(alignment.matching_above(1.0).count(), 600);
        let (mut gaps, mut right, mut count) = ([0.0; 10], 0.0, 0.0);
        for pair in alignment.matching_above(0.0).filter(|pair| pair.confidence < 1.0) {
            let hit = f32::from(truth[pair.source] == pair.target);
            gaps[(pair.confidence * 10.0) as usize] += pair.confidence - hit;
            (right, count) = (right + hit, count + 1.0);
        }
        let error = gaps.iter().map(|gap| gap.abs()).sum::<f32>() / count;
        assert!(error < 0.08, "{name}: calibration error {error}");
        let (estimate, accuracy) = (alignment.estimated_accuracy().unwrap(), f64::from(right) / 1900.0);
        assert!((estimate.share - accuracy).abs() < 0.15, "{name}: estimated {estimate}, found {accuracy}");
    });
}

#[test]
fn anchor_order_and_thread_count_change_no_bit() {
    let (bare, truth) = noisy_problem(600, NoisyCopy::default().drop_edges(0.2), 0);
    let features = |graph: &Graph| {
        let values =
            DMatrix::from_fn(600, 2, |node, column| (graph.adjacency().span(node).len() + column) as f32);
        graph.with_feature_matrix(Features::dense(&values).unwrap()).unwrap()
    };
    for problem in [Problem::new(&features(bare.source()), &features(bare.target())), bare] {
        for name in methods::ALIGNERS {
            let run = |threads, turn| {
                let mut anchors = truth[..60].to_vec();
                anchors.rotate_left(turn);
                let problem = problem.clone().anchors(anchors).unwrap();
                let alignment =
                    on_threads(threads, || methods::aligner(name, 0).unwrap().align(&problem).unwrap());
                format!("{:?}", alignment.matching_above(0.0).collect::<Vec<_>>())
            };
            let once = run(1, 0);
            assert!(once == run(2, 17) && once == run(8, 40), "{name}");
        }
    }
}

#[test]
fn unrelated_graphs_are_reported_as_unsure() {
    let [source, target] = [1, 2].map(|seed| preferential_attachment(800, 3, seed).unwrap());
    let problem = Problem::new(&source, &target).anchors((600..760).map(|node| (node, node))).unwrap();
    each_aligner(&problem, |name, alignment| assert!(alignment.is_unsure(), "{name}"));
}

#[test]
fn an_observer_cancels() {
    for name in methods::ALIGNERS {
        let outcome = methods::aligner(name, 0)
            .unwrap()
            .align_observed(&small_problem(1, 0), &|_| ControlFlow::Break(()));
        assert!(matches!(outcome, Err(Error::Numeric(graphkin_linalg::Error::Cancelled))), "{name}");
    }
}

#[test]
fn bad_anchors_are_explained() {
    let (source, target) =
        (Graph::from_edges([("a", "b"), ("b", "c")]).unwrap(), Graph::from_edges([(1, 2), (2, 3)]).unwrap());
    let with = |pairs: &[(&str, &str)]| Problem::new(&source, &target).anchors(pairs.iter().copied());
    assert!(matches!(with(&[("a", "1"), ("b", "1")]), Err(Error::Conflict { .. })));
    assert!(with(&[("1", "a"), ("2", "b")]).unwrap_err().to_string().contains("swapped"));
    assert_eq!(with(&[("a", "1"), ("a", "1"), ("b", "2"), ("z", "3")]).unwrap().skipped_pairs(), 1);
}
