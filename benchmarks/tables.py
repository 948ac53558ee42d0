"""Figures as docs/benchmarks.md prints them."""

from collections.abc import Iterable, Sequence


def share(hits: int, total: int, decimals: int = 0) -> str:
    return f"{hits:,}/{total:,} ({hits / total:.{decimals}%})" if total else ""


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))
