"""A command in progress: it runs a handler against a copy of the state, and collects what it did."""

from collections.abc import Iterable
from random import Random
from typing import Any

import msgspec
from msgspec import Raw

from playhall.core.declare.context import Context
from playhall.core.declare.declarations import ALL, Addressed, PlayerId, Replacement
from playhall.core.declare.rules import Rules
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import BadValue, encode_finite, stored_form
from playhall.core.members.roster import Finished, Started
from playhall.core.run.entries import LoggedAction
from playhall.core.run.mistakes import bad_ending, blame, not_an_action, strictly, team_among, wrong_owner
from playhall.core.run.reduction import Changed, Effect, reduce_action

ACTIONS_PER_COMMAND_MAX = 10_000


class Draft:
    """Nothing of it reaches the room unless all of it works."""

    __slots__ = (
        "_count",
        "_state",
        "changed",
        "context",
        "effects",
        "logged",
        "transient_changed",
        "transient_effects",
    )

    def __init__(self, state: RoomState, now: float, random: Random, player: PlayerId | None) -> None:
        self._state = state
        context = self.context = Context(state)
        context.now, context.random = now, random
        if player is not None:
            context.player = player
        self.changed: Changed = {}
        self.effects: list[Effect] = []
        self.logged: list[LoggedAction] = []
        self.transient_changed: Changed = {}
        self.transient_effects: list[Effect] = []
        self._count = 0

    def perform(self, rules: Rules, yielded: Iterable[Any] | None, hooks: bool, check_purity: bool) -> None:
        if check_purity:
            yielded = strictly(yielded)
        for action in yielded or ():
            to = None
            if type(action) is Addressed:
                to, action = action
                if rules.team_slices and to != ALL and (slip := team_among(to, self.context, rules)):
                    blame(yielded, slip)
            if not hooks and type(action) is Started:
                continue  # A game cannot begin without the handlers that set it up.
            self._count += 1
            if self._count > ACTIONS_PER_COMMAND_MAX:
                raise RuntimeError(f"One command yielded more than {ACTIONS_PER_COMMAND_MAX} actions.")
            rule = rules.actions.get(type(action))
            if rule is None:
                if type(action) is not Replacement or to is not None:
                    blame(yielded, not_an_action(action))
                self._replace(rules, action, yielded, check_purity)
                continue
            # Reducers get the action as read back, which is what replay will give them.
            try:
                args = encode_finite(action, rule.name)
                action = rule.decode(args)
            except BadValue as error:
                blame(yielded, error)
            except msgspec.ValidationError as error:
                blame(yielded, TypeError(f"The action {rule.name} does not match its declaration: {error}"))
            if type(action) is Finished and (slip := bad_ending(action, self.context, rules)):
                blame(yielded, slip)
            if check_purity and rules.team_slices and (slip := wrong_owner(action, self.context, rules)):
                blame(yielded, slip)
            if rule.transient:
                effect = reduce_action(self._state, rule, action, to, self.transient_changed, check_purity)
                # A tick merges many changes, so the actions behind them are told only when addressed.
                if to is not None:
                    self.transient_effects.append(effect)
            else:
                self.effects.append(reduce_action(self._state, rule, action, to, self.changed, check_purity))
                self.logged.append(LoggedAction(rule.name, Raw(args), to))
            if hooks:
                for hook in rule.hooks:
                    self.perform(rules, hook(self.context, action), hooks, check_purity)

    def _replace(self, rules: Rules, new: Replacement, yielded: Any, check_purity: bool) -> None:
        name, owner, value = new
        piece, old = rules.slices[name], self._state[name]
        if check_purity:
            try:
                for each in value.values() if owner is None and piece.visibility == "private" else [value]:
                    stored_form(piece.kind, each, name, exact=False)
            except BadValue as error:
                blame(yielded, error)
        if owner is not None:
            value = old.delete(owner) if value == piece.kind() else old.set(owner, value)
        if value is not old:
            self._state[name] = value
            self.transient_changed[name] = piece
