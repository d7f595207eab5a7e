//! The Adam optimiser.

use rayon::prelude::*;

use crate::{Result, RowMatrix, check_size, vectorized};

const DECAYS: [f32; 2] = [0.9, 0.999];

/// Adam (Kingma and Ba, 2015) with the usual constants, for a list of matrices.
#[derive(Debug, Clone)]
pub struct Adam {
    rate: f32,
    steps: i32,
    moments: Vec<Vec<[f32; 2]>>,
}

impl Adam {
    /// An optimiser that moves each value by up to about `rate` a step.
    pub fn new(rate: f32) -> Self {
        Self { rate, steps: 0, moments: Vec::new() }
    }

    /// Moves each of `parameters` against its gradient.
    ///
    /// # Errors
    ///
    /// If the lists or the matrices differ in size.
    pub fn step(&mut self, parameters: &mut [RowMatrix<f32>], gradients: &[RowMatrix<f32>]) -> Result<()> {
        check_size("the number of gradients", gradients.len(), parameters.len())?;
        self.steps += 1;
        self.moments.resize(parameters.len(), Vec::new());
        let [first_bias, second_bias] = DECAYS.map(|decay| 1.0 - decay.powi(self.steps));
        let rate = self.rate * second_bias.sqrt() / first_bias;
        for ((values, gradient), moments) in parameters.iter_mut().zip(gradients).zip(&mut self.moments) {
            check_size("a gradient's size", gradient.values().len(), values.values().len())?;
            moments.resize(gradient.values().len(), [0.0; 2]);
            let parts = (
                values.values_mut().par_chunks_mut(1 << 14),
                gradient.values().par_chunks(1 << 14),
                moments.par_chunks_mut(1 << 14),
            );
            parts.into_par_iter().for_each(|(values, gradient, moments)| {
                vectorized(
                    #[inline(always)]
                    || {
                        for ((value, &slope), [mean, square]) in values.iter_mut().zip(gradient).zip(moments)
                        {
                            // The tiny terms keep a long-unused moment from becoming a slow denormal.
                            *mean += (1.0 - DECAYS[0]) * (slope + 1e-25 - *mean);
                            *square += (1.0 - DECAYS[1]) * (slope * slope + 1e-25 - *square);
                            *value -= rate * *mean / (square.sqrt() + 1e-9);
                        }
                    },
                );
            });
        }
        Ok(())
    }
}

#[test]
fn it_finds_the_bottom_of_a_skewed_bowl() {
    let (mut adam, mut point) = (Adam::new(0.05), [RowMatrix::zeros(1, 2)]);
    for _ in 0..500 {
        let slope = RowMatrix::from_rows(1, 2, |_, out| {
            out.copy_from_slice(&[100.0 * (point[0].values()[0] - 1.0), 0.01 * (point[0].values()[1] + 2.0)])
        });
        adam.step(&mut point, &[slope]).unwrap();
    }
    approx::assert_abs_diff_eq!(point[0].values(), &[1.0, -2.0][..], epsilon = 1e-3);
}
