//! Active alignment: ask a person about the nodes whose answers help most.
//!
//! A [`Labelling`] joins any [`Aligner`](crate::Aligner) to a [`Strategy`]. Drive it a question at a
//! time, or let it [`run`](Labelling::run) against an [`Oracle`].

mod attent;
mod baselines;
mod batch;
mod betweenness;
mod influence;
mod labelling;
mod oracle;
mod strategy;
mod utility;

pub use attent::Attent;
pub use baselines::{Random, Uncertainty};
pub use betweenness::Betweenness;
pub use influence::Influence;
pub use labelling::Labelling;
pub use oracle::{Answer, Oracle, Question, TruthOracle};
pub use strategy::{Strategy, View};
pub use utility::{Entropy, SquaredL2, Utility};
