//! Files as people save them, against graphs built in code.

mod features;
mod formats;
mod tables;

use std::path::PathBuf;

use graphkin_graph::Graph;
use graphkin_io::{EdgeOptions, Result, read_graph};
use tempfile::TempDir;

fn file(name: &str, bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn graph(name: &str, bytes: impl AsRef<[u8]>) -> Result<Graph> {
    read_graph(&file(name, bytes).1, &EdgeOptions::default()).map(|loaded| loaded.value)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}
