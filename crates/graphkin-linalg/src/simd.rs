//! Run-time choice of the instruction set, and the small kernels that the others are made of.
//!
//! Loops run over fixed groups of lanes and never fuse a multiply with an add, so every
//! instruction set rounds alike.

use crate::Real;

/// Values handled side by side: one cache line, and one AVX-512 register, of `f32`.
pub const LANES: usize = 16;

pub(crate) type Lanes<T> = [T; LANES];

/// Runs `kernel` compiled for the best instruction set that this processor has.
///
/// Only inlined code benefits, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(kernel: impl FnOnce() -> R) -> R {
    struct Kernel<F>(F);
    impl<R, F: FnOnce() -> R> pulp::WithSimd for Kernel<F> {
        type Output = R;

        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> R {
            self.0()
        }
    }
    pulp::Arch::new().dispatch(Kernel(kernel))
}

/// Reads `values` and drops them. Reads that wait on nothing overlap, so this brings scattered data
/// into the cache far sooner than a loop whose branches depend on it.
#[inline(always)]
pub fn prefetch(values: impl Iterator<Item = u32>) {
    std::hint::black_box(values.fold(0, |all, value| all ^ value));
}

/// `Σ term(a_i, b_i)` over the shorter length, in one running sum per lane.
#[inline(always)]
pub(crate) fn sum_pairs<T: Real>(a: &[T], b: &[T], term: impl Fn(T, T) -> T) -> T {
    let length = a.len().min(b.len());
    let ((a_lanes, a_rest), (b_lanes, b_rest)) =
        (a[..length].as_chunks::<LANES>(), b[..length].as_chunks::<LANES>());
    let mut sums = [T::zero(); LANES];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    let mut total = T::zero();
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        total += term(a, b);
    }
    for sum in sums {
        total += sum;
    }
    total
}

/// The dot product over the shorter length. Call it inside [`vectorized`].
#[inline(always)]
pub fn dot<T: Real>(a: &[T], b: &[T]) -> T {
    sum_pairs(a, b, |a, b| a * b)
}

/// Transposes a square tile.
#[inline(always)]
pub(crate) fn transpose<T: Real>(tile: &[Lanes<T>; LANES]) -> [Lanes<T>; LANES] {
    // Compilers do not find the shuffles by themselves.
    #[cfg(target_arch = "x86_64")]
    if let (Ok(singles), Some(simd)) = (bytemuck::try_cast_ref(tile), pulp::x86::V3::try_new()) {
        let transposed = match pulp::x86::V4::try_new() {
            Some(wide) => x86::transpose_avx512(wide, singles),
            None => x86::transpose_avx2(simd, singles),
        };
        return bytemuck::cast(transposed);
    }
    std::array::from_fn(|row| std::array::from_fn(|column| tile[column][row]))
}

/// Interleaving row `i` of `n` with row `i + n/2`, `log2 n` times over, transposes a square.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256, __m512};

    use pulp::cast;
    use pulp::x86::{V3, V4};

    type Tile = [[f32; 16]; 16];

    #[inline(always)]
    pub fn transpose_avx512(simd: V4, tile: &Tile) -> Tile {
        let low = cast([0_u32, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23]);
        let high = cast([8_u32, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31]);
        let mut rows: [__m512; 16] = cast(*tile);
        for _ in 0..4 {
            let before = rows;
            for i in 0..8 {
                rows[2 * i] = simd.avx512f._mm512_permutex2var_ps(before[i], low, before[i + 8]);
                rows[2 * i + 1] = simd.avx512f._mm512_permutex2var_ps(before[i], high, before[i + 8]);
            }
        }
        cast(rows)
    }

    #[inline(always)]
    pub fn transpose_avx2(simd: V3, tile: &Tile) -> Tile {
        let halves: [[__m256; 2]; 16] = cast(*tile);
        let mut result = halves;
        for (down, across) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let mut rows: [__m256; 8] = std::array::from_fn(|i| halves[8 * down + i][across]);
            for _ in 0..3 {
                let before = rows;
                for i in 0..4 {
                    let low = simd.avx._mm256_unpacklo_ps(before[i], before[i + 4]);
                    let high = simd.avx._mm256_unpackhi_ps(before[i], before[i + 4]);
                    rows[2 * i] = simd.avx._mm256_permute2f128_ps::<0x20>(low, high);
                    rows[2 * i + 1] = simd.avx._mm256_permute2f128_ps::<0x31>(low, high);
                }
            }
            for i in 0..8 {
                result[8 * across + i][down] = rows[i];
            }
        }
        cast(result)
    }

    #[test]
    fn each_available_instruction_set_transposes() {
        let tile: Tile = std::array::from_fn(|i| std::array::from_fn(|j| (16 * i + j) as f32));
        let expected: Tile = std::array::from_fn(|i| std::array::from_fn(|j| tile[j][i]));
        assert_eq!(super::transpose(&tile), expected);
        if let Some(simd) = V3::try_new() {
            assert_eq!(transpose_avx2(simd, &tile), expected);
        }
    }
}
