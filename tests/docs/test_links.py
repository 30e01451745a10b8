"""Whatever points into the manual, or out of it, points at something."""

import re
from itertools import pairwise
from urllib.parse import urlsplit

import pytest

from tests.support.manual import PAGES, ROOT, name_of, parts_of, spans_of, tokens_of

SOURCE_FOLDERS = ["bench", "deploy", "examples", "packaging", "scripts", "src", "tests", "web"]
SOURCE_SUFFIXES = {
    ".py",
    ".ts",
    ".tsx",
    ".js",
    ".mjs",
    ".css",
    ".md",
    ".toml",
    ".conf",
    ".service",
    ".yaml",
    "",
}
NOT_IN_THE_SOURCE = {"dist/view.js", "assets/js/config.js"}  # The second is the classic client's.


def links_of(page):
    links = [urlsplit(part.attrs.get("href") or part.attrs.get("src") or "") for part in parts_of(page)]
    return [
        ((page.parent / link.path).resolve() if link.path else page, link.fragment)
        for link in links
        if not link.scheme and (link.path or link.fragment)
    ]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    titles = [title.content for tag, title in pairwise(tokens_of(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def missing(links):
    return [
        f"{path}#{anchor}"
        for path, anchor in links
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]


def source_files():
    for folder in SOURCE_FOLDERS:
        for path in (ROOT / folder).rglob("*"):
            generated = {"node_modules", "static", "dist"} & set(path.parts[len(ROOT.parts) :])
            if path.suffix in SOURCE_SUFFIXES and not generated and path.is_file():
                yield path


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_leads_somewhere(page):
    assert missing(links_of(page)) == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {path for path, _ in links_of(index)}
    assert set(PAGES) - listed == {index, ROOT / "README.md"}


def test_every_page_that_the_source_names_exists():
    text = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in source_files())
    named = re.findall(r"\b(docs/[\w/-]+\.md)(?:#([\w-]+))?", text)
    assert named
    assert missing((ROOT / path, anchor) for path, anchor in named) == []


def test_every_source_file_that_the_manual_names_exists():
    spans = {span for page in PAGES for span in spans_of(page)}
    named = {span for span in spans if re.fullmatch(r"[a-z_]+/[a-z_/.-]*(/|\.py|\.tsx?|\.js|\.css)", span)}
    paths = "\n".join(f"{path.as_posix()}/" for path in source_files())
    assert named
    assert {name for name in named if f"/{name.rstrip('/')}/" not in paths} == NOT_IN_THE_SOURCE
