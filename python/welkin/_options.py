"""The library's table of options."""

import ctypes
import itertools
from dataclasses import dataclass

from . import _c
from ._c import lib
from ._structs import wk_option


@dataclass(frozen=True)
class Option:
    """A row of the table from which flags, scene-file keys and keywords all come."""

    name: str
    letter: str
    form: str
    help: str
    default: str | None
    words: tuple[str, ...]
    repeats: bool
    is_switch: bool
    reads_file: bool

    @property
    def keyword(self) -> str:
        return "passes" if self.name == "pass" else self.name.replace("-", "_")


def _copy(row: wk_option) -> Option:
    return Option(
        name=row.name.decode(),
        letter=row.letter.decode().strip("\0"),
        form=row.form.decode(),
        help=row.help.decode(),
        default=row.default_value and row.default_value.decode(),
        words=tuple(row.words[i].decode() for i in range(row.word_count)),
        repeats=row.max_repeats > 0,
        is_switch=row.is_switch,
        reads_file=row.reads_file,
    )


_rows = itertools.takewhile(bool, map(lib.wk_option_at, itertools.count()))
OPTIONS = tuple(_copy(row.contents) for row in _rows)
_by_keyword = {option.keyword: option for option in OPTIONS}


def find(keyword: str) -> Option:
    if keyword in _by_keyword:
        return _by_keyword[keyword]
    row = ctypes.POINTER(wk_option)()
    _c.call(lib.wk_option_find, _c.encode(keyword), ctypes.byref(row))
    return _copy(row.contents)


# An option's words are in the order of its enum.
PASSES = find("passes").words
