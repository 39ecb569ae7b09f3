"""Image sets."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from . import _c
from ._c import Handle, lib
from ._options import OPTIONS
from ._picture import FilePath
from ._recipe import Recipe, plain
from ._stage import warn, warnings_of
from ._structs import wk_batch_row
from .errors import Error, InputError, OptionError

REPEATING = {option.keyword: option.name for option in OPTIONS if option.repeats}


@runtime_checkable
class DataFrame(Protocol):
    def to_dict(self, orient: Literal["records"]) -> Iterable[Mapping[Any, Any]]: ...


Table = FilePath | DataFrame | Iterable[Mapping[str, Any]]


@dataclass(frozen=True, order=True)
class Row:
    """What became of a row. Its files are NAME.json and those that that lists."""

    number: int
    name: str
    state: Literal["drawn", "kept", "failed"]
    error: str = ""
    warnings: tuple[str, ...] = ()


class BatchError(InputError):
    """Some rows failed. The others were drawn, and `rows` has them all."""

    def __init__(self, rows: list[Row]) -> None:
        super().__init__(rows)
        self.rows = rows

    def __str__(self) -> str:
        failures = [row.error for row in self.rows if row.state == "failed"]
        return "\n".join([*failures, f"{len(failures)} of {len(self.rows)} rows failed"])


def _cell(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return ",".join(map(_cell, value))
    # A data frame fills its gaps with NaN and NaT.
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>")):
        return ""
    if isinstance(value, Mapping):
        raise OptionError(f"a cell is {value!r:.80}; expected text, as a flag takes it")
    return str(value) if isinstance(value, (str, int, float)) else _cell(plain(value))


def _cells(row: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for keyword, value in row.items():
        if keyword in REPEATING and isinstance(value, (list, tuple)):
            yield from ((f"{REPEATING[keyword]} {i}", _cell(v)) for i, v in enumerate(value, 1))
        else:
            yield REPEATING.get(keyword, keyword), _cell(value)


def _to_csv(mappings: Iterable[Mapping[str, Any]]) -> str:
    # An index, in a first column without a heading, keeps an empty row from being skipped.
    rows = [{"": str(i), **dict(_cells(row))} for i, row in enumerate(mappings)]
    text = io.StringIO()
    writer = csv.DictWriter(text, list({heading: None for row in rows for heading in row}))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@dataclass(frozen=True)
class BatchPlan:
    """A table and its common options. It can be pickled."""

    recipe: Recipe
    path: FilePath
    text: bytes | None = None

    @staticmethod
    def of(table: Table, recipe: Recipe) -> "BatchPlan":
        if isinstance(table, (str, os.PathLike)):
            return BatchPlan(recipe, table)
        text = _to_csv(table.to_dict("records") if isinstance(table, DataFrame) else table)
        return BatchPlan(recipe, "table", _c.encode(text))

    @contextmanager
    def open(self) -> Iterator[Handle]:
        with _c.owning(self.recipe.build(), lib.wk_scene_destroy) as common:
            handle = _c.create(
                lib.wk_batch_create, self.recipe.locate(self.path), self.text, common
            )
            with _c.owning(handle, lib.wk_batch_destroy):
                yield handle


def draw_row(handle: Handle, index: int) -> Row:
    row = wk_batch_row()
    try:
        _c.call(lib.wk_batch_draw, handle, index, row)
    except Error as error:
        return Row(row.number, _c.decode(row.name), "failed", str(error))
    if row.was_kept:
        return Row(row.number, _c.decode(row.name), "kept")
    return Row(row.number, _c.decode(row.name), "drawn", warnings=tuple(warnings_of(row.scene)))


def conclude(results: Iterable[Row]) -> list[Row]:
    rows = sorted(results)
    warn(list({line: None for row in rows for line in row.warnings}))
    if any(row.state == "failed" for row in rows):
        raise BatchError(rows)
    return rows


def batch(
    table: Table, folder: FilePath, scene: FilePath | None = None, **options: Any
) -> list[Row]:
    """As `welkin batch`, for a CSV file, a data frame, or mappings of options.

    Raises BatchError at the end if any row failed.
    """
    with BatchPlan.of(table, Recipe(scene).plus({**options, "output": folder})).open() as handle:
        return conclude(draw_row(handle, i) for i in range(lib.wk_batch_count(handle)))
