"""The plain kinds of result: tables, pictures and reports."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

Progress = bool | Callable[[str, int, int], object]


def observer(progress: Progress) -> Callable[[str, int, int], object] | None:
    """The callback for a `progress` argument: True shows a line on standard error."""
    if progress is True:
        return lambda stage, done, total: print(f"{stage} {done}/{total}".ljust(32), end="\r", file=sys.stderr)
    return progress or None


class Table:
    """Named NumPy columns. Index it by name, iterate over its rows, or call `to_pandas`."""

    def __init__(self, **columns: NDArray[Any]) -> None:
        self.columns = columns

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(column.tolist() for column in self.columns.values()), strict=True)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        head = zip(*(column[:10] for column in self.columns.values()), strict=True)
        lines = ["\t".join(map(str, row)) for row in [self.columns, *head]]
        return "\n".join([*lines, f"[{len(self)} rows]"])

    def to_pandas(self) -> Any:
        """The same columns as a pandas frame."""
        import pandas

        return pandas.DataFrame(self.columns)


class Picture(NamedTuple):
    """An SVG image, which a notebook shows by itself."""

    svg: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the image."""
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Picture of {len(self.svg)} characters of SVG>"


class Report(NamedTuple):
    """How a run ended, and what of its input the method ignored."""

    iterations: int
    ending: str
    ignored: list[str]
