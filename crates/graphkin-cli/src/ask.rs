//! `graphkin ask`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use graphkin::active::{Answer, Labelling, TruthOracle};
use graphkin::align::methods;
use graphkin::io::Output;

use crate::Result;
use crate::console::Console;
use crate::inputs::{AlignmentInputs, Reading, load_pairs, locate};

/// Ask about the nodes whose answers help the alignment most
#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: AlignmentInputs,
    /// How to choose the questions
    #[arg(long, default_value = methods::STRATEGIES[0], value_parser = PossibleValuesParser::new(methods::STRATEGIES))]
    strategy: String,
    /// How many questions to ask
    #[arg(long, value_name = "N", default_value_t = 100)]
    budget: usize,
    /// How many to ask between two alignments
    #[arg(long, value_name = "B", default_value_t = 10)]
    batch: usize,
    /// Answer from a file of true pairs, and ask only about the nodes in it
    #[arg(long, value_name = "TRUTH")]
    oracle: PathBuf,
    /// Ask about any node: those that the oracle does not list have no partner
    #[arg(long)]
    open_world: bool,
    /// Where to write the pairs found, which --anchors reads
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self, seed: u64, console: &Console) -> Result<()> {
        let oracle = Some(self.oracle.clone());
        let output = Output::new(&self.output, &self.inputs.paths(&[&oracle]))?;
        let (problem, truth) =
            (self.inputs.load(&self.reading, console)?, load_pairs(&self.oracle, console)?);
        let mut oracle = TruthOracle::new(&problem, truth.iter()).map_err(|error| locate(&truth, error))?;
        let (aligner, strategy) =
            (methods::aligner(&self.inputs.method, seed)?, methods::strategy(&self.strategy)?);
        let mut labelling = Labelling::new(&problem, aligner, strategy).seed(seed);
        if !self.open_world {
            labelling = labelling.only(truth.iter().map(|pair| pair.0));
        }
        labelling.run(&mut oracle, self.budget, self.batch, console)?;
        console.note(format_args!("asked {} questions", labelling.answers().len()));
        Ok(output.write_table(&["source", "target"], labelling.answers(), |(source, answer), cells| {
            if let Answer::Partner(target) = answer {
                cells.text(source).text(target).end_row();
            }
        })?)
    }
}
