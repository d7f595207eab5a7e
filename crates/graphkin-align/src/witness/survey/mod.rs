//! One round's view of a run: each source's candidates, and the odds on them.

mod sheet;

use graphkin_linalg::{Csr, LANES, SparseStep, quick_exp, scramble, vectorized};
use rayon::prelude::*;
use sheet::Sheet;

use super::evidence::{CLUES, KINDS, PRICE, Seen, Weights, tie_factors};

use super::run::{Run, SLACK, keep_best, largest};
use super::setting::Setting;
use super::side::Profile;
use crate::regression::Choice;

/// Larger odds could overflow in Sinkhorn's sums.
const LARGEST_LOGIT: f32 = 40.0;
/// Added to every logit. Beliefs that are a little bold spread further, and calibration corrects them.
const BOLDNESS: f32 = 0.7;
/// The most that a logit is moved at random.
const JITTER: f32 = 1.5;

#[derive(Debug, Clone, Copy)]
struct Target {
    profile: Profile,
    seen: Seen,
    /// Sinkhorn's price, where 1 is that of a target that nobody wants.
    price: f32,
}

pub(super) struct Survey<'a> {
    setting: &'a Setting,
    run: &'a Run,
    examined: Vec<bool>,
    step: SparseStep<KINDS>,
    targets: Vec<Target>,
    /// What a weighted witness is worth to each target when candidates are picked. Zero if it is not on offer.
    promise: Vec<f32>,
}

impl<'a> Survey<'a> {
    pub fn new(setting: &'a Setting, run: &'a Run, thorough: bool) -> Self {
        let (side, [examined, offered]) = (&setting.sides[1], run.agenda(thorough));
        let measure = || {
            let mut claimed = vec![[0.0; 2]; side.len()];
            run.beliefs.triplets().for_each(|(_, target, belief)| claimed[target as usize][0] += belief);
            claimed
                .iter_mut()
                .zip(&side.profiles)
                .for_each(|(claim, profile)| claim[1] = claim[0] * profile.weight.powi(2));
            let target = |node: usize| {
                let around = side
                    .neighbours(node as u32)
                    .iter()
                    .take_while(|_| offered[node])
                    .map(|&next| claimed[next as usize]);
                let seen = around.fold([0.0; 2], |sum, claim| [sum[0] + claim[0], sum[1] + claim[1]]);
                let target =
                    Target { profile: side.profiles[node], seen, price: run.prices[node] * SLACK + 1e-12 };
                (
                    target,
                    f32::from(offered[node])
                        * (target.price.sqrt() / (seen[1] + 0.3 * target.profile.reach)).sqrt(),
                )
            };
            (0..side.len()).into_par_iter().with_min_len(1024).map(target).unzip()
        };
        let step = || SparseStep::new(&side.edges, &side.ties, tie_factors(), |node| offered[node as usize]);
        let ((targets, promise), step) = rayon::join(measure, step);
        Self { setting, run, examined, step, targets, promise }
    }

    /// For each held-out anchor, the choice between its source's candidates and none of them.
    pub fn lessons(&self, hidden: &[(u32, u32)]) -> Vec<Choice<CLUES>> {
        let [ours, theirs] = &self.setting.sides;
        let lesson = |sheet: &mut Sheet, &(source, partner): &(u32, u32)| {
            sheet.fill(self, ours.places[source as usize]);
            let options = sheet.clues().into_iter();
            let right = sheet
                .candidates
                .binary_search(&theirs.places[partner as usize])
                .unwrap_or(sheet.candidates.len());
            Choice { options: options.chain([[0.0; CLUES]]).collect(), right }
        };
        hidden.par_iter().with_min_len(64).map_init(|| Sheet::new(self), lesson).collect()
    }

    /// The odds on each examined source's candidates against none of them. Other sources keep theirs.
    /// With a `jitter` key, each is moved up or down at random.
    pub fn odds(&self, weights: &Weights, jitter: Option<u64>) -> Csr<f32> {
        let (Run { odds: earlier, prices, .. }, mut weights) = (self.run, *weights);
        // Sinkhorn sets the prices afresh.
        weights[PRICE] = 0.0;
        let keep = (self.setting.width / 3).max(24);
        Csr::from_rows_with(
            earlier.rows(),
            earlier.columns(),
            || Sheet::new(self),
            |sheet, source, out| {
                if !self.examined[source] {
                    return out.extend(earlier.entries(source));
                }
                sheet.fill(self, source as u32);
                for (targets, facts) in sheet.candidates.chunks(LANES).zip(&sheet.facts) {
                    let odds = vectorized(
                        #[inline(always)]
                        || {
                            (sheet.logits(facts, &weights) + BOLDNESS).map(
                                #[inline(always)]
                                |logit| SLACK * quick_exp(logit.min(LARGEST_LOGIT)),
                            )
                        },
                    );
                    out.extend(targets.iter().copied().zip(odds.0));
                }
                if let Some(key) = jitter {
                    let uniform = |target: u32| {
                        scramble(key ^ (source as u64) << 32 ^ u64::from(target)) as i32 as f32
                            / i32::MAX as f32
                    };
                    out.iter_mut().for_each(|(target, odds)| *odds *= quick_exp(JITTER * uniform(*target)));
                }
                // A fair candidate that nobody wants may yet beat a good one that is taken.
                out.iter_mut().for_each(|(target, odds)| *odds *= prices[*target as usize].sqrt());
                keep_best(out, keep, (1e-4 * largest(out)).max(1e-12));
                out.iter_mut().for_each(|(target, odds)| *odds /= prices[*target as usize].sqrt());
            },
        )
    }
}
