//! The kernels against independent oracles: nalgebra's dense algebra, and brute force.

mod decompositions;
mod products;
mod selection;
mod solvers;
mod witnessing;

use graphkin_linalg::{Csr, Real, RowMatrix};
use nalgebra::DMatrix;
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Values in (-1, 1) at a share `density` of the places.
fn random(rows: usize, columns: usize, density: f64, seed: u64) -> DMatrix<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    DMatrix::from_fn(
        rows,
        columns,
        |_, _| if rng.random_bool(density) { rng.random_range(-1.0..1.0) } else { 0.0 },
    )
}

fn sparse<T: Real>(matrix: &DMatrix<f64>) -> Csr<T> {
    Csr::from(&RowMatrix::from(matrix))
}
