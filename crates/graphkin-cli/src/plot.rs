//! `graphkin plot`.

use std::path::PathBuf;

use clap::Args;
use graphkin::eval::tsne;
use graphkin::io::{self, Output, Series};

use crate::Result;
use crate::console::Console;

/// Draw node vectors by t-SNE, as SVG
#[derive(Args)]
#[command(after_help = "Example:
  graphkin plot vectors.tsv --labels communities.tsv -o picture.svg")]
pub struct Arguments {
    /// The vectors: a table, word2vec text or npy
    vectors: PathBuf,
    /// What to colour the nodes by: node, and label or community
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// The text above the picture
    #[arg(long, default_value = "")]
    title: String,
    /// Where to write
    #[arg(short, long, value_name = "SVG", default_value = "-")]
    output: PathBuf,
}

impl Arguments {
    pub fn run(self, seed: u64, console: &Console) -> Result<()> {
        let output = Output::new(
            &self.output,
            &self.labels.iter().chain([&self.vectors]).map(PathBuf::as_path).collect::<Vec<_>>(),
        )?;
        let embedding = console.accept(&self.vectors, io::read_embedding(&self.vectors)?);
        let labels = self
            .labels
            .as_ref()
            .map(|path| io::read_labels(path).map(|labels| console.accept(path, labels)))
            .transpose()?;
        let points = tsne(&embedding, seed, console)?;
        console.note(format_args!("placed {} of {} nodes", points.len(), embedding.ids().len()));
        let picture = io::scatter_plot(&self.title, &Series::by_label(&points, &labels.unwrap_or_default()));
        Ok(output.write(|sink| sink.write_all(picture.as_bytes()))?)
    }
}
