"""The manual's pages, parsed."""

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks_of(page, *languages):
    fences = [token for token in tokens_of(page) if token.type == "fence"]
    return [fence for fence in fences if fence.info.partition(" ")[0] in languages]


def parts_of(page):
    """The links, pictures and spans of code in its text."""
    return [part for token in tokens_of(page) for part in token.children or ()]


def spans_of(page):
    return [part.content for part in parts_of(page) if part.type == "code_inline"]
