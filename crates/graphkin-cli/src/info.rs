//! `graphkin info`.

use std::path::PathBuf;

use clap::Args;
use graphkin::Graph;
use graphkin::io::{self, Output};
use serde_json::{Map, Value, json};

use crate::Result;
use crate::console::Console;
use crate::inputs::{Reading, load_pairs};

/// Say what is in a file, and what was merged or skipped
#[derive(Args)]
#[command(after_help = "Examples:
  graphkin info edges.csv --features people.csv
  graphkin info douban.mat:offline --json")]
pub struct Arguments {
    /// A graph or a matrix, in any format
    file: PathBuf,
    /// Node features, to check their ids against the graph's
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    /// Known pairs, to check the ids in each column against the graph's
    #[arg(long, value_name = "FILE")]
    anchors: Option<PathBuf>,
    /// Write JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self, _seed: u64, console: &Console) -> Result<()> {
        let loaded = io::describe(&self.file, &self.reading.options())?;
        let (contents, mut notes, mut facts) = (loaded.value, loaded.notes, Map::new());
        let mut add = |name: &str, value: Value| drop(facts.insert(name.into(), value));
        add("format", contents.format.into());
        if let Some([rows, columns, nonzeros]) = contents.matrix {
            add("shape", json!([rows, columns]));
            add("nonzeros", nonzeros.into());
            (contents.format == "word2vec").then(|| add("nodes", rows.into()));
        }
        match &contents.graph {
            Some(graph) => self.describe(graph, &mut add, &mut notes, console)?,
            None if self.features.is_some() || self.anchors.is_some() => {
                return Err("ids can be checked only against a graph".into());
            }
            None => {}
        }
        Ok(Output::new("-", &[])?.write(|sink| {
            if self.json {
                facts.insert("notes".into(), notes.into());
                return writeln!(sink, "{:#}", Value::Object(facts));
            }
            facts.iter().try_for_each(|(name, value)| {
                writeln!(sink, "{:27}{}", name.replace('_', " "), value.to_string().trim_matches('"'))
            })?;
            notes.iter().try_for_each(|note| writeln!(sink, "note: {note}"))
        })?)
    }

    fn describe(
        &self,
        graph: &Graph,
        add: &mut impl FnMut(&str, Value),
        notes: &mut Vec<String>,
        console: &Console,
    ) -> Result<()> {
        let (sizes, tally) = (graph.component_sizes(), graph.tally());
        add("nodes", graph.node_count().into());
        add("edges", graph.pair_count().into());
        add("directed", graph.is_directed().into());
        add("weighted", graph.is_weighted().into());
        add("components", sizes.len().into());
        add("largest_component", sizes.first().copied().into());
        add("isolated_nodes", sizes.iter().filter(|&&size| size == 1).count().into());
        add("self_loops", tally.self_loops.into());
        add("repeated_edges", tally.repeated_edges.into());
        add("mirrored_edges", tally.mirrored_edges.into());
        if let Some(path) = &self.features {
            let joined = io::add_node_features(graph, path)?;
            add("feature_width", joined.value.node_features().map(|features| features.width()).into());
            add("nodes_without_features", joined.value.tally().nodes_without_features.into());
            add("nodes_with_only_features", joined.value.tally().nodes_from_features.into());
            notes.extend(joined.notes);
        }
        if let Some(path) = &self.anchors {
            let pairs = load_pairs(path, console)?;
            add("anchors", pairs.iter().len().into());
            add(
                "unknown_in_first_column",
                pairs.iter().filter(|pair| graph.ids().index(pair.0).is_none()).count().into(),
            );
            add(
                "unknown_in_second_column",
                pairs.iter().filter(|pair| graph.ids().index(pair.1).is_none()).count().into(),
            );
        }
        Ok(())
    }
}
