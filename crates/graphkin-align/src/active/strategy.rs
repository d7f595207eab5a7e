//! The trait for choosing questions, and all that a strategy may see.

use std::sync::OnceLock;

use graphkin_graph::{Random, seeded};
use graphkin_linalg::Observer;
use rand::seq::SliceRandom;

use crate::confidence::Matching;
use crate::{Aligner, Ranking, Result};

/// A way to choose the source nodes to ask about.
///
/// A strategy may keep work between batches, so use one value for one pair of graphs.
pub trait Strategy: Send {
    /// Chooses `count` of [`View::askable`], best first. There are at least that many.
    ///
    /// # Errors
    ///
    /// If the work would not fit in memory, or the observer cancels.
    fn choose(&mut self, view: &View<'_>, count: usize) -> Result<Vec<u32>>;
}

/// What a strategy decides from. The truth is not part of it.
pub struct View<'a> {
    /// The current scores, and the problem with all answers so far.
    pub ranking: &'a Ranking,
    /// The node numbers of the sources that may be asked about. They are in random order, so a
    /// stable sort breaks ties fairly.
    pub askable: Vec<u32>,
    /// Where long work reports.
    pub observer: &'a dyn Observer,
    pub(super) aligner: &'a dyn Aligner,
    pub(super) matching: &'a OnceLock<Matching>,
    pub(super) seed: u64,
}

impl<'a> View<'a> {
    pub(super) fn shuffled(mut self, stream: u64) -> Self {
        self.askable.shuffle(&mut seeded(self.seed, stream));
        self
    }

    /// A generator that depends only on the labelling's seed.
    pub fn random(&self) -> Random {
        seeded(self.seed, u64::MAX)
    }

    /// For each source node, the calibrated chance that its match is right. It ranks every node,
    /// and may run the aligner again on fewer anchors.
    ///
    /// # Errors
    ///
    /// If the aligner fails, or the observer cancels.
    pub fn confidence(&self) -> Result<Vec<f32>> {
        Ok(self.calibrated()?.verdicts.iter().map(|verdict| verdict.confidence).collect())
    }

    pub(super) fn calibrated(&self) -> Result<&'a Matching> {
        if let Some(matching) = self.matching.get() {
            return Ok(matching);
        }
        let matching = Matching::new(self.aligner, self.ranking, self.observer)?;
        Ok(self.matching.get_or_init(|| matching))
    }

    /// The askable nodes from the highest `priority` down, which has a value for each in turn.
    pub(super) fn ordered_by(&self, priority: impl IntoIterator<Item = f32>) -> Vec<u32> {
        let mut ranked: Vec<_> = priority.into_iter().zip(&self.askable).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, &source)| source).collect()
    }

    /// Each of `sources`' best candidates as chances, best first. Scores that are not probabilities
    /// are scaled to sum to 1.
    pub(super) fn chances(&self, sources: &[u32]) -> Result<Vec<Vec<(u32, f32)>>> {
        const CONSIDERED: usize = 10;
        let probabilities = self.ranking.scores().are_probabilities();
        self.ranking.map_rows(sources, self.observer, |row| {
            let mut best = row.best(CONSIDERED);
            let total: f32 = if probabilities { 1.0 } else { best.iter().map(|entry| entry.1).sum() };
            best.iter_mut().for_each(|entry| entry.1 /= total);
            best
        })
    }
}
