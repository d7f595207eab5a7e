//! What was read, with what its reader should be told.

use graphkin_graph::{Graph, Tally};

/// Something read from a file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// What the file holds.
    pub value: T,
    /// What was skipped, merged or ignored, a sentence each.
    pub notes: Vec<String>,
}

impl Loaded<Graph> {
    /// `graph`, with a note for each count in its tally that has grown since `before`.
    pub(crate) fn tallied(graph: Graph, before: Tally, mut notes: Vec<String>) -> Self {
        let grown =
            graph.tally().counts().into_iter().zip(before.counts()).filter(|(now, then)| now.1 > then.1);
        notes.extend(grown.map(|((what, count), _)| format!("{what}: {count}")));
        Self { value: graph, notes }
    }
}
