"""Read CSV and xlsx tables as people save them. Needs no Django."""

import csv
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from zipfile import BadZipFile

DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 20


class TableError(ValueError):
    """The file cannot be read; the message names the line and the cause."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """The trimmed cell, or "" where the cell or the whole column is missing."""
        return self.cells.get(column, "")

    def number(self, column: str) -> float:
        """The cell as a number, written with a decimal point or a decimal comma."""
        try:
            value = float(self[column].replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{column} is {self[column]!r}, which is not a number")
        return value

    def error(self, cause: str) -> TableError:
        return TableError(f"line {self.line}: {cause}")


def read_table(
    path: Path, *, required: Collection[str], aliases: Mapping[str, str] | None = None
) -> Iterator[Row]:
    """Stream the rows under the first line that names every required column.

    Column names are lower-cased, with `_` for spaces, then renamed through `aliases`. Titles
    above the header, empty rows and repeated headers are passed over. Raises TableError.
    """

    def columns(cells: Iterable[str]) -> list[str]:
        names = (re.sub(r"\s+", "_", cell.strip().lower()) for cell in cells)
        return [(aliases or {}).get(name, name) for name in names]

    def header_width(line: str, delimiter: str) -> int:
        names = columns(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        return len(names) if set(required) <= set(names) else 0

    def csv_lines() -> Iterator[tuple[int, list[str]]]:
        with path.open(encoding="utf-8-sig", newline="") as file:
            try:
                head = list(islice(file, HEADER_WITHIN_LINES))
                delimiter = max(
                    DELIMITERS, key=lambda d: max((header_width(h, d) for h in head), default=0)
                )
                reader = csv.reader(chain(head, file), delimiter=delimiter, skipinitialspace=True)
                start = 1
                for cells in reader:
                    yield start, cells
                    start = reader.line_num + 1
            except UnicodeDecodeError as error:
                raise TableError('the file is not UTF-8 text; save it as "CSV UTF-8"') from error
            except csv.Error as error:
                raise TableError(f"the file is not a readable table: {error}") from error

    lines = _sheet_lines(path) if path.suffix.lower() == ".xlsx" else csv_lines()
    for _, header_cells in islice(lines, HEADER_WITHIN_LINES):
        header = columns(header_cells)
        if set(required) <= set(header):
            break
    else:
        raise TableError(
            f"none of the first {HEADER_WITHIN_LINES} lines is a header "
            f"with the columns {', '.join(required)}"
        )
    for column in required:
        if header.count(column) > 1:
            raise TableError(f"the header has two columns for {column}")

    for line, cells in lines:
        values = [cell.strip() for cell in cells]
        if not any(values) or cells == header_cells:
            continue
        row = Row(line, dict(zip(header, values, strict=False)))
        if any(values[len(header) :]):
            raise row.error(
                f"{len(values)} cells under a header of {len(header)}; "
                "put quotes around any cell that holds the separator"
            )
        yield row


def _sheet_lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    import openpyxl  # Slow to import, and seldom needed.

    try:
        workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError) as error:
        raise TableError("the file is not an xlsx workbook") from error
    try:
        for line, cells in enumerate(workbook.worksheets[0].iter_rows(values_only=True), 1):
            yield line, ["" if cell is None else str(cell) for cell in cells]
    finally:
        workbook.close()
