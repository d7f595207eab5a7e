//! Beliefs grown from one set of anchors.

use graphkin_linalg::{Csr, RowWriter, sinkhorn};

use super::known::Known;
use crate::Result;

/// The odds that a target stays unmatched, which caps its price at their inverse.
pub(super) const SLACK: f32 = 0.03;
/// The share of the beliefs, and of the reported chances, that each round replaces.
const BELIEF_STEP: f32 = 0.6;
const CHANCE_STEP: f32 = 0.35;
const FAINTEST_BELIEF: f32 = 0.02;
const BELIEFS: usize = 6;
const SINKHORN_STEPS: usize = 16;
const CHANCES: usize = 50;
/// A pair that is believed this much rests in most rounds.
const SETTLED: f32 = 0.97;

pub(super) struct Run {
    pub known: Known,
    /// The pairs that act as witnesses, anchors included.
    pub beliefs: Csr<f32>,
    /// Sinkhorn's scale for each target: low if many sources want it.
    pub prices: Vec<f32>,
    pub odds: Csr<f32>,
    /// The chance of each pair, averaged over recent rounds.
    pub chances: Csr<f32>,
}

impl Run {
    pub fn new(known: Known) -> Self {
        let (none, prices) =
            (Csr::zeros(known.open.len(), known.free.len()), vec![1.0 / SLACK; known.free.len()]);
        let mut run =
            Self { known: known.clone(), beliefs: none.clone(), prices, odds: none.clone(), chances: none };
        run.tell(known);
        run
    }

    /// Replaces what is known, and drops whatever contradicts it.
    pub fn tell(&mut self, known: Known) {
        for (pairs, with_anchors) in
            [(&mut self.beliefs, true), (&mut self.odds, false), (&mut self.chances, false)]
        {
            *pairs = Csr::from_rows(pairs.rows(), pairs.columns(), |source, out| {
                out.extend(known.partners[source].filter(|_| with_anchors).map(|partner| (partner, 1.0)));
                out.extend(pairs.entries(source).filter(|entry| known.allows(source as u32, entry.0)));
            });
        }
        self.known = known;
    }

    /// Which sources to examine and which targets to offer them. Unless `thorough`, settled pairs rest.
    pub fn agenda(&self, thorough: bool) -> [Vec<bool>; 2] {
        let (mut sources, mut targets) = (self.known.open.clone(), self.known.free.clone());
        for (source, target, _) in self.beliefs.triplets().filter(|entry| !thorough && entry.2 > SETTLED) {
            (sources[source as usize], targets[target as usize]) = (false, false);
        }
        [sources, targets]
    }

    /// Balances new `odds`, and moves the beliefs and chances towards the result.
    pub fn advance(&mut self, odds: Csr<f32>) -> Result<()> {
        // Old prices are a good start, but are slow to rise again, so they are halved in the logarithm.
        self.prices.iter_mut().for_each(|price| *price = (*price / SLACK).sqrt());
        self.odds = odds;
        let fresh = sinkhorn(&self.odds, SLACK, &mut self.prices, SINKHORN_STEPS)?;
        let (rows, columns) = (fresh.rows(), fresh.columns());
        self.beliefs = Csr::from_rows(rows, columns, |source, out| match self.known.partners[source] {
            Some(partner) => out.push((partner, 1.0)),
            None => {
                blend(&fresh, &self.beliefs, BELIEF_STEP, source, out);
                keep_best(out, BELIEFS, FAINTEST_BELIEF);
            }
        });

        self.chances = Csr::from_rows(rows, columns, |source, out| {
            blend(&fresh, &self.chances, CHANCE_STEP, source, out);
            keep_best(out, CHANCES, (1e-5 * largest(out)).max(1e-12));
        });
        Ok(())
    }

    /// The number of pairs that are expected to be right, if the beliefs are.
    pub fn sureness(&self) -> f64 {
        let guesses = self.beliefs.triplets().filter(|entry| self.known.open[entry.0 as usize]);
        guesses.map(|(_, _, belief)| f64::from(belief * belief)).sum()
    }
}

/// `share · new + (1 - share) · old`, for one row.
fn blend(new: &Csr<f32>, old: &Csr<f32>, share: f32, row: usize, out: &mut RowWriter<f32>) {
    let mut old = old.entries(row).map(|(target, chance)| (target, (1.0 - share) * chance)).peekable();
    for (target, chance) in new.entries(row) {
        out.extend(std::iter::from_fn(|| old.next_if(|entry| entry.0 < target)));
        out.push((
            target,
            share * chance + old.next_if(|entry| entry.0 == target).map_or(0.0, |entry| entry.1),
        ));
    }
    out.extend(old);
}

pub(super) fn largest(entries: &[(u32, f32)]) -> f32 {
    entries.iter().fold(0.0, |largest, entry| entry.1.max(largest))
}

/// Keeps the `count` largest entries that are above `floor`.
pub(super) fn keep_best(entries: &mut RowWriter<f32>, count: usize, floor: f32) {
    entries.retain(|entry| entry.1 > floor);
    if entries.len() > count {
        entries.select_nth_unstable_by_key(count, |entry| std::cmp::Reverse(entry.1.to_bits()));
        entries.truncate(count);
    }
}
