//! Softmax regression: weights under which the right option wins each choice.

use graphkin_linalg::vectorized;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

const LONGEST_STEP: f64 = 4.0;

/// One choice among options that are each described by `N` numbers.
#[derive(Debug, Clone)]
pub(crate) struct Choice<const N: usize> {
    pub options: Vec<[f32; N]>,
    pub right: usize,
}

impl<const N: usize> Choice<N> {
    /// A yes-or-no choice, which makes the regression logistic.
    pub fn binary(description: [f32; N], yes: bool) -> Self {
        Self { options: vec![[0.0; N], description], right: usize::from(yes) }
    }
}

/// What the weights are before any choice is seen, and how hard each is to move.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shrinkage<const N: usize> {
    pub centre: [f32; N],
    pub stiffness: [f32; N],
}

#[inline(always)]
pub(crate) fn logit_of<const N: usize>(weights: &[f32; N], description: &[f32; N]) -> f32 {
    graphkin_linalg::dot(weights, description)
}

/// Minimises the log loss plus `Σ stiffness (w - centre)² / 2` by damped Newton steps from `start`.
pub(crate) fn fit<const N: usize>(
    choices: &[Choice<N>],
    prior: &Shrinkage<N>,
    start: [f32; N],
    steps: usize,
) -> [f32; N] {
    let (mut weights, mut here) = (start, Loss::at(&start, choices, prior));
    for _ in 0..steps {
        let curvature = DMatrix::from_fn(N, N, |i, j| here.curvature[i][j]);
        let slope = DVector::from_row_slice(&here.slope);
        let Some(step) = curvature.cholesky().map(|factor| factor.solve(&slope)) else { break };
        if step.dot(&slope) < 1e-3 {
            break;
        }
        // Far from the optimum the loss is nearly flat, and a whole step would leap past it.
        let step = &step / (step.amax() / LONGEST_STEP).max(1.0);
        let tries = [1.0, 0.5, 0.2, 0.05, 0.01].into_iter().map(|length| {
            let moved = std::array::from_fn(|i| weights[i] - (length * step[i]) as f32);
            (moved, Loss::at(&moved, choices, prior))
        });
        let Some(better) = tries.into_iter().find(|(_, there)| there.value < here.value) else { break };
        (weights, here) = better;
    }
    weights
}

/// The objective with its first and second derivatives.
struct Loss<const N: usize> {
    value: f64,
    slope: [f64; N],
    curvature: [[f64; N]; N],
}

impl<const N: usize> Loss<N> {
    const ZERO: Self = Self { value: 0.0, slope: [0.0; N], curvature: [[0.0; N]; N] };

    fn at(weights: &[f32; N], choices: &[Choice<N>], prior: &Shrinkage<N>) -> Self {
        let parts = choices.par_chunks(64).map(|choices| {
            vectorized(
                #[inline(always)]
                || Self::of(weights, choices),
            )
        });
        let mut total = Self::ZERO;
        for part in parts.collect::<Vec<_>>() {
            total.value += part.value;
            total.slope.iter_mut().zip(part.slope).for_each(|(sum, x)| *sum += x);
            total
                .curvature
                .as_flattened_mut()
                .iter_mut()
                .zip(part.curvature.as_flattened())
                .for_each(|(sum, x)| *sum += x);
        }
        for (i, weight) in weights.iter().enumerate() {
            let (stiffness, stretch) = (f64::from(prior.stiffness[i]), f64::from(weight - prior.centre[i]));
            total.value += 0.5 * stiffness * stretch * stretch;
            total.slope[i] += stiffness * stretch;
            total.curvature[i][i] += stiffness;
        }
        total
    }

    #[inline(always)]
    fn of(weights: &[f32; N], choices: &[Choice<N>]) -> Self {
        let (mut value, mut slope, mut curvature) = (0.0, [0.0_f32; N], [[0.0_f32; N]; N]);
        let mut odds = Vec::new();
        for Choice { options, right } in choices {
            odds.clear();
            for option in options {
                odds.push(logit_of(weights, option));
            }
            let best = odds.iter().copied().fold(f32::MIN, f32::max);
            value += f64::from(best - odds[*right]);
            odds.iter_mut().for_each(|logit| *logit = (*logit - best).max(-30.0).exp());
            let total: f32 = odds.iter().sum();
            value += f64::from(total.ln());

            let mut mean = [0.0; N];
            for (option, odds) in options.iter().zip(&odds) {
                (0..N).for_each(|i| mean[i] += odds / total * option[i]);
            }
            (0..N).for_each(|i| slope[i] += mean[i] - options[*right][i]);
            // Curvature only steers, so the many unlikely options can be left out of it.
            for (option, odds) in options.iter().zip(&odds).filter(|(_, odds)| **odds > 1e-4) {
                let mut offset = *option;
                (0..N).for_each(|i| offset[i] -= mean[i]);
                for i in 0..N {
                    let scale = odds / total * offset[i];
                    (0..N).for_each(|j| curvature[i][j] += scale * offset[j]);
                }
            }
        }
        Self { value, slope: slope.map(f64::from), curvature: curvature.map(|row| row.map(f64::from)) }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn the_fit_reproduces_each_groups_log_odds() {
        let group = |x: f32, yes: usize| (0..100).map(move |i| Choice::binary([1.0, x], i < yes));
        let choices: Vec<_> = group(0.0, 20).chain(group(1.0, 90)).collect();
        let weights = fit(&choices, &Shrinkage { centre: [0.0; 2], stiffness: [1e-4; 2] }, [5.0, -5.0], 30);
        assert_abs_diff_eq!(weights[0], (20.0_f32 / 80.0).ln(), epsilon = 0.01);
        assert_abs_diff_eq!(weights[0] + weights[1], 9.0_f32.ln(), epsilon = 0.02);
    }
}
