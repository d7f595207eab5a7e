//! The binary, run as people run it.

mod asking;
mod commands;

use std::process::{Command, Output};

use graphkin::generate::{NoisyCopy, preferential_attachment};
use tempfile::TempDir;

/// A folder with `a.tsv`, `b.tsv`, `truth.tsv` and `known.tsv`. Source ids look like formulas, and target ids like numbers.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let (desk, source) =
            (Self(tempfile::tempdir().unwrap()), preferential_attachment(300, 3, 1).unwrap());
        let (target, truth) = NoisyCopy::default().drop_edges(0.2).of(&source).unwrap();
        desk.write("a.tsv", source.edges().map(|(a, b, _)| format!("=é{a}\t=é{b}\n")).collect::<String>());
        desk.write("b.tsv", target.edges().map(|(a, b, _)| format!("0{a}\t0{b}\n")).collect::<String>());
        let pairs: Vec<_> = truth.iter().map(|(a, b)| format!("=é{a}\t0{b}\n")).collect();
        desk.write("truth.tsv", pairs.concat());
        desk.write("known.tsv", pairs[..40].concat());
        desk
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_graphkin"));
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    /// What a successful run prints: standard output, then standard error.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(status.success(), "{line}: {printed}");
        printed
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, code: i32, words: &str) {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && message.contains(words), "{line}: {message}");
    }
}
