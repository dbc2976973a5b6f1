"""Fits text to a terminal. It does without rich, whose import would take longer than all the rest of `check`."""

import os
import re
import sys
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

_GAP = "  "
_CONTINUED = "    "
"""Deeper than a remedy, so that the two can be told apart."""
_LEAST_WIDTH = 20
_COMMAND = re.compile(r"`[^`]*`")
_KEPT_SPACE = "\0"


def terminal_width(*, err: bool = False) -> int | None:
    """Returns None for a pipe or a file, whose lines stay whole so that they can be searched."""
    stream = sys.stderr if err else sys.stdout
    try:
        return os.get_terminal_size(stream.fileno()).columns or None
    except (OSError, ValueError):
        return None


def printable(text: str) -> str:
    """Escapes control characters, so that a name or a value cannot write to the terminal."""
    return text if text.isprintable() else repr(text)[1:-1]


def wrapped(text: str, width: int | None) -> str:
    """Breaks long lines between words, and indents what follows. A command in backticks stays on one line."""
    if not width:
        return text
    lines = []
    for line in text.split("\n"):
        glued = _COMMAND.sub(lambda command: command[0].replace(" ", _KEPT_SPACE), line)
        lines += _wrap(glued, max(width, _LEAST_WIDTH), _CONTINUED)
    return "\n".join(lines).replace(_KEPT_SPACE, " ")


def columns(headers: Sequence[str], rows: Sequence[Sequence[str]], width: int | None) -> list[str]:
    """Lays out a table, without its empty columns. To fit the width, cells break between words."""
    filled = [index for index in range(len(headers)) if any(row[index] for row in rows)]
    if not filled:
        return []
    cells = [[printable(row[index]) for index in filled] for row in (headers, *rows)]
    widths = _column_widths(cells, width)
    if width and _table_width(widths) > width:
        return _as_records(cells, width)
    lines = []
    for row in cells:
        for pieces in zip_longest(*map(_wrap, row, widths), fillvalue=""):
            lines.append(_GAP.join(map(str.ljust, pieces, widths)).rstrip())
    return lines


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: max(width - 3, 0)]}..."


def show_elapsed(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}m"
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def _table_width(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _as_records(cells: Sequence[Sequence[str]], width: int) -> list[str]:
    """Writes each row as a paragraph under its first cell, for a table whose words alone are too wide."""
    headers, *rows = cells
    lines: list[str] = []
    for name, *rest in rows:
        fields = (f"{header}: {cell}" for header, cell in zip(headers[1:], rest, strict=True) if cell)
        lines += filter(None, [name, *_wrap(_GAP + "; ".join(fields), width, _CONTINUED)])
    return lines


def _column_widths(cells: Sequence[Sequence[str]], width: int | None) -> list[int]:
    """Narrows the column that has the most to spare, but none below its longest word."""
    by_column = list(zip(*cells, strict=True))
    widths = [max(map(len, column)) for column in by_column]
    excess = _table_width(widths) - width if width else 0
    if excess > 0:
        least = [max(map(len, " ".join(column).split())) for column in by_column]
        for _ in range(min(excess, sum(widths) - sum(least))):
            widths[max(range(len(widths)), key=lambda index: widths[index] - least[index])] -= 1
    return widths


def _wrap(text: str, width: int, indent: str = "") -> list[str]:
    if len(text) <= width:
        return [text]
    return textwrap.wrap(
        text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
