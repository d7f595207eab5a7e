//! Readers and writers for the files that graphs come in.
//!
//! Every reader takes a path, or `-` for standard input, gzipped or not. It returns what it read with
//! notes on whatever it skipped, or an [`Error`] that names the file, the line and the cause.
//!
//! # Example
//!
//! ```
//! use graphkin_io::{EdgeOptions, read_graph};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("friends.csv");
//! std::fs::write(&path, "Friends, 2026\nFrom;To;Weight\nann;bob;0,5\n")?;
//! let graph = read_graph(&path, &EdgeOptions::default())?.value;
//! assert_eq!(graph.edges().collect::<Vec<_>>(), [("ann", "bob", 0.5)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edges;
mod error;
mod features;
mod formats;
mod loaded;
mod output;
mod pairs;
mod source;
mod table;

pub use edges::{EdgeOptions, read_graph};
pub use error::{Error, Result};
pub use features::{add_edge_features, add_edge_types, add_node_features};
pub use loaded::Loaded;
pub use output::{Cells, Output};
pub use pairs::{Pairs, read_pairs, read_prior};
