//! The one source of random numbers.

use rand::SeedableRng;

/// A generator whose sequence is fixed by its specification, unlike rand's `StdRng`.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The seed that every method uses unless it is given another.
pub const DEFAULT_SEED: u64 = 0;

/// The generator for one `stream` of a seed. Different streams are independent.
pub fn seeded(seed: u64, stream: u64) -> Random {
    Random::seed_from_u64(seed.wrapping_mul(0xD134_2543_DE82_EF95).rotate_left(32) ^ stream)
}
