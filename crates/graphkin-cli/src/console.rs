//! Notes and progress bars, on standard error.

use std::fmt::Display;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use graphkin::graph::Report;
use graphkin::io::Loaded;
use graphkin::{Observer, Progress};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

#[derive(Clone)]
pub struct Console {
    quiet: bool,
    bar: ProgressBar,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:18} [{bar:30}] {pos}/{len} {elapsed}")
            .expect("the template is valid");
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        Self { quiet, bar: bar.with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear) }
    }

    /// Prints a line, even when quiet.
    pub fn say(&self, message: impl Display) {
        self.clear();
        // With standard error closed there is nobody left to tell.
        writeln!(std::io::stderr(), "{message}").ok();
    }

    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            self.say(message);
        }
    }

    /// Prints a reader's notes, and hands on what it read.
    pub fn accept<T>(&self, path: &Path, loaded: Loaded<T>) -> T {
        loaded.notes.iter().for_each(|note| self.note(format_args!("{}: {note}", path.display())));
        loaded.value
    }

    /// Says how a run ended, and what it ignored.
    pub fn report(&self, report: &Report) {
        self.clear();
        (report.convergence.iterations > 0).then(|| self.note(report.convergence));
        report.ignored.iter().for_each(|input| self.note(format_args!("this method ignores the {input}")));
    }

    /// Takes the bar off the screen until there is more progress.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Observer for Console {
    fn observe(&self, progress: Progress) -> ControlFlow<()> {
        if self.bar.is_finished() {
            self.bar.reset();
        }
        self.bar.set_message(progress.stage);
        self.bar.set_length(progress.total as u64);
        self.bar.set_position(progress.done as u64);
        ControlFlow::Continue(())
    }
}
