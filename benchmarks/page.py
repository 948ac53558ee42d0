"""The page of figures. A comment in it names a command, whose tables are the next ones on the page."""

import re

_COMMAND = re.compile(r"^<!-- (benchmarks\..+) -->$", re.MULTILINE)
_TABLE = re.compile(r"^\|.+\n\|[-| ]+\|$(?:\n\|.+)*", re.MULTILINE)


def commands(page: str) -> list[str]:
    return _COMMAND.findall(page)


def with_tables(page: str, command: str, output: str) -> str:
    """Raises ValueError if the output has no table, or more than stand before the next command."""
    start = page.index(comment := f"<!-- {command} -->") + len(comment)
    end = following.start() if (following := _COMMAND.search(page, start)) else len(page)
    tables = _TABLE.findall(output)
    if not 0 < len(tables) <= len(_TABLE.findall(page, start, end)):
        raise ValueError(f"The page has no places for the {len(tables)} tables of {command}.")
    new = iter(tables)
    return page[:start] + _TABLE.sub(lambda _: next(new), page[start:end], len(tables)) + page[end:]
