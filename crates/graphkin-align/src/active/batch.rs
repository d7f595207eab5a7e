//! Batches that do not ask the same thing twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Picks the node of highest `worth` and lets `take` change the `state`, `count` times over.
///
/// Worth is not negative and never rises, so only the leader's is worked out again after a pick.
/// Of equals, the earlier in `nodes` wins.
pub(super) fn greedy_batch<S>(
    nodes: &[u32],
    count: usize,
    mut state: S,
    worth: impl Fn(&S, u32) -> f32,
    take: impl Fn(&mut S, u32),
) -> Vec<u32> {
    let entry =
        |state: &S, place: usize| (worth(state, nodes[place]).max(0.0).abs().to_bits(), Reverse(place));
    let mut queue: BinaryHeap<_> = (0..nodes.len()).map(|place| entry(&state, place)).collect();
    let mut batch = Vec::with_capacity(count);
    while batch.len() < count
        && let Some((_, Reverse(place))) = queue.pop()
    {
        let now = entry(&state, place);
        if queue.peek().is_some_and(|next| *next > now) {
            queue.push(now);
        } else {
            batch.push(nodes[place]);
            take(&mut state, nodes[place]);
        }
    }
    batch
}
