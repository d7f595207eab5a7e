//! Why a file could not be read or written.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read or written, and where.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1, if the fault is on one.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: String,
    /// The kind of the system's error, if it was one.
    pub kind: Option<std::io::ErrorKind>,
}

impl Error {
    pub(crate) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.into(), line: None, cause: cause.to_string(), kind: None }
    }

    pub(crate) fn at(path: &Path, line: u64, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(path, cause) }
    }

    pub(crate) fn system(path: &Path, error: std::io::Error) -> Self {
        let cause = if error.kind() == std::io::ErrorKind::UnexpectedEof {
            "the file is cut short".into()
        } else {
            error.to_string()
        };
        Self { kind: Some(error.kind()), ..Self::new(path, cause) }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}, line {line}: {}", self.path.display(), self.cause),
            None => write!(formatter, "{}: {}", self.path.display(), self.cause),
        }
    }
}

/// Text from a file, quoted and cut short for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
