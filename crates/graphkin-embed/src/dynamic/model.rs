//! A trained model, which goes on learning as snapshots come.

use std::path::Path;

use graphkin_graph::{Embedding, Events, Graph, Ids, Input, NodeId, Report, Snapshots, Timeline};
use graphkin_linalg::{Convergence, Observer, RowMatrix, StopReason, TopK};
use serde::{Deserialize, Serialize};

use super::{DynamicFit, rnne, storage, triad};
use crate::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Learner {
    Triad(triad::State),
    Rnne(rnne::State),
}

/// The latest vector of every node seen, and all that is needed to take in the next snapshot.
///
/// Its size follows the nodes, not the steps.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DynamicModel {
    learner: Learner,
    #[serde(with = "storage::embedding")]
    current: Embedding,
    /// For each node of `current`, the step of its vector, and how far that is from its vector before.
    presence: Vec<(usize, f32)>,
    /// Each snapshot's fingerprint.
    seen: Vec<u64>,
    timeline: Option<Timeline>,
}

impl DynamicModel {
    pub(super) fn fitted(
        learner: Learner,
        snapshots: &Snapshots,
        steps: Vec<Embedding>,
        epochs: usize,
    ) -> Result<DynamicFit> {
        let (current, timeline) =
            (Embedding::new([""; 0], RowMatrix::zeros(0, steps[0].dim()))?, snapshots.timeline().cloned());
        let mut model = Self { learner, current, presence: Vec::new(), seen: Vec::new(), timeline };
        model.absorb(snapshots.graphs(), &steps)?;
        let ending = Convergence { iterations: epochs, residual: 0.0, stop: StopReason::Scheduled };
        let has = |input: Input| snapshots.graphs().iter().any(|graph| input.is_in(graph));
        let report = Report::new(ending, &[Input::Direction, Input::NodeFeatures, Input::EdgeFeatures], has);
        Ok(DynamicFit {
            steps: steps.into_iter().map(|step| step.with_report(report.clone())).collect(),
            model: Some(model),
        })
    }

