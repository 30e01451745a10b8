"""The public API is listed: a new name needs its line in the docs."""

import inspect
import re
from pathlib import Path

import pytest

import playhall
from playhall import agents, asgi, client, social, testing

DOCS = Path(__file__).parents[2] / "docs"


def members_of(*kinds):
    """Their public attributes, and the arguments of the first."""
    names = [*(name for kind in kinds for name in dir(kind)), *inspect.signature(kinds[0]).parameters]
    return [name for name in names if not name.startswith("_")]


@pytest.mark.parametrize(
    ("pages", "names"),
    [
        (["reference/api.md"], playhall.__all__),
        (
            ["reference/api.md"],
            members_of(playhall.Game, playhall.Context, playhall.Members, playhall.Member),
        ),
        (["hosts/mounting.md"], [*asgi.__all__, *members_of(asgi.Playhall, asgi.Account)]),
        (
            ["authors/bots.md", "authors/training.md"],
            [*agents.__all__, *inspect.signature(agents.pettingzoo_env).parameters],
        ),
        (["reference/protocol.md"], client.__all__),
        (["authors/social.md"], [*social.__all__, *members_of(social.Chat, social.Scores, social.Polls)]),
        (["authors/testing.md", "authors/checking.md"], testing.__all__),
        (["authors/testing.md", "authors/checking.md"], members_of(testing.TestRoom, testing.Checks)),
    ],
)
def test_the_docs_name_every_public_name(pages, names):
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in pages)
    code = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))))
    assert set(names) - code == set()
