//! How time is cut into steps.

use std::str::FromStr;

use crate::Error;

/// A length of time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Span {
    /// In whatever unit the times have.
    Units(f64),
    /// In seconds, for times that are dates, Unix seconds or Unix milliseconds.
    Seconds(f64),
}

/// Reads a plain number, or one with a unit: `s`, `min`, `h`, `d` or `w`, or those words in full.
impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = text.trim().trim_end_matches(char::is_alphabetic);
        let seconds = match &*text.trim()[number.len()..].to_lowercase() {
            "" => Some(None),
            "s" | "sec" | "second" | "seconds" => Some(Some(1.0)),
            "min" | "minute" | "minutes" => Some(Some(60.0)),
            "h" | "hour" | "hours" => Some(Some(3600.0)),
            "d" | "day" | "days" => Some(Some(86_400.0)),
            "w" | "week" | "weeks" => Some(Some(604_800.0)),
            _ => None,
        };
        let span = number.trim().parse().ok().zip(seconds).map(|(count, unit): (f64, _)| {
            unit.map_or(Self::Units(count), |unit| Self::Seconds(count * unit))
        });
        span.ok_or_else(|| {
            Error::Time(format!("{text:?} is not a number, or a duration in s, min, h, d or w such as 30d"))
        })
    }
}

/// How timestamped edges are cut into snapshots.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slicing {
    pub(super) size: Size,
    pub(super) stride: Option<Span>,
    pub(super) cumulative: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Size {
    Steps(usize),
    Window(Span),
}

impl Slicing {
    /// `count` windows of equal length, from the first time to the last.
    pub fn steps(count: usize) -> Self {
        Self { size: Size::Steps(count), stride: None, cumulative: false }
    }

    /// Windows of this length, from the first time. Durations start on a whole day, hour or the like in UTC.
    pub fn window(window: Span) -> Self {
        Self { size: Size::Window(window), stride: None, cumulative: false }
    }

    /// Starts each window this long after the one before, so that they overlap. It is at most the window.
    pub fn stride(self, stride: Span) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// Makes each snapshot keep all earlier edges.
    pub fn cumulative(self, cumulative: bool) -> Self {
        Self { cumulative, ..self }
    }
}
