//! Codes that carry a question through a spreadsheet: `q` or `a`, node numbers, and a check.

use graphkin_linalg::scramble;

use super::{Purpose, Question};
use crate::{Error, Problem, Result};

/// The question about `source`. An audit has a prediction, which may be that there is no partner.
pub(super) fn issue(
    problem: &Problem,
    source: u32,
    candidates: Vec<u32>,
    predicted: Option<Option<u32>>,
) -> Question {
    // An audit's prediction follows the source, as its number plus 1, or 0.
    let prediction = predicted.map(|partner| partner.map_or(0, |partner| partner + 1));
    let numbers: Vec<u32> =
        [source].into_iter().chain(prediction).chain(candidates.iter().copied()).collect();
    let name = |target: u32| problem.target().ids().name(target).to_owned();
    let (source, candidates): (String, Vec<_>) =
        (problem.source().ids().name(source).into(), candidates.into_iter().map(name).collect());
    let purpose =
        predicted.map_or(Purpose::Improve, |partner| Purpose::Audit { predicted: partner.map(name) });
    let ids = candidates.iter().chain([&source]).map(|id| crc32fast::hash(id.as_bytes()));
    let check = ids
        .chain(numbers.iter().copied())
        .fold(problem.fingerprint(), |hash, part| scramble(hash ^ u64::from(part)));
    let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
    let ticket =
        format!("{}_{}_x{:06x}", if predicted.is_some() { 'a' } else { 'q' }, numbers.join("_"), check >> 40);
    Question { source, candidates, purpose, ticket }
}

pub(super) fn redeem(problem: &Problem, ticket: &str) -> Result<Question> {
    let (lower, (sources, targets)) = (ticket.to_lowercase(), problem.shape());
    let read = || {
        let mut numbers = lower.split('_').filter_map(|part| part.parse::<u32>().ok());
        let source = numbers.next().filter(|&source| (source as usize) < sources)?;
        let predicted = if lower.starts_with('a') { Some(numbers.next()?.checked_sub(1)) } else { None };
        let candidates: Vec<u32> = numbers.collect();
        let exist =
            candidates.iter().copied().chain(predicted.flatten()).all(|target| (target as usize) < targets);
        exist
            .then(|| issue(problem, source, candidates, predicted))
            .filter(|question| question.ticket == lower)
    };
    read().ok_or_else(|| Error::Ticket(ticket.into()))
}
