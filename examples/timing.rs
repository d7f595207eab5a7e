//! Times the library from edges in memory to a result, to compare with the front ends.
//!
//! Usage: `timing align FOLDER` or `timing embed FOLDER`, with `source.tsv`, `target.tsv` and
//! `anchors.tsv` of whole numbers in the folder.

use std::time::Instant;

use graphkin::io::read_pairs;
use graphkin::{Aligner, Diffusion, Embedder, Graph, Problem, Witness};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let [job, folder] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: timing align|embed FOLDER".into());
    };
    let read = |name: &str| -> Result<Vec<(i64, i64)>> {
        read_pairs(format!("{folder}/{name}.tsv"))?
            .value
            .iter()
            .map(|(a, b)| Ok((a.parse()?, b.parse()?)))
            .collect()
    };
    let (source, target, anchors, start) =
        (read("source")?, read("target")?, read("anchors")?, Instant::now());
    let rows = if job == "align" {
        let (source, target) = rayon::join(|| Graph::from_edges(source), || Graph::from_edges(target));
        Witness::default().align(&Problem::new(&source?, &target?).anchors(anchors)?)?.matching().count()
    } else {
        Diffusion::default().embed(&Graph::from_edges(source)?)?.ids().len()
    };
    println!("{} seconds for {rows} rows", start.elapsed().as_secs_f64());
    Ok(())
}
