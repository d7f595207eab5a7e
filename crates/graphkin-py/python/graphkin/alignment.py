"""Which node here is which node there."""

import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from . import _core
from ._convert import columns_of, is_path, numbers_of, pairs_of, texts_of
from .embedding import Embedding
from .errors import InputWarning
from .graph import Graph
from .results import Progress, Report, Table, observer


class Estimate(NamedTuple):
    """A share, its 95% interval, and the size of the sample that it comes from."""

    share: float
    low: float
    high: float
    sample: int


class Outcome(NamedTuple):
    """What became of a source node. The kind is "matched", "no partner" or "unsure"."""

    kind: str
    target: Any
    confidence: float | None


class Explanation(NamedTuple):
    """Matched pairs of neighbours, neighbours that disagree, shared features, and the prior score."""

    neighbours: list[tuple[Any, Any, float]]
    dissenters: list[Any]
    features: list[tuple[str, float]]
    prior: float


class Alignment:
    """Ranked candidates, and a one-to-one matching with a calibrated confidence. `align` makes one."""

    def __init__(self, core: _core.Alignment, source: Graph, target: Graph) -> None:
        self._core, self.source, self.target = core, source, target

    def matching(self, min_confidence: float | None = None) -> Table:
        """The columns source, target and confidence. By default pairs below 0.1 are left out."""
        sources, targets, confidence = self._core.matching(min_confidence)
        return Table(source=self.source.nodes[sources], target=self.target.nodes[targets], confidence=confidence)

    def top(self, k: int = 10) -> Table:
        """The columns source, target and score, with every node's k best candidates."""
        sources, targets, scores = self._core.top(k)
        return Table(source=self.source.nodes[sources], target=self.target.nodes[targets], score=scores)

    def candidates(self, node: Any, k: int = 5) -> list[tuple[Any, float]]:
        """One node's k best candidates, with the method's own scores."""
        return [(self.target._names[target], score) for target, score in self._core.candidates(str(node), k)]

    def outcome(self, node: Any) -> Outcome:
        """What became of one source node."""
        kind, target, confidence = self._core.outcome(str(node))
        return Outcome(kind, None if target is None else self.target._names[target], confidence)

    def confidence(self, source: Any, target: Any) -> float:
        """The chance that a pair is right."""
        return self._core.confidence(str(source), str(target))

    def explain(self, source: Any, target: Any) -> Explanation:
        """The neighbours and features that support a pair."""
        neighbours, dissenters, features, prior = self._core.explain(str(source), str(target))
        ours, theirs = self.source._names, self.target._names
        return Explanation(
            [(ours[a], theirs[b], sure) for a, b, sure in neighbours], [ours[a] for a in dissenters], features, prior
        )

    def score(self, truth: Any, cutoffs: Sequence[int] = (1, 10)) -> dict[str, float]:
        """Hits@k and the mean reciprocal rank of true pairs. Anchors are left out, and ties are shared."""
        hits, mrr = self._core.ranks(pairs_of(truth), list(cutoffs))
        return {f"hits@{k}": share for k, share in zip(cutoffs, hits, strict=True)} | {"mrr": mrr}

    @property
    def estimated_accuracy(self) -> Estimate | None:
        """The share of held-out anchors that were matched rightly, if there were any."""
        found = self._core.estimate()
        return None if found is None else Estimate(*found)

    @property
    def unsure(self) -> bool:
        """Whether there was too little to go on."""
        return self._core.is_unsure()

    @property
    def report(self) -> Report:
        """How the run ended, and what it ignored."""
        return Report(*self._core.report())

    def vectors(self) -> tuple[Embedding, Embedding] | None:
        """With BRIGHT, both graphs' vectors in their shared space."""
        sides = self._core.vectors()
        return (
            None
            if sides is None
            else (Embedding._of(sides[0], self.source._names), Embedding._of(sides[1], self.target._names))
        )

    def __repr__(self) -> str:
        estimate = self.estimated_accuracy
        remarks = ([f", accuracy about {estimate.share:.2f}"] if estimate else []) + [", unsure"] * self.unsure
        return f"<Alignment of {len(self.matching())} of {len(self.source)} nodes{''.join(remarks)}>"


def state_problem(source: Any, target: Any, anchors: Any, prior: Any) -> tuple[_core.Problem, Graph, Graph]:
    # Building a graph releases the GIL, so the two are built side by side.
    with ThreadPoolExecutor(1) as pool:
        pending = pool.submit(Graph, target)
        ours, theirs = Graph(source), pending.result()
    if is_path(prior):
        scores = _core.read_prior(prior)
    else:
        rows = [(*pair, score) for pair, score in prior.items()] if isinstance(prior, dict) else prior
        if hasattr(prior, "tocoo"):
            entries = prior.tocoo()
            rows = zip(entries.row, entries.col, entries.data, strict=True)
        a, b, values = columns_of(() if rows is None else rows, {"source": None, "target": None, "score": None}, 3)
        scores = list(zip(texts_of(a), texts_of(b), numbers_of(values, "prior scores").tolist(), strict=True))
    problem = _core.Problem(ours._core, theirs._core, pairs_of(anchors), scores)
    if problem.skipped_pairs():
        warnings.warn(
            f"{problem.skipped_pairs()} pairs name unknown nodes, and were skipped", InputWarning, stacklevel=3
        )
    return problem, ours, theirs


def align(
    source: Any,
    target: Any,
    anchors: Any = None,
    *,
    prior: Any = None,
    method: str = "witness",
    progress: Progress = False,
    **parameters: Any,
) -> Alignment:
    """Find which node of `source` is which node of `target`.

    Args:
        source, target: Anything that `Graph` takes. To give features, pass `Graph(data, features=...)`.
        anchors: Known pairs: a dict, rows, an array, a frame or a path.
        prior: Scores for some pairs: rows of source, target and score, a dict by pair, a sparse matrix or a path.
        method: "witness", "final" or "bright".
        progress: True to show it, or a function of the stage, the steps done and the steps in all.
        parameters: The method's own, such as `seed`. An unknown one raises an error that lists them.
    """
    problem, ours, theirs = state_problem(source, target, anchors, prior)
    return Alignment(problem.align(method, parameters, observer(progress)), ours, theirs)


def conservation(source: Any, target: Any, matching: Any) -> dict[str, float]:
    """The edge correctness and S3 score of any one-to-one matching."""
    edge_correctness, s3 = state_problem(source, target, None, None)[0].conservation(pairs_of(matching))
    return {"edge_correctness": edge_correctness, "s3": s3}
