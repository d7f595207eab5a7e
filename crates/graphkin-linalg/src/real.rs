//! The two floating-point types that the kernels accept.

use std::fmt::{Debug, Display};
use std::iter::Sum;

use num_traits::{Float, NumAssign};

/// `f32` or `f64`.
pub trait Real: Float + NumAssign + bytemuck::Pod + Sum + Debug + Display + Send + Sync {
    /// The nearest value to `value`.
    fn of(value: f64) -> Self;

    /// This value as an `f64`.
    fn widen(self) -> f64;
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        f64::from(self)
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        self
    }
}
