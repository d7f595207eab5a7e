//! `graphkin embed`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use graphkin::Cine;
use graphkin::embed::{CineOutput, methods, modularity};
use graphkin::io::{Output, write_embedding};

use crate::Result;
use crate::console::Console;
use crate::inputs::{Reading, load_graph};

/// Give each node a vector
#[derive(Args)]
#[command(after_help = "Examples:
  graphkin embed edges.tsv -o vectors.tsv
  graphkin embed edges.tsv --features words.mtx --method cine --communities groups.tsv -o vectors.npy")]
pub struct Arguments {
    /// The graph
    edges: PathBuf,
    /// The nodes' features: a table keyed by id, or a matrix
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    /// The embedder
    #[arg(long, default_value = methods::EMBEDDERS[0], value_parser = PossibleValuesParser::new(methods::EMBEDDERS))]
    method: String,
    /// The vectors' width
    #[arg(long, value_name = "D", default_value_t = 128)]
    dim: usize,
    /// Where to write: .tsv, .csv, .emb (word2vec text) or .npy
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Also write each node's community
    #[arg(long, value_name = "FILE", help_heading = "CINE")]
    communities: Option<PathBuf>,
    /// The number of communities [default: chosen from the graph]
    #[arg(long, value_name = "K", help_heading = "CINE")]
    community_count: Option<usize>,
    /// Write the paper's W alone, without the features joined to it
    #[arg(long, help_heading = "CINE")]
    plain: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self, seed: u64, console: &Console) -> Result<()> {
        let for_cine = self.communities.is_some() || self.community_count.is_some() || self.plain;
        if for_cine && self.method != "cine" {
            return Err("--communities, --community-count and --plain need --method cine".into());
        }
        let inputs: Vec<_> = [&self.edges].into_iter().chain(&self.features).map(PathBuf::as_path).collect();
        let output = Output::new(&self.output, &inputs)?;
        let communities = self
            .communities
            .as_ref()
            .map(|path| Output::new(path, &[&inputs[..], &[output.path()]].concat()))
            .transpose()?;
        let graph = load_graph(
            &self.edges,
            &self.reading.options(),
            [self.features.as_deref(), None, None],
            console,
        )?;
        let embedding = if for_cine {
            let cine = Cine::default().dim(self.dim).seed(seed);
            let cine = if self.plain { cine.output(CineOutput::Plain) } else { cine };
            let fit =
                self.community_count.map_or(cine, |count| cine.communities(count)).fit(&graph, console)?;
            console.note(format_args!(
                "{} communities, modularity {:.3}",
                fit.community_vectors.rows(),
                modularity(&graph, &fit.communities)?
            ));
            let rows: Vec<_> = graph.ids().iter().zip(fit.communities).collect();
            for output in communities.iter() {
                output.write_table(&["node", "community"], &rows, |(node, community), cells| {
                    cells.text(node).display(community).end_row()
                })?;
            }
            fit.embedding
        } else {
            methods::embedder(&self.method, self.dim, seed)?.embed_observed(&graph, console)?
        };
        console.report(embedding.report());
        Ok(write_embedding(&output, &embedding)?)
    }
}
