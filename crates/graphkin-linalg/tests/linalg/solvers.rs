use std::ops::ControlFlow;

use approx::assert_abs_diff_eq;
use graphkin_linalg::*;
use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;

use crate::{random, seeded, sparse};

const TIGHT: Stop = Stop { tolerance: 1e-12, max_iterations: 5000 };

/// A symmetric matrix whose spectral radius is 1.
fn symmetric(n: usize, seed: u64) -> DMatrix<f64> {
    let half = random(n, n, 1.0, seed);
    let matrix = &half + half.transpose();
    &matrix / matrix.symmetric_eigenvalues().amax()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn iterations_equal_a_direct_solve(n in 1..30usize, alpha in 0.0..0.95, seed in 0..1000u64) {
        let (k, b) = (symmetric(n, seed), vec(&random(n, 1, 1.0, seed + 1)));
        let scaling = vec(&random(n, 1, 0.8, seed + 2));
        let s = DMatrix::from_diagonal(&scaling);
        let w: DMatrix<f64> = &s * &k * &s;
        let system = DMatrix::identity(n, n) - w.scale(alpha);
        let direct = system.clone().lu().solve(&b).unwrap();
        let scaling = scaling.as_slice();
        for solver in [Solver::Power, Solver::Chebyshev] {
            let mut x = b.clone();
            let iteration = FixedPoint::new(&k, alpha).scaled(&scaling).solver(solver).stop(TIGHT);
            assert!(iteration.solve(&b.as_slice(), x.as_mut_slice(), &Silent).unwrap().converged());
            assert_abs_diff_eq!(x, direct, epsilon = 1e-9);
        }
        let mut x = DVector::zeros(n);
        assert!(conjugate_gradients(&system, b.as_slice(), x.as_mut_slice(), TIGHT, &Silent).unwrap().converged());
        assert_abs_diff_eq!(x, direct, epsilon = 1e-9);
    }

    #[test]
    fn the_dominant_eigenpair_equals_a_dense_decomposition(n in 1..25usize, seed in 0..1000u64) {
        let half = random(n, n, 1.0, seed).abs();
        let matrix = -(&half + half.transpose());
        let pair = dominant_eigenpair(&matrix, &std::vec![1.0; n], TIGHT, &Silent).unwrap();
        assert_abs_diff_eq!(pair.value, matrix.symmetric_eigenvalues().min(), epsilon = 1e-9);
        let vector = DVector::from_vec(pair.vector);
        assert_abs_diff_eq!(&matrix * &vector, &vector * pair.value, epsilon = 1e-9);
    }

    #[test]
    fn a_walk_equals_its_closed_form(n in 1..25usize, directed: bool, seed in 0..1000u64) {
        let arcs = random(n, n, 0.2, seed).abs();
        let adjacency = if directed { arcs } else { &arcs + arcs.transpose() };
        let step = DMatrix::from_fn(n, n, |to, from| adjacency[(from, to)] / adjacency.row(from).sum().max(1e-300));
        let expected = (DMatrix::<f64>::identity(n, n) - step.scale(0.85)).try_inverse().unwrap() * 0.15;
        let walk = RandomWalk::<f64>::new(&sparse(&adjacency), 0.15).unwrap();
        let (visits, _) = walk.spread(&RowMatrix::from(&DMatrix::<f64>::identity(n, n)), TIGHT, &Silent).unwrap();
        assert_abs_diff_eq!(visits.to_nalgebra(), expected, epsilon = 1e-9);
    }
}

#[test]
fn chebyshev_takes_fewer_steps_and_a_warm_start_takes_one() {
    let (k, b) = (symmetric(40, 1), [1.0; 40]);
    let steps = |solver, x: &mut [f64]| {
        FixedPoint::new(&k, 0.9).solver(solver).solve(&b, x, &Silent).unwrap().iterations
    };
    let mut x = b;
    assert!(3 * steps(Solver::Chebyshev, &mut b.clone()) < steps(Solver::Power, &mut x));
    assert_eq!(steps(Solver::Chebyshev, &mut x), 1);
}

#[test]
fn the_cap_is_reported_and_faults_are_errors() {
    let (k, b) = (symmetric(10, 1), [1.0; 10]);
    let run =
        |system: FixedPoint<'_, f64>, observer: &dyn Observer| system.solve(&b, &mut b.clone(), observer);
    let capped = run(FixedPoint::new(&k, 0.9).stop(Stop { max_iterations: 2, ..TIGHT }), &Silent).unwrap();
    assert_eq!((capped.stop, capped.iterations), (StopReason::IterationCap, 2));
    let refused = run(FixedPoint::new(&k, f64::NAN), &Silent).unwrap_err();
    assert_eq!(refused.to_string(), "alpha is NaN, but must be at least 0 and below 1");
    assert_eq!(run(FixedPoint::new(&(&k * 50.0), 0.9), &Silent), Err(Error::NotFinite("the residual")));
    assert_eq!(run(FixedPoint::new(&k, 0.9), &|_| ControlFlow::Break(())), Err(Error::Cancelled));
}
