//! FINAL with ATTENT's questions, beside random ones.

use graphkin::eval::Simulation;
use graphkin::generate::{NoisyCopy, preferential_attachment};
use graphkin::{Problem, Silent};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = preferential_attachment(1000, 3, 1)?;
    let (target, truth) = NoisyCopy::default().drop_edges(0.1).of(&source)?;
    let truth: Vec<_> = truth.iter().map(|(a, b)| (a.as_str(), b.as_str())).collect();
    let simulation = Simulation { aligner: "final".into(), budget: 100, batch: 20, ..Simulation::default() };
    for strategy in ["attent-l2", "attent-entropy", "random"] {
        let curve = simulation.curve(&Problem::new(&source, &target), &truth, strategy, &Silent)?;
        println!("{strategy:15} MRR {:.3?}", curve.iter().map(|point| point.held_out).collect::<Vec<_>>());
    }
    Ok(())
}
