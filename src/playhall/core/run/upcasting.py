"""Reading what other versions stored: actions one by one, and whole states."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw

from playhall.core.declare.codec import decoder, encode
from playhall.core.declare.declarations import Action
from playhall.core.declare.dispatch import ActionRule
from playhall.core.declare.frozen_map import Map
from playhall.core.declare.game import Game
from playhall.core.declare.settings import with_values
from playhall.core.declare.slices import RoomState
from playhall.core.declare.values import read_exactly
from playhall.core.declare.versions import Upcaster, Versioned, upcaster_wanted
from playhall.core.run.entries import Entry, LoggedAction, NewerVersion, ReplayError, Snapshot

Written = Entry | Snapshot


def read_action(game: Game, entry: Entry, logged: LoggedAction) -> tuple[ActionRule, Action]:
    """A stored action under its present name and in its present form."""
    name, args = logged.name, logged.args
    if not is_current(game, entry):
        for upcaster in _upcasters(game, entry, name):
            upgraded = upcaster.upgrade(msgspec.json.decode(args))
            name, args = upcaster.renamed_to, Raw(encode(upgraded))
    rule = game.rules.actions_by_name.get(name)
    if rule is None:
        raise _unknown(game, entry, f"the game has no action {name}; declare it, or add an upcaster")
    try:
        return rule, rule.decode(args)
    except msgspec.ValidationError as error:
        raise _misfit(game, entry, name, name, error) from error


def read_state(game: Game, snapshot: Snapshot, *, only_copy: bool = False) -> RoomState:
    """The stored slices in their present form. One that the game lacks is an error, unless it was dropped.

    Where the snapshot is the `only_copy`, settings are matched by name as they would be from the log.
    """
    _check_not_newer(game.versions, snapshot)
    state: RoomState = {}
    settings: dict[str, Any] = {}
    for old_name, stored in snapshot.state.items():
        upcasters = list(_upcasters(game, snapshot, old_name))
        name = upcasters[-1].renamed_to if upcasters else old_name
        piece = game.rules.slices.get(name)
        if only_copy and (piece in game.settings_slices or (piece is None and old_name in snapshot.settings)):
            settings |= msgspec.json.decode(_upgraded(upcasters, stored) or b"{}")
        elif piece is None:
            if not _is_dropped(upcasters, stored):
                remedy = (
                    f'Raise the version, and add @game.upcast("{name}", version={snapshot.version}). '
                    "Give it renamed_to, or return None to drop the slice"
                )
                raise _unknown(game, snapshot, f"the game has no slice `{name}`. {remedy}")
        elif not piece.transient:
            is_private = piece.visibility == "private"
            copies = {}
            try:
                for owner, copy in (decoder(dict[str, Raw])(stored) if is_private else {"": stored}).items():
                    if (upgraded := _upgraded(upcasters, copy)) is not None:
                        copies[owner] = read_exactly(piece.kind, upgraded)
            except msgspec.ValidationError as error:
                raise _misfit(game, snapshot, name, f"the slice `{name}`", error) from error
            state[name] = Map(copies) if is_private else copies.get("", piece.initial())
    if only_copy:
        state |= {piece.name: with_values(piece.initial(), settings) for piece in game.settings_slices}
    return state


def is_current(game: Game, written: Written) -> bool:
    return written.version == game.version and written.add_ons == game.rules.add_on_versions


def can_upcast_snapshot(game: Game, snapshot: Snapshot) -> bool:
    """Whether the game and each add-on have said, for each later version, how slices changed in it."""
    names = {*snapshot.state, *game.rules.slices}
    return all(
        any((step, name) in owner.upcasters for name in names)
        for owner in (game.versions, *game.rules.add_ons.values())
        for step in range(_version_in(snapshot, owner), owner.version)
    )


def _upcasters(game: Game, written: Written, name: str) -> Iterator[Upcaster]:
    # The game's come first, and for any name: it may once have had an action that an add-on now has.
    for step in range(written.version, game.version):
        if upcaster := game.versions.upcasters.get((step, name)):
            name = upcaster.renamed_to
            yield upcaster
    owner = game.rules.add_on_of(name)
    _check_not_newer(owner or game.versions, written)
    if owner is not None:
        for step in range(_version_in(written, owner), owner.version):
            if upcaster := owner.upcasters.get((step, name)):
                name = upcaster.renamed_to
                yield upcaster


def _version_in(written: Written, owner: Versioned) -> int:
    return (written.add_ons or {}).get(owner.name, 1) if owner.is_add_on else written.version


def _check_not_newer(owner: Versioned, written: Written) -> None:
    if (version := _version_in(written, owner)) > owner.version:
        raise NewerVersion(f"version {version} of {owner.name} wrote it, and this is version {owner.version}")


def _upgraded(upcasters: list[Upcaster], stored: Raw) -> Raw | None:
    for upcaster in upcasters:
        upgraded = upcaster.upgrade(msgspec.json.decode(stored))
        if upgraded is None:
            return None
        stored = Raw(encode(upgraded))
    return stored


def _is_dropped(upcasters: list[Upcaster], stored: Raw) -> bool:
    """A snapshot does not say whether a slice was private, so its upcaster may get all the copies at once."""
    return bytes(stored) == b"{}" or (bool(upcasters) and _upgraded(upcasters, stored) is None)


def _misfit(
    game: Game, written: Written, name: str, subject: str, error: msgspec.ValidationError
) -> ReplayError:
    owner = game.rules.add_on_of(name) or game.versions
    remedy = upcaster_wanted(_version_in(written, owner), owner.version, name)
    message = f"{subject} no longer fits its class: {error}. {remedy}"
    return _unknown(game, written, message) if "unknown field" in str(error) else ReplayError(message)


def _unknown(game: Game, written: Written, message: str) -> ReplayError:
    """An addition needs no new version, so under the same one this may be the work of later code."""
    for add_on in game.rules.add_ons.values():
        _check_not_newer(add_on, written)
    return (NewerVersion if written.version >= game.version else ReplayError)(message)
