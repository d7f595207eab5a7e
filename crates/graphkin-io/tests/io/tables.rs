use graphkin_graph::Graph;
use graphkin_io::{EdgeOptions, Output, read_graph, read_pairs};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_refused, file, graph, gzipped};

#[test]
fn every_ordinary_spelling_gives_the_same_graph() {
    for [a, b, c] in [["ann", "bob", "cy"], ["1", "007", "7"]] {
        let expected = Graph::from_edges([(a, b), (b, c), (c, a)]).unwrap();
        for form in [
            "A\tB\nB\tC\nC\tA",
            "A B\r\n\r\n  B   C\r\nC\tA \r\n",
            "A,B\rB,C\rC,A\r",
            "\u{feff}Source;Target\n;\nA;B\nB;C;\nC;A\n",
            "# a comment\n% another, with a comma\nA|B\nB|C\n# more\nC|A\n",
            "My network,\n,\nFROM,TO\n\"A\",\"B\"\nB, C\nC,A\n",
            "Friends in 2026\n\nuser1 user2\nA B\nB C\nC A\n",
            "sep=;\ntarget;note;source\nB;\"two\nlines\";A\nC;;B\nA;x;C\n",
            ",node_1,node_2\n0,A,B\n1,B,C\n2,C,A\n",
            "A B\nB A\nB C\nB C\nC A\nC C\n",
        ] {
            let cell =
                |letter: &str| [("A", a), ("B", b), ("C", c)].iter().find(|id| id.0 == letter).map(|id| id.1);
            let letters = form.split_inclusive(|_| true);
            let text: String = letters.map(|letter| cell(letter).unwrap_or(letter)).collect();
            let wide: Vec<u8> = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect();
            for bytes in [text.clone().into_bytes(), gzipped(text.as_bytes()), wide] {
                assert_eq!(graph("edges.txt", bytes).unwrap(), expected, "{text:?}");
            }
        }
    }
}

#[test]
fn a_spreadsheets_margin_and_grouped_numbers_are_read_and_an_empty_export_is_refused() {
    let margined = graph("edges.csv", ";source;target;weight\n;a;b;1\u{a0}200,5\n").unwrap();
    assert_eq!(margined.edges().collect::<Vec<_>>(), [("a", "b", 1200.5)]);
    assert_refused(read_pairs(file("anchors.csv", "").1), "empty");
}

#[test]
fn ids_are_opaque() {
    let text = "Ann Lee\t\"Big\" Joe\n#rust\t#go\nO'Neil, Pat\t1234567890123456789012\nZoë\t=1+1\n";
    let edges = [
        ("Ann Lee", "\"Big\" Joe"),
        ("#rust", "#go"),
        ("O'Neil, Pat", "1234567890123456789012"),
        ("Zoë", "=1+1"),
    ];
    assert_eq!(graph("edges.tsv", text).unwrap(), Graph::from_edges(edges).unwrap());
    assert_eq!(graph("edges.tsv", "user1 user2\nuser3 user4\n").unwrap().edge_count(), 2);
}

#[test]
fn a_header_or_an_option_decides_what_a_third_column_is() {
    let (_folder, path) = file("edges.txt", "a b 2,5\nb c 1\n");
    assert_refused(read_graph(&path, &EdgeOptions::default()), "may be a weight or a time");
    let weights =
        |options| read_graph(&path, &options).unwrap().value.edges().map(|edge| edge.2).collect::<Vec<_>>();
    assert_eq!(weights(EdgeOptions { weight: Some("3".into()), ..Default::default() }), [2.5, 1.0]);
    assert_eq!(weights(EdgeOptions { unweighted: true, ..Default::default() }), [1.0, 1.0]);
    assert!(graph("edges.txt", "# source target weight\na b 2\nb c 1\n").unwrap().is_weighted());
}

#[test]
fn faults_name_their_line() {
    for weight in ["-1", "NaN", "inf", "", "heavy", "\"1,234\""] {
        assert_refused(
            graph("edges.csv", format!("source,target,weight\na,b,1\nb,c,{weight}\n")),
            "edges.csv, line 3",
        );
    }
    assert_refused(graph("edges.tsv", "1\t2\n2\t3\n3\n"), "line 3: column 2 needs an id");
    assert_refused(graph("edges.tsv", "1\t2\n2\t3\n3\t4\t5\n4\t5\n"), "line 3: this row has 3 fields");
    assert_refused(graph("edges.tsv", "a\tb\n#b\tc\nc\td\n"), "line 2");
    assert_refused(graph("edges.tsv", b"a\tb\nZo\xeb\tc\n"), "line 2: this is not UTF-8");
    assert_refused(graph("edges.tsv", ""), "no nodes");
    assert_refused(graph("edges.gz", &gzipped(b"a b\nb c\n")[..15]), "cut short");
}

#[test]
fn lines_survive_the_ends_of_blocks() {
    let text: String = (0..200_000).map(|node| format!("é{node}\té{}\r\n", node + 1)).collect();
    assert_eq!(graph("edges.tsv", &text).unwrap().edge_count(), 200_000);
    assert_refused(graph("edges.tsv", text + "x\r\n"), "line 200001");
}

#[test]
fn a_failed_write_leaves_the_earlier_file_and_no_other() {
    let (folder, path) = file("out.tsv", "earlier");
    let fail = |sink: &mut dyn std::io::Write| {
        sink.write_all(&[0; 100_000]).and(Err(std::io::ErrorKind::StorageFull.into()))
    };
    assert_refused(Output::new(&path, &[]).unwrap().write(fail), "out.tsv");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "earlier");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    assert_refused(Output::new(&path, &[&folder.path().join("./out.tsv")]), "also an input");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn written_ids_read_back(pairs in prop::collection::vec(("[a1#% ,\"é=]{1,5}", "[b2#% ,\"é=]{1,5}"), 1..8), csv: bool) {
        let (_folder, path) = file(if csv { "pairs.csv" } else { "pairs.tsv.gz" }, "");
        let output = Output::new(&path, &[]).unwrap();
        output.write_table(&["source", "target"], &pairs, |(a, b), cells| cells.text(a).text(b).end_row()).unwrap();
        let read: Vec<_> = read_pairs(&path).unwrap().value.iter().map(|(a, b)| (a.to_owned(), b.to_owned())).collect();
        prop_assert_eq!(read, pairs);
    }
}
