//! Where a labelling stands.

use std::fmt;

use super::{Answer, Purpose, Record};
use crate::Estimate;

/// The counts of answers, and how good the alignment is thought to be.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// All answers.
    pub answers: usize,
    /// The answers that named a partner.
    pub partners: usize,
    /// The nodes that could still be asked about.
    pub remaining: usize,
    /// The sum of the matching's confidence: the pairs expected to be right, anchors included.
    pub expected_right: f64,
    /// The share of the latest audit's nodes whose partner, or lack of one, the matching had right.
    pub audit: Option<Estimate>,
}

impl Status {
    pub(super) fn new(records: &[Record], remaining: usize, expected_right: f64) -> Self {
        let latest = records.iter().rev().skip_while(|record| record.purpose == Purpose::Improve);
        let audits = latest.map_while(|record| match &record.purpose {
            Purpose::Audit { predicted } => Some((predicted.as_ref(), &record.answer)),
            Purpose::Improve => None,
        });
        let judged = audits.filter_map(|(predicted, answer)| match answer {
            Answer::Partner(partner) => Some(predicted == Some(partner)),
            Answer::NoPartner => Some(predicted.is_none()),
            Answer::NoneOf(targets) => {
                predicted.is_some_and(|partner| targets.contains(partner)).then_some(false)
            }
            Answer::NotSure => None,
        });
        let (right, sample) =
            judged.fold((0, 0), |(right, sample), hit| (right + usize::from(hit), sample + 1));
        let partners = records.iter().filter(|record| matches!(record.answer, Answer::Partner(_))).count();
        Self {
            answers: records.len(),
            partners,
            remaining,
            expected_right,
            audit: Estimate::of(right, sample),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { answers, partners, remaining, expected_right, audit } = self;
        write!(
            formatter,
            "{answers} answers, {partners} with a partner; {remaining} nodes left to ask; about {expected_right:.0} pairs right"
        )?;
        audit.map_or(Ok(()), |audit| write!(formatter, "; audited accuracy {audit}"))
    }
}
