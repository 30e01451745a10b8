"""The manual's commands and flags exist. They are not run, since many need root or a database."""

import re
import shlex

import pytest
from typer.main import get_command

from playhall.cli import _application
from tests.support.manual import PAGES, ROOT, blocks_of, name_of, spans_of

PLAYHALL = get_command(_application([]))
TARGETS = set(re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text()))
UVICORN_FLAGS = {"--ws-max-size"}


def flags_of(command):
    return {"--help", *(flag for option in command.params for flag in (*option.opts, *option.secondary_opts))}


def all_flags_of(command):
    return flags_of(command).union(*map(all_flags_of, getattr(command, "commands", {}).values()))


def flags_in(words):
    return {word.partition("=")[0] for word in words if re.match("--?[a-z]", word)}


def unknown_in(line):
    """The subcommands, flags and targets of a command line that do not exist."""
    if not (found := re.search(r"(?:^|\| |exec \w+ )(playhall|make) (.*)", line)):
        return set()
    words = shlex.split(re.sub(r"[\[\]]", "", found[2]), comments=True)
    if found[1] == "make":
        return {word for word in words if "=" not in word} - TARGETS
    command = PLAYHALL
    while hasattr(command, "commands") and words and words[0][0].isalpha():
        if (command := command.commands.get(name := words.pop(0))) is None:
            return {name}
    return flags_in(words) - flags_of(command)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_command_exists(page):
    lines = "".join(block.content for block in blocks_of(page, "sh")).replace("\\\n", "").splitlines()
    lines += re.findall(r"(?m)^\$ (.*)", "".join(block.content for block in blocks_of(page, "console")))
    assert {line: unknown_in(line) for line in (*lines, *spans_of(page)) if unknown_in(line)} == {}


def test_every_flag_that_stands_alone_exists():
    pages = [page for page in PAGES if page.name != "performance.md"]  # Its flags are the benchmarks'.
    spans = [span for page in pages for span in spans_of(page) if re.match("--(?!ph-)", span)]
    assert flags_in(" ".join(spans).split()) - all_flags_of(PLAYHALL) == UVICORN_FLAGS


@pytest.mark.parametrize(
    ("line", "unknown"),
    [
        ("playhall rooms list --data folder --jsn", {"--jsn"}),
        ("playhall rooms lsit", {"lsit"}),
        ("head file | playhall solve - --games 2  # --comment", {"--games"}),
        ('make tset ARGS="--seeds 5"', {"tset"}),
    ],
)
def test_a_mistake_is_found(line, unknown):
    assert unknown_in(line) == unknown
