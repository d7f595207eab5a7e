//! The best one-to-one matching of a shortlist, and the clues to whether each pair is right.

use graphkin_linalg::{Csr, best_matching};
use rayon::prelude::*;

pub(super) const CLUES: usize = 5;

/// A matched pair before it is judged.
#[derive(Debug, Clone, Copy)]
pub(super) struct Proposal {
    pub target: u32,
    /// The log odds that the scores themselves suggest, a constant, the pair's lead over its best
    /// rival for the source and for the target, and its size against a typical matched pair.
    pub clues: [f32; CLUES],
}

/// The sum and the two largest of a node's scores.
#[derive(Debug, Clone, Copy, Default)]
struct Rivals {
    sum: f64,
    best: f64,
    second: f64,
}

impl Rivals {
    fn add(&mut self, score: f32) {
        let score = f64::from(score);
        self.sum += score;
        self.second = self.second.max(score.min(self.best));
        self.best = self.best.max(score);
    }

    fn lead(&self, score: f64) -> f64 {
        let rival = if score >= self.best { self.second } else { self.best };
        (score - rival) / (score + rival)
    }
}

pub(super) fn propose(shortlist: &Csr<f32>, probabilities: bool) -> Vec<Option<Proposal>> {
    let partners = best_matching(shortlist);
    let mut columns = vec![Rivals::default(); shortlist.columns()];
    shortlist.triplets().for_each(|(_, target, score)| columns[target as usize].add(score));
    let log_score =
        |(source, target): (usize, &Option<u32>)| Some(f64::from(shortlist.get(source, (*target)?)).ln());
    let (sum, count) =
        partners.iter().enumerate().filter_map(log_score).fold((0.0, 0.0), |t, x| (t.0 + x, t.1 + 1.0));

    let describe = |source: usize, target: u32| {
        let (score, column, mut row) =
            (f64::from(shortlist.get(source, target)), columns[target as usize], Rivals::default());
        shortlist.row_values(source).iter().for_each(|&score| row.add(score));
        let share = if probabilities { score } else { score / (row.sum + column.sum - score) }
            .clamp(1e-4, 1.0 - 1e-4);
        let size = if probabilities { 0.0 } else { (score.ln() - sum / count).clamp(-5.0, 5.0) };
        // Leads are stretched so that one stiffness suits every clue.
        let stretch = if probabilities { 1.0 } else { 8.0 };
        let clues = [
            (share / (1.0 - share)).ln(),
            1.0,
            stretch * row.lead(score),
            stretch * column.lead(score),
            size,
        ];
        Proposal { target, clues: clues.map(|clue| clue as f32) }
    };
    partners
        .par_iter()
        .enumerate()
        .map(|(source, target)| target.map(|target| describe(source, target)))
        .collect()
}
