//! The built-in aligners and strategies by name, for front ends and benchmarks.

use graphkin_linalg::unknown_name;

use crate::active::{Attent, Betweenness, Leverage, Random, Strategy, Uncertainty};
use crate::{Aligner, Bright, Final, Result, Witness};

/// The names that [`aligner`] knows. The first is the default.
pub const ALIGNERS: &[&str] = &["witness", "final", "bright"];

/// The names that [`strategy`] knows. The first is the default.
pub const STRATEGIES: &[&str] = &[
    "default",
    "attent-l2",
    "attent-entropy",
    "entropy",
    "margin",
    "least-confident",
    "betweenness",
    "random",
];

/// The aligner of that name, with default parameters.
///
/// # Errors
///
/// If the name is not in [`ALIGNERS`].
pub fn aligner(name: &str, seed: u64) -> Result<Box<dyn Aligner>> {
    match name {
        "witness" => Ok(Box::new(Witness::default().seed(seed))),
        "bright" => Ok(Box::new(Bright::default().seed(seed))),
        "final" => Ok(Box::new(Final::default().seed(seed))),
        _ => Err(unknown_name("method", name, ALIGNERS).into()),
    }
}

/// The strategy of that name, with default parameters.
///
/// # Errors
///
/// If the name is not in [`STRATEGIES`].
pub fn strategy(name: &str) -> Result<Box<dyn Strategy>> {
    Ok(match name {
        "default" => Box::new(Leverage),
        "attent-l2" => Box::new(Attent::l2()),
        "attent-entropy" => Box::new(Attent::entropy()),
        "entropy" => Box::new(Uncertainty::Entropy),
        "margin" => Box::new(Uncertainty::Margin),
        "least-confident" => Box::new(Uncertainty::LeastConfident),
        "betweenness" => Box::new(Betweenness::default()),
        "random" => Box::new(Random),
        _ => return Err(unknown_name("strategy", name, STRATEGIES).into()),
    })
}
