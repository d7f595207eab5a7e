//! Graphs from files, and the edge list that most of them are.

use std::path::Path;

use graphkin_graph::{Direction, Graph, GraphBuilder, Tally};

use crate::table::{Lines, Row, Table, names};
use crate::{Error, Loaded, Output, Result};

/// How to read a graph, where the file does not say. A column is a name, or a number from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct EdgeOptions {
    /// The edges' direction. By default it is what the file declares, or else undirected.
    pub direction: Option<Direction>,
    /// The column of each edge's first node.
    pub source: Option<String>,
    /// The column of each edge's second node.
    pub target: Option<String>,
    /// The column of weights.
    pub weight: Option<String>,
    /// The column of times.
    pub time: Option<String>,
    /// Ignores weights, and any column without a name.
    pub unweighted: bool,
    /// Whether the first row is a header.
    pub header: Option<bool>,
}

/// Reads a graph.
///
/// # Errors
///
/// If the file cannot be read, a row is malformed, a weight is negative or not finite, or a column
/// that has no name may be a weight or a time.
pub fn read_graph(path: impl AsRef<Path>, options: &EdgeOptions) -> Result<Loaded<Graph>> {
    let (path, mut notes) = (path.as_ref(), Vec::new());
    let builder = read_edge_list(Lines::open(path)?, options, &mut notes)?;
    let graph = builder.build().map_err(|error| Error::new(path, error))?;
    if graph.node_count() == 0 {
        return Err(Error::new(path, "there are no nodes or edges in it"));
    }
    Ok(Loaded::tallied(graph, Tally::default(), notes))
}

/// Writes a graph's edges as a table, with weights if they differ.
///
/// # Errors
///
/// If the system fails.
pub fn write_edges(output: &Output, graph: &Graph) -> Result<()> {
    let (edges, weighted): (Vec<_>, _) = (graph.edges().collect(), graph.is_weighted());
    output.write_table(
        &["source", "target", "weight"][..2 + usize::from(weighted)],
        &edges,
        |(from, to, weight), cells| {
            let cells = cells.text(from).text(to);
            if weighted { cells.display(weight) } else { cells }.end_row();
        },
    )
}

fn read_edge_list(lines: Lines, options: &EdgeOptions, notes: &mut Vec<String>) -> Result<GraphBuilder> {
    let mut table = Table::new(lines, options.header);
    let columns = EdgeColumns::find(&mut table, options, false)?;
    let mut builder = GraphBuilder::new(options.direction.unwrap_or_default());
    table.for_each(columns.width, |row| {
        let (from, to, weight) = columns.read(row)?;
        match weight {
            Some(weight) => builder.add_weighted_edge(from, to, weight).map_err(|error| row.error(error))?,
            None => builder.add_edge(from, to),
        }
        Ok(())
    })?;
    notes.append(&mut table.notes);
    Ok(builder)
}

pub(crate) struct EdgeColumns {
    ends: [usize; 2],
    weight: Option<usize>,
    pub time: Option<usize>,
    pub width: usize,
}

impl EdgeColumns {
    /// If the edges are `timed`, the only column that is left over holds the times.
    pub fn find(table: &mut Table, options: &EdgeOptions, timed: bool) -> Result<Self> {
        let weight = table.column(options.weight.as_deref(), names::WEIGHT)?;
        let time = table.column(options.time.as_deref(), names::TIME)?;
        let ends = table.ends([options.source.as_deref(), options.target.as_deref()], &[weight, time])?;
        let spare: Vec<_> = (0..table.layout.width())
            .filter(|&column| !ends.contains(&column) && weight != Some(column))
            .collect();
        let time = time.or(spare
            .first()
            .copied()
            .filter(|_| timed && spare.len() == 1 && table.layout.header.is_none()));
        let (weight, width) = (weight.filter(|_| !options.unweighted), table.layout.width().max(2));
        let used = [Some(ends[0]), Some(ends[1]), weight, time];
        let decided = table.layout.header.is_some()
            || (options.unweighted || weight.is_some()) && (time.is_some() || !timed);
        if let Some(column) = (0..width).find(|&column| !decided && !used.contains(&Some(column))) {
            let number = column + 1;
            return Err(table.error(format!(
                "column {number} has no name, so it may be a weight or a time; add a header such as \
                 \"source target weight\", set the option weight or time to {number}, or set the option unweighted"
            )));
        }
        table.note_unused(&used[..3 + usize::from(timed)]);
        Ok(Self { ends, weight, time, width: if options.unweighted { usize::MAX } else { width } })
    }

    #[inline]
    pub fn read<'a>(&self, row: &'a Row<'_>) -> Result<(&'a str, &'a str, Option<f64>)> {
        let (from, to) = (row.id(self.ends[0])?, row.id(self.ends[1])?);
        Ok((from, to, self.weight.map(|column| row.number(column, "the weight")).transpose()?))
    }
}
