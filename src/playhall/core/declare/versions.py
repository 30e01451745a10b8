"""Who versions what: the game, the engine and each add-on bring their own stored data forward."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from playhall.core.declare.declarations import DeclarationError

Upgrade = Callable[[dict[str, Any]], dict[str, Any] | None]
UpgradeT = TypeVar("UpgradeT", bound=Upgrade)


class Upcaster(NamedTuple):
    upgrade: Upgrade
    renamed_to: str


class Versioned:
    """The owner of some actions and slices, with its version and the way up from each earlier one."""

    def __init__(self, name: str, version: int, *, is_add_on: bool = True) -> None:
        if not (isinstance(version, int) and version >= 1):
            raise DeclarationError(f"`version` is a whole number from 1 up, not {version!r}.")
        self.name = name
        self.version = version
        self.is_add_on = is_add_on  # The engine counts as one.
        self.upcasters: dict[tuple[int, str], Upcaster] = {}
        self.names: set[str] = set()  # Of its actions and slices, past ones too. The game owns all others.

    def upcast(
        self, name: str, *, version: int, renamed_to: str | None = None
    ) -> Callable[[UpgradeT], UpgradeT]:
        """Bring the JSON of an action or slice, as `version` stored it, forward to the next version.

        A slice's upcaster may return None, which drops what was stored.
        """
        for given in (name, renamed_to or name):
            if not isinstance(given, str):
                raise DeclarationError(
                    f'An upcaster takes names as text, such as "Earned" or "purse", not {given!r:.60}.'
                )
        if not 1 <= version < self.version:
            declared = "game.add_on" if self.is_add_on else "Game"
            raise DeclarationError(
                f"An upcaster from version {version} needs {declared}(version={version + 1}) or later."
            )

        def declare(upgrade: UpgradeT) -> UpgradeT:
            self.upcasters[version, name] = Upcaster(upgrade, renamed_to or name)
            self.names.add(name)
            return upgrade

        return declare


def upcaster_wanted(written: int, present: int, *names: str) -> str:
    """The remedy for stored data that no longer fits. `names` go before the version in `upcast(...)`."""
    if written >= present:
        return "Raise the version, and add an upcaster"
    arguments = ", ".join([*(f'"{name}"' for name in names), f"version={present - 1}"])
    return f"Version {written} wrote it, so add an upcaster, such as upcast({arguments}), or correct it"


def new_engine() -> Versioned:
    """To change the stored form of a built-in action or slice, raise this version and add an upcaster."""
    return Versioned("playhall", 1)
