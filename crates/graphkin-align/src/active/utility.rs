//! The functions of an alignment whose change ATTENT measures.

/// A function `f(X)` of the scores that is a sum over the source nodes.
pub trait Utility: Send + Sync + 'static {
    /// Replaces one source node's scores, over all targets, by the gradient of `f` at them.
    ///
    /// `floor` is the least score that FINAL gives any pair, for functions that are singular at zero.
    fn gradient(&self, scores: &mut [f32], floor: f32);
}

/// `f(X) = Σ x²`.
#[derive(Debug, Clone, Copy, Default)]
pub struct SquaredL2;

impl Utility for SquaredL2 {
    fn gradient(&self, scores: &mut [f32], _: f32) {
        scores.iter_mut().for_each(|score| *score *= 2.0);
    }
}

/// `f(X) = -Σ x ln x`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Entropy;

impl Utility for Entropy {
    fn gradient(&self, scores: &mut [f32], floor: f32) {
        scores.iter_mut().for_each(|score| *score = -(score.max(floor).ln() + 1.0));
    }
}