    /// Reads a model that [`save`](Self::save) wrote.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is cut short or damaged, or comes from a newer version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let fail = |cause: String| Error::File { path: path.as_ref().into(), cause };
        let bytes = std::fs::read(&path).map_err(|error| fail(error.to_string()))?;
        Self::from_bytes(&bytes).map_err(|error| fail(error.to_string()))
    }

    /// Writes the model with a version and a checksum. A kill or a failure leaves the earlier file whole.
    ///
    /// # Errors
    ///
    /// If the system fails.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let written = graphkin_graph::replace_file(path.as_ref(), |file| file.write_all(&self.to_bytes()));
        written.map_err(|error| Error::File { path: path.as_ref().into(), cause: error.to_string() })
    }

    /// The bytes that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        storage::seal(self)
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    ///
    /// # Errors
    ///
    /// If the bytes are cut short or damaged, or come from a newer version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        storage::unseal(bytes)
    }

    /// Takes in the next snapshot, and returns the vectors of its nodes.
    ///
    /// # Errors
    ///
    /// If the same edges with the same weights were a snapshot before, or the observer cancels. The
    /// model is then unchanged.
    pub fn update(&mut self, snapshot: &Graph, observer: &dyn Observer) -> Result<Embedding> {
        if let Some(step) = self
            .seen
            .iter()
            .position(|&seen| seen == fingerprint(snapshot))
            .filter(|_| snapshot.edge_count() > 0)
        {
            return Err(Error::Repeated { step });
        }
        self.advance(snapshot, observer)
    }

    /// Takes in timestamped edges, cut as those of the fit were. Edges no later than the latest one
    /// seen are left out, and their number is returned.
    ///
    /// # Errors
    ///
    /// If no edge is new, the model was not fitted on timestamped edges, or the observer cancels. The
    /// model is then unchanged.
    pub fn update_with_events(&mut self, events: &Events, observer: &dyn Observer) -> Result<usize> {
        let untimed = || {
            graphkin_graph::Error::Time(
                "this model was fitted on a list of graphs, so update it with edges that have no times"
                    .into(),
            )
        };
        let mut next = self.clone();
        let (graphs, stale) = next.timeline.as_mut().ok_or_else(untimed)?.advance(events)?;
        graphs.iter().try_for_each(|graph| next.advance(graph, observer).map(drop))?;
        *self = next;
        Ok(stale)
    }

    fn advance(&mut self, snapshot: &Graph, observer: &dyn Observer) -> Result<Embedding> {
        let (learner, vectors) = match &self.learner {
            Learner::Triad(state) => state
                .advance(&self.current, snapshot, self.steps(), observer)
                .map(|(state, vectors)| (Learner::Triad(state), vectors))?,
            Learner::Rnne(state) => {
                let mut state = state.clone();
                let vectors = state.advance(snapshot, observer)?;
                (Learner::Rnne(state), vectors)
            }
        };
        self.absorb(std::slice::from_ref(snapshot), std::slice::from_ref(&vectors))?;
        self.learner = learner;
        Ok(vectors)
    }

    fn absorb(&mut self, graphs: &[Graph], steps: &[Embedding]) -> Result<()> {
        let parts: Vec<&Embedding> = [&self.current].into_iter().chain(steps).collect();
        let (ids, places) = Ids::union(parts.iter().map(|part| part.ids()))?;
        let (mut vectors, mut presence) =
            (RowMatrix::zeros(ids.len(), self.current.dim()), vec![None; ids.len()]);
        for (number, (part, places)) in parts.iter().zip(places).enumerate() {
            for (row, node) in places.into_iter().map(|node| node as usize).enumerate() {
                let new = part.rows().row(row);
                let gap = presence[node].map_or(0.0, |_| {
                    new.iter()
                        .zip(vectors.row(node))
                        .map(|(a, b): (_, &f32)| (a - b).powi(2))
                        .sum::<f32>()
                        .sqrt()
                });
                presence[node] =
                    Some(if number == 0 { self.presence[row] } else { (self.steps() + number - 1, gap) });
                vectors.row_mut(node).copy_from_slice(new);
            }
        }
        (self.current, self.presence) =
            (Embedding::new(ids.iter(), vectors)?, presence.into_iter().flatten().collect());
        self.seen.extend(graphs.iter().map(fingerprint));
        Ok(())
    }

    /// The name of the method.
    pub fn method(&self) -> &'static str {
        match self.learner {
            Learner::Triad(_) => "triad",
            Learner::Rnne(_) => "rnne",
        }
    }

    /// The number of snapshots taken in.
    pub fn steps(&self) -> usize {
        self.seen.len()
    }

    /// The latest vector of every node seen, with [`nearest`](Embedding::nearest) and the rest.
    pub fn current(&self) -> &Embedding {
        &self.current
    }

    /// The last step in which a node was present.
    pub fn last_seen(&self, id: impl NodeId) -> Option<usize> {
        Some(self.presence[self.current.ids().index(id)? as usize].0)
    }

    /// The `k` nodes whose vectors moved furthest in the last step, with the distance.
    pub fn moved_most(&self, k: usize) -> Vec<(&str, f32)> {
        let mut best = TopK::new(k);
        let moved =
            (0..).zip(&self.presence).filter(|(_, (step, gap))| step + 1 == self.steps() && *gap > 0.0);
        moved.for_each(|(node, &(_, gap))| best.offer(node, gap));
        best.drain().map(|(node, gap)| (self.current.ids().name(node), gap)).collect()
    }

    /// The nodes whose surroundings RNNE found to have jumped in the last step, the largest jump first.
    /// `None` for DynamicTriad.
    pub fn changed_nodes(&self) -> Option<&[String]> {
        match &self.learner {
            Learner::Rnne(state) => Some(&state.changed),
            Learner::Triad(_) => None,
        }
    }

    /// DynamicTriad's chance that two nodes' common neighbours in the last snapshot link them in the
    /// next. It is 0 if they have none, 1 if they are linked already, and `None` for RNNE.
    pub fn closure_probability(&self, a: impl NodeId, b: impl NodeId) -> Option<f32> {
        match &self.learner {
            Learner::Triad(state) => Some(state.closure_probability(&self.current, &a.as_id(), &b.as_id())),
            Learner::Rnne(_) => None,
        }
    }
}

fn fingerprint(graph: &Graph) -> u64 {
    let weights = graph.adjacency().values().iter();
    weights.fold(graph.fingerprint(), |hash, weight| graphkin_linalg::scramble(hash ^ weight.to_bits()))
}
