//! Static embeddings, their measures and their pictures.

use std::path::PathBuf;

use graphkin::eval::{Classification, LinkScores, clustering_nmi, tsne};
use graphkin::io::{self, Output, Panel, Series};
use graphkin::{Embedder, embed};

use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::bridge::{Result, describe, from_array, to_array, watched};
use crate::graph::{Graph, Pairs, as_integers};
use crate::parameters::{Keywords, cine, diffusion};

/// Each node's community, the communities' vectors, their modularity, and the objective.
type Communities<'py> = (Bound<'py, PyArray1<u32>>, Bound<'py, PyArray2<f32>>, f64, Vec<f64>);
type Lines = Vec<(String, Vec<[f64; 2]>)>;

#[pyclass(frozen, module = "graphkin._core")]
pub struct Embedding(pub graphkin::Embedding);

#[pymethods]
impl Embedding {
    #[new]
    fn new(ids: Vec<String>, vectors: PyReadonlyArray2<'_, f32>) -> Result<Self> {
        Ok(Self(graphkin::Embedding::new(ids, from_array(&vectors)?)?))
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| io::read_embedding(path))?.value))
    }

    #[staticmethod]
    fn diffusion(
        py: Python<'_>,
        graph: &Graph,
        parameters: &Keywords<'_>,
        progress: Option<Py<PyAny>>,
    ) -> Result<Self> {
        let method = diffusion(parameters)?;
        watched(py, progress, |observer| Ok(Self(method.embed_observed(&graph.0, observer)?)))
    }

    #[staticmethod]
    fn cine<'py>(
        py: Python<'py>,
        graph: &Graph,
        method: &str,
        plain: bool,
        parameters: &Keywords<'_>,
        progress: Option<Py<PyAny>>,
    ) -> Result<(Self, Option<Communities<'py>>)> {
        let method = cine(method, plain, parameters)?;
        let fit = watched(py, progress, |observer| Ok(method.fit(&graph.0, observer)?))?;
        let (modularity, vectors) =
            (embed::modularity(&graph.0, &fit.communities).ok(), to_array(py, &fit.community_vectors)?);
        Ok((
            Self(fit.embedding),
            modularity.map(|modularity| {
                (PyArray1::from_vec(py, fit.communities), vectors, modularity, fit.objective)
            }),
        ))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| io::write_embedding(&Output::new(path, &[])?, &self.0))?)
    }

    fn ids(&self) -> Vec<&str> {
        self.0.ids().iter().collect()
    }

    fn integer_ids<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<i64>>> {
        as_integers(py, self.0.ids())
    }

    fn index(&self, id: &str) -> Option<u32> {
        self.0.ids().index(id)
    }

    fn matrix<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        to_array(py, self.0.rows())
    }

    fn report(&self) -> (usize, String, Vec<String>) {
        describe(self.0.report())
    }

    fn nearest(&self, py: Python<'_>, id: &str, k: usize) -> Result<Vec<(&str, f32)>> {
        Ok(py.detach(|| self.0.nearest(id, k))?)
    }

    fn classify(
        &self,
        py: Python<'_>,
        labels: Pairs,
        train_share: f64,
        repeats: usize,
        seed: u64,
    ) -> Result<(f64, f64)> {
        let f1 = py.detach(|| Classification { train_share, repeats, seed }.score(&self.0, labels))?;
        Ok((f1.micro, f1.macro_))
    }

    fn cluster(&self, py: Python<'_>, labels: Pairs, seed: u64) -> Result<f64> {
        Ok(py.detach(|| clustering_nmi(&self.0, labels, seed))?)
    }

    fn links(
        &self,
        py: Python<'_>,
        graph: &Graph,
        hidden: Option<&Graph>,
        k: usize,
        seed: u64,
    ) -> Result<(f64, f64)> {
        let scores = py.detach(|| match hidden {
            Some(hidden) => LinkScores::prediction(&self.0, &graph.0, &hidden.0, k, seed),
            None => LinkScores::reconstruction(&self.0, &graph.0, k, seed),
        })?;
        Ok((scores.auc, scores.precision))
    }

    fn plot(
        &self,
        py: Python<'_>,
        labels: Pairs,
        title: &str,
        seed: u64,
        progress: Option<Py<PyAny>>,
    ) -> Result<String> {
        watched(py, progress, |observer| {
            Ok(io::scatter_plot(title, &Series::by_label(&tsne(&self.0, seed, observer)?, &labels)))
        })
    }
}

#[pyfunction]
pub fn line_chart(x_label: &str, panels: Vec<(String, Lines)>) -> String {
    let series = |lines: Lines| lines.into_iter().map(|(name, points)| Series { name, points }).collect();
    io::line_chart(
        &panels
            .into_iter()
            .map(|(title, lines)| Panel { title, x_label: x_label.into(), series: series(lines) })
            .collect::<Vec<_>>(),
    )
}
