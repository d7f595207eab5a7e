//! FINAL with features: the stored solution of `X = α W(X) + (1 - α) H`.

use graphkin_linalg::{Buffer, Observer, Pieces};

use super::preference::Preference;
use super::{Final, System};
use crate::{Input, Problem, Report, Result, Scores};

pub(super) struct AttributedScores {
    system: System,
    /// `X` within the system's blocks. Outside them it is `(1 - α) H`.
    solution: Buffer<f32>,
    preference: Preference,
    report: Report,
}

impl AttributedScores {
    pub fn new(method: Final, problem: &Problem, observer: &dyn Observer) -> Result<Self> {
        let system = System::new(method, problem, "FINAL with features", 2)?;
        let preference = Preference::new(problem, method.alpha);
        let start = InBlocks::new(&preference, &system);
        let mut solution = Buffer::from_pieces(&start);
        let report = problem.report(system.solve(&start, &mut solution, observer)?, &[Input::Direction]);
        Ok(Self { system, solution, preference, report })
    }
}

impl Scores for AttributedScores {
    fn rows(&self, sources: &[u32], rows: &mut [f32]) {
        for (&source, scores) in sources.iter().zip(rows.chunks_mut(self.system.nodes[1].len().max(1))) {
            let row = self.system.places[0][source as usize] as usize;
            self.preference.write_row(source as usize, scores);
            for (&target, &solved) in
                self.system.targets_of(row).iter().zip(&self.solution[self.system.blocks.span(row)])
            {
                // The exact solution is at least (1 - α) H, but Chebyshev steps can undershoot.
                scores[target as usize] = solved.max(scores[target as usize]);
            }
        }
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn update(&mut self, problem: &Problem, observer: &dyn Observer) -> Result<bool> {
        self.preference = Preference::new(problem, self.system.alpha());
        let preference = InBlocks::new(&self.preference, &self.system);
        self.report.convergence = self.system.solve(&preference, &mut self.solution, observer)?;
        Ok(true)
    }
}

/// `(1 - α) H` in the layout of a system's blocks.
struct InBlocks {
    length: usize,
    uniform: f32,
    extra: Vec<(usize, f32)>,
}

impl InBlocks {
    fn new(preference: &Preference, System { blocks, places, .. }: &System) -> Self {
        let place = |(source, target, value): (u32, u32, f32)| {
            Some((
                blocks.position(places[0][source as usize] as usize, places[1][target as usize] as usize)?,
                value,
            ))
        };
        let mut extra: Vec<_> = preference.extra.triplets().filter_map(place).collect();
        extra.sort_unstable_by_key(|entry| entry.0);
        Self { length: blocks.stored(), uniform: preference.uniform, extra }
    }
}

impl Pieces<f32> for InBlocks {
    fn length(&self) -> usize {
        self.length
    }

    fn read(&self, offset: usize, piece: &mut [f32]) {
        piece.fill(self.uniform);
        for &(position, value) in &self.extra[self.extra.partition_point(|entry| entry.0 < offset)..] {
            let Some(place) = piece.get_mut(position - offset) else { break };
            *place += value;
        }
    }
}
