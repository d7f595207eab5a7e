"""From the caller's objects to text ids and arrays, and back."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import InputError
from .results import Table


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def is_frame(data: object) -> bool:
    return hasattr(data, "columns") and hasattr(data, "iloc")


class Names:
    """The objects behind text ids. Ids that are not in it were whole numbers if `integers`, and else text."""

    def __init__(self, *, integers: bool = False) -> None:
        self.objects: dict[str, Any] = {}
        self.integers = integers

    def add(self, node: Any) -> str:
        text = str(node)
        if node is None or node != node:
            raise InputError("a node's id is missing")
        if self.objects.setdefault(text, node) != node:
            raise InputError(f"the nodes {self.objects[text]!r} and {node!r} are both written {text}")
        return text

    def merged(self, other: "Names") -> "Names":
        both = Names(integers=self.integers or other.integers)
        both.objects = other.objects | self.objects
        return both

    def __getitem__(self, text: str) -> Any:
        if text in self.objects or not self.integers:
            return self.objects.get(text, text)
        return int(text) if text.removeprefix("-").isdecimal() and str(int(text)) == text else text

    def array(self, holder: _core.Graph | _core.Embedding) -> NDArray[Any]:
        """The nodes of `holder`, in its order."""
        numbers = holder.integer_ids() if self.integers else None
        return numbers if numbers is not None else np.fromiter(map(self.__getitem__, holder.ids()), dtype=object)


class Edges(NamedTuple):
    """Edges whose ends are places in `texts`, or without those are the ids themselves."""

    names: Names
    texts: list[str] | None
    ends: list[NDArray[np.int64]]


def number_ends(sources: Any, targets: Any, nodes: Iterable[Any] = ()) -> Edges:
    if all(isinstance(end, np.ndarray) and np.can_cast(end.dtype, np.int64) for end in (sources, targets)):
        return Edges(
            Names(integers=True), None, [np.ascontiguousarray(end, dtype=np.int64) for end in (sources, targets)]
        )
    names, places = Names(), {node: place for place, node in enumerate(nodes)}
    lists = (end.tolist() if isinstance(end, np.ndarray) else end for end in (sources, targets))
    ends = [np.fromiter((places.setdefault(node, len(places)) for node in end), dtype=np.int64) for end in lists]
    return Edges(names, [names.add(node) for node in places], ends)


def columns_of(data: Any, roles: Mapping[str, Any], required: int = 2) -> list[Any]:
    """A column or None for each role: the one chosen, else that of its name, else the next that is required.

    Rows without names must not have columns that no role has, since those could mean anything.
    """
    labels: Sequence[Any]
    columns: list[Any]
    if is_frame(data):
        labels, columns = list(data.columns), [_values(data.iloc[:, place]) for place in range(data.shape[1])]
    elif isinstance(data, np.ndarray) and data.ndim == 2:
        labels, columns = range(data.shape[1]), list(data.T)
    else:
        rows = list(data.items() if hasattr(data, "items") else data)
        if any(isinstance(row, str) or not hasattr(row, "__len__") or len(row) != len(rows[0]) for row in rows):
            raise InputError(f"expected rows of equal length: {', '.join(list(roles)[:required])}")
        columns = [list(column) for column in zip(*rows, strict=True)] if rows else [[] for _ in range(required)]
        labels = range(len(columns))
    lower = [str(label).lower() for label in labels]
    for chosen in roles.values():
        if chosen is not None and chosen not in labels:
            raise InputError(f"there is no column {chosen!r}; the columns are {list(labels)}")
    places = [
        labels.index(chosen) if chosen is not None else lower.index(role) if role in lower else None
        for role, chosen in roles.items()
    ]
    free = [place for place in range(len(labels)) if place not in places]
    places = [
        free.pop(0) if place is None and number < required and free else place for number, place in enumerate(places)
    ]
    if None in places[:required]:
        raise InputError(f"expected the columns {', '.join(list(roles)[:required])}")
    if free and not is_frame(data):
        raise InputError(f"column {free[0]} has no name and no meaning; if it holds weights, say weight={free[0]}")
    return [None if place is None else columns[place] for place in places]


def _values(series: Any) -> NDArray[Any]:
    values: NDArray[Any] = (series.dt.tz_convert(None) if getattr(series.dtype, "tz", None) else series).to_numpy()
    if series.hasnans and values.dtype == object:
        raise InputError(f"the column {series.name!r} has missing values")
    return values


def ids_of(column: Any) -> Any:
    """An array of floats that are whole numbers, as an array with weights has, as integers."""
    whole = (
        isinstance(column, np.ndarray)
        and column.dtype.kind == "f"
        and (np.abs(column) < 2**53).all()
        and (column % 1 == 0).all()
    )
    return column.astype(np.int64) if whole else column


def texts_of(column: Any) -> list[str]:
    return [str(node) for node in (ids_of(column).tolist() if isinstance(column, np.ndarray) else column)]


def numbers_of(column: Any, what: str) -> NDArray[np.float64]:
    try:
        return np.ascontiguousarray(column, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"the {what} must be numbers: {error}") from None


def pairs_of(data: Any) -> list[tuple[str, str]]:
    """Pairs from a path, a dict, a frame, an array or rows."""
    if is_path(data):
        return _core.read_pairs(data)
    if isinstance(data, Table):
        return list(zip(texts_of(data["source"]), texts_of(data["target"]), strict=True))
    sources, targets = columns_of(() if data is None else data, {"source": None, "target": None})
    return list(zip(texts_of(sources), texts_of(targets), strict=True))


def labels_of(data: Any) -> list[tuple[str, str]]:
    """Labels from a path, a dict or series, a frame, or an array with one for each node number."""
    if is_path(data):
        return _core.read_labels(data)
    rows = enumerate(data.tolist()) if isinstance(data, np.ndarray) and data.ndim == 1 else data
    pairs = zip(*columns_of(rows, {"node": None, "label": None}), strict=True)
    return [
        (str(node), str(one)) for node, label in pairs for one in (label if isinstance(label, list | set) else [label])
    ]
