//! Active alignment: ask a person about the nodes whose answers help most.
//!
//! A [`Labelling`] joins any [`Aligner`](crate::Aligner) to a [`Strategy`]. Drive it a question at a
//! time, or let it [`run`](Labelling::run) against an [`Oracle`].

mod attent;
mod baselines;
mod batch;
mod betweenness;
mod influence;
mod journal;
mod labelling;
mod leverage;
mod oracle;
mod question;
mod status;
mod strategy;
mod ticket;
mod utility;

pub use attent::Attent;
pub use baselines::{Random, Uncertainty};
pub use betweenness::Betweenness;
pub use influence::Influence;
pub use labelling::Labelling;
pub use leverage::Leverage;
pub use oracle::{Oracle, TruthOracle};
pub use question::{Answer, Purpose, Question, Record};
pub use status::Status;
pub use strategy::{Strategy, View};
pub use utility::{Entropy, SquaredL2, Utility};
