use approx::{assert_abs_diff_eq, assert_relative_eq};
use graphkin_graph::gaussian;
use graphkin_graph::generate::erdos_renyi;
use graphkin_linalg::RowMatrix;
use nalgebra::DMatrix;

use super::Rnne;
use super::frame::Frame;
use super::network::{DECODER, Network, Zeros};

const SLOTS: usize = 12;
const ALL: Zeros = Zeros { count: SLOTS, key: 0 };

fn frames() -> Vec<Frame> {
    let frame = |seed: u64| {
        Frame::new(
            &erdos_renyi(9, 0.3, seed).unwrap(),
            &(0..9).map(|node| node + seed as u32).collect::<Vec<_>>(),
            SLOTS,
            2,
        )
        .unwrap()
    };
    let mut frames: Vec<_> = (0..3).map(frame).collect();
    frames[1].trusted[4] = false;
    frames
}

fn weights() -> Vec<RowMatrix<f32>> {
    (0..).zip([SLOTS, SLOTS, 3, 3]).map(|(stream, rows)| gaussian(rows, 3, 1, stream)).collect()
}

#[test]
fn features_are_the_scaled_sum_of_two_transition_steps() {
    let graph = erdos_renyi(9, 0.5, 0).unwrap();
    let edges = DMatrix::from(&graph.to_adjacency());
    let step = DMatrix::from_fn(9, 9, |from, to| edges[(from, to)] / edges.row(from).sum());
    let mut expected = &step + &step * &step;
    expected.row_iter_mut().for_each(|mut row| row /= row.max());
    let frame = Frame::new(&graph, &(0..9).collect::<Vec<_>>(), 9, 2).unwrap();
    assert_abs_diff_eq!(frame.features.to_dense().to_nalgebra().cast(), expected, epsilon = 1e-6);
}

#[test]
fn every_gradient_through_time_equals_finite_differences() {
    let (method, frames, start) =
        (Rnne::default().dim(3).alpha(0.4).beta(2.0).gamma(0.7), frames(), gaussian(SLOTS, 3, 2, 0));
    let at =
        |weights: &[RowMatrix<f32>]| Network { method: &method, weights }.loss(&frames, &start, ALL).unwrap();
    for (layer, gradient) in at(&weights()).1.iter().enumerate() {
        for (place, &slope) in gradient.values().iter().enumerate() {
            let moved = |step: f32| {
                let mut weights = weights();
                weights[layer].values_mut()[place] += step;
                at(&weights).0
            };
            assert_relative_eq!(
                (moved(0.01) - moved(-0.01)) / 0.02,
                f64::from(slope),
                epsilon = 0.02,
                max_relative = 0.01
            );
        }
    }
}

#[test]
fn the_sampled_decoder_loss_is_the_exact_one_on_average() {
    let (method, frame, weights, vectors) =
        (Rnne::default().dim(3).beta(2.0), &frames()[1], weights(), gaussian(SLOTS, 3, 2, 0));
    let logits = (vectors.to_nalgebra() * weights[DECODER].to_nalgebra().transpose()) * 4.0 / 3_f32.sqrt();
    let term = |i: usize, j: usize, logit: f32| {
        let weight = if frame.edges.get(i, j as u32) > 0.0 { 2.0 } else { 1.0 };
        f32::from(frame.trusted[i])
            * (weight * (1.0 / (1.0 + (4.0 - logit).exp()) - frame.features.get(i, j as u32))).powi(2)
    };
    let exact = f64::from(logits.map_with_location(term).sum());
    let loss = |zeros| {
        Network { method: &method, weights: &weights }
            .decode(frame, &vectors, zeros, &mut vectors.clone(), &mut vectors.clone())
            .unwrap()
    };
    assert_relative_eq!(loss(ALL), exact, max_relative = 1e-4);
    assert_relative_eq!(
        (0..2000).map(|key| loss(Zeros { count: 5, key: key << 8 })).sum::<f64>() / 2000.0,
        exact,
        max_relative = 0.01
    );
}
