//! FINAL as its paper writes it, with every matrix formed. Pairs are numbered row by row.

use graphkin_align::Problem;
use graphkin_graph::{Features, Graph};
use nalgebra::{DMatrix, DVector};

pub const ALPHA: f64 = 0.6;

fn prepared(features: Option<&Features>, rows: usize) -> DMatrix<f64> {
    let Some(features) = features else { return DMatrix::repeat(rows, 1, 1.0) };
    let given = features.to_sparse().to_dense().to_nalgebra().cast::<f64>();
    let part =
        |i, j: usize| (given[(i, j / 2)] * [1.0, -1.0][j % 2]).max(0.0) / given.row(i).norm().max(1e-300);
    DMatrix::from_fn(rows, 2 * given.ncols(), part)
}

fn layers(graph: &Graph) -> Vec<DMatrix<f64>> {
    let (edges, nodes) = (graph.adjacency(), graph.node_count());
    let layer = |kind: DVector<f64>| {
        DMatrix::from_fn(nodes, nodes, |i, j| {
            edges.position(i, j as u32).map_or(0.0, |at| edges.values()[at] * kind[at])
        })
    };
    prepared(graph.edge_features(), edges.nnz()).column_iter().map(|kind| layer(kind.into())).collect()
}

pub fn operator(problem: &Problem) -> DMatrix<f64> {
    let [f1, f2] =
        [problem.source(), problem.target()].map(|graph| prepared(graph.node_features(), graph.node_count()));
    let alike = flat(&(f1 * f2.transpose()));
    let edges: DMatrix<f64> =
        layers(problem.source()).iter().zip(layers(problem.target())).map(|(a, b)| a.kronecker(&b)).sum();
    let degrees = alike.component_mul(&(&edges * &alike));
    let scale =
        DMatrix::from_diagonal(&alike.zip_map(&degrees, |n, d| if d > 0.0 { n / d.sqrt() } else { 0.0 }));
    &scale * edges * &scale
}

/// `P = (1 - α)(I - α W)⁻¹`.
pub fn propagator(problem: &Problem) -> DMatrix<f64> {
    let w = operator(problem);
    (DMatrix::identity(w.nrows(), w.nrows()) - ALPHA * w).try_inverse().unwrap() * (1.0 - ALPHA)
}

pub fn preference(problem: &Problem) -> DVector<f64> {
    let (rows, columns) = problem.shape();
    let known = |i: usize, j: usize| problem.anchor_of(i as u32) == Some(j as u32);
    flat(&DMatrix::from_fn(
        rows,
        columns,
        |i, j| if known(i, j) { 1.0 } else { 1.0 / (rows * columns) as f64 },
    ))
}

pub fn flat(matrix: &DMatrix<f64>) -> DVector<f64> {
    graphkin_linalg::vec(&matrix.transpose())
}
