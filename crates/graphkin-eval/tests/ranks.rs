//! Ranks against values worked out by hand.

use approx::assert_abs_diff_eq;
use graphkin_align::{Aligner, Final, Problem};
use graphkin_eval::Ranks;
use graphkin_graph::Graph;
use graphkin_linalg::Silent;

#[test]
fn tied_leaves_share_their_ranks_and_anchors_are_left_out() {
    let star = Graph::from_edges([(0, 1), (0, 2), (0, 3)]).unwrap();
    let ranking =
        Final::default().rank(&Problem::new(&star, &star).anchors([(0, 0)]).unwrap(), &Silent).unwrap();
    let ranks = Ranks::of(&ranking, [(0, 0), (1, 1), (2, 2), (3, 3)]).unwrap();
    assert_eq!(ranks.pairs(), 3);
    assert_abs_diff_eq!(ranks.hits(1), 1.0 / 3.0, epsilon = 1e-12);
    assert_abs_diff_eq!(ranks.mrr(), (1.0 + 1.0 / 2.0 + 1.0 / 3.0) / 3.0, epsilon = 1e-12);
    assert_abs_diff_eq!(ranks.mrr_at(2), 0.5, epsilon = 1e-12);
    assert_abs_diff_eq!(
        Ranks::of(&ranking, [(1, 1), (2, 2), (3, 9)]).unwrap().hits(3),
        2.0 / 3.0,
        epsilon = 1e-12
    );
}
