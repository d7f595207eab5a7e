//! The one source of random numbers.

use graphkin_linalg::{RowMatrix, scramble};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

/// A generator whose sequence is fixed by its specification, unlike rand's `StdRng`.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The seed that every method uses unless it is given another.
pub const DEFAULT_SEED: u64 = 0;

/// The generator for one `stream` of a seed. Different streams are independent.
pub fn seeded(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(seed.wrapping_mul(0xD134_2543_DE82_EF95).rotate_left(32) ^ stream)
}

/// A matrix of standard normal values. Each row depends only on its number, `seed` and `stream`.
pub fn gaussian(rows: usize, columns: usize, seed: u64, stream: u64) -> RowMatrix<f32> {
    RowMatrix::from_rows(rows, columns, |row, out| {
        let mut rng = seeded(seed, scramble(stream) ^ row as u64);
        out.fill_with(|| rng.sample(StandardNormal));
    })
}
