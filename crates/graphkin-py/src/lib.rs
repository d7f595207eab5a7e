//! `graphkin._core`: the library's types with node numbers and arrays at their edges.
//! The Python modules beside it turn those into the caller's own objects.

mod align;
mod bridge;
mod dynamic;
mod embed;
mod graph;
mod labelling;
mod parameters;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::align::{Alignment, Problem};
    #[pymodule_export]
    use crate::dynamic::{Events, Model, Snapshots};
    #[pymodule_export]
    use crate::embed::{Embedding, line_chart};
    #[pymodule_export]
    use crate::graph::{Features, Graph, read_labels, read_pairs, read_prior};
    #[pymodule_export]
    use crate::labelling::Labelling;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const STRATEGIES: &[&str] = graphkin::align::methods::STRATEGIES;
}
