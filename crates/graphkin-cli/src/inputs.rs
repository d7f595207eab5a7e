//! The arguments that say what to read.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use graphkin::align::{Error, methods};
use graphkin::io::{self, EdgeOptions, Format, Loaded, Pairs};
use graphkin::{Direction, Graph, Problem};

use crate::Result;
use crate::console::Console;

#[derive(Args)]
#[command(next_help_heading = "Reading graphs")]
pub struct Reading {
    /// The format [default: judged from the file]
    #[arg(long, value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
    /// Edges go from their first node to their second [default: as the file says, or undirected]
    #[arg(long)]
    directed: bool,
    /// Edges have no direction, whatever the file says
    #[arg(long, conflicts_with = "directed")]
    undirected: bool,
    /// The column of each edge's first node: a name, or a number from 1
    #[arg(long, value_name = "COLUMN")]
    from: Option<String>,
    /// The column of each edge's second node
    #[arg(long, value_name = "COLUMN")]
    to: Option<String>,
    /// The column of weights
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// The column of times
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// Ignore weights, and any column without a name
    #[arg(long, conflicts_with = "weight")]
    unweighted: bool,
    /// The first row is a header [default: judged from the file]
    #[arg(long)]
    header: bool,
    /// The first row is an edge
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
}

impl Reading {
    pub fn options(&self) -> EdgeOptions {
        EdgeOptions {
            format: self.format,
            direction: self
                .directed
                .then_some(Direction::Directed)
                .or(self.undirected.then_some(Direction::Undirected)),
            source: self.from.clone(),
            target: self.to.clone(),
            weight: self.weight.clone(),
            time: self.time.clone(),
            unweighted: self.unweighted,
            header: (self.header || self.no_header).then_some(self.header),
        }
    }
}

type Join = fn(&Graph, &Path) -> io::Result<Loaded<Graph>>;

/// Reads a graph, and its node features, edge features and edge types where they are given.
pub fn load_graph(
    path: &Path,
    options: &EdgeOptions,
    extras: [Option<&Path>; 3],
    console: &Console,
) -> Result<Graph> {
    let joins: [Join; 3] = [
        |g, p| io::add_node_features(g, p),
        |g, p| io::add_edge_features(g, p),
        |g, p| io::add_edge_types(g, p),
    ];
    let mut graph = console.accept(path, io::read_graph(path, options)?);
    for (path, join) in extras.into_iter().zip(joins).filter_map(|(path, join)| Some((path?, join))) {
        graph = console.accept(path, join(&graph, path)?);
    }
    Ok(graph)
}

pub fn load_pairs(path: &Path, console: &Console) -> Result<Pairs> {
    Ok(console.accept(path, io::read_pairs(path)?))
}

/// An error in `pairs`, with their file and lines.
pub fn locate(pairs: &Pairs, error: Error) -> io::Error {
    match &error {
        Error::Conflict { first, second } => pairs.blame(&[first, second], &error),
        _ => pairs.blame(&[], &error),
    }
}

#[derive(Args)]
pub struct AlignmentInputs {
    /// The graph whose nodes look for partners
    source: PathBuf,
    /// The graph that they look in
    target: PathBuf,
    /// Known pairs: source, target. May be given more than once
    #[arg(long, value_name = "FILE")]
    anchors: Vec<PathBuf>,
    /// Scores for some pairs, such as the similarity of their names: source, target, score
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// The source nodes' features: a table keyed by id, or a matrix
    #[arg(long, value_name = "FILE", requires = "target_features")]
    source_features: Option<PathBuf>,
    /// The target nodes' features
    #[arg(long, value_name = "FILE", requires = "source_features")]
    target_features: Option<PathBuf>,
    /// The source edges' features: source, target, values
    #[arg(long, value_name = "FILE", requires = "target_edge_features")]
    source_edge_features: Option<PathBuf>,
    /// The target edges' features
    #[arg(long, value_name = "FILE", requires = "source_edge_features")]
    target_edge_features: Option<PathBuf>,
    /// The source edges' categories: source, target, type
    #[arg(
        long,
        value_name = "FILE",
        requires = "target_edge_types",
        conflicts_with = "source_edge_features"
    )]
    source_edge_types: Option<PathBuf>,
    /// The target edges' categories
    #[arg(long, value_name = "FILE", requires = "source_edge_types")]
    target_edge_types: Option<PathBuf>,
    /// The aligner
    #[arg(long, default_value = methods::ALIGNERS[0], value_parser = PossibleValuesParser::new(methods::ALIGNERS))]
    pub method: String,
}

impl AlignmentInputs {
    fn extras(&self) -> [[Option<&Path>; 3]; 2] {
        let source = [&self.source_features, &self.source_edge_features, &self.source_edge_types];
        let target = [&self.target_features, &self.target_edge_features, &self.target_edge_types];
        [source, target].map(|paths| paths.map(Option::as_deref))
    }

    /// Every file that is read, with the command's own `others`.
    pub fn paths<'a>(&'a self, others: &[&'a Option<PathBuf>]) -> Vec<&'a Path> {
        let optional = others.iter().copied().chain([&self.prior]).flatten();
        let files = [&self.source, &self.target].into_iter().chain(&self.anchors).chain(optional);
        files.map(PathBuf::as_path).chain(self.extras().into_iter().flatten().flatten()).collect()
    }

    pub fn load(&self, reading: &Reading, console: &Console) -> Result<Problem> {
        let (options, extras) = (reading.options(), self.extras());
        let (source, target) = rayon::join(
            || load_graph(&self.source, &options, extras[0], console),
            || load_graph(&self.target, &options, extras[1], console),
        );
        let mut problem = Problem::new(&source?, &target?);
        for path in &self.anchors {
            let pairs = load_pairs(path, console)?;
            problem = problem.anchors(pairs.iter()).map_err(|error| locate(&pairs, error))?;
        }
        if let Some(path) = &self.prior {
            let scores = console.accept(path, io::read_prior(path)?);
            problem = problem.prior(scores).map_err(|error| format!("{}: {error}", path.display()))?;
        }
        if problem.skipped_pairs() > 0 {
            console.note(format_args!("pairs skipped for naming unknown nodes: {}", problem.skipped_pairs()));
        }
        Ok(problem)
    }
}
