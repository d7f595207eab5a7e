//! Learning curves: how fast each strategy's questions improve an alignment.

use graphkin_align::active::{Labelling, TruthOracle};
use graphkin_align::{Problem, Result, methods};
use graphkin_graph::{DEFAULT_SEED, seeded};
use graphkin_linalg::{Observer, check_parameter};
use rand::seq::SliceRandom;

use crate::Ranks;

/// A simulation of the question loop, with a list of true pairs in place of a person.
#[derive(Debug, Clone, PartialEq)]
pub struct Simulation {
    /// The aligner's name, as in [`methods::ALIGNERS`].
    pub aligner: String,
    /// The questions in all.
    pub budget: usize,
    /// The questions between two alignments.
    pub batch: usize,
    /// The share of the true pairs that is never asked about.
    pub hold_out: f64,
    /// The seed for the hold-out and for every random choice.
    pub seed: u64,
}

impl Default for Simulation {
    fn default() -> Self {
        Self {
            aligner: methods::ALIGNERS[0].into(),
            budget: 100,
            batch: 10,
            hold_out: 0.25,
            seed: DEFAULT_SEED,
        }
    }
}

/// The mean reciprocal rank after some questions.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The questions so far.
    pub asked: usize,
    /// On the nodes not yet asked about. This also rewards taking hard nodes out of the test.
    pub unasked: f64,
    /// On the hold-out, which is the same for every strategy.
    pub held_out: f64,
}

impl Simulation {
    /// The curve of the strategy of that name: a point before any question, and one after each batch.
    ///
    /// # Errors
    ///
    /// If a name or parameter is wrong, `truth` does not fit the graphs, or the observer cancels.
    pub fn curve(
        &self,
        problem: &Problem,
        truth: &[(&str, &str)],
        strategy: &str,
        observer: &dyn Observer,
    ) -> Result<Vec<CurvePoint>> {
        check_parameter("batch", self.batch, 1..)?;
        check_parameter("hold_out", self.hold_out, 0.0..1.0)?;
        let mut pairs = truth.to_vec();
        pairs.sort_unstable();
        pairs.shuffle(&mut seeded(self.seed, 1));
        let (held_out, askable) = pairs.split_at((self.hold_out * pairs.len() as f64) as usize);
        let mut oracle = TruthOracle::new(problem, truth.iter().copied())?;
        let labelling = Labelling::new(
            problem,
            methods::aligner(&self.aligner, self.seed)?,
            methods::strategy(strategy)?,
        );
        let (mut labelling, mut points) =
            (labelling.seed(self.seed).only(askable.iter().map(|pair| pair.0)), Vec::new());
        loop {
            let (asked, ranking) = (labelling.answers().len(), labelling.ranking(observer)?);
            let mrr =
                |pairs: &[(&str, &str)]| Ranks::of(ranking, pairs.iter().copied()).map(|ranks| ranks.mrr());
            points.push(CurvePoint { asked, unasked: mrr(truth)?, held_out: mrr(held_out)? });
            labelling.run(&mut oracle, self.batch.min(self.budget - asked), self.batch, observer)?;
            if labelling.answers().len() == asked {
                return Ok(points);
            }
        }
    }
}
