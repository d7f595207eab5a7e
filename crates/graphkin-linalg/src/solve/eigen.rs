//! Power iteration for the dominant eigenpair.

use std::ops::Bound;

use super::conjugate::{blend, long_dot};
use super::{Convergence, Stop};
use crate::{LinearOperator, Observer, Real, Result, check_parameter, report_progress};

/// An eigenvalue with its eigenvector.
#[derive(Debug, Clone, PartialEq)]
pub struct Eigenpair<T> {
    /// The eigenvalue.
    pub value: f64,
    /// The eigenvector, of unit length.
    pub vector: Vec<T>,
    /// How the run ended. The residual is `|A v - λ v| / |A v|`.
    pub convergence: Convergence,
}

/// The eigenvalue of largest magnitude, by power iteration from `start`.
///
/// It converges if one eigenvalue dominates and `start` is not orthogonal to its eigenvector.
/// Otherwise, as on a bipartite graph, it reports that it reached the cap.
///
/// # Errors
///
/// If a parameter or length is wrong, `start` is zero, or the observer cancels.
pub fn dominant_eigenpair<T: Real>(
    operator: &dyn LinearOperator<T>,
    start: &[T],
    stop: Stop,
    observer: &dyn Observer,
) -> Result<Eigenpair<T>> {
    stop.check()?;
    let mut length = long_dot(start, start).sqrt();
    check_parameter(
        "the start vector's norm",
        length,
        (Bound::Excluded(0.0), Bound::Excluded(f64::INFINITY)),
    )?;
    let (mut image, mut vector, mut iterations) = (start.to_vec(), vec![T::zero(); start.len()], 0);
    loop {
        report_progress(observer, "solving", iterations, stop.max_iterations)?;
        blend(&mut vector, 0.0, 1.0 / length, &image);
        operator.apply(&vector, &mut image)?;
        iterations += 1;
        let value = long_dot(&vector, &image);
        length = long_dot(&image, &image).sqrt();
        let miss = blend(&mut image.clone(), 1.0, -value, &vector).sqrt();
        if let Some(convergence) = stop.verdict(iterations, if miss == 0.0 { 0.0 } else { miss / length })? {
            return Ok(Eigenpair { value, vector, convergence });
        }
    }
}
