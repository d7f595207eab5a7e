//! Asking through a spreadsheet.

use std::path::Path;

use graphkin::active::{Answer, Labelling};
use graphkin::io::{self, Output, SheetAnswer};

use super::Arguments;
use crate::Result;
use crate::console::Console;

/// The output for a new sheet, which may replace only a sheet that nobody has filled in.
pub fn prepare(path: &Path, inputs: &[&Path]) -> Result<Output> {
    let output = Output::new(path, inputs)?;
    if path.is_file() && !io::read_sheet(path).is_ok_and(|answers| answers.is_empty()) {
        return Err(format!(
            "{} is not a blank sheet, and would be lost; choose another name",
            path.display()
        )
        .into());
    }
    Ok(output)
}

pub fn exchange(
    arguments: &Arguments,
    next: Option<&Output>,
    labelling: &mut Labelling,
    console: &Console,
) -> Result<()> {
    if let Some(path) = &arguments.filled {
        let mut faults = Vec::new();
        for row in io::read_sheet(path)? {
            faults.extend(
                record(&row, labelling)
                    .err()
                    .map(|error| format!("{}, line {}: {error}", path.display(), row.line)),
            );
        }
        if !faults.is_empty() {
            return Err(format!(
                "{}\nThe other answers are saved. Correct these and run it again.",
                faults.join("\n")
            )
            .into());
        }
    }
    let shown: Vec<_> =
        arguments.announce_batch(labelling, console)?.into_iter().map(|(_, shown)| shown).collect();
    match next {
        Some(_) if shown.is_empty() => console.say("no questions are left within the budget"),
        Some(output) => {
            io::write_sheet(output, &shown)?;
            console.note(
                "under choice, put a candidate's number, none, no partner or not sure; or fill in other_id",
            );
        }
        None => {}
    }
    Ok(())
}

fn record(row: &SheetAnswer, labelling: &mut Labelling) -> Result<()> {
    let question = labelling.redeem(&row.ticket)?;
    // An id that was copied from the sheet has the apostrophe that keeps it text.
    let exists = |id: &&str| labelling.problem().target().ids().index(id).is_some();
    let typed =
        Answer::Partner(row.other_id.strip_prefix('\'').filter(exists).unwrap_or(&row.other_id).into());
    let answer = match question.interpret(&row.choice) {
        Some(answer) if row.other_id.is_empty() || answer == typed => answer,
        Some(Answer::NoneOf(_)) => typed,
        Some(_) => return Err("the choice and the other id disagree".into()),
        None if row.choice.is_empty() => typed,
        None => {
            return Err(format!(
                "the choice {:?} is not a candidate's number, none, no partner or not sure",
                row.choice
            )
            .into());
        }
    };
    Ok(labelling.reply(&question, answer)?)
}
