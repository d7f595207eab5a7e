//! Linear classifiers, fitted by Newton's method with conjugate gradients.

use graphkin_linalg::{LinearOperator, RowMatrix, Silent, Stop, conjugate_gradients, dot, vectorized};

use crate::Result;

/// What a linear classifier minimises, beside `|w|² / 2` with the intercept as one more weight.
/// These are LIBLINEAR's problems at `C = 1`, which scikit-learn solves too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loss {
    /// The squared hinge: `LinearSVC`.
    SquaredHinge,
    /// The logistic loss, with both classes weighing the same in all.
    BalancedLogistic,
}

impl Loss {
    /// The loss at a margin, with its first and second derivatives.
    fn at(self, margin: f64) -> [f64; 3] {
        let (gap, wrong) = ((1.0 - margin).max(0.0), 1.0 / (1.0 + margin.exp()));
        match self {
            Self::SquaredHinge => [gap * gap, -2.0 * gap, if gap > 0.0 { 2.0 } else { 0.0 }],
            Self::BalancedLogistic => {
                [(-margin.abs()).exp().ln_1p() - margin.min(0.0), -wrong, wrong * (1.0 - wrong)]
            }
        }
    }
}

/// `examples` with a last column of ones, for the intercept.
pub(crate) fn with_intercept(examples: &RowMatrix<f32>) -> RowMatrix<f32> {
    examples.beside(&RowMatrix::from_rows(examples.rows(), 1, |_, out| out[0] = 1.0), 1.0)
}

/// The weights under which the rows of `examples` that are `positive` score above 0.
pub(crate) fn fit(examples: &RowMatrix<f32>, positive: &[bool], loss: Loss) -> Result<Vec<f32>> {
    let share = positive.iter().filter(|&&yes| yes).count() as f64 / positive.len() as f64;
    let cost = |yes: bool| {
        if loss == Loss::SquaredHinge { 1.0 } else { 0.5 / if yes { share } else { 1.0 - share } }
    };
    let evaluate = |weights: &[f32]| {
        let (mut value, mut slope) = (f64::from(dot(weights, weights)) / 2.0, weights.to_vec());
        let mut curvature = Curvature { examples, rows: Vec::new() };
        vectorized(
            #[inline(always)]
            || {
                for (row, &yes) in positive.iter().enumerate() {
                    let sign = if yes { 1.0 } else { -1.0 };
                    let [lost, first, second] = loss
                        .at(sign * f64::from(dot(weights, examples.row(row))))
                        .map(|term| cost(yes) * term);
                    if second > 0.0 {
                        add_scaled(&mut slope, (sign * first) as f32, examples.row(row));
                        curvature.rows.push((row, second as f32));
                    }
                    value += lost;
                }
            },
        );
        (value, slope, curvature)
    };
    let mut weights = vec![0.0; examples.columns()];
    let mut here = evaluate(&weights);
    for _ in 0..50 {
        let mut step = vec![0.0; weights.len()];
        conjugate_gradients(
            &here.2,
            &here.1,
            &mut step,
            Stop { tolerance: 0.05, max_iterations: 100 },
            &Silent,
        )?;
        let tries = [1.0, 0.5, 0.1, 0.01].into_iter().map(|length| {
            let mut moved = weights.clone();
            add_scaled(&mut moved, -length, &step);
            (evaluate(&moved), moved)
        });
        let Some(better) = tries.into_iter().find(|(there, _)| there.0 < here.0) else { break };
        let settled = here.0 - better.0.0 < 1e-6 * here.0;
        (here, weights) = better;
        if settled {
            break;
        }
    }
    Ok(weights)
}

#[inline(always)]
fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += scale * value;
    }
}

/// The Hessian `I + Σ weight · x xᵀ` over some rows.
struct Curvature<'a> {
    examples: &'a RowMatrix<f32>,
    rows: Vec<(usize, f32)>,
}

impl LinearOperator<f32> for Curvature<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.examples.columns(), self.examples.columns())
    }

    fn apply(&self, x: &[f32], y: &mut [f32]) -> graphkin_linalg::Result<()> {
        y.copy_from_slice(x);
        vectorized(
            #[inline(always)]
            || {
                for &(row, weight) in &self.rows {
                    add_scaled(y, weight * dot(x, self.examples.row(row)), self.examples.row(row));
                }
            },
        );
        Ok(())
    }
}

#[test]
fn both_losses_give_scikit_learns_weights() {
    // LinearSVC(C=1), and LogisticRegression(solver="liblinear", class_weight="balanced"), at tol=1e-10.
    let examples = with_intercept(&RowMatrix::from_rows(30, 2, |row, out| {
        out.copy_from_slice(&[(row as f32).sin(), (row % 7) as f32 / 3.0])
    }));
    let positive: Vec<bool> = (0..30).map(|row| row % 7 > 4 || row % 11 == 1).collect();
    for (loss, expected) in
        [(Loss::SquaredHinge, [0.3366, 0.9361, -1.2282]), (Loss::BalancedLogistic, [0.3961, 1.3401, -1.2788])]
    {
        approx::assert_abs_diff_eq!(
            &fit(&examples, &positive, loss).unwrap()[..],
            &expected[..],
            epsilon = 2e-3
        );
    }
}
