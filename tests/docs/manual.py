"""Finding the commands on a page of the manual."""

import re

# A here-document, or else a line with those that quotes or backslashes join to it.
COMMAND = re.compile(
    r"""^(?:.*<<'?(\w+)'?\n(?s:.*?)^\1$|(?:'[^']*'|"[^"]*"|\\\n|[^\n])+)""", re.MULTILINE
)


def commands_in(block):
    commands = (match[0] for match in COMMAND.finditer(block))
    return [command for command in commands if not command.startswith("#")]


def blocks_of(page):
    """The blocks made of workbench commands, and of lines that write or read files for them."""
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [
        commands
        for commands in map(commands_in, blocks)
        if all(
            command.split()[0] in ("workbench", "printf", "echo", "cat", "python")
            for command in commands
        )
    ]
