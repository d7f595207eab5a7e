"""A vector for each node, and how good the vectors are."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._convert import Names, labels_of
from .errors import InputError, ParameterError, UnknownNodeError
from .graph import Graph
from .results import Picture, Progress, Report, observer


class Communities(NamedTuple):
    """CINE's community of each node, the communities' vectors, their modularity, and the objective by iteration."""

    membership: NDArray[np.uint32]
    vectors: NDArray[np.float32]
    modularity: float
    objective: list[float]


class Embedding:
    """A vector for each node. `embed` makes one; to measure vectors from elsewhere, give their nodes and rows."""

    communities: Communities | None = None
    """With CINE, its communities, in the order of `nodes`."""

    def __init__(self, nodes: Iterable[Any], vectors: ArrayLike) -> None:
        self._names, rows = Names(), np.ascontiguousarray(vectors, dtype=np.float32)
        if rows.ndim != 2:
            raise InputError(f"vectors need a row for each node, and these have the shape {rows.shape}")
        self._core = _core.Embedding([self._names.add(node) for node in nodes], rows)

    @classmethod
    def _of(cls, core: _core.Embedding, names: Names) -> "Embedding":
        embedding = cls.__new__(cls)
        embedding._core, embedding._names = core, names
        return embedding

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Embedding":
        """Read a table, word2vec text or npy. The nodes are text."""
        return cls._of(_core.Embedding.read(path), Names())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write .tsv, .csv, .emb (word2vec text) or .npy."""
        self._core.save(path)

    @cached_property
    def nodes(self) -> NDArray[Any]:
        """The node of each row."""
        return self._names.array(self._core)

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        """A row for each node."""
        return self._core.matrix()

    @property
    def report(self) -> Report:
        """How the run ended, and what it ignored."""
        return Report(*self._core.report())

    def nearest(self, node: Any, k: int = 10) -> list[tuple[Any, float]]:
        """The k other nodes of highest cosine similarity."""
        return [(self._names[other], similarity) for other, similarity in self._core.nearest(str(node), k)]

    def to_pandas(self) -> Any:
        """The vectors as a frame indexed by node."""
        import pandas

        return pandas.DataFrame(self.vectors, index=pandas.Index(self.nodes, name="node", tupleize_cols=False))

    def plot(self, labels: Any = None, *, title: str = "", seed: int = 0, progress: Progress = False) -> Picture:
        """A t-SNE picture, coloured by `labels`, or else by CINE's communities."""
        if labels is None and self.communities is not None:
            labels = zip(self._core.ids(), self.communities.membership.tolist(), strict=True)
        return Picture(self._core.plot([] if labels is None else labels_of(labels), title, seed, observer(progress)))

    def __getitem__(self, node: Any) -> NDArray[np.float32]:
        row = self._core.index(str(node))
        if row is None:
            raise UnknownNodeError(f"there is no vector for {node!r}")
        vector: NDArray[np.float32] = self.vectors[row]
        return vector

    def __contains__(self, node: Any) -> bool:
        return self._core.index(str(node)) is not None

    def __len__(self) -> int:
        return len(self.vectors)

    def __repr__(self) -> str:
        return f"<Embedding of {len(self)} nodes in {self.vectors.shape[1]} dimensions>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Embedding, (self.nodes.tolist(), self.vectors), {"communities": self.communities}


def embed(
    graph: Any,
    *,
    features: Any = None,
    method: str = "diffusion",
    plain: bool = False,
    progress: Progress = False,
    **parameters: Any,
) -> Embedding:
    """Give each node a vector.

    Args:
        graph, features: Anything that `Graph` takes.
        method: "diffusion", "cine" or "tadw".
        plain: For CINE and TADW, return the paper's W alone.
        progress: True to show it, or a function of the stage, the steps done and the steps in all.
        parameters: The method's own, such as `dim` and `seed`. An unknown one raises an error that lists them.
    """
    given = Graph(graph, features=features)
    if method == "diffusion":
        if plain:
            raise ParameterError("plain is for the methods cine and tadw")
        return Embedding._of(_core.Embedding.diffusion(given._core, parameters, observer(progress)), given._names)
    core, communities = _core.Embedding.cine(given._core, method, plain, parameters, observer(progress))
    embedding = Embedding._of(core, given._names)
    embedding.communities = None if communities is None else Communities(*communities)
    return embedding


def hide_edges(graph: Any, share: float = 0.15, *, seed: int = 0) -> tuple[Graph, Graph]:
    """For link prediction: the graph to embed, and the graph of the edges hidden from it."""
    given = Graph(graph)
    shown, hidden = given._core.hide_edges(share, seed)
    return Graph._of(shown, given._names), Graph._of(hidden, given._names)


def evaluate(
    embedding: Embedding,
    *,
    labels: Any = None,
    graph: Any = None,
    hidden: Any = None,
    train_share: float = 0.5,
    repeats: int = 10,
    k: int = 10,
    seed: int = 0,
) -> dict[str, float]:
    """Measure vectors: F1 and NMI on `labels`, reconstruction of `graph`, and prediction of its `hidden` edges."""
    if graph is None and (labels is None or hidden is not None):
        raise ParameterError("give labels, or the graph that was embedded; hidden edges need that graph")
    scores: dict[str, float] = {}
    if labels is not None:
        pairs = labels_of(labels)
        scores["micro_f1"], scores["macro_f1"] = embedding._core.classify(pairs, train_share, repeats, seed)
        scores["nmi"] = embedding._core.cluster(pairs, seed)
    if graph is not None:
        shown = Graph(graph)._core
        tasks = {"reconstruction": None} | ({} if hidden is None else {"prediction": Graph(hidden)._core})
        for task, sought in tasks.items():
            scores[f"{task}_auc"], scores[f"{task}_precision@{k}"] = embedding._core.links(shown, sought, k, seed)
    return scores
