"""The results and turns in a transition. They are stored in the same commit as its log entry."""

from typing import Any, NamedTuple

from playhall.core.declare.context import Reader
from playhall.core.declare.declarations import PlayerId
from playhall.core.declare.game import Game
from playhall.core.declare.slices import RoomState
from playhall.core.members.roster import Finished, Members, members
from playhall.core.results.declare import leavers
from playhall.core.results.places import Ending, PlayhallLeavers, note_leavers, participants
from playhall.core.results.result import PlayhallResult, Result, YourTurn
from playhall.core.results.today import day_of, today
from playhall.core.run.machine import Machine
from playhall.core.run.mistakes import FAULTS
from playhall.core.run.transition import Transition

_ENDINGS = (Finished, PlayhallResult)


class _Moment(NamedTuple):
    ending: Ending
    members: Members
    leavers: dict[PlayerId, str]


def follows_every_command(game: Game) -> bool:
    """In other games, only a change of the members can make an event."""
    return game.result_rules.declared or YourTurn in game.result_rules.hooks


def may_have_events(game: Game, transition: Transition) -> bool:
    """A quick look, which is all that most commands pay."""
    changed = transition.changed
    if members.name in changed or YourTurn in game.result_rules.hooks:
        return True
    return PlayhallResult in [type(effect.action) for effect in transition.effects]


def events_of(
    machine: Machine, room: str, transition: Transition, unix: float
) -> list[Result[Any] | YourTurn]:
    game, events = machine.game, list[Result[Any] | YourTurn]()
    if any(type(effect.action) in _ENDINGS for effect in transition.effects):
        for moment in _moments(game, transition):
            if players := participants(*moment):
                ending, state = moment.ending, moment.members
                # A room that goes by the date decides which day a result at midnight belongs to.
                day = transition.before[today.name].day if game.result_rules.reads_today else ""
                result = Result(
                    *(game.name, room, players, ending.details, unix, day or day_of(unix)),
                    queue=state.queue if state.matched else None,
                    replay=_replay(game, room, moment, transition),
                    history=not isinstance(ending, PlayhallResult) or ending.history,
                    version=game.version,
                )
                events.append(result)
    if YourTurn in game.result_rules.hooks:
        earlier, people = waited_for(machine, transition.before), transition.after[members.name].people
        link = f"/play/{game.name}/{room}"
        events += (
            YourTurn(game.name, room, player, people[player].name, people[player].online, unix, link)
            for player in waited_for(machine, transition.after)
            if player not in earlier
        )
    return events


def waited_for(machine: Machine, state: RoomState) -> tuple[PlayerId, ...]:
    """The people whose turn it is."""
    ask, present = machine.game.result_rules.waiting_for, state[members.name]
    if ask is None or present.phase != "playing":
        return ()
    try:
        answer = ask(Reader(state)) or ()
        named = dict.fromkeys([answer] if isinstance(answer, str) else answer)
    except FAULTS as error:
        machine.report("Could not tell whom the room is waiting for", error)
        return ()
    return tuple(who for who in named if who in present.people and present.people[who].bot is None)


def _moments(game: Game, transition: Transition) -> list[_Moment]:
    """Who was there at each ending, since one command may end a game, seat others and start the next."""
    state, gone = transition.before[members.name], transition.before.get(leavers.name, PlayhallLeavers())
    moments = []
    for effect in transition.effects:
        action: Any = effect.action
        # A game that is called off before its start has no result.
        if type(action) is PlayhallResult or (type(action) is Finished and state.phase == "playing"):
            moments.append(_Moment(action, state, gone.names))
        gone = note_leavers(gone, action)
        for reducer in game.rules.actions[type(action)].reducers:
            if reducer.slice is members:
                state = reducer.reduce(state, action)
    return moments


def _replay(game: Game, room: str, moment: _Moment, transition: Transition) -> str | None:
    if isinstance(moment.ending, Finished):
        return f"/replay/{game.name}/{room}/game/{moment.members.round}"
    rounds, before = game.rules.rounds, Reader(transition.before)
    try:
        number = rounds and rounds.number(before if rounds.playing(before) else Reader(transition.after))
    except FAULTS:  # The result matters more than its link, and the replay's route reports the fault.
        return None
    return f"/replay/{game.name}/{room}/round/{number}" if number else None
