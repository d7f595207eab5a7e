//! FINAL without features: `X = (1 - α) Σ_t αᵗ A1ᵗ H A2ᵗ`, with `A` symmetrically normalised.
//! Any rows of it can be computed alone, so it is never stored.

use graphkin_linalg::{Buffer, Convergence, Csr, LANES, LinearOperator, Observer, StopReason, vectorized};

use super::Final;
use super::preference::Preference;
use crate::{Input, Problem, Report, Result, Scores};

/// The two sides of the series: `α A1` and `A2`.
pub(crate) struct Walks {
    source: Csr<f32>,
    target: Csr<f32>,
    method: Final,
}

impl Walks {
    pub fn new(method: Final, problem: &Problem) -> Self {
        let [source, target] =
            [problem.source(), problem.target()].map(|graph| graph.symmetric_weights().normalized());
        Self { source: source.map(|_, _, weight| method.alpha as f32 * weight), target, method }
    }

    /// `Σ_t (α A1)ᵗ term(t, A2ᵗ 1)` by Horner's rule, in time linear in the edges.
    fn series(&self, terms: usize, term: impl Fn(usize, &[f32]) -> Result<Vec<f32>>) -> Result<Vec<f32>> {
        let (mut sum, mut carried) = (vec![0.0; self.source.rows()], vec![0.0; self.source.rows()]);
        for (t, walked) in powers_on_ones(&self.target, terms)?.iter().enumerate().rev() {
            self.source.apply(&sum, &mut carried)?;
            sum = term(t, walked)?;
            sum.iter_mut().zip(&carried).for_each(|(sum, carried)| *sum += carried);
        }
        Ok(sum)
    }

    /// The row sums of `P X`, for a sparse `X` and `P = (1 - α)(I - α W)⁻¹`.
    pub fn spread_row_sums(&self, scores: &Csr<f32>) -> Result<Vec<f32>> {
        let share = (1.0 - self.method.alpha) as f32;
        self.series(self.terms(), |_, walked| times(scores, walked, 0.0, share))
    }

    fn terms(&self) -> usize {
        self.method.stop.steps_at_rate(self.method.alpha)
    }
}

/// `scale · (matrix + constant) · vector`.
fn times(matrix: &Csr<f32>, vector: &[f32], constant: f32, scale: f32) -> Result<Vec<f32>> {
    let mut product = vec![0.0; matrix.rows()];
    matrix.apply(vector, &mut product)?;
    let shift = (f64::from(constant) * vector.iter().copied().map(f64::from).sum::<f64>()) as f32;
    product.iter_mut().for_each(|value| *value = scale * (*value + shift));
    Ok(product)
}

/// `matrixᵗ 1` for each `t` below `count`.
fn powers_on_ones(matrix: &Csr<f32>, count: usize) -> Result<Vec<Vec<f32>>> {
    let mut powers = vec![vec![1.0; matrix.rows()]];
    for t in 1..count {
        powers.push(times(matrix, &powers[t - 1], 0.0, 1.0)?);
    }
    Ok(powers)
}

pub(crate) struct PlainScores {
    walks: Walks,
    preference: Preference,
    /// `(α A1)ᵗ 1`, which carries the constant part of `H`.
    mass: Vec<Vec<f32>>,
    report: Report,
}

impl PlainScores {
    pub(super) fn new(method: Final, problem: &Problem) -> Result<Self> {
        let walks = Walks::new(method, problem);
        let (iterations, tolerance) = (walks.terms(), method.stop.tolerance);
        let residual = method.alpha.powf(iterations as f64);
        let stop = if residual <= tolerance * (1.0 + 1e-9) {
            StopReason::Converged
        } else {
            StopReason::IterationCap
        };
        let report = problem.report(Convergence { iterations, residual, stop }, &[Input::Direction]);
        let mass = powers_on_ones(&walks.source, iterations)?;
        Ok(Self { walks, preference: Preference::new(problem, method.alpha), mass, report })
    }

    pub fn method(&self) -> Final {
        self.walks.method
    }

    /// The row sums of `P X = P² H`, which are `(1 - α)² Σ_t (t + 1) αᵗ A1ᵗ H A2ᵗ 1`.
    pub fn spread_row_sums(&self) -> Result<Vec<f32>> {
        let (share, Preference { uniform, extra }) = ((1.0 - self.method().alpha) as f32, &self.preference);
        // The factor t + 1 makes the tail longer than that of X.
        let terms = self.walks.terms() * 3 / 2 + 1;
        self.walks.series(terms, |t, walked| times(extra, walked, *uniform, share * (t + 1) as f32))
    }

    /// For each `t`, the rows of `(α A1)ᵗ` for `sources`, one to a lane, at the nodes `seeded`.
    fn walk_from(&self, sources: &[u32], seeded: &[usize]) -> Vec<Vec<[f32; LANES]>> {
        let nodes = self.walks.source.rows();
        let (mut panel, mut next) = (Buffer::zeros(nodes * LANES), Buffer::zeros(nodes * LANES));
        sources.iter().enumerate().for_each(|(lane, &source)| panel[source as usize * LANES + lane] = 1.0);
        let step = |t: usize| {
            if t > 0 && !seeded.is_empty() {
                advance(&self.walks.source, &mut panel, &mut next);
            }
            seeded.iter().map(|&node| panel.as_chunks().0[node]).collect()
        };
        (0..self.mass.len()).map(step).collect()
    }
}

fn advance(matrix: &Csr<f32>, panel: &mut Buffer<f32>, spare: &mut Buffer<f32>) {
    matrix.multiply_into(panel, LANES, spare).expect("panels have a line for each node");
    std::mem::swap(panel, spare);
}

impl Scores for PlainScores {
    fn rows(&self, sources: &[u32], rows: &mut [f32]) {
        let (Preference { uniform, extra }, width) = (&self.preference, self.walks.target.rows());
        let seeded: Vec<usize> = (0..extra.rows()).filter(|&source| !extra.span(source).is_empty()).collect();
        let (mut panel, mut next) = (Buffer::zeros(width * LANES), Buffer::zeros(width * LANES));
        for (reached, mass) in self.walk_from(sources, &seeded).iter().zip(&self.mass).rev() {
            advance(&self.walks.target, &mut panel, &mut next);
            let mut constant = [0.0; LANES];
            constant
                .iter_mut()
                .zip(sources)
                .for_each(|(lane, &source)| *lane = uniform * mass[source as usize]);
            vectorized(
                #[inline(always)]
                || {
                    let lines = panel.as_chunks_mut::<LANES>().0;
                    for line in lines.iter_mut() {
                        (0..LANES).for_each(|lane| line[lane] += constant[lane]);
                    }
                    for (&node, reached) in seeded.iter().zip(reached) {
                        for (target, value) in extra.entries(node) {
                            let line = &mut lines[target as usize];
                            (0..LANES).for_each(|lane| line[lane] += value * reached[lane]);
                        }
                    }
                },
            );
        }
        for (lane, row) in rows.chunks_mut(width.max(1)).enumerate() {
            row.iter_mut().zip(panel.as_chunks::<LANES>().0).for_each(|(score, line)| *score = line[lane]);
        }
    }

    fn report(&self) -> Report {
        self.report.clone()
    }

    fn update(&mut self, problem: &Problem, _: &dyn Observer) -> Result<bool> {
        self.preference = Preference::new(problem, self.method().alpha);
        Ok(true)
    }
}
