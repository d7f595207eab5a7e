//! FINAL's `H`: what is believed before looking at the edges.

use graphkin_linalg::Csr;

use crate::Problem;

/// `(1 - α) H`, as a constant plus a sparse matrix.
pub(super) struct Preference {
    pub uniform: f32,
    pub extra: Csr<f32>,
}

impl Preference {
    pub fn new(problem: &Problem, alpha: f64) -> Self {
        let (sources, targets) = problem.shape();
        let (share, uniform) = ((1.0 - alpha) as f32, 1.0 / (sources as f32 * targets as f32).max(1.0));
        let extra = Csr::from_rows(sources, targets, |source, out| {
            let anchor = problem.anchor_of(source as u32);
            let prior = problem.prior_scores().into_iter().flat_map(|prior| prior.entries(source));
            let given = prior.filter(|entry| problem.allows(source as u32, entry.0) && anchor.is_none());
            let given = given.chain(anchor.map(|target| (target, 1.0)));
            out.extend(given.map(|(target, value)| (target, share * (value - uniform).max(0.0))));
        });
        Self { uniform: share * uniform, extra }
    }

    pub fn write_row(&self, source: usize, row: &mut [f32]) {
        row.fill(self.uniform);
        self.extra.entries(source).for_each(|(target, value)| row[target as usize] += value);
    }
}
