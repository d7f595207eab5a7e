use approx::assert_abs_diff_eq;
use graphkin_align::{Aligner, Error, Final, Problem};
use graphkin_graph::Features;
use graphkin_graph::generate::erdos_renyi;
use graphkin_linalg::{Silent, Solver, StopReason};
use nalgebra::DMatrix;
use proptest::prelude::*;

use crate::{all_scores, dense, seeded, small_graph, small_problem};

fn solved(problem: &Problem) -> DMatrix<f64> {
    all_scores(&Final::default().tolerance(1e-6).rank(problem, &Silent).unwrap())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_operator_is_symmetric_with_spectral_radius_at_most_one(kind in 0..6_u8, seed in 0..1000_u64) {
        let w = dense::operator(&small_problem(kind, seed));
        assert_abs_diff_eq!(w, w.transpose(), epsilon = 1e-12);
        prop_assert!(w.symmetric_eigenvalues().amax() <= 1.0 + 1e-9);
    }

    #[test]
    fn both_iterations_equal_the_direct_solve(kind in 0..6_u8, seed in 0..1000_u64) {
        let problem = small_problem(kind, seed);
        let direct = dense::propagator(&problem) * dense::preference(&problem);
        for solver in [Solver::Power, Solver::Chebyshev] {
            let ranking = Final::default().solver(solver).tolerance(1e-6).rank(&problem, &Silent).unwrap();
            prop_assert!(ranking.report().convergence.converged());
            assert_abs_diff_eq!(dense::flat(&all_scores(&ranking)), direct, epsilon = 1e-5);
        }
    }

    #[test]
    fn renaming_nodes_renames_the_result(kind in 0..6_u8, seed in 0..1000_u64) {
        let (problem, name) = (small_problem(kind, seed), |node: usize| (5 * node + 2) % 6);
        let renamed = Problem::new(&small_graph(6, kind, seed, name), problem.target());
        let after = solved(&renamed.anchors([(name(0), 2), (name(3), 1)]).unwrap());
        assert_abs_diff_eq!(solved(&problem), DMatrix::from_fn(6, 7, |i, j| after[(name(i), j)]), epsilon = 1e-5);
    }

    #[test]
    fn swapping_the_graphs_transposes_the_result(kind in 0..6_u8, seed in 0..1000_u64) {
        let problem = small_problem(kind, seed);
        let swapped = Problem::new(problem.target(), problem.source()).anchors([(2, 0), (1, 3)]).unwrap();
        assert_abs_diff_eq!(solved(&problem), solved(&swapped).transpose(), epsilon = 1e-5);
    }
}

#[test]
fn a_prior_enters_as_anchors_do() {
    let anchored = small_problem(1, 3);
    let with_prior =
        Problem::new(anchored.source(), anchored.target()).prior([(0, 2, 7.0), (3, 1, 7.0)]).unwrap();
    assert_abs_diff_eq!(solved(&anchored), solved(&with_prior), epsilon = 1e-6);
}

#[test]
fn reaching_the_cap_is_reported_and_bad_parameters_are_named() {
    let problem = small_problem(1, 0);
    let capped = Final::default().max_iterations(2).align(&problem).unwrap();
    assert_eq!(capped.report().convergence.stop, StopReason::IterationCap);
    let error = Final::default().alpha(f64::NAN).align(&problem).unwrap_err();
    assert_eq!(error.to_string(), "alpha is NaN, but must be at least 0 and below 1");
}

#[test]
fn a_dense_request_that_cannot_fit_is_refused_with_its_size() {
    let features = Features::dense(&DMatrix::repeat(600_000, 1, 1.0)).unwrap();
    let graph = erdos_renyi(600_000, 1e-7, 0).unwrap().with_feature_matrix(features).unwrap();
    let error = Final::default().align(&Problem::new(&graph, &graph)).unwrap_err();
    assert!(matches!(error, Error::TooLarge { .. }) && error.to_string().contains("2682.2 GiB"), "{error}");
}
