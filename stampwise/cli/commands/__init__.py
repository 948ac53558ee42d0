"""Each command's arguments and help. It imports its code only when it runs, so that `--help` answers at once."""

from . import cases, operating, reading, screening

COMMANDS = [each for topic in (reading, cases, screening, operating) for each in topic.group.commands.values()]
