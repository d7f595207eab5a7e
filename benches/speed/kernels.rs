use criterion::{Criterion, Throughput};
use graphkin::generate::preferential_attachment;
use graphkin::graph::gaussian;
use graphkin::io::{EdgeOptions, read_graph};
use graphkin::linalg::{Buffer, Csr, Kronecker, LinearOperator, RowMatrix, l1_distances};
use rayon::prelude::*;

fn adjacency(side: &str, seed: u64) -> Csr<f32> {
    let graph = match std::env::var("GRAPHKIN_PAIR") {
        Ok(folder) => read_graph(format!("{folder}/{side}.tsv"), &EdgeOptions::default()).unwrap().value,
        Err(_) => preferential_attachment(10_000, 4, seed).unwrap(),
    };
    graph.adjacency().map(|_, _, weight| weight as f32)
}

pub fn kronecker(criterion: &mut Criterion) {
    let operator = Kronecker::new(adjacency("source", 1), adjacency("target", 2));
    let (mut x, mut y) = (Buffer::zeros(operator.shape().1), Buffer::zeros(operator.shape().0));
    x.fill(1.0);
    let mut group = criterion.benchmark_group("kronecker");
    group.throughput(Throughput::Bytes(8 * x.len() as u64));
    group.bench_function("step", |timer| timer.iter(|| operator.apply(&x, &mut y).unwrap()));
    // No step can beat reading the input and writing the output once.
    group.bench_function("copy", |timer| {
        timer.iter(|| {
            y.par_chunks_mut(1 << 16).zip(x.par_chunks(1 << 16)).for_each(|(y, x)| y.copy_from_slice(x))
        });
    });
}

/// Dense products reach the machine's arithmetic limit, so they are the yardstick for L1 distances.
pub fn arithmetic(criterion: &mut Criterion) {
    let (tall, square) = (gaussian(16_384, 128, 0, 0), gaussian(128, 512, 0, 1));
    let mut group = criterion.benchmark_group("arithmetic");
    group.throughput(Throughput::Elements(16_384 * 128 * 512));
    group.bench_function("dense", |timer| timer.iter(|| tall.multiply(&square)));
    let sixteen = |block: usize| {
        l1_distances((0..16).map(|row| tall.row(16 * block + row)), &tall, &mut vec![0.0; 16 * 16_384])
    };
    group.bench_function("l1", |timer| timer.iter(|| (0..32).into_par_iter().for_each(sixteen)));
}

pub fn sparse_times_dense(criterion: &mut Criterion) {
    let sparse =
        preferential_attachment(200_000, 5, 1).unwrap().adjacency().map(|_, _, weight| weight as f32);
    let dense = RowMatrix::from_rows(sparse.rows(), 128, |_, row| row.fill(1.0));
    let mut product = dense.clone();
    let mut group = criterion.benchmark_group("product");
    group.throughput(Throughput::Bytes(4 * 128 * (sparse.nnz() + sparse.rows()) as u64));
    group.bench_function("sparse", |timer| {
        timer.iter(|| sparse.multiply_into(dense.values(), 128, product.values_mut()))
    });
}
