"""Games as PettingZoo environments, and policies as bots."""

from collections.abc import Iterable
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import playhall
from playhall import Action, AddBot, Command, Context, PlayerView, Room, ServerCommand, State, require
from playhall.agents import pettingzoo_env
from playhall.agents.features import Layout
from playhall.games.tictactoe import game as tictactoe
from playhall.loading import load_game
from playhall.testing import TestRoom
from tests.agents.fresh import HERE, fresh


def spelling():
    """Its listed moves are strings. It starts once a side is picked, and a job says when it is over."""
    game = playhall.Game("spelling", seats=2)

    class Word(State):
        text: str = ""
        picked: bool = False

    class Add(Command):
        letter: str

    class Pick(Command): ...

    class Judge(ServerCommand): ...

    class Changed(Action):
        word: Word

    word = game.common(Word)

    @word.reducer
    def change(state: Word, action: Changed) -> Word:
        return action.word

    @game.command(anytime=True)
    def pick(room: Context, command: Pick):
        yield Changed(Word("", True))

    @game.start_condition
    def picked(room):
        require(room[word].picked, "unpicked", "Pick a side.")

    @game.command
    def add(room: Context, command: Add):
        yield Changed(Word(command.letter, True))

    @game.moves
    def moves(view: PlayerView) -> Iterable[Add]:
        text = view[word].text
        return (
            [Add(text + each) for each in "abcdef"]
            if view.seats[len(text) % 2] == view.player and len(text) < 6
            else []
        )

    @game.job(lambda room: room[word].text if len(room[word].text) == 6 else None)
    def look_up(text: str) -> Judge:
        return Judge()

    @game.command
    def judge(room: Room, command: Judge):
        yield playhall.Finished(room.seats[:1])

    return game


def ticking():
    game = fresh("noughts").game
    game.tick(lambda room: None)
    return game


def play(env, actions):
    env.reset(seed=0)
    for action in actions:
        env.step(action)
    return env


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda: tictactoe, {}),
        (lambda: fresh("noughts").game, {}),
        (lambda: fresh("four").game, {"moves_max": 5}),
        (lambda: fresh("tricks").game, {"players": 4, "settings": {"cards": 2}}),
        (lambda: load_game(str(HERE.parents[1] / "examples/liars_dice")), {"players": 3}),
        (spelling, {}),
        (lambda: tictactoe, {"observe": lambda view: np.ones((2, 2), np.int8), "reward": lambda *_: 0.5}),
    ],
    ids=["listed", "tried", "truncated", "hidden", "dice", "strings", "supplied"],
)
def test_pettingzoos_own_tests_pass(make, options):
    game = make()
    api_test(pettingzoo_env(game, **options), num_cycles=100)
    seed_test(lambda: pettingzoo_env(game, **options), num_cycles=50)


@pytest.mark.parametrize(
    ("actions", "rewards"),
    [([0, 3, 1, 4, 2], [1, -1]), ([0, 1, 2, 4, 3, 5, 7, 6, 8], [0, 0]), ([4, 4], [0, -1])],
    ids=["win", "draw", "illegal"],
)
def test_the_end_is_rewarded(actions, rewards):
    env = play(pettingzoo_env(tictactoe), actions)
    assert list(env.rewards.values()) == rewards and all(env.terminations.values())


def test_the_mask_has_the_legal_moves_of_the_player_on_turn_and_no_resignation():
    four = fresh("four")
    env = play(pettingzoo_env(four.game), [2] * 6)
    assert env.actions == tuple(map(four.Drop, range(7)))
    assert env.observe("player_0")["action_mask"].tolist() == [1, 1, 0, 1, 1, 1, 1]
    assert not env.observe("player_1")["action_mask"].any()


def test_observations_tell_all_positions_apart():
    noughts = fresh("noughts")
    env, random, seen = pettingzoo_env(noughts.game), Random(5), {}
    for _ in range(200):
        env.reset()
        while (observation := env.last()[0])["action_mask"].any():
            assert seen.setdefault(observation["observation"].tobytes(), env.render()) == env.render()
            env.step(random.choice(observation["action_mask"].nonzero()[0]))
    assert len(seen) > 500


