"""Every Python block in the manual runs. docs/maintainers/architecture.md#the-manual says how to add one."""

import ast
import builtins
import dis
import importlib
import inspect
import sys
from pathlib import Path
from types import ModuleType

import pytest

from tests.support.manual import PAGES, ROOT, blocks_of, name_of

HERE = Path(__file__).parent


class Reading:
    """One page's blocks, run as one module in the current folder."""

    def __init__(self, page, fixture):
        self.page = page
        self.module = ModuleType("page")
        self.names = vars(self.module)
        self.names.update(__file__=str(Path("page.py").absolute()))
        self.names.update(example=self.example, include=self.include, fixture=fixture, ROOT=ROOT)
        self.waiting, self.files, self.ran = [], {}, []
        for block in blocks_of(page, "python"):
            if file := block.info.partition(" ")[2]:
                self.files[file] = self.files.get(file, "") + block.content
            else:
                self.waiting.append(block)
        for file, source in self.files.items():
            Path(file).write_text(source, encoding="utf-8")

    async def read(self):
        if (around := HERE / "around" / f"{self.page.stem}.py").exists():
            await finished(self.include(around))
        while self.waiting:
            await finished(self.example(""))
        for code in self.ran:
            assert undefined_in(code, self.names) == set(), f"{self.page} uses names that do not exist"
        for file in self.files:
            module = importlib.import_module(Path(file).stem)
            assert undefined_in(compile(self.files[file], file, "exec"), vars(module)) == set(), file
        for name, test in list(self.names.items()):
            if name.startswith("test_"):
                test()

    def example(self, text, instead=()):
        """Run the first block that has this text and has not run. Await it if the block awaits."""
        found = [block for block in self.waiting if text in block.content]
        assert found, f"{self.page} has no further block with {text!r}"
        self.waiting.remove(found[0])
        source = "\n" * (found[0].map[0] + 1) + found[0].content  # A traceback then shows the page's line.
        for old, new in dict(instead).items():
            assert old in source
            source = source.replace(old, new)
        self.ran.append(compiled(source, self.page))
        return eval(self.ran[-1], self.names)

    def include(self, path):
        """Run a game from games/, or any other file, in this module."""
        path = HERE / "games" / path
        return eval(compiled(path.read_text(encoding="utf-8"), path), self.names)


def compiled(source, path):
    return compile(source, path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


async def finished(outcome):
    if inspect.isawaitable(outcome):
        await outcome


def undefined_in(code, names):
    """Running a block does not run its functions, so look up the names that they use."""
    used = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    inner = [undefined_in(value, names) for value in code.co_consts if inspect.iscode(value)]
    return used.union(*inner) - names.keys() - vars(builtins).keys()


@pytest.fixture
def read(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    async def read(page):
        reading = Reading(page, request.getfixturevalue)
        sys.modules["page"] = reading.module
        await reading.read()

    # Other tests have games in modules with the same plain names.
    with pytest.MonkeyPatch.context() as modules:
        for name in ("game", "checks", "motion", "test_game"):
            modules.delitem(sys.modules, name, raising=False)
        modules.setattr("playhall.loading._loaded", {})  # A game that is kept would outlast its module.
        yield read
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__")).startswith(str(tmp_path)):
                del sys.modules[name]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks_of(page, "python")], ids=name_of)
async def test_the_blocks_of_a_page_run(read, page):
    await read(page)


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("from playhall import Gone", ImportError),
        ("yield 1", SyntaxError),
        ("def handler():\n    return [gone for _ in ()]", AssertionError),
        ("def test_it():\n    1 / 0", ZeroDivisionError),
    ],
)
async def test_a_broken_block_is_found(read, tmp_path, source, error):
    (tmp_path / "broken.md").write_text(f"```python\n{source}\n```\n")
    with pytest.raises(error):
        await read(tmp_path / "broken.md")


def test_every_script_belongs_to_a_page():
    assert {script.stem for script in (HERE / "around").glob("*.py")} <= {page.stem for page in PAGES}
