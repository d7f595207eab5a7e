//! Errors, and the check that every parameter goes through.

use std::fmt::Display;
use std::ops::{Bound, RangeBounds};

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a computation was refused or abandoned.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its range.
    #[error("{name} is {value}, but must be {allowed}")]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// What was given.
        value: String,
        /// What may be given.
        allowed: String,
    },
    /// Two sizes that must agree do not.
    #[error("{what} is {found}, but must be {expected}")]
    Shape {
        /// Which size is wrong.
        what: &'static str,
        /// What was given.
        found: usize,
        /// What the other arguments call for.
        expected: usize,
    },
    /// An entry lies outside its matrix.
    #[error("entry ({row}, {column}) is outside a {rows} x {columns} matrix")]
    OutOfBounds {
        /// The entry's row.
        row: usize,
        /// The entry's column.
        column: usize,
        /// The matrix's height.
        rows: usize,
        /// The matrix's width.
        columns: usize,
    },
    /// The arrays would not fit in memory.
    #[error("this needs {:.1} GiB of memory, which is more than is available", *bytes / f64::from(1 << 30))]
    TooLarge {
        /// The memory needed.
        bytes: f64,
    },
    /// NaN or infinity was given, or an iteration diverged.
    #[error("{0} is not finite")]
    NotFinite(&'static str),
    /// The observer asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// Checks that a parameter lies in `allowed`. NaN lies in no range that has a bound.
///
/// # Errors
///
/// [`Error::Parameter`], naming the parameter, its value and the range.
pub fn check_parameter<T: PartialOrd + Display>(
    name: &'static str,
    value: T,
    allowed: impl RangeBounds<T>,
) -> Result<()> {
    if allowed.contains(&value) {
        return Ok(());
    }
    let describe = |bound: Bound<&T>, closed: &str, open: &str| match bound {
        Bound::Included(limit) => Some(format!("{closed} {limit}")),
        Bound::Excluded(limit) => Some(format!("{open} {limit}")),
        Bound::Unbounded => None,
    };
    let limits = [
        describe(allowed.start_bound(), "at least", "above"),
        describe(allowed.end_bound(), "at most", "below"),
    ];
    let allowed = limits.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    Err(Error::Parameter { name, value: value.to_string(), allowed })
}

/// Checks that a size is the one that the other arguments call for.
///
/// # Errors
///
/// [`Error::Shape`].
pub fn check_size(what: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(Error::Shape { what, found, expected }) }
}

/// The error for a parameter whose `value` is none of the `known` names.
pub fn unknown_name(name: &'static str, value: &str, known: &[&str]) -> Error {
    Error::Parameter { name, value: format!("{value:?}"), allowed: format!("one of {}", known.join(", ")) }
}
