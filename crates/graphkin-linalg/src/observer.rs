//! Progress and cancellation for long calls.

use std::ops::ControlFlow;

use crate::{Error, Result};

/// How far one stage of a long call has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, such as `"solving"`.
    pub stage: &'static str,
    /// Steps finished.
    pub done: usize,
    /// Steps expected. A stage that converges early stops short of it.
    pub total: usize,
}

/// Watches a long call, and may cancel it. Closures of the same shape are observers.
pub trait Observer: Sync {
    /// Called between steps. `Break` ends the call with [`Error::Cancelled`].
    fn observe(&self, progress: Progress) -> ControlFlow<()>;
}

impl<F: Fn(Progress) -> ControlFlow<()> + Sync> Observer for F {
    fn observe(&self, progress: Progress) -> ControlFlow<()> {
        self(progress)
    }
}

/// The observer that shows nothing and never cancels.
#[derive(Debug, Clone, Copy, Default)]
pub struct Silent;

impl Observer for Silent {
    fn observe(&self, _: Progress) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Tells `observer` that `done` of `total` steps are finished.
///
/// # Errors
///
/// [`Error::Cancelled`] if the observer asks to stop.
pub fn report_progress(
    observer: &dyn Observer,
    stage: &'static str,
    done: usize,
    total: usize,
) -> Result<()> {
    observer.observe(Progress { stage, done, total }).continue_value().ok_or(Error::Cancelled)
}
