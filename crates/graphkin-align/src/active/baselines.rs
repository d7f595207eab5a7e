//! The strategies that others are measured against.

use super::{Strategy, View};
use crate::Result;

/// Asks about nodes at random.
#[derive(Debug, Clone, Copy, Default)]
pub struct Random;

impl Strategy for Random {
    fn choose(&mut self, view: &View<'_>, count: usize) -> Result<Vec<u32>> {
        Ok(view.askable.iter().copied().take(count).collect())
    }
}

/// Asks about the nodes whose ten best candidates leave the most doubt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Uncertainty {
    /// Their chances have the highest entropy.
    Entropy,
    /// The best leads the second by the least.
    Margin,
    /// The best has the lowest chance.
    LeastConfident,
}

impl Strategy for Uncertainty {
    fn choose(&mut self, view: &View<'_>, count: usize) -> Result<Vec<u32>> {
        let doubt = |chances: &Vec<(u32, f32)>| {
            let chance = |place: usize| chances.get(place).map_or(0.0, |entry| entry.1);
            match self {
                Self::Entropy if chances.is_empty() => f32::INFINITY,
                Self::Entropy => chances.iter().map(|(_, p)| -p * p.max(f32::MIN_POSITIVE).ln()).sum(),
                Self::Margin => chance(1) - chance(0),
                Self::LeastConfident => -chance(0),
            }
        };
        Ok(view.ordered_by(view.chances(&view.askable)?.iter().map(doubt)).into_iter().take(count).collect())
    }
}
