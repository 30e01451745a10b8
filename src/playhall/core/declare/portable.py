"""Refusing, at import, a predicted step that a browser's MicroPython could not run."""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from playhall.core.declare.declarations import DeclarationError

# What MicroPython has. tests/ticks/test_portable.py compares these with the version that browsers load.
MATH = frozenset(
    """acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh degrees e erf erfc exp expm1 fabs
    factorial floor fmod frexp gamma inf isclose isfinite isinf isnan ldexp lgamma log log10 log2 modf nan pi
    pow radians sin sinh sqrt tan tanh tau trunc""".split()  # noqa: SIM905
)
BUILTINS = frozenset(
    """ArithmeticError AssertionError AttributeError Exception IndexError KeyError LookupError OverflowError
    NotImplementedError RuntimeError StopIteration TypeError ValueError ZeroDivisionError abs all any bin bool
    bytearray bytes callable chr classmethod complex dict divmod enumerate filter float frozenset getattr
    hasattr hex int isinstance issubclass iter len list map max min next object oct ord pow print property
    range repr reversed round set setattr slice sorted staticmethod str sum super tuple type zip
    __name__""".split()  # noqa: SIM905
)
MISSING_METHODS = frozenset(
    """as_integer_ratio bit_count bit_length capitalize casefold conjugate expandtabs format_map is_integer
    isalnum isascii isdecimal isnumeric ljust removeprefix removesuffix rjust swapcase title translate
    zfill""".split()  # noqa: SIM905
)
_WITHOUT_KEYWORDS = frozenset({"int", "pow", "round", "sum", "zip"})
_IN_PLACE_OF = {
    "hypot": "Write math.sqrt(x * x + y * y)",
    "dist": "Write math.sqrt(dx * dx + dy * dy)",
    "fsum": "Use sum()",
    "format": "Use an f-string",
}
_STATEMENTS = {
    "Match": "It has no `match`. Use if and elif",
    "TryStar": "It has no `except*`. Use `except`",
    "TypeAlias": "It has no `type` statement. Leave it out",
    "TypeVar": "It has no type parameters. Leave them out",
    "AsyncFunctionDef": "A step cannot wait. Use a plain `def`",
    "Global": "A step is run again for the same input, so it keeps nothing in globals. Use a field",
}


def portable_source(step: Callable[..., Any]) -> str:
    """The text of the step's module. Raises `DeclarationError`, naming the line and the remedy."""
    module, name = inspect.getmodule(step), getattr(step, "__name__", "")
    if module is None or getattr(module, name, None) is not step:
        raise DeclarationError("A predicted step is a `def` at the top level of a module of its own.")
    try:
        source = inspect.getsource(module)
    except (OSError, TypeError):
        raise DeclarationError(f"Browsers run `{name}` from its source, so keep it in a .py file.") from None
    if found := min(objections(source), default=None):
        line, remedy = found
        raise DeclarationError(
            f"{module.__file__}, line {line}: browsers run this file in MicroPython. {remedy}.\n"
            f"    {source.splitlines()[line - 1].strip()}"
        )
    return source


def objections(source: str) -> Iterator[tuple[int, str]]:
    nodes = list(_evaluated(ast.parse(source)))
    aliases = [node for node in nodes if isinstance(node, ast.alias)]
    maths = {alias.asname or alias.name for alias in aliases if alias.name == "math"}
    own = {alias.asname or alias.name for alias in aliases}
    for node in nodes:
        match node:
            case (
                ast.Name(name, ast.Store())
                | ast.Attribute(_, name, ast.Store())
                | ast.FunctionDef(name)
                | ast.ClassDef(name)
                | ast.arg(name)
            ):
                own.add(name)
    for node in nodes:
        if remedy := _objection(node, maths, own):
            yield getattr(node, "lineno", 1), remedy


def _evaluated(node: ast.AST) -> Iterator[ast.AST]:
    """MicroPython skips annotations."""
    yield node
    skipped = getattr(node, "annotation", None), getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        if child not in skipped:
            yield from _evaluated(child)


def _objection(node: ast.AST, maths: set[str], own: set[str]) -> str | None:
    match node:
        case ast.Import(names) if any(alias.name != "math" for alias in names):
            return "It may import only math. Keep the step in a file of its own, with the constants it needs"
        case ast.ImportFrom(module, names):
            if module != "math":
                return _objection(ast.Import([ast.alias("other")]), maths, own)
            return next((_lacks(alias.name) for alias in names if alias.name not in MATH), None)
        case ast.Attribute(ast.Name(owner), name) if owner in maths and name not in MATH:
            return _lacks(name)
        case ast.Name(name, ast.Load()) if hasattr(builtins, name) and name not in BUILTINS | own:
            return _lacks(name)
        case ast.Call(ast.Attribute(_, name)) if name in MISSING_METHODS - own:
            return _lacks(name)
        case ast.Call(ast.Name(name), _, [_, *_]) if name in _WITHOUT_KEYWORDS - own:
            return f"Its {name}() takes no keyword arguments. Give them by position, or leave them out"
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()) | ast.Set(items) if any(
            isinstance(item, ast.Starred) for item in items
        ):
            return "It cannot unpack with * inside brackets. Join the parts with +"
        case ast.Dict(keys) if None in keys:
            return "It cannot unpack with ** inside braces. Join the dicts with |"
        case ast.FunctionDef(_, ast.arguments([_, *_])) | ast.Lambda(ast.arguments([_, *_])):
            return "It has no positional-only parameters. Leave out the /"
        case ast.Subscript(_, ast.Slice(step=ast.expr())):
            return "It cannot slice a tuple or a string with a step. Use range() or reversed()"
    return _STATEMENTS.get(type(node).__name__)


def _lacks(name: str) -> str:
    if name == "*":
        return "Name what you import from math"
    return f"A step cannot use `{name}` there. {_IN_PLACE_OF.get(name, 'Write it out, or do it in the tick')}"
