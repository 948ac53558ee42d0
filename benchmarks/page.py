"""The page of figures. A comment in it names a command, whose tables are all those before the next such comment."""

import re

_COMMAND = re.compile(r"^<!-- (benchmarks\..+) -->$", re.MULTILINE)
_TABLE = re.compile(r"^\|.+\n\|[-| ]+\|$(?:\n\|.+)*", re.MULTILINE)


def commands(page: str) -> list[str]:
    return _COMMAND.findall(page)


def with_tables(page: str, command: str, output: str) -> str:
    """Raises ValueError unless the output has as many tables as the command has on the page."""
    start = page.index(comment := f"<!-- {command} -->") + len(comment)
    end = following.start() if (following := _COMMAND.search(page, start)) else len(page)
    tables, places = _TABLE.findall(output), len(_TABLE.findall(page, start, end))
    if len(tables) != places:
        raise ValueError(f"It printed {len(tables)} tables, and the page has places for {places}.")
    new = iter(tables)
    return page[:start] + _TABLE.sub(lambda _: next(new), page[start:end]) + page[end:]
