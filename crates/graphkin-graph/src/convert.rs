//! To and from petgraph and nalgebra-sparse.

use graphkin_linalg::{Real, check_size};
use nalgebra_sparse::CsrMatrix;
use petgraph::EdgeType;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use crate::{Direction, Graph, GraphBuilder, Result};

impl Graph {
    /// The nodes, edges and direction of any petgraph graph, unweighted.
    ///
    /// A node's id is its index, so a `NodeIndex` can be given wherever an id can, and
    /// [`petgraph_node`] turns an id from a result back into one.
    ///
    /// # Errors
    ///
    /// If there are more nodes than 32 bits can number.
    ///
    /// # Example
    ///
    /// ```
    /// use graphkin_graph::{Graph, petgraph_node};
    ///
    /// let mut people = petgraph::graph::UnGraph::new_undirected();
    /// let (ann, bob) = (people.add_node("Ann"), people.add_node("Bob"));
    /// people.add_edge(ann, bob, ());
    /// let graph = Graph::from_petgraph(&people)?;
    /// let friend = graph.neighbours(ann).next().and_then(|id| petgraph_node(&people, id));
    /// assert_eq!(friend, Some(bob));
    /// # Ok::<(), graphkin_graph::Error>(())
    /// ```
    pub fn from_petgraph<G>(graph: G) -> Result<Self>
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable + GraphProp,
    {
        let mut builder = with_nodes_of(graph);
        for edge in graph.edge_references() {
            builder.add_edge(graph.to_index(edge.source()), graph.to_index(edge.target()));
        }
        builder.build()
    }

    /// Like [`from_petgraph`](Self::from_petgraph), with each edge weighing `weight(its data)`.
    ///
    /// # Errors
    ///
    /// If a weight is negative, NaN or infinite.
    pub fn from_weighted_petgraph<G>(graph: G, weight: impl Fn(&G::EdgeWeight) -> f64) -> Result<Self>
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable + GraphProp,
    {
        let mut builder = with_nodes_of(graph);
        for edge in graph.edge_references() {
            let (from, to) = (graph.to_index(edge.source()), graph.to_index(edge.target()));
            // Parallel edges of an undirected graph add up, whichever way round they were entered.
            let (from, to) = if graph.is_directed() { (from, to) } else { (from.min(to), from.max(to)) };
            builder.add_weighted_edge(from, to, weight(edge.weight()))?;
        }
        builder.build()
    }

    /// A petgraph graph whose nodes hold the ids, in the order of [`ids`](Self::ids), and whose
    /// edges hold the weights. An undirected edge becomes two in a directed petgraph graph.
    pub fn to_petgraph<Ty: EdgeType>(&self) -> petgraph::Graph<String, f64, Ty> {
        let mut graph = petgraph::Graph::with_capacity(self.node_count(), self.edge_count());
        for id in self.ids.iter() {
            graph.add_node(id.to_owned());
        }
        let wanted = |edge: &(u32, u32, f64)| Ty::is_directed() || self.is_directed() || edge.0 < edge.1;
        for (from, to, weight) in self.adjacency.triplets().filter(wanted) {
            graph.add_edge(NodeIndex::from(from), NodeIndex::from(to), weight);
        }
        graph
    }

    /// The graph whose node `i` is row and column `i` of a square matrix of weights.
    ///
    /// # Errors
    ///
    /// If the matrix is not square, or a weight is negative, NaN or infinite.
    pub fn from_adjacency<T: Real>(matrix: &CsrMatrix<T>, direction: Direction) -> Result<Self> {
        check_size("the adjacency matrix's width", matrix.ncols(), matrix.nrows())?;
        let mut builder = GraphBuilder::new(direction);
        (0..matrix.nrows()).for_each(|node| builder.add_node(node));
        matrix
            .triplet_iter()
            .try_for_each(|(from, to, weight)| builder.add_weighted_edge(from, to, weight.widen()))?;
        builder.build()
    }

    /// The matrix of weights, with rows and columns in the order of [`ids`](Self::ids).
    pub fn to_adjacency(&self) -> CsrMatrix<f64> {
        self.adjacency.to_nalgebra()
    }
}

fn with_nodes_of<G: IntoNodeIdentifiers + NodeIndexable + GraphProp>(graph: G) -> GraphBuilder {
    let direction = if graph.is_directed() { Direction::Directed } else { Direction::Undirected };
    let mut builder = GraphBuilder::new(direction);
    graph.node_identifiers().for_each(|node| builder.add_node(graph.to_index(node)));
    builder
}

/// The node of `graph` that has this id after [`Graph::from_petgraph`].
pub fn petgraph_node<G: NodeIndexable>(graph: G, id: &str) -> Option<G::NodeId> {
    id.parse().ok().filter(|&index| index < graph.node_bound()).map(|index| graph.from_index(index))
}
