//! Asking in the terminal.

use std::io::{self, Write};

use graphkin::active::{Answer, Labelling};
use graphkin::io::{Output, SheetQuestion};

use super::{Arguments, write_answers};
use crate::Result;
use crate::console::Console;

const KEYS: &str =
    "number: that one   =ID: another   n: none of these   p: no partner   ?: not sure   u: undo   q: quit";

/// `output` is kept up to date, so that it is whole after Ctrl-C too.
pub fn converse(
    arguments: &Arguments,
    labelling: &mut Labelling,
    output: Option<&Output>,
    console: &Console,
) -> Result<()> {
    let mut lines = io::stdin().lines();
    loop {
        let (batch, mut place) = (arguments.announce_batch(labelling, console)?, 0);
        if batch.is_empty() {
            console.say("no questions are left within the budget");
            return Ok(());
        }
        while let Some((question, shown)) = batch.get(place) {
            output.iter().try_for_each(|output| write_answers(output, labelling))?;
            console.say(prompt(shown, labelling.answers().len() + 1));
            write!(io::stderr(), "> ")?;
            let Some(line) = lines.next().transpose()? else { return Ok(()) };
            let typed = line.trim().strip_prefix('=').map(|id| Answer::Partner(id.trim().into()));
            match (&*line.trim().to_lowercase(), typed.or_else(|| question.interpret(&line))) {
                ("q" | "quit", _) => return Ok(()),
                ("u" | "undo", _) => match labelling.undo()? {
                    Some(record) => {
                        console.say(format_args!("took back the answer about {}", printable(&record.source)));
                        // An answer from an earlier batch shaped this one, which is then chosen anew.
                        place = place.checked_sub(1).unwrap_or(batch.len());
                    }
                    None => console.say("there is nothing to undo"),
                },
                (_, Some(answer)) => match labelling.reply(question, answer) {
                    Ok(()) => {
                        console.say("saved");
                        place += 1;
                    }
                    Err(error) => console.say(format_args!("not saved: {error}")),
                },
                _ => console.say("that is none of the choices"),
            }
        }
    }
}

fn prompt(question: &SheetQuestion, number: usize) -> String {
    let width =
        question.candidates.iter().map(|candidate| candidate.0.chars().count()).max().unwrap_or(0).min(40);
    let mut text = format!("\nQuestion {number}: which node is {}?\n", printable(&question.source));
    for (number, (id, confidence, support)) in (1..).zip(&question.candidates) {
        text += &format!(
            "  {number}  {:width$}  {:3.0}%  {}\n",
            printable(id),
            100.0 * confidence,
            printable(support)
        );
    }
    text + KEYS
}

/// Ids must not be able to send the terminal commands.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
