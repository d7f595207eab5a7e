//! Graphs and features, from arrays and files.

use std::path::PathBuf;

use graphkin::graph::{Ids, NodeId};
use graphkin::linalg::{Csr, check_size};
use graphkin::{GraphBuilder, io};
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::bridge::{InputError, Result, from_array};
use crate::parameters::{Keywords, direction, edge_options};

pub type Pairs = Vec<(String, String)>;

/// Calls `visit(row, from, to)` on edges whose ends are places in `names`, or without those are the ids themselves.
pub fn each_edge(
    names: Option<&[String]>,
    [from, to]: [&[i64]; 2],
    mut visit: impl FnMut(usize, &dyn NodeId, &dyn NodeId) -> graphkin::graph::Result<()>,
) -> Result<()> {
    check_size("the number of targets", to.len(), from.len())?;
    for (row, (from, to)) in from.iter().zip(to).enumerate() {
        match names.map(|names| names.get(*from as usize).zip(names.get(*to as usize))) {
            None => visit(row, from, to)?,
            Some(Some((from, to))) => visit(row, from, to)?,
            Some(None) => return Err(InputError::new_err(format!("edge {row} names no node")).into()),
        }
    }
    Ok(())
}

/// The ids as whole numbers, if every one is written as one.
pub fn as_integers<'py>(py: Python<'py>, ids: &Ids) -> Option<Bound<'py, PyArray1<i64>>> {
    let plain =
        |id: &str| id == "0" || id.trim_start_matches('-').starts_with(|digit| ('1'..='9').contains(&digit));
    ids.iter()
        .map(|id| id.parse().ok().filter(|_| plain(id)))
        .collect::<Option<_>>()
        .map(|numbers| PyArray1::from_vec(py, numbers))
}

#[pyclass(frozen, module = "graphkin._core")]
pub struct Features(graphkin::Features);

#[pymethods]
impl Features {
    #[staticmethod]
    fn dense(values: PyReadonlyArray2<'_, f32>, names: Option<Vec<String>>) -> Result<Self> {
        let features = graphkin::Features::try_from(from_array(&values)?)?;
        Ok(Self(if let Some(names) = names { features.named(names)? } else { features }))
    }

    #[staticmethod]
    fn sparse(
        shape: (usize, usize),
        rows: PyReadonlyArray1<'_, u32>,
        columns: PyReadonlyArray1<'_, u32>,
        values: PyReadonlyArray1<'_, f32>,
        names: Option<Vec<String>>,
    ) -> Result<Self> {
        Graph::check_size(shape.0.max(shape.1))?;
        let (rows, columns, values) = (rows.as_array(), columns.as_array(), values.as_array());
        let entries =
            rows.iter().zip(&columns).zip(&values).map(|((&row, &column), &value)| (row, column, value));
        let features = graphkin::Features::try_from(Csr::from_triplets(shape.0, shape.1, entries)?)?;
        Ok(Self(if let Some(names) = names { features.named(names)? } else { features }))
    }
}

#[pyclass(frozen, module = "graphkin._core")]
pub struct Graph(pub graphkin::Graph);

#[pymethods]
impl Graph {
    /// Refuses a shape that claims more nodes than would fit.
    #[staticmethod]
    fn check_size(nodes: usize) -> Result<()> {
        Ok(graphkin::linalg::ensure_fits(100.0 * nodes as f64)?)
    }

    #[staticmethod]
    fn build(
        py: Python<'_>,
        names: Option<Vec<String>>,
        numbered: usize,
        ends: [PyReadonlyArray1<'_, i64>; 2],
        weights: Option<PyReadonlyArray1<'_, f64>>,
        directed: bool,
    ) -> Result<Self> {
        let (ends, weights) =
            ([slice(&ends[0])?, slice(&ends[1])?], weights.as_ref().map(slice).transpose()?);
        check_size("the number of weights", weights.map_or(ends[0].len(), <[_]>::len), ends[0].len())?;
        Self::check_size(numbered)?;
        py.detach(|| {
            let mut builder = GraphBuilder::new(direction(directed));
            (0..numbered).for_each(|node| builder.add_node(node));
            names.iter().flatten().for_each(|name| builder.add_node(name));
            each_edge(names.as_deref(), ends, |row, from, to| match weights {
                Some(weights) => builder.add_weighted_edge(from, to, weights[row]),
                None => {
                    builder.add_edge(from, to);
                    Ok(())
                }
            })?;
            Ok(Self(builder.build()?))
        })
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, options: &Keywords<'_>) -> Result<(Self, Vec<String>)> {
        let options = edge_options(options)?;
        let loaded = py.detach(|| io::read_graph(path, &options))?;
        Ok((Self(loaded.value), loaded.notes))
    }

    fn with_feature_file(
        &self,
        py: Python<'_>,
        path: PathBuf,
        on_edges: bool,
    ) -> Result<(Self, Vec<String>)> {
        let loaded = py.detach(|| {
            if on_edges { io::add_edge_features(&self.0, path) } else { io::add_node_features(&self.0, path) }
        })?;
        Ok((Self(loaded.value), loaded.notes))
    }

    fn with_node_features(&self, ids: Option<Vec<String>>, features: &Features) -> Result<Self> {
        let features = features.0.clone();
        Ok(Self(if let Some(ids) = ids {
            self.0.with_node_features(ids, features)
        } else {
            self.0.with_feature_matrix(features)
        }?))
    }

    fn with_edge_features(&self, edges: Pairs, features: &Features) -> Result<Self> {
        Ok(Self(self.0.with_edge_features(edges, features.0.clone())?))
    }

    fn hide_edges(&self, py: Python<'_>, share: f64, seed: u64) -> Result<(Self, Self)> {
        let (shown, hidden) = py.detach(|| graphkin::eval::hide_edges(&self.0, share, seed))?;
        Ok((Self(shown), Self(hidden)))
    }

    fn ids(&self) -> Vec<&str> {
        self.0.ids().iter().collect()
    }

    fn integer_ids<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<i64>>> {
        as_integers(py, self.0.ids())
    }

    /// Nodes, edges, whether directed, whether weighted, and the features' width.
    fn summary(&self) -> (usize, usize, bool, bool, usize) {
        let graph = &self.0;
        (
            graph.node_count(),
            graph.edge_count(),
            graph.is_directed(),
            graph.is_weighted(),
            graph.node_features().map_or(0, |features| features.width()),
        )
    }
}

pub fn slice<'a, T: numpy::Element>(array: &'a PyReadonlyArray1<'_, T>) -> PyResult<&'a [T]> {
    Ok(array.as_slice()?)
}

#[pyfunction]
pub fn read_pairs(path: PathBuf) -> Result<Pairs> {
    Ok(io::read_pairs(path)?.value.iter().map(|(source, target)| (source.into(), target.into())).collect())
}

#[pyfunction]
pub fn read_prior(path: PathBuf) -> Result<Vec<(String, String, f64)>> {
    Ok(io::read_prior(path)?.value)
}

#[pyfunction]
pub fn read_labels(path: PathBuf) -> Result<Pairs> {
    Ok(io::read_labels(path)?.value)
}
