//! A share with its uncertainty.

use std::fmt;

/// A share of successes, with its 95% Wilson interval.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The share in the sample.
    pub share: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
    /// The sample's size.
    pub sample: usize,
}

impl Estimate {
    pub(crate) fn of(successes: usize, sample: usize) -> Option<Self> {
        const Z: f64 = 1.96;
        let n = sample as f64;
        let share = successes as f64 / n;
        let centre = (share + Z * Z / (2.0 * n)) / (1.0 + Z * Z / n);
        let reach = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt() / (1.0 + Z * Z / n);
        let (low, high) = ((centre - reach).max(0.0), (centre + reach).min(1.0));
        (sample > 0).then_some(Self { share, low, high, sample })
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { share, low, high, sample } = self;
        write!(formatter, "{share:.2} (95% interval {low:.2} to {high:.2}, from {sample} nodes)")
    }
}

#[test]
fn the_intervals_ends_are_where_the_score_test_rejects() {
    let estimate = Estimate::of(8, 10).unwrap();
    for end in [estimate.low, estimate.high] {
        approx::assert_abs_diff_eq!(
            (0.8 - end).abs() / (end * (1.0 - end) / 10.0).sqrt(),
            1.96,
            epsilon = 1e-9
        );
    }
    assert_eq!(Estimate::of(0, 0), None);
}
