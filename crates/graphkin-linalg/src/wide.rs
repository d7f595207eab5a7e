//! Sixteen `f32` values that compute as one, so that a formula is written once and always vectorises.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

use crate::{LANES, quick_ln};

/// Sixteen values with entrywise arithmetic. Use it inside [`vectorized`](crate::vectorized).
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Wide(pub [f32; LANES]);

impl Wide {
    /// Applies `change` to each value.
    #[inline(always)]
    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        for value in &mut self.0 {
            *value = change(*value);
        }
        self
    }

    /// The logarithm, by [`quick_ln`].
    #[inline(always)]
    pub fn ln(mut self) -> Self {
        for value in &mut self.0 {
            *value = quick_ln(*value);
        }
        self
    }
}

impl From<f32> for Wide {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self([value; LANES])
    }
}

macro_rules! entrywise {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<Wide>> $operator<T> for Wide {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self(from_fn(#[inline(always)] |lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}
entrywise!(Add add, Sub sub, Mul mul, Div div);
