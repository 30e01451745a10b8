"""Reading the rules for an action that is made and not yielded, of which play shows no trace."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from typing import Any

from playhall.core.declare.declarations import Action, Addressed, Replacement
from playhall.core.declare.game import Game
from playhall.testing.checker.report import Problem


def unyielded_actions(game: Game, within: str = "") -> list[Problem]:
    """Looks in each file that has a handler, and whose path begins with `within`."""
    rules = game.rules
    handlers: list[Any] = [
        *(rule.handle for rule in (*rules.commands.values(), *rules.server_commands.values())),
        *(timer.handle for timer in rules.timers),
        rules.tick and rules.tick.handle,
        *(hook for rule in rules.actions.values() for hook in rule.hooks),
    ]
    files = {each.__code__.co_filename: each.__globals__ for each in handlers if inspect.isfunction(each)}
    problems = (
        each for file, names in files.items() if file.startswith(within) for each in _read(file, names)
    )
    return list({problem.signature: problem for problem in problems}.values())


def _read(file: str, names: dict[str, Any]) -> Iterator[Problem]:
    for function in ast.walk(ast.parse("".join(linecache.getlines(file)))):
        if not isinstance(function, ast.FunctionDef):
            continue
        nodes = list(ast.walk(function))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        for node in nodes:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                called = ast.unparse(node.value.func)
                first, *rest = called.split(".")
                value = None if first in own else names.get(first)
                for attribute in rest:
                    value = getattr(value, attribute, None)
                if keyword := _keyword_for(value):
                    message = f"{called}(...) does nothing by itself. Write `{keyword} {called}(...)`."
                    place = f'  File "{file}", line {node.lineno}'
                    yield Problem("unyielded", message, None, (), place, f"{place}: {called}")


def _keyword_for(called: object) -> str | None:
    if inspect.isgeneratorfunction(called):
        return "yield from"
    made = called if isinstance(called, type) else getattr(called, "__annotations__", {}).get("return")
    return "yield" if isinstance(made, type) and issubclass(made, Action | Addressed | Replacement) else None
