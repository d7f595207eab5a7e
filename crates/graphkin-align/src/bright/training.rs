//! Adam on the ranking loss, stopped on held-out anchors.

use graphkin_graph::{Random, seeded};
use graphkin_linalg::{Adam, Convergence, Observer, RowMatrix, StopReason, report_progress};
use rand::seq::IndexedRandom;

use super::Bright;
use super::loss::{contests, loss, mean_reciprocal_rank};
use super::model::{Inputs, Model};
use crate::{Problem, Result};

const LARGEST_BATCH: usize = 512;
/// Held-out anchors are scored after this many epochs, and training ends after this many scores without a gain.
const CHECK_EVERY: usize = 4;
const PATIENCE: usize = 4;
/// A rise in their mean reciprocal rank counts as a gain from here up, and from this share of the rise so far.
const GAIN: f64 = 0.002;
const SHARE_OF_GAINS: f64 = 0.08;

pub(super) struct Training<'a> {
    method: &'a Bright,
    inputs: &'a Inputs,
    observer: &'a dyn Observer,
    model: Model,
    /// The running mean of `model`, which evens out the noise of small batches.
    average: Model,
    adam: Adam,
    rng: Random,
    epochs: usize,
    best_epoch: usize,
}

impl<'a> Training<'a> {
    pub fn new(method: &'a Bright, inputs: &'a Inputs, model: Model, observer: &'a dyn Observer) -> Self {
        let (adam, rng) = (Adam::new(method.learning_rate), seeded(method.seed, 12));
        Self { method, inputs, observer, average: model.clone(), model, adam, rng, epochs: 0, best_epoch: 0 }
    }

    /// The model that ranks `hidden` best. The residual is the loss at the last epoch.
    pub fn until_no_gain(&mut self, told: &Problem, hidden: &[(u32, u32)]) -> Result<(Model, Convergence)> {
        let untrained = self.merit(told, hidden)?;
        let (mut best, mut stale, mut loss) = ((untrained, self.average.clone()), 0, 0.0);
        while self.epochs < self.method.epochs && stale < PATIENCE {
            loss = self.epoch(told)?;
            if self.epochs.is_multiple_of(CHECK_EVERY) || self.epochs == self.method.epochs {
                let now = self.merit(told, hidden)?;
                stale = if now > best.0 + GAIN.max(SHARE_OF_GAINS * (best.0 - untrained)) {
                    0
                } else {
                    stale + 1
                };
                if now > best.0 {
                    (best, self.best_epoch) = ((now, self.average.clone()), self.epochs);
                }
            }
        }
        let stop = if stale == PATIENCE { StopReason::Converged } else { StopReason::IterationCap };
        Ok((best.1, Convergence { iterations: self.epochs, residual: loss, stop }))
    }

    /// `model` trained further on all of `problem`'s anchors.
    pub fn refine(mut self, model: &Model, problem: &Problem) -> Result<Model> {
        (self.model, self.average) = (model.clone(), model.clone());
        (0..self.best_epoch / 2).try_for_each(|_| self.epoch(problem).map(drop))?;
        Ok(self.average)
    }

    fn epoch(&mut self, problem: &Problem) -> Result<f64> {
        report_progress(self.observer, "training", self.epochs, self.method.epochs.max(self.epochs + 1))?;
        let anchors: Vec<_> = problem.anchor_pairs().collect();
        let batch: Vec<_> =
            anchors.sample(&mut self.rng, (anchors.len() / 4).clamp(1, LARGEST_BATCH)).copied().collect();
        let (loss, gradients) = gradients(
            self.method,
            self.inputs,
            &self.model,
            &problem.without(&batch),
            &batch,
            &mut self.rng,
        )?;
        self.adam.step(&mut self.model.weights, &gradients)?;
        for (average, weights) in self.average.weights.iter_mut().zip(&self.model.weights) {
            average.combine(weights, |old, new| old + 0.2 * (new - old));
        }
        self.epochs += 1;
        Ok(loss)
    }

    fn merit(&self, told: &Problem, hidden: &[(u32, u32)]) -> Result<f64> {
        let vectors = self.average.embed(self.inputs, told)?;
        let both = [0, 1].map(|side| {
            contests(vectors.each_ref(), told, hidden, side, 50, &mut seeded(self.method.seed, 13))
        });
        Ok(both.iter().map(|contests| mean_reciprocal_rank(contests)).sum::<f64>() / 2.0)
    }
}

/// The loss on `batch`, with walks from the anchors of `problem`, and its gradient in each weight.
pub(super) fn gradients(
    method: &Bright,
    inputs: &Inputs,
    model: &Model,
    problem: &Problem,
    batch: &[(u32, u32)],
    rng: &mut Random,
) -> Result<(f64, Vec<RowMatrix<f32>>)> {
    let passes = [model.forward(inputs, 0, problem)?, model.forward(inputs, 1, problem)?];
    let vectors = passes.each_ref().map(|pass| pass.vectors());
    let contests: Vec<_> =
        (0..2).flat_map(|side| contests(vectors, problem, batch, side, method.negatives, rng)).collect();
    let (loss, slopes) = loss(vectors, &contests, method.margin)?;
    let mut gradients: Vec<_> =
        model.weights.iter().map(|weights| RowMatrix::zeros(weights.rows(), weights.columns())).collect();
    passes
        .iter()
        .zip(slopes)
        .try_for_each(|(pass, slope)| model.backward(inputs, pass, slope, &mut gradients))?;
    Ok((loss, gradients))
}
