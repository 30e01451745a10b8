"""Noticing declarations that are allowed, and seldom meant."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from playhall.core.declare.game import Game
from playhall.core.declare.versions import Upcaster


class Advice(NamedTuple):
    title: str
    text: str


def advice_on(game: Game) -> list[Advice]:
    return [*_unreachable_seats(game), *_stray_upcasters(game)]


def _unreachable_seats(game: Game) -> Iterator[Advice]:
    fewest, most = game.seats
    waits_for_its_own_condition = any(timer.name == "start_if_ready" for timer in game.rules.timers)
    if fewest < most and game.start == "auto" and not game.late_join and not waits_for_its_own_condition:
        yield Advice(
            "Some seats can never be taken.",
            f"seats=({fewest}, {most}) seats only {fewest}: the game starts as soon as that many are there, "
            'and whoever comes later watches. Add start="ready" to wait for them, or late_join=True to let '
            "them in.",
        )


def _stray_upcasters(game: Game) -> Iterator[Advice]:
    """One with a misspelt name never runs, and stored values that still fit their class stay as they were."""
    rules, details = game.rules, game.result_rules.details
    declared = {*rules.actions_by_name, *rules.slices, *([details.__name__] if details else [])}
    for owner in (game.versions, *rules.add_ons.values()):
        for (version, old_name), upcaster in owner.upcasters.items():
            name = upcaster.renamed_to
            goes_on = any(step > version and each == name for step, each in owner.upcasters)
            passed_to_add_on = not owner.is_add_on and rules.add_on_of(name) is not None
            if not (name in declared or goes_on or passed_to_add_on or _drops(upcaster)):
                meant = "".join(f' Did you mean "{near}"?' for near in get_close_matches(name, declared, 1))
                yield Advice(
                    "An upcaster leads nowhere.",
                    f'upcast("{old_name}", version={version}) leads to "{name}", which is no action or slice '
                    f"of this game.{meant} An action goes by its class name, and a slice in snake case.",
                )


def _drops(upcaster: Upcaster) -> bool:
    try:
        return upcaster.upgrade({}) is None
    except Exception:  # It reads what was stored.
        return False
