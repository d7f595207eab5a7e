//! How alike two edges are, in direction, weight and features.

use graphkin_linalg::Csr;

use super::side::{Side, ranks};
use crate::inputs::edge_features;
use crate::{Input, Problem, Result};

/// For each graph, something about each entry of its [`Side::edges`].
pub(super) struct EdgeTraits {
    /// Bit 0 is set if the edge leaves its row's node, and bit 1 if it enters.
    directions: Option<[Vec<u8>; 2]>,
    /// The share of the graph's edges that are lighter, since two graphs' weights rarely share a unit.
    ranks: Option<[Vec<f32>; 2]>,
    features: Option<[Csr<f32>; 2]>,
}

impl EdgeTraits {
    /// The traits that both graphs have, if any, and those that cannot be used because only one has them.
    pub fn new(problem: &Problem, sides: &[Side; 2]) -> Result<(Option<Self>, Vec<Input>)> {
        let graphs = [problem.source(), problem.target()];
        let (directed, weighted) =
            (graphs.iter().all(|graph| graph.is_directed()), graphs.iter().all(|graph| graph.is_weighted()));
        // Each of our entries among the graph's own, forwards and backwards.
        let entries = |side: usize| {
            let (Side { nodes, edges, .. }, own) = (&sides[side], graphs[side].adjacency());
            let find =
                move |from: u32, to: u32| own.position(nodes[from as usize] as usize, nodes[to as usize]);
            edges.triplets().map(move |(from, to, _)| [find(from, to), find(to, from)])
        };
        let direction =
            |[out, back]: [Option<usize>; 2]| u8::from(out.is_some()) | u8::from(back.is_some()) << 1;
        let directions = directed.then(|| [0, 1].map(|side| entries(side).map(direction).collect()));
        let ranks = weighted.then(|| sides.each_ref().map(|side| ranks(side.edges.values())));
        let features = edge_features(problem)?.map(|features| {
            [0, 1].map(|side| {
                let entries: Vec<_> = entries(side).collect();
                Csr::from_rows(entries.len(), features[side].columns(), |entry, out| {
                    out.extend(entries[entry].iter().flatten().flat_map(|&own| features[side].entries(own)));
                })
                .unit_rows()
            })
        });
        let unused = [(!directed).then_some(Input::Direction), (!weighted).then_some(Input::Weights)];
        let any = directed || weighted || features.is_some();
        Ok((any.then_some(Self { directions, ranks, features }), unused.into_iter().flatten().collect()))
    }

    /// How well a source edge and a target edge agree in each trait: 1 at best, about 0 by chance.
    #[inline]
    pub fn agreement(&self, ours: usize, theirs: usize) -> [f32; 3] {
        [
            self.directions.as_ref().map_or(0.0, |[a, b]| if a[ours] == b[theirs] { 1.0 } else { -1.0 }),
            self.ranks.as_ref().map_or(0.0, |[a, b]| 1.0 - 2.0 * (a[ours] - b[theirs]).abs().sqrt()),
            self.features.as_ref().map_or(0.0, |[a, b]| {
                2.0 * a.entries(ours).map(|(column, value)| value * b.get(theirs, column)).sum::<f32>() - 1.0
            }),
        ]
    }
}
