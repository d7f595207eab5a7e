//! The question loop.

use std::sync::OnceLock;

use graphkin_graph::{DEFAULT_SEED, NodeId};
use graphkin_linalg::{Observer, check_parameter, report_progress};

use super::{Answer, Oracle, Question, Strategy, View};
use crate::confidence::Matching;
use crate::{Aligner, Problem, Ranking, Result};

/// An alignment that improves as questions are answered.
pub struct Labelling {
    aligner: Box<dyn Aligner>,
    strategy: Box<dyn Strategy>,
    seed: u64,
    askable: Vec<bool>,
    problem: Problem,
    answers: Vec<(String, Answer)>,
    /// The scores, and how many answers they have seen.
    ranking: Option<(Ranking, usize)>,
    matching: OnceLock<Matching>,
}

impl Labelling {
    /// Starts from `problem`. Nothing is computed until it is needed.
    pub fn new(problem: &Problem, aligner: Box<dyn Aligner>, strategy: Box<dyn Strategy>) -> Self {
        let (problem, askable) = (problem.clone(), vec![true; problem.shape().0]);
        let (answers, matching) = (Vec::new(), OnceLock::new());
        Self { aligner, strategy, seed: DEFAULT_SEED, askable, problem, answers, ranking: None, matching }
    }

    /// The seed for random choices and for breaking ties.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Asks only about these source nodes. Unknown ids are ignored.
    pub fn only(mut self, sources: impl IntoIterator<Item: NodeId>) -> Self {
        let mut listed = vec![false; self.askable.len()];
        sources
            .into_iter()
            .filter_map(|id| self.problem.source().ids().index(id))
            .for_each(|i| listed[i as usize] = true);
        self.askable.iter_mut().zip(listed).for_each(|(askable, listed)| *askable &= listed);
        self
    }

    /// The next `count` questions, best first: fewer when the nodes run out.
    ///
    /// # Errors
    ///
    /// If the aligner or the strategy fails, or the observer cancels.
    pub fn questions(&mut self, count: usize, observer: &dyn Observer) -> Result<Vec<Question>> {
        let mut askable = self.problem.open_sources();
        askable.retain(|&source| self.askable[source as usize]);
        let count = count.min(askable.len());
        if count == 0 {
            return Ok(Vec::new());
        }
        self.ranking(observer)?;
        let ranking = &self.ranking.as_ref().expect("just computed").0;
        let view = View {
            ranking,
            askable,
            observer,
            aligner: &*self.aligner,
            matching: &self.matching,
            seed: self.seed,
        };
        let chosen = self.strategy.choose(&view.shuffled(self.answers.len() as u64), count)?;
        Ok(chosen
            .into_iter()
            .map(|source| Question { source: self.problem.source().ids().name(source).into() })
            .collect())
    }

    /// Records an answer about a source node.
    ///
    /// # Errors
    ///
    /// If an id is unknown, or the answer gives a node two partners. Nothing is recorded then.
    pub fn answer(&mut self, source: impl NodeId, answer: Answer) -> Result<()> {
        let number = self.problem.source_number(&source)?;
        match &answer {
            Answer::Partner(target) => self.problem.pin(number, self.problem.target_number(target)?)?,
            Answer::NoneOf(targets) => {
                let targets =
                    targets.iter().map(|id| self.problem.target_number(id)).collect::<Result<Vec<_>>>()?;
                targets.into_iter().for_each(|target| self.problem.reject(number, target));
            }
            Answer::NoPartner => self.problem.mark_partnerless(number),
            Answer::NotSure => {}
        }
        self.askable[number as usize] = false;
        self.answers.push((source.as_id().into(), answer));
        Ok(())
    }

    /// Asks `oracle` up to `budget` questions, realigning after every `batch`.
    ///
    /// # Errors
    ///
    /// If `batch` is zero, or as for [`questions`](Self::questions) and [`answer`](Self::answer).
    pub fn run(
        &mut self,
        oracle: &mut dyn Oracle,
        budget: usize,
        batch: usize,
        observer: &dyn Observer,
    ) -> Result<()> {
        check_parameter("batch", batch, 1..)?;
        let mut asked = 0;
        loop {
            report_progress(observer, "asking", asked, budget)?;
            let questions = self.questions(batch.min(budget - asked), observer)?;
            if questions.is_empty() {
                return Ok(());
            }
            asked += questions.len();
            for question in questions {
                let answer = oracle.answer(&question, &self.problem)?;
                self.answer(&question.source, answer)?;
            }
        }
    }

    /// The scores given all answers so far, updated from the last ones where the aligner can.
    ///
    /// # Errors
    ///
    /// If the aligner fails, or the observer cancels.
    pub fn ranking(&mut self, observer: &dyn Observer) -> Result<&Ranking> {
        let current = match self.ranking.take() {
            Some((ranking, seen)) if seen == self.answers.len() => Some(ranking),
            earlier => {
                self.matching.take();
                earlier.map_or(Ok(None), |(ranking, _)| ranking.updated(&self.problem, observer))?
            }
        };
        let ranking = current.map_or_else(|| self.aligner.rank(&self.problem, observer), Ok)?;
        Ok(&self.ranking.insert((ranking, self.answers.len())).0)
    }

    /// Each answer with its source node, in the order given.
    pub fn answers(&self) -> &[(String, Answer)] {
        &self.answers
    }
}
