#![doc = include_str!("../README.md")]

#[cfg(feature = "align")]
pub use graphkin_align as align;
#[cfg(feature = "align")]
pub use graphkin_align::{Aligner, Alignment, Final, Problem, Witness, active};
#[cfg(feature = "eval")]
pub use graphkin_eval as eval;
pub use graphkin_graph as graph;
pub use graphkin_graph::{Direction, Features, Graph, GraphBuilder, generate};
#[cfg(feature = "io")]
pub use graphkin_io as io;
pub use graphkin_linalg as linalg;
pub use graphkin_linalg::{Observer, Progress, Silent};
