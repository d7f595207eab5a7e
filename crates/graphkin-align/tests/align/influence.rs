use approx::assert_relative_eq;
use graphkin_align::active::{Entropy, Influence, SquaredL2, Utility};
use graphkin_align::{Aligner, Final, Problem};
use graphkin_graph::generate::NoisyCopy;
use graphkin_linalg::Silent;
use nalgebra::DVector;
use proptest::prelude::*;

use crate::{dense, noisy_problem, seeded, small_problem};

struct Cubes;

impl Utility for Cubes {
    fn gradient(&self, scores: &mut [f32], _: f32) {
        scores.iter_mut().for_each(|x| *x = 3.0 * *x * *x);
    }
}

fn check_against_differences(problem: &Problem, utility: impl Utility, term: fn(f64) -> f64) {
    let (p, h) = (dense::propagator(problem), dense::preference(problem));
    let moved = |pair: usize, step: f64| (&p * &h + p.column(pair) * step).map(term).sum();
    let expected = DVector::from_fn(42, |pair, _| (moved(pair, 1e-6) - moved(pair, -1e-6)) / 2e-6);

    let method = Final::default().tolerance(1e-6);
    let (ranking, mut influence) = (method.rank(problem, &Silent).unwrap(), Influence::new(utility, method));
    let of_nodes = DVector::from(influence.of_nodes(&ranking, &Silent).unwrap()).cast::<f64>();
    let norms = DVector::from_fn(6, |node, _| expected.rows(7 * node, 7).lp_norm(1));
    assert_relative_eq!(of_nodes, norms, max_relative = 1e-3, epsilon = 1e-5);
    let of_pairs = influence.of_pairs(&ranking, (0..42).map(|pair| (pair / 7, pair % 7)), &Silent).unwrap();
    assert_relative_eq!(DVector::from(of_pairs).cast::<f64>(), expected, max_relative = 1e-3, epsilon = 1e-4);
}

proptest! {
    #![proptest_config(seeded(24))]

    // On plain graphs the node influences for L2 come from the closed form.
    #[test]
    fn influence_equals_finite_differences(kind in 0..6_u8, seed in 0..1000_u64) {
        let problem = small_problem(kind, seed);
        check_against_differences(&problem, SquaredL2, |x| x * x);
        check_against_differences(&problem, Entropy, |x| -x * x.ln());
        check_against_differences(&problem, Cubes, |x| x * x * x);
    }
}

#[test]
fn entropy_influence_at_default_tolerances_is_near_a_tight_solve() {
    let (problem, _) = noisy_problem(30, NoisyCopy::default().drop_edges(0.2), 3);
    let p = dense::propagator(&problem);
    let exact = &p * (&p * dense::preference(&problem)).map(|x| -(x.ln() + 1.0));
    let ranking = Final::default().rank(&problem, &Silent).unwrap();
    let found =
        Influence::new(Entropy, Final::default().tolerance(1e-3)).of_nodes(&ranking, &Silent).unwrap();
    for (node, found) in found.into_iter().enumerate() {
        assert_relative_eq!(f64::from(found), exact.rows(30 * node, 30).lp_norm(1), max_relative = 5e-3);
    }
}
