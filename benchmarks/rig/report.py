"""Options in, and Markdown out."""

import argparse
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

Row = Mapping[str, str | float | None]
_Number = TypeVar("_Number", int, float)


def parser_for(name: str, description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"python -m benchmarks.{name}",
        description=description,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )


def positive(kind: Callable[[str], _Number]) -> Callable[[str], _Number]:
    def number(text: str) -> _Number:
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError("give a number above 0")
        return kind(text)

    return number


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def cell(value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    decimals = 0 if isinstance(value, int) or abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    return f"{value:,.{decimals}f}"


def print_table(title: str, rows: Sequence[Row]) -> None:
    """Leaves out the columns that no row fills."""
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [name for name in names if any(row.get(name) is not None for row in rows)]
    lines = [columns, ["---", *["--:"] * (len(columns) - 1)], *[[cell(row.get(c)) for c in columns] for row in rows]]
    print(title, "", *[f"| {' | '.join(line)} |" for line in lines], "", sep="\n", flush=True)
