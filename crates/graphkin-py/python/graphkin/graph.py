"""Graphs from files, NetworkX, SciPy, NumPy and pandas."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._convert import Names, columns_of, ids_of, is_frame, is_path, number_ends, numbers_of
from .errors import InputError


class Graph:
    """A graph, converted once. Wherever a graph is asked for, anything that this takes will do.

    Args:
        data: A path, a NetworkX graph, a square SciPy sparse matrix, or edges as a pandas frame, a NumPy
            array or rows. A NumPy array that is square and wider than 3 is an adjacency matrix.
        features: A path; a frame indexed by node; a dict or series by node; or an array or sparse matrix
            whose row i is the node i. With a NetworkX graph, the rows are in the order of its nodes.
        edge_features: A path, or a dict by (source, target).
        directed: By default, as the data says, or else undirected.
        source, target, weight: Columns, by name or else by number: from 0 in arrays and rows, from 1 in files.
        unweighted: Ignore weights.
        options: For files, `format` and `header`.
    """

    def __init__(
        self,
        data: Any,
        *,
        features: Any = None,
        edge_features: Any = None,
        directed: bool | None = None,
        source: Any = None,
        target: Any = None,
        weight: Any = None,
        unweighted: bool = False,
        **options: Any,
    ) -> None:
        self.notes: list[str] = []
        """What was skipped, merged or ignored while files were read."""
        roles = {"source": source, "target": target, "weight": weight}
        self._core: _core.Graph
        self._names: Names
        if isinstance(data, Graph):
            self._core, self._names = data._core, data._names.merged(Names())
        elif is_path(data):
            options |= {role: str(column) for role, column in roles.items() if column is not None}
            options |= {"unweighted": unweighted} | ({} if directed is None else {"directed": directed})
            (self._core, self.notes), self._names = _core.Graph.read(data, options), Names()
        elif options:
            raise InputError(f"{', '.join(options)} can be given only with a file")
        else:
            self._core, self._names = _build(data, directed, roles, unweighted)
        if features is not None:
            self._add_features(features, list(data) if hasattr(data, "adj") else None)
        if is_path(edge_features):
            self._core, notes = self._core.with_feature_file(edge_features, True)
            self.notes += notes
        elif edge_features is not None:
            edges = [(str(a), str(b)) for a, b in edge_features]
            self._core = self._core.with_edge_features(edges, _features(list(edge_features.values())))

    def _add_features(self, features: Any, ids: list[Any] | None) -> None:
        if is_path(features):
            self._core, notes = self._core.with_feature_file(features, False)
            self.notes += notes
            return
        if isinstance(features, Mapping) and not hasattr(features, "tocoo"):
            ids, features = list(features), list(features.values())
        elif hasattr(features, "iloc"):
            ids = features.index.tolist()
        texts = None if ids is None else [self._names.add(node) for node in ids]
        self._core = self._core.with_node_features(texts, _features(features))

    @classmethod
    def _of(cls, core: _core.Graph, names: Names) -> "Graph":
        graph = cls.__new__(cls)
        graph._core, graph._names, graph.notes = core, names, []
        return graph

    @cached_property
    def nodes(self) -> NDArray[Any]:
        """The nodes, in the order that results use. Those read from a file are text."""
        return self._names.array(self._core)

    @property
    def edge_count(self) -> int:
        """The number of edges. An undirected edge counts once."""
        return self._core.summary()[1]

    def __len__(self) -> int:
        return self._core.summary()[0]

    def __repr__(self) -> str:
        nodes, edges, directed, weighted, width = self._core.summary()
        traits = ["directed"] * directed + ["weighted"] * weighted + [f"{width} features"] * bool(width)
        return f"<Graph of {', '.join([f'{nodes} nodes', f'{edges} edges', *traits])}>"


def _build(data: Any, directed: bool | None, roles: dict[str, Any], unweighted: bool) -> tuple[_core.Graph, Names]:
    numbered, nodes, declared, weights = 0, [], False, None
    if hasattr(data, "adj"):
        rows, nodes, declared = list(data.edges(data=roles["weight"] or "weight")), list(data), data.is_directed()
        sources, targets = [row[0] for row in rows], [row[1] for row in rows]
        if any(row[2] is not None for row in rows):
            weights = [1 if row[2] is None else row[2] for row in rows]
    elif hasattr(data, "tocoo"):
        if data.ndim != 2 or data.shape[0] != data.shape[1]:
            raise InputError(f"an adjacency matrix must be square, and this one has the shape {data.shape}")
        _core.Graph.check_size(data.shape[0])
        entries, numbered = data.tocoo(), data.shape[0]
        sources, targets, weights, declared = entries.row, entries.col, entries.data, (entries != entries.T).nnz > 0
    elif isinstance(data, np.ndarray) and data.ndim == 2 and data.shape[0] == data.shape[1] > 3:
        found: Any = np.nonzero(data)
        (sources, targets), weights, numbered, declared = found, data[found], len(data), bool((data != data.T).any())
    elif hasattr(data, "__iter__"):
        sources, targets, weights = columns_of(data, roles)
    else:
        raise InputError(f"a {type(data).__name__} is no graph")
    edges = number_ends(ids_of(sources), ids_of(targets), nodes)
    values = None if weights is None or unweighted else numbers_of(weights, "weights")
    return _core.Graph.build(
        edges.texts, numbered, edges.ends, values, declared if directed is None else directed
    ), edges.names


def _features(data: Any) -> _core.Features:
    if hasattr(data, "tocoo"):
        entries = data.tocoo()
        return _core.Features.sparse(
            data.shape,
            entries.row.astype(np.uint32),
            entries.col.astype(np.uint32),
            entries.data.astype(np.float32),
            None,
        )
    columns: dict[str, NDArray[Any]]
    if is_frame(data):
        columns = {str(name): data[name].to_numpy() for name in data.columns}
    else:
        values = np.asarray(data)
        if values.ndim not in (1, 2) or not values.size:
            raise InputError(f"features need a row for each node, and these have the shape {values.shape}")
        if values.ndim == 2 and values.dtype.kind in "biuf":
            return _core.Features.dense(np.ascontiguousarray(values, dtype=np.float32), None)
        columns = {str(place): column for place, column in enumerate(values.reshape(len(values), -1).T)}

    # A column of text becomes one feature for each category, which two graphs share by name.
    names: list[str] = []
    places, numbers, rows = [], [], len(data)
    for name, column in columns.items():
        numeric = column.dtype.kind in "biuf"
        kinds, codes = (
            (np.array([""]), np.zeros(rows, dtype=int))
            if numeric
            else np.unique(column.astype(str), return_inverse=True)
        )
        places.append(len(names) + codes)
        numbers.append(column if numeric else np.ones(rows))
        names += [name] if numeric else [f"{name}={kind}" for kind in kinds]
    row_numbers = np.tile(np.arange(rows, dtype=np.uint32), len(columns))
    return _core.Features.sparse(
        (rows, len(names)),
        row_numbers,
        np.concatenate(places).astype(np.uint32),
        np.concatenate(numbers).astype(np.float32),
        names,
    )
