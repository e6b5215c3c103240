"""A table of models beside their baselines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

# Told what is about to be done, on a long run.
Progress = Callable[[str], object]


@dataclass(frozen=True)
class Report:
    summary: str
    columns: Sequence[str]
    rows: Mapping[str, Sequence[float]]

    def __str__(self) -> str:
        lines = [["Model", *self.columns]]
        lines += [[name, *(f"{value:.3f}" for value in row)] for name, row in self.rows.items()]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        table = [
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
        ]
        return "\n".join([self.summary, "", *table])
