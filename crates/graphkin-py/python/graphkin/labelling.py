"""Asking a person about the nodes whose answers help most."""

import enum
import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._convert import pairs_of
from .alignment import Alignment, Estimate, state_problem
from .errors import InputError, ParameterError
from .results import Picture, Progress, Table, observer


class Answer(enum.Enum):
    """The answers other than naming a target node."""

    NONE_OF_THESE = "none of these"
    NO_PARTNER = "no partner"
    NOT_SURE = "not sure"


class Question(NamedTuple):
    """Which target node is `source`? The candidates are best first."""

    source: Any
    candidates: list[Any]
    ticket: str


class Status(NamedTuple):
    """The counts of answers and of nodes left, the pairs expected to be right, and the latest audit's accuracy."""

    answers: int
    partners: int
    remaining: int
    expected_right: float
    audit: Estimate | None


class Labelling:
    """An alignment that improves as questions are answered, by a function or step by step.

    Args:
        source, target, anchors, prior, method, parameters: As for `align`.
        strategy: "default", "attent-l2", "attent-entropy", "entropy", "margin", "least-confident",
            "betweenness" or "random".
        journal: A file in which each answer is saved as it is given. If it exists, its answers are taken up.
        only: The source nodes that may be asked about.
    """

    def __init__(
        self,
        source: Any,
        target: Any,
        anchors: Any = None,
        *,
        prior: Any = None,
        method: str = "witness",
        strategy: str = "default",
        journal: str | os.PathLike[str] | None = None,
        only: Iterable[Any] | None = None,
        seed: int = 0,
        **parameters: Any,
    ) -> None:
        problem, ours, theirs = state_problem(source, target, anchors, prior)
        scope = None if only is None else [str(node) for node in only]
        self._core = _core.Labelling(problem, (method, parameters | {"seed": seed}), strategy, seed, scope, journal)
        self.alignment = Alignment(self._core.alignment(), ours, theirs)
        """The alignment, which follows the answers."""

    def questions(self, count: int = 10, *, audit: bool = False, progress: Progress = False) -> list[Question]:
        """The next questions, best first. An `audit` asks about random nodes, to measure the accuracy."""
        ours, theirs = self.alignment.source._names, self.alignment.target._names
        asked = self._core.questions(count, audit, observer(progress))
        return [
            Question(ours[source], [theirs[target] for target in targets], ticket) for source, targets, ticket in asked
        ]

    def answer(self, about: Any, answer: Any) -> None:
        """Record a target node or an `Answer`, for a `Question` or for any source node."""
        listed = [str(target) for target in about.candidates] if isinstance(about, Question) else []
        if answer is None or (answer is Answer.NONE_OF_THESE and not isinstance(about, Question)):
            raise InputError(
                "answer with a target node, Answer.NO_PARTNER, Answer.NOT_SURE, or to a question Answer.NONE_OF_THESE"
            )
        reply = (answer.value, listed) if isinstance(answer, Answer) else ("partner", [str(answer)])
        if isinstance(about, Question):
            self._core.reply(about.ticket, reply)
        else:
            self._core.answer(str(about), reply)

    def run(
        self, oracle: Callable[[Question], Any], budget: int, batch: int = 10, *, progress: Progress = False
    ) -> Alignment:
        """Put up to `budget` questions to `oracle`, aligning again after every `batch`."""
        if batch < 1:
            raise ParameterError(f"batch is {batch}, but must be at least 1")
        while budget > 0 and (questions := self.questions(min(batch, budget), progress=progress)):
            for question in questions:
                self.answer(question, oracle(question))
            budget -= len(questions)
        return self.alignment

    def undo(self) -> Any:
        """Take back the last answer, and return its source node, or None if there is none."""
        source = self._core.undo()
        return None if source is None else self.alignment.source._names[source]

    def answers(self) -> list[tuple[Any, Any]]:
        """Each source node with its partner or `Answer`, in the order given."""
        ours, theirs = self.alignment.source._names, self.alignment.target._names
        return [
            (ours[source], theirs[ids[0]] if kind == "partner" else Answer(kind))
            for source, (kind, ids) in self._core.answers()
        ]

    def status(self) -> Status:
        """Where the labelling stands."""
        answers, partners, remaining, expected, audit = self._core.status()
        return Status(answers, partners, remaining, expected, None if audit is None else Estimate(*audit))

    def expected_gain(self, questions: Iterable[Question]) -> float:
        """The right pairs that these answers should add, before what they do for other nodes."""
        return self._core.expected_gain([question.ticket for question in questions])

    def __repr__(self) -> str:
        return f"<Labelling with {len(self._core.answers())} answers>"


def learning_curves(
    source: Any,
    target: Any,
    truth: Any,
    anchors: Any = None,
    *,
    prior: Any = None,
    method: str = "witness",
    strategies: Iterable[str] = tuple(_core.STRATEGIES),
    budget: int = 100,
    batch: int = 10,
    hold_out: float = 0.25,
    seed: int = 0,
    progress: Progress = False,
) -> Table:
    """Simulate each strategy against true pairs: the columns strategy, asked, mrr_unasked and mrr_held_out."""
    problem, pairs, settings = (
        state_problem(source, target, anchors, prior)[0],
        pairs_of(truth),
        (method, budget, batch, hold_out, seed),
    )
    rows = [(name, *point) for name in strategies for point in problem.curve(pairs, name, settings, observer(progress))]
    return Table(
        **{
            name: np.array([row[place] for row in rows])
            for place, name in enumerate(["strategy", "asked", "mrr_unasked", "mrr_held_out"])
        }
    )


def plot_curves(curves: Table) -> Picture:
    """Draw what `learning_curves` returns."""
    names = dict.fromkeys(curves["strategy"].tolist())
    titles = {"MRR on unasked nodes": 2, "MRR on the fixed hold-out": 3}
    panels = [
        (title, [(name, [(row[1], row[place]) for row in curves if row[0] == name]) for name in names])
        for title, place in titles.items()
    ]
    return Picture(_core.line_chart("questions", panels))
