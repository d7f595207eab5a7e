"""Network alignment and embedding: which node here is which node there, and what vector describes it."""

from ._core import VERSION as _VERSION
from .alignment import Alignment, Estimate, Explanation, Outcome, align, conservation
from .dynamic import DynamicModel, Snapshots, embed_dynamic, forecast, paper_tasks
from .embedding import Communities, Embedding, embed, evaluate, hide_edges
from .errors import FileError, GraphkinError, InputError, InputWarning, ParameterError, TooLargeError, UnknownNodeError
from .graph import Graph
from .labelling import Answer, Labelling, Question, Status, learning_curves, plot_curves
from .results import Picture, Report, Table

__version__ = _VERSION
__all__ = [
    "Alignment",
    "Answer",
    "Communities",
    "DynamicModel",
    "Embedding",
    "Estimate",
    "Explanation",
    "FileError",
    "Graph",
    "GraphkinError",
    "InputError",
    "InputWarning",
    "Labelling",
    "Outcome",
    "ParameterError",
    "Picture",
    "Question",
    "Report",
    "Snapshots",
    "Status",
    "Table",
    "TooLargeError",
    "UnknownNodeError",
    "align",
    "conservation",
    "embed",
    "embed_dynamic",
    "evaluate",
    "forecast",
    "hide_edges",
    "learning_curves",
    "paper_tasks",
    "plot_curves",
]
