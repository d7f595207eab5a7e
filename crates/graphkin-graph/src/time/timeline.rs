//! The windows that events fall into, and how far they have been cut.

use std::ops::Bound;

use graphkin_linalg::{check_parameter, ensure_fits};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::events::Event;
use super::slicing::Size;
use super::{Events, Slicing, Span};
use crate::{Error, Graph, GraphBuilder, Result};

const MOST_STEPS: usize = 100_000;
const DAY: f64 = 86_400.0;
/// As Unix seconds, a time this large would be past the year 5000.
const MILLISECONDS_FROM: f64 = 1e11;

/// A sequence of windows, which can go on when more events come. Saved models hold one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    origin: f64,
    window: f64,
    stride: f64,
    cumulative: bool,
    /// The windows cut so far, and the latest time in them.
    steps: usize,
    latest: Option<f64>,
    /// The edges that later windows need too: ends, time and weight.
    tail: Vec<(String, String, f64, f64)>,
}

impl Timeline {
    pub(super) fn new(events: &Events, Slicing { size, stride, cumulative }: Slicing) -> Result<Self> {
        check_parameter("the number of timestamped edges", events.len(), 1..)?;
        let times = || events.rows.iter().map(|event| event.time);
        let (first, last) = (times().fold(f64::MAX, f64::min), times().fold(f64::MIN, f64::max));
        let second = if !events.dated && last >= MILLISECONDS_FROM { 1000.0 } else { 1.0 };
        let is_calendar = |time: f64| {
            (1800.0..2200.0).contains(&time)
                || ((18e6..22e6).contains(&time) && time % 100.0 <= 31.0 && time % 1e4 <= 1231.0)
        };
        let length = |span: Span| match span {
            Span::Units(_) if events.dated => {
                Err(Error::Time("the times are dates, so give a duration such as 1d".into()))
            }
            Span::Seconds(_)
                if !events.dated && (times().all(is_calendar) || last >= 1000.0 * MILLISECONDS_FROM) =>
            {
                Err(Error::Time(format!(
                    "times such as {last} are not Unix seconds or milliseconds; give a plain number in their unit, or write dates as 2024-01-31"
                )))
            }
            Span::Seconds(length)
                if !events.dated && length >= DAY && first > 20_000.0 && last < 80_000.0 =>
            {
                Err(Error::Time(format!(
                    "times such as {last} look like a spreadsheet's day numbers; give a plain number of days, or save them as 2024-01-31"
                )))
            }
            Span::Units(length) => Ok(length),
            Span::Seconds(length) => Ok(length * second),
        };
        let (origin, window) = match size {
            Size::Steps(count) => {
                check_parameter("steps", count, 1..=MOST_STEPS)?;
                // The last time belongs inside the last window.
                let closing = if last > first { 1e-9 * (last - first) } else { 1.0 };
                (first - closing / 2.0, (last - first + 2.0 * closing.max(4e-15 * last.abs())) / count as f64)
            }
            Size::Window(span @ Span::Seconds(seconds)) => {
                (first - first.rem_euclid(seconds.min(DAY) * second), length(span)?)
            }
            Size::Window(span) => (first, length(span)?),
        };
        let stride = stride.map_or(Ok(window), length)?;
        check_parameter("window", window, (Bound::Excluded(0.0), Bound::Excluded(f64::INFINITY)))?;
        check_parameter("stride", stride, (Bound::Excluded(0.0), Bound::Included(window)))?;
        Ok(Self { origin, window, stride, cumulative, steps: 0, latest: None, tail: Vec::new() })
    }

    /// The latest time that has been cut.
    pub fn latest(&self) -> Option<f64> {
        self.latest
    }

    /// The last step whose window starts at or before `time`, if it was cut.
    pub fn step_at(&self, time: f64) -> Option<usize> {
        let step = ((time - self.origin) / self.stride).floor().min(self.steps as f64 - 1.0);
        (step >= 0.0 && time < self.start(step as usize) + self.window).then_some(step as usize)
    }

    fn start(&self, step: usize) -> f64 {
        self.origin + step as f64 * self.stride
    }

    /// The next snapshots, and the number of events left out for being no later than [`latest`](Self::latest).
    /// A new event whose window was already cut joins the next one.
    ///
    /// # Errors
    ///
    /// If no event is new, or the snapshots would be too many.
    pub fn advance(&mut self, events: &Events) -> Result<(Vec<Graph>, usize)> {
        let Events { mut ids, mut rows, .. } = events.clone();
        rows.retain(|event| self.latest.is_none_or(|latest| event.time > latest));
        let Some(last) = rows.iter().map(|event| event.time).reduce(f64::max) else {
            return Err(Error::Time(format!(
                "no edge is later than {}, which has been seen already",
                self.latest.unwrap_or_default()
            )));
        };
        let (stale, earliest) = (events.len() - rows.len(), self.start(self.steps));
        rows.iter_mut().for_each(|event| event.time = event.time.max(earliest));
        rows.extend(self.tail.iter().map(|(from, to, time, weight)| Event {
            ends: [from, to].map(|id| ids.intern(id)),
            time: *time,
            weight: *weight,
        }));
        rows.par_sort_by(|a, b| a.time.total_cmp(&b.time));

        let (closing, first) = (rows[rows.len() - 1].time, self.steps);
        let Some(end) = (first..first + MOST_STEPS).find(|&step| self.start(step) + self.window > closing)
        else {
            return Err(Error::Time(format!(
                "the times span over {MOST_STEPS} steps of {}; take a longer window",
                self.stride
            )));
        };
        let before = |time: f64| rows.partition_point(|event| event.time < time);
        // Where windows do not overlap, one ends exactly where the next starts, whatever the rounding.
        let close = |step: usize| {
            if self.stride == self.window && step < end {
                self.start(step + 1)
            } else {
                self.start(step) + self.window
            }
        };
        let within = |step: usize| {
            &rows[if self.cumulative { 0 } else { before(self.start(step)) }..before(close(step))]
        };
        ensure_fits((first..=end).map(|step| 40.0 * within(step).len() as f64).sum())?;
        let build = |events: &[Event]| {
            let mut builder = GraphBuilder::default();
            for event in events {
                let [a, b] = event.ends.map(|end| ids.name(end));
                builder.add_weighted_edge(a.min(b), a.max(b), event.weight)?;
            }
            builder.build()
        };
        let graphs =
            (first..=end).into_par_iter().map(|step| build(within(step))).collect::<Result<Vec<_>>>()?;
        self.tail = match self.cumulative {
            true => graphs[end - first]
                .edges()
                .map(|(a, b, weight)| (a.into(), b.into(), self.origin, weight))
                .collect(),
            false => rows[before(self.start(end + 1))..]
                .iter()
                .map(|event| {
                    (ids.name(event.ends[0]).into(), ids.name(event.ends[1]).into(), event.time, event.weight)
                })
                .collect(),
        };
        (self.steps, self.latest) = (end + 1, Some(last));
        Ok((graphs, stale))
    }
}
