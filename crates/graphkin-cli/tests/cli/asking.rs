use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::Desk;

const ASK: &str = "ask a.tsv b.tsv --anchors known.tsv -o answers.tsv";

fn answers(desk: &Desk) -> usize {
    desk.run(ASK).split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn no_acknowledged_answer_is_lost_to_a_kill_and_a_second_writer_is_refused() {
    let (desk, mut acknowledged) = (Desk::new(), 0);
    for wait_for in [1, 4, 9, 13] {
        let mut child = desk.command(ASK).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all("p\n?\nn\n".repeat(wait_for).as_bytes()).unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        acknowledged +=
            lines.by_ref().filter(|line| line.as_ref().unwrap() == "> saved").take(wait_for).count();
        (wait_for == 1).then(|| desk.assert_fails(ASK, 1, "another process"));
        child.kill().unwrap();
        child.wait().unwrap();
        acknowledged += lines.filter(|line| line.as_ref().unwrap() == "> saved").count();
        assert!((acknowledged..=acknowledged + 1).contains(&answers(&desk)));
        acknowledged = answers(&desk);
    }
    let journal = desk.read("answers.tsv.journal");
    desk.write("answers.tsv.journal", &journal[..journal.len() - 3]);
    assert_eq!(answers(&desk), acknowledged - 1);
    desk.assert_fails("ask b.tsv a.tsv -o answers.tsv", 1, "other graphs");
    desk.write("answers.tsv.journal", journal.replacen("answers 1", "answers 2", 1));
    desk.assert_fails(ASK, 1, "newer graphkin");
}

#[test]
fn typed_answers_can_be_undone() {
    let desk = Desk::new();
    desk.write("keys", "1\nu\n=nobody\nwhat\n2\nq\n");
    let output =
        desk.command(ASK).stdin(std::fs::File::open(desk.0.path().join("keys")).unwrap()).output().unwrap();
    let screen = String::from_utf8(output.stderr).unwrap();
    let second =
        screen.lines().find(|line| line.starts_with("  2  ")).unwrap().split_whitespace().nth(1).unwrap();
    assert!(
        screen.contains("took back") && screen.contains("not saved: the target graph has no node \"nobody\"")
    );
    assert!(desk.read("answers.tsv").ends_with(&format!("\t{second}\n")) && answers(&desk) == 1);
}

#[test]
fn a_sheet_reads_back_however_it_was_saved() {
    let desk = Desk::new();
    desk.run(&format!("{ASK} --questions one.csv --batch 5"));
    let sheet = desk.read("one.csv");
    assert!(sheet.contains(",\"'=é") && !sheet.contains(",\"=") && !sheet.contains(",\"0"));
    // Semicolons, the local code page, mangled ids, a title, and rows in another order.
    let tickets = sheet.lines().skip(1).map(|line| line.split(',').next().unwrap());
    let rows: Vec<_> = tickets
        .zip(["1,0", "None", "NO PARTNER", "?", ""])
        .map(|(ticket, choice)| format!("{ticket};#NAME?é;{choice};\r\n"))
        .collect();
    let saved = format!(
        "Round one;;;\r\nTicket;Source;Choice;Other ID\r\n{}",
        rows.into_iter().rev().collect::<String>()
    );
    desk.write("one.csv", saved.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    desk.assert_fails(&format!("{ASK} --questions one.csv"), 1, "would be lost");
    for _ in 0..2 {
        assert!(desk.run(&format!("{ASK} --filled one.csv")).contains("4 answers, 1 with a partner"));
    }
    desk.write("bad.csv", saved.replace("_x", "_1_x"));
    desk.assert_fails(&format!("{ASK} --filled bad.csv"), 1, "line 4: the ticket");
}

#[test]
fn a_simulation_ends_when_nodes_run_out_and_an_audit_measures_accuracy() {
    let desk = Desk::new();
    let status = desk.run(&format!("{ASK} --oracle truth.tsv --budget 10 --audit 50"));
    let accuracy: f64 = status.split("audited accuracy ").nth(1).unwrap()[..4].parse().unwrap();
    assert!(accuracy > 0.9 && status.contains("from 50 nodes"), "{status}");
    desk.run(&format!("{ASK} --oracle truth.tsv --budget 9999 --batch 100"));
    assert!(
        desk.run("align a.tsv b.tsv --anchors known.tsv --anchors answers.tsv").matches("\t1.0\n").count()
            > 290
    );
}
