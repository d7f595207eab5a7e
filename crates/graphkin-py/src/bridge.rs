//! Errors as exceptions, and long calls without the GIL.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use graphkin::linalg::RowMatrix;
use graphkin::{Observer, Progress, align, embed, graph, io, linalg};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

pyo3::import_exception!(graphkin.errors, FileError);
pyo3::import_exception!(graphkin.errors, InputError);
pyo3::import_exception!(graphkin.errors, ParameterError);
pyo3::import_exception!(graphkin.errors, TooLargeError);
pyo3::import_exception!(graphkin.errors, UnknownNodeError);

/// Taking the GIL more often than this would slow the work.
const LOOK_EVERY: Duration = Duration::from_millis(50);

pub type Result<T> = std::result::Result<T, Failure>;

/// Any of the library's errors, as the exception that it raises.
pub struct Failure(pub PyErr);

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

macro_rules! raises {
    ($type:ty, $error:ident => $exception:expr) => {
        impl From<$type> for Failure {
            fn from($error: $type) -> Self {
                Self($exception)
            }
        }
    };
}
raises!(PyErr, error => error);
raises!(io::Error, error => if error.kind.is_some() { FileError::new_err(error.to_string()) } else { InputError::new_err(error.to_string()) });
raises!(linalg::Error, error => match error {
    linalg::Error::Parameter { .. } => ParameterError::new_err(error.to_string()),
    linalg::Error::TooLarge { .. } => TooLargeError::new_err(error.to_string()),
    _ => InputError::new_err(error.to_string()),
});
raises!(graph::Error, error => match error {
    graph::Error::Numeric(inner) => Self::from(inner).0,
    graph::Error::UnknownId(_) => UnknownNodeError::new_err(error.to_string()),
    _ => InputError::new_err(error.to_string()),
});
raises!(align::Error, error => match error {
    align::Error::Numeric(inner) => Self::from(inner).0,
    align::Error::UnknownNode { .. } => UnknownNodeError::new_err(error.to_string()),
    align::Error::TooLarge { .. } => TooLargeError::new_err(error.to_string()),
    align::Error::Journal { .. } => FileError::new_err(error.to_string()),
    _ => InputError::new_err(error.to_string()),
});
raises!(embed::Error, error => match error {
    embed::Error::Numeric(inner) => Self::from(inner).0,
    embed::Error::Graph(inner) => Self::from(inner).0,
    embed::Error::File { .. } => FileError::new_err(error.to_string()),
    _ => InputError::new_err(error.to_string()),
});

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` without the GIL. Its observer calls `progress`, and cancels on Ctrl-C or if that raises.
pub fn watched<T: Send>(
    py: Python<'_>,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(&dyn Observer) -> Result<T> + Send,
) -> Result<T> {
    let (due, raised) = (Mutex::new(Instant::now()), Mutex::new(None));
    let observer = |Progress { stage, done, total }| {
        if *lock(&due) > Instant::now() {
            return ControlFlow::Continue(());
        }
        let call = |py: Python<'_>| {
            progress.iter().try_for_each(|callback| callback.call1(py, (stage, done, total)).map(drop))
        };
        let outcome = Python::attach(|py| py.check_signals().and_then(|()| call(py)));
        *lock(&due) = Instant::now() + LOOK_EVERY;
        *lock(&raised) = outcome.err();
        if lock(&raised).is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let outcome = py.detach(|| work(&observer));
    lock(&raised).take().map_or(outcome, |error| Err(error.into()))
}

pub fn to_array<'py>(py: Python<'py>, matrix: &RowMatrix<f32>) -> PyResult<Bound<'py, PyArray2<f32>>> {
    PyArray1::from_slice(py, matrix.values()).reshape([matrix.rows(), matrix.columns()])
}

pub fn from_array(array: &PyReadonlyArray2<'_, f32>) -> PyResult<RowMatrix<f32>> {
    Ok(RowMatrix::from_values(array.as_slice()?, array.as_array().ncols()))
}

/// A report as the iterations, the ending in words, and what was ignored.
pub fn describe(report: &graph::Report) -> (usize, String, Vec<String>) {
    (
        report.convergence.iterations,
        report.convergence.to_string(),
        report.ignored.iter().map(ToString::to_string).collect(),
    )
}
