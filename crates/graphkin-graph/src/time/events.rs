//! Timestamped edges.

use super::{Slicing, Snapshots, Timeline};
use crate::builder::check_weight;
use crate::{Interner, NodeId, Result};

#[derive(Debug, Clone, Copy)]
pub(super) struct Event {
    pub ends: [u32; 2],
    pub time: f64,
    pub weight: f64,
}

/// Undirected edges with times, in any order. Within a snapshot, those between two nodes add up.
#[derive(Debug, Clone, Default)]
pub struct Events {
    pub(super) ids: Interner,
    pub(super) rows: Vec<Event>,
    pub(super) dated: bool,
}

impl Events {
    /// No events yet, with times that are known to be Unix seconds.
    pub fn dated() -> Self {
        Self { dated: true, ..Self::default() }
    }

    /// Adds one event.
    ///
    /// # Errors
    ///
    /// If the time is not finite, or the weight is negative or not finite.
    pub fn add(&mut self, from: impl NodeId, to: impl NodeId, time: f64, weight: f64) -> Result<()> {
        check_weight(&from, &to, weight)?;
        if !time.is_finite() {
            return Err(graphkin_linalg::Error::NotFinite("a time").into());
        }
        self.rows.push(Event {
            ends: [self.ids.intern(&from.as_id()), self.ids.intern(&to.as_id())],
            time,
            weight,
        });
        Ok(())
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Cuts the events into snapshots.
    ///
    /// # Errors
    ///
    /// If there are no events, a span does not suit the times, or the snapshots would be too many.
    pub fn snapshots(&self, slicing: Slicing) -> Result<Snapshots> {
        let mut timeline = Timeline::new(self, slicing)?;
        Ok(Snapshots { graphs: timeline.advance(self)?.0, timeline: Some(timeline) })
    }
}