def test_an_observation_depends_on_ones_own_hand_and_on_no_other():
    env, seen = pettingzoo_env(fresh("tricks").game, settings={"cards": 1}), {}
    for seed in range(100):
        env.reset(seed=seed)
        observation = env.last()[0]
        seen.setdefault(observation["action_mask"].argmax(), set()).add(observation["observation"].tobytes())
    assert len(set.union(*seen.values())) == len(seen) > 10


@pytest.mark.parametrize("make", [spelling, lambda: fresh("tricks").game], ids=["job", "timer"])
def test_jobs_and_timers_carry_a_game_to_its_end(make):
    env = pettingzoo_env(make())
    env.reset(seed=3)
    for _ in range(6):
        env.step(env.last()[0]["action_mask"].nonzero()[0][-1])
    assert all(env.terminations.values()) and sorted(env.rewards.values()) == [-1, 1]


def test_a_game_is_told_the_date_and_may_have_an_async_job():
    noughts = fresh("noughts")
    game, today = noughts.game, noughts.game.today()

    class End(ServerCommand): ...

    @game.start_condition
    def dated(room):
        require(room[today].day, "undated", "Wait for the date.")

    @game.job(lambda room: 1 if room[noughts.grid].cells[4] else None)
    async def end_it(request: int) -> End:
        return End()

    @game.command
    def end(room: Room, command: End):
        yield playhall.Finished(room.seats[:1])

    assert play(pettingzoo_env(game), [4]).rewards == {"player_0": 1, "player_1": -1}


def test_an_author_supplies_observations_rewards_and_actions():
    noughts = fresh("noughts")

    def marks(view):
        return view[noughts.grid].cells.count("XO"[view.seats.index(view.player)])

    env = pettingzoo_env(
        noughts.game,
        observe=lambda view: [marks(view), 7],
        reward=lambda before, after: marks(after) - marks(before),
        actions=[noughts.Mark(8), noughts.Mark(0)],
    )
    play(env, [0])
    assert env.rewards == {"player_0": 1, "player_1": 0}
    assert env.observe("player_0")["observation"].tolist() == [1, 7]
    assert env.observe("player_1")["action_mask"].tolist() == [0, 1]


def test_a_policy_sees_in_a_room_what_it_saw_in_training():
    four, shown = fresh("four"), []

    def leftmost(observation):
        shown.append(observation)
        return observation["action_mask"].argmax()

    env = pettingzoo_env(four.game)
    four.game.bot("trained", when=env.has_moves)(env.bot(leftmost))
    room = TestRoom(four.game)
    ann = room.join("ann")
    ann.send(AddBot("trained"))
    ann.send(four.Drop(3)), ann.send(four.Drop(0))
    assert [len(column) for column in room[four.rack].columns] == [3, 0, 0, 1, 0, 0, 0]
    np.testing.assert_equal(shown, [play(env, moves).last()[0] for moves in ([3], [3, 0, 0])])


def test_what_the_examples_never_showed_stays_within_its_place():
    layout = Layout()
    for example in ("a",), ("b", "a"):
        layout.learn(example, {})
    out = [0.0] * layout.settle()
    layout.write((10**400, "a", "a", "zebra", {"k": 1}, "b"), {}, out, 0)
    assert out == [6, *(1, 0, 0), *(0, 0, 1), *(0, 0, 0), *(0, 1, 0)]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: pettingzoo_env("tictactoe"), "takes a Game"),
        (lambda: pettingzoo_env(tictactoe, players=3), "seats 2, not 3"),
        (lambda: pettingzoo_env(tictactoe, settings={"size": 4}), "size"),
        (
            lambda: pettingzoo_env(playhall.Game("empty", seats=2)).reset(),
            "legal moves of Empty are not known",
        ),
        (lambda: pettingzoo_env(ticking()).reset(), "runs on ticks"),
        (lambda: pettingzoo_env(tictactoe).step(0), r"reset\(\) first"),
        (lambda: play(pettingzoo_env(tictactoe), [9]), "from 0 to 8, not 9"),
    ],
)
def test_a_mistake_is_named(use, message):
    with pytest.raises((TypeError, ValueError, RuntimeError), match=message):
        use()
