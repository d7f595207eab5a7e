//! Aligns a graph with a noisy copy of itself, asks 100 questions, and aligns again.

use graphkin::active::{Labelling, TruthOracle};
use graphkin::align::methods;
use graphkin::eval::Ranks;
use graphkin::generate::{NoisyCopy, small_world};
use graphkin::{Problem, Silent};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = small_world(3000, 4, 0.2, 1)?;
    let (target, truth) = NoisyCopy::default().drop_edges(0.3).add_edges(0.1).of(&source)?;
    let problem = Problem::new(&source, &target).anchors(truth[..10].to_vec())?;

    let aligner = methods::aligner(methods::ALIGNERS[0], 0)?;
    let mut labelling = Labelling::new(&problem, aligner, methods::strategy("default")?);
    println!("from 10 known pairs:  {}", Ranks::of(labelling.ranking(&Silent)?, truth.clone())?);

    // The truth stands in for a person here. Any closure can answer instead.
    labelling.run(&mut TruthOracle::new(&problem, truth.clone())?, 100, 10, &Silent)?;
    println!("after 100 questions:  {}", Ranks::of(labelling.ranking(&Silent)?, truth)?);
    Ok(())
}
