"""A Python view as one test player has it, to read and press with no browser."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from playhall.core.declare.derived import MOVES_SLICE, TRIED_SLICE
from playhall.core.declare.render import VIEW_SLICE
from playhall.testing.room import Player

Node: TypeAlias = dict[str, Any]

_RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
_WORDS = ("title", "text", "submit")


class _Control(NamedTuple):
    names: list[str]  # The first is the one that it is listed under.
    node: Node


class Screen:
    """It follows the room, and is built from the bytes that the player was sent, like a browser's."""

    def __init__(self, player: Player) -> None:
        if VIEW_SLICE not in player.state:
            raise TypeError("This game has no view in Python. Put @game.render on a function.")
        self._player = player
        self._begun: list[Node] = []

    @property
    def text(self) -> str:
        """What a screen reader would say, with a line for each child of a column."""
        return self._say(self._view["root"])

    @property
    def lit(self) -> list[str]:
        """The names of all that is a legal move now, or the next step of one."""
        return [names[0] for names, node in self._controls() if self._is_lit(node)]

    def find(self, kind: str) -> list[Node]:
        """Each element of that kind, such as "Card", as JSON without the fields that have their defaults."""
        return [node for node in _walk(self._view["root"]) if node["t"] == kind]

    def press(self, *names: str) -> None:
        """Press each in turn. A name is a label, the text, or a place like "row 1, column 2".

        Raises `AssertionError` if it is missing or cannot be pressed.
        """
        for name in names:
            named = [node for known, node in self._controls() if name in known]
            if not any(map(self._press, named)):
                fault = "cannot be pressed now" if named else "is not on the screen"
                raise AssertionError(f"{name!r} {fault}. These are lit for {self._player.id}: {self.lit}")

    def submit(self, name: str, /, **values: object) -> None:
        """Fill in the form whose button has that text, and send it."""
        forms = [form for form in self.find("Form") if form["submit"] == name]
        if not forms or forms[0].get("disabled") or not self._allows(forms[0]["command"]):
            raise AssertionError(f"{self._player.id} has no form to {name!r} that can be sent now.")
        self._send(forms[0]["command"], values | forms[0]["given"])

    @property
    def _view(self) -> Node:
        view: Node = self._player.state[VIEW_SLICE]
        return view

    @property
    def _legal(self) -> dict[str, list[Node]]:
        state = self._player.state
        legal: dict[str, list[Node]] = state.get(MOVES_SLICE) or state[TRIED_SLICE]["moves"]
        return legal

    def _allows(self, command: str) -> bool:
        if command in self._legal:
            return bool(self._legal[command])
        members = self._player.state["members"]
        seated = self._player.id in members["seats"] or command in self._view["spectators"]
        return seated and (members["phase"] == "playing" or command in self._view["anytime"])

    def _send(self, command: str, args: object) -> None:
        self._begun = []
        self._player.send_json(command, args)

    def _is_lit(self, node: Node) -> bool:
        press = node["on_click"]
        if node.get("disabled"):
            return False
        if isinstance(press, dict):
            return bool(self._routes([*self._picked, press]))
        return node["t"] == "Done" or (not self._picked and self._is_legal(*press))

    def _is_legal(self, command: str, args: Node) -> bool:
        return self._allows(command) and args in self._legal.get(command, [args])

    def _press(self, node: Node) -> bool:
        press = node["on_click"]
        if node.get("disabled"):
            return False
        if node["t"] == "Done" or (not isinstance(press, dict) and self._is_legal(*press)):
            self._send(*press)
            return True
        for picks in ([*self._picked, press], [press]) if isinstance(press, dict) else ():
            if routes := self._routes(picks):
                self._begun = picks
                if all(len(steps) == len(picks) for _, steps in routes):
                    self._send(press["command"], routes[0][0])
                return True
        return False

    @property
    def _picked(self) -> list[Node]:
        return self._begun if self._begun and self._routes(self._begun) else []

    def _offered(self) -> list[Node]:
        presses = (node.get("on_click") for node in _walk(self._view["root"]) if not node.get("disabled"))
        return [press for press in presses if isinstance(press, dict)]

    def _routes(self, picks: list[Node]) -> list[tuple[Node, list[Node]]]:
        """The legal moves that begin with these picks, each with its steps. As in `web/render/picks.ts`."""
        command = picks[0]["command"]
        if command not in self._legal:
            raise AssertionError(f"ui.Pick needs the legal moves of {command}. List them with @game.moves.")
        lists = [pick for pick in self._offered() if isinstance(pick["value"], list)]
        routes = [(args, list(_steps(command, args, lists))) for args in self._legal[command]]
        return [route for route in routes if len(route[1]) >= len(picks) and all(map(_fits, picks, route[1]))]

    def _controls(self) -> Iterator[_Control]:
        nodes = list(_walk(self._view["root"]))
        places = {
            id(cell): f"row {at // grid['columns'] + 1}, column {at % grid['columns'] + 1}"
            for grid in nodes
            if grid["t"] == "Grid"
            for at, cell in enumerate(grid["children"])
        }
        for node in nodes:
            if "on_click" in node:
                text = self._name(node["player"]) if node["t"] == "Player" else self._say(node)
                names = [node.get("label", ""), text, places.get(id(node), "")]
                yield _Control([name for name in names if name] or [node["t"]], node)
        # What the browser asks by itself: a step that no element stands for, and whether to stop early.
        if picked := self._picked:
            offered = self._offered()
            for args, steps in self._routes(picked):
                if len(steps) == len(picked):
                    yield _Control(["Done"], {"t": "Done", "on_click": [picked[0]["command"], args]})
                elif not any(_fits(pick, step := steps[len(picked)]) for pick in offered):
                    offered.append(step)
                    yield _Control([str(step["value"])], {"t": "Button", "on_click": step})

    def _name(self, player: str) -> str:
        return str(self._player.state["members"]["people"].get(player, {"name": "Someone who left"})["name"])

    def _say(self, node: Any) -> str:
        if not isinstance(node, dict):
            return "" if node is None or isinstance(node, bool) else str(node)
        kind = node["t"]
        if kind == "Turn":
            return self._say_turn(node)
        if kind in ("Button", "Card", "Die", "Image", "Piece", "Shape") and "label" in node:
            return str(node["label"])
        if kind == "Prompt" and not (self._picked and any(map(self._is_lit, _pressable(node)))):
            return ""
        parts = [
            self._title(node),
            *(node.get(key) for key in (*_WORDS, "content")),
            *node.get("children", ()),
        ]
        inline = "" if kind in ("Text", "Heading") else " "
        return ("\n" if kind in ("Column", "Felt", "Panel", "Sidebar") else inline).join(
            filter(None, map(self._say, parts))
        )

    def _title(self, node: Node) -> str:
        color = node.get("color", "red" if node["t"] == "Piece" else "")
        color = f"{self._name(color)}'s" if color in self._player.state["members"]["people"] else color
        match node:
            case {"t": "Player", "player": player}:
                return self._name(player)
            case {"t": "Piece"}:
                return f"{color} piece"
            case {"t": "Shape", "kind": kind}:
                return f"{color} {kind}".strip()
            case {"t": "Die"}:
                return f"die {node['value']}" if "value" in node else "hidden die"
            case {"t": "Card", "rank": rank, "suit": suit}:
                return f"{_RANKS.get(rank, rank)} of {suit}"
            case {"t": "Card", "rank": rank}:
                return f"{color} {rank}".strip()
            case {"t": "Card"}:
                return f"pile of {node['count']}" if "count" in node else "face-down card"
        return ""

    def _say_turn(self, node: Node) -> str:
        members, you = self._player.state["members"], self._player.id
        if members["phase"] == "finished":
            if not members["winners"]:
                return "It is a draw"
            names = " and ".join(map(self._name, members["winners"]))
            return "You won!" if you in members["winners"] else f"{names} won"
        given = node.get("player") or []
        if you in ([given] if isinstance(given, str) else given):
            return f"Your turn\n{node.get('hint', '')}".strip()
        if isinstance(given, str):
            return f"{self._name(given)}'s turn"
        return f"Waiting for {' and '.join(map(self._name, given))}" if given else ""


def _walk(node: Any) -> Iterator[Node]:
    if isinstance(node, dict):
        yield node
        for child in (node.get("content"), *node.get("children", ())):
            yield from _walk(child)


def _pressable(node: Node) -> Iterator[Node]:
    return (inner for inner in _walk(node) if "on_click" in inner)


def _fits(pick: Node, step: Node) -> bool:
    alike = pick["command"] == step["command"] and pick["value"] == step["value"]
    return bool(alike and pick.get("field", step["field"]) == step["field"])


def _steps(command: str, args: Node, lists: list[Node]) -> Iterator[Node]:
    for field, value in args.items():
        whole = {"command": command, "field": field, "value": value}
        if isinstance(value, list) and not any(_fits(pick, whole) for pick in lists):
            yield from (whole | {"value": item} for item in value)
        elif value is not None:
            yield whole
