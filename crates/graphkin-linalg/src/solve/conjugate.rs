//! Conjugate gradients.

use rayon::prelude::*;

use super::{Convergence, Stop};
use crate::operator::{PIECE, check_lengths, sum_over_pieces};
use crate::{Buffer, LinearOperator, Observer, Real, Result, dot, report_progress, vectorized};

/// Solves `A x = b` for a symmetric positive definite `A`, improving `x` in place.
///
/// # Errors
///
/// If a parameter or length is wrong, the iteration breaks down, or the observer cancels.
pub fn conjugate_gradients<T: Real>(
    a: &dyn LinearOperator<T>,
    b: &[T],
    x: &mut [T],
    stop: Stop,
    observer: &dyn Observer,
) -> Result<Convergence> {
    stop.check()?;
    check_lengths(a.shape(), x.len(), x.len())?;
    check_lengths(a.shape(), x.len(), b.len())?;
    let b_squared = long_dot(b, b);
    if b_squared == 0.0 {
        x.fill(T::zero());
        return Ok(Convergence::EXACT);
    }
    let (mut residual, mut image) = (Buffer::zeros(b.len()), Buffer::zeros(b.len()));
    a.apply(x, &mut residual)?;
    let mut squared = blend(&mut residual, -1.0, 1.0, b);
    let (mut direction, mut iterations) = (residual.clone(), 0);
    loop {
        if let Some(ending) = stop.verdict(iterations, (squared / b_squared).sqrt())? {
            return Ok(ending);
        }
        report_progress(observer, "solving", iterations, stop.max_iterations)?;
        a.apply(&direction, &mut image)?;
        let step = squared / long_dot(&direction, &image);
        blend(x, 1.0, step, &direction);
        let before = std::mem::replace(&mut squared, blend(&mut residual, 1.0, -step, &image));
        blend(&mut direction, squared / before, 1.0, &residual);
        iterations += 1;
    }
}

/// Sets `y ← keep · y + add · x` and returns the new `|y|²`.
pub(super) fn blend<T: Real>(y: &mut [T], keep: f64, add: f64, x: &[T]) -> f64 {
    let (keep, add) = (T::of(keep), T::of(add));
    sum_over_pieces(y, |offset, y| {
        vectorized(
            #[inline(always)]
            || {
                y.iter_mut().zip(&x[offset..]).for_each(|(y, &x)| *y = keep * *y + add * x);
                dot(y, y).widen()
            },
        )
    })
}

/// A parallel dot product, summed in a fixed order.
pub(super) fn long_dot<T: Real>(a: &[T], b: &[T]) -> f64 {
    let pieces = a.par_chunks(PIECE).zip(b.par_chunks(PIECE)).with_min_len(64);
    let sums = pieces.map(|(a, b)| {
        vectorized(
            #[inline(always)]
            || dot(a, b).widen(),
        )
    });
    sums.collect::<Vec<_>>().iter().sum()
}
