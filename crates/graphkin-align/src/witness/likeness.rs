//! How alike two nodes' features are.

use graphkin_linalg::{Csr, RowMatrix, dot, nearest_rows, scramble};

use crate::Result;

/// Wider features are hashed down to this many columns to find lookalikes.
const SKETCH: usize = 128;

/// Both graphs' node features, on a common scale.
pub(super) struct Likeness {
    /// Rows of unit length.
    directions: [Csr<f32>; 2],
    /// `ln(length)` of each row.
    lengths: [Vec<f32>; 2],
}

impl Likeness {
    /// Columns that nearly every node has are standardised. The others are divided by their typical
    /// value and weighed by their rarity. So no column's unit matters.
    pub fn new(features: [Csr<f32>; 2]) -> Self {
        let (width, nodes) = (features[0].columns(), (features[0].rows() + features[1].rows()) as f64);
        let mut moments = vec![[0.0; 3]; width];
        for (_, column, value) in features.iter().flat_map(Csr::triplets) {
            let ([count, sum, squares], value) = (&mut moments[column as usize], f64::from(value));
            (*count, *sum, *squares) = (*count + 1.0, *sum + value, *squares + value * value);
        }

        let scaling = |&[count, sum, squares]: &[f64; 3]| match sum / nodes {
            mean if count >= 0.9 * nodes => {
                (mean, (squares / nodes - mean * mean).max(1e-12 * squares / nodes).sqrt().recip())
            }
            _ => (0.0, (nodes / count).ln_1p().sqrt() / (squares / count).sqrt().max(f64::MIN_POSITIVE)),
        };
        let scalings: Vec<(f64, f64)> = moments.iter().map(scaling).collect();
        let scaled = features.map(|side| {
            side.map(|_, column, value| {
                ((f64::from(value) - scalings[column].0) * scalings[column].1.min(1e100)) as f32
            })
        });
        let length =
            |side: &Csr<f32>, row| 0.5 * (dot(side.row_values(row), side.row_values(row)) + 1e-4).ln();
        let lengths = scaled.each_ref().map(|side| (0..side.rows()).map(|row| length(side, row)).collect());
        Self { directions: scaled.each_ref().map(Csr::unit_rows), lengths }
    }

    /// About the `k` targets whose features are nearest to each source's.
    pub fn lookalikes(&self, k: usize) -> Result<Csr<f32>> {
        let width = self.directions[0].columns();
        let sketch = |side: usize| {
            RowMatrix::from_rows(self.directions[side].rows(), width.min(SKETCH) + 1, |node, out| {
                out[0] = 0.3 * self.lengths[side][node];
                for (column, value) in self.directions[side].entries(node) {
                    if width <= SKETCH {
                        out[1 + column as usize] = value;
                        continue;
                    }
                    for hash in scramble(column.into()).to_le_bytes().into_iter().take(4) {
                        out[1 + usize::from(hash) % SKETCH] +=
                            if usize::from(hash) < SKETCH { 0.5 } else { -0.5 } * value;
                    }
                }
            })
        };
        Ok(nearest_rows(&sketch(0), &sketch(1), k)?)
    }

    /// Calls `visit(place, cosine, length gap)` for each of `targets`. `spread` is working space, left as zeros.
    #[inline(always)]
    pub fn compare(
        &self,
        source: u32,
        targets: &[u32],
        spread: &mut Vec<f32>,
        mut visit: impl FnMut(usize, f32, f32),
    ) {
        let ([ours, theirs], source) = (&self.directions, source as usize);
        spread.resize(ours.columns(), 0.0);
        ours.entries(source).for_each(|(column, value)| spread[column as usize] = value);
        for (place, &target) in targets.iter().enumerate() {
            let cosine = match theirs.row_values(target as usize) {
                whole if whole.len() == spread.len() => dot(whole, spread),
                _ => theirs
                    .entries(target as usize)
                    .map(|(column, value)| value * spread[column as usize])
                    .sum(),
            };
            visit(place, cosine.min(1.0), (self.lengths[0][source] - self.lengths[1][target as usize]).abs());
        }
        ours.row_indices(source).iter().for_each(|&column| spread[column as usize] = 0.0);
    }
}
