"""Results, profiles, ratings, leaderboards and hooks, as an author tests them."""

from random import Random

import pytest

import playhall
from playhall import Command, Context, DeclarationError, Finished, Result, Start, State, YourTurn
from playhall.games.tictactoe import game as tictactoe
from playhall.games.tictactoe.rules import Place
from playhall.results.hooks import with_typed_details
from playhall.testing import GameFault, TestHall, TestRoom
from tests.results.contest import Career, Pass, Score, Scores, careers, game, table, today

DAY = 86_400


def started(hall, *names, matched=True, **options):
    room = hall.room(matched=names if matched else (), **options)
    for player in [room.join(name) for name in names]:
        if not matched:
            player.send(Start())
    return room


def play(hall, points, **options):
    room = started(hall, *points, **options)
    room.players[next(iter(points))].send(Score(points, last=True))
    return hall.results[-1]


def places(result):
    return {player: each.place for player, each in result.players.items()}


def ranking(board):
    return [(entry.rank, entry.name, entry.value) for entry in board.entries]


def test_a_result_has_places_typed_details_and_a_replay():
    result = play(TestHall(game), {"ann": 1, "bob": 5, "cat": 5})
    assert places(result) == {"bob": 1, "cat": 1, "ann": 3}
    assert result.details == Scores({"ann": 1, "bob": 5, "cat": 5})
    assert (result.room, result.replay, result.day) == (
        "room-1",
        "/replay/contest/room-1/game/1",
        "2029-01-01",
    )


def test_only_matched_games_are_rated_and_each_queue_by_itself():
    hall = TestHall(game)
    assert not play(hall, {"ann": 1, "bob": 0}, matched=False).rated
    assert hall.rating("ann") is None
    won = play(hall, {"ann": 1, "bob": 0}, queue="Blitz").players["ann"]
    assert won.rating == hall.rating("ann", "Blitz") == 1500 + won.change > 1500 > hall.rating("bob", "Blitz")
    assert hall.rating("ann") is None
    assert [entry.name for entry in hall.leaderboard("rating", queue="Blitz").entries] == ["ann", "bob"]
    assert hall.leaderboard("rating").entries == []


def test_ratings_agree_with_openskill_for_teams_and_three_sides():
    from openskill.models import PlackettLuce

    hall, model = TestHall(game), PlackettLuce()
    room = started(hall, *"abcdef")
    room.players["a"].send(
        Score({"c": 9, "a": 5, "e": 1}, teams=(("a", "b"), ("c", "d"), ("e", "f")), last=True)
    )
    assert places(hall.results[0]) == {"c": 1, "d": 1, "a": 2, "b": 2, "e": 3, "f": 3}
    rated = model.rate([[model.rating(), model.rating()] for _ in range(3)], ranks=[2, 1, 3])
    expected = [round(1500 + (each.mu - 25) * 40) for team in rated for each in team]
    assert [hall.rating(player) for player in "abcdef"] == expected


def test_a_leaver_comes_last_even_if_their_team_wins():
    hall = TestHall(game)
    room = started(hall, *"abcde")
    room.players["a"].leave()
    room.players["b"].disconnect()
    room.advance(61)
    room.restart()
    room.players["c"].send(Score({"a": 9, "c": 9, "d": 1}, teams=(("a", "c"), ("b", "d", "e")), last=True))
    assert places(hall.results[0]) == {"c": 1, "d": 2, "e": 2, "b": 3, "a": 4}
    assert hall.rating("a") < 1500 < hall.rating("c")


def test_tictactoe_rates_a_win_a_forfeit_and_no_game_that_never_began():
    hall = TestHall(tictactoe)
    room = started(hall, "ann", "bob")
    assert hall.waiting_for("ann") == [room] and hall.waiting_for("bob") == []
    for name, cell in zip(["ann", "bob"] * 3, (0, 3, 1, 4, 2), strict=False):
        room.players[name].send(Place(cell))
    assert room.players["bob"].heard[-1] == {"name": "Finished", "args": {"winners": ["ann"]}}
    started(hall, "ann", "cat").players["ann"].leave()
    assert [places(result) for result in hall.results] == [{"ann": 1, "bob": 2}, {"cat": 1, "ann": 2}]
    hall.room(matched=["ann", "dan"]).join("ann")
    hall.advance(600)
    assert len(hall.results) == 2
    assert [entry.name for entry in hall.leaderboard("rating").entries] == ["cat", "ann", "bob"]


def test_a_profile_follows_results_and_handlers_can_read_it_from_the_start():
    hall = TestHall(game)
    play(hall, {"ann": 1, "bob": 0})
    hall.advance(DAY)
    room = started(hall, "ann", "cat")
    assert room[table].veterans == ("ann",)
    room.players["ann"].send(Score({"ann": 1}))
    assert hall.profile("ann") == careers.of(room, "ann") == Career(2, 2, "2029-01-02")
    assert careers.rating(room, "ann") == hall.rating("ann")
    assert hall.profile("cat") == Career()
    room.verify_replay()
    assert all(
        b"last_day" not in each.received and b'"seconds"' not in each.received
        for each in room.players.values()
    )


def test_a_daily_board_ranks_by_two_numbers_and_keeps_earlier_days():
    hall = TestHall(game)
    room = started(hall, *"abcd")
    for name, moves, seconds in (
        ("a", 9, 5),
        ("b", 7, 80.5),
        ("c", 7, 30),
        ("d", 7, 30),
        ("a", 8, 99),
        ("c", 9, 1),
    ):
        room.players[name].send(Score({name: moves}, seconds))
    hall.advance(DAY / 2)
    room.players["b"].send(Score({"b": 3}, 1))
    earlier = hall.leaderboard("daily", day="2029-01-01", you="b")
    assert ranking(earlier) == [(1, "c", (7, 30)), (1, "d", (7, 30)), (3, "b", (7, 80.5)), (4, "a", (8, 99))]
    assert [(count.value, count.players) for count in earlier.counts] == [(7, 3), (8, 1)]
    assert (earlier.you.rank, earlier.players) == (3, 4)
    assert ranking(hall.leaderboard("daily")) == [(1, "b", (3, 1))]


def test_a_week_begins_on_monday_and_a_player_is_ranked_after_enough_games():
    hall = TestHall(game, day="2029-01-06")
    play(hall, {"ann": 1, "bob": 0})
    hall.advance(DAY)
    play(hall, {"ann": 1, "cat": 0})
    board = hall.leaderboard("weekly", you="bob")
    assert (board.period, ranking(board), board.you.rank, board.you.games) == (
        "2029-01-01",
        [(1, "ann", 2)],
        None,
        1,
    )
    hall.advance(DAY)
    assert hall.leaderboard("weekly").entries == []


def test_ranks_agree_with_counting_for_any_totals():
    hall, random, totals = TestHall(game), Random(1), {}
    for _ in range(60):
        points = {f"p{n}": random.choice((-300, -1, 0, 0.5, 2, 70_000)) for n in random.sample(range(25), 3)}
        play(hall, points, careful=False)
        totals |= {player: totals.get(player, 0) + own for player, own in points.items()}
    expected = {
        player: (1 + sum(other > own for other in totals.values()), own) for player, own in totals.items()
    }
    assert {entry.name: (entry.rank, entry.value) for entry in hall.leaderboard("total").entries} == expected
    assert all(hall.leaderboard("total", you=player).you.rank == expected[player][0] for player in totals)


def test_every_room_gets_the_days_seed_and_no_player_does():
    hall = TestHall(game)
    first = started(hall, "ann", "bob")
    monday = first[today]
    assert (monday.room, monday.day, monday.ends_at) == ("room-1", "2029-01-01", DAY / 2)
    assert hall.room()[today].seed == monday.seed != TestHall(game, seed=1).room()[today].seed
    hall.advance(DAY / 2)
    tuesday = first[today]
    assert (tuesday.day, tuesday.seed_of("2029-01-01")) == ("2029-01-02", monday.seed)
    assert tuesday.seed != monday.seed
    with pytest.raises(ValueError):
        monday.seed_of("2029-01-02")
    assert all(day.seed.encode() not in first.players["ann"].received for day in (monday, tuesday))


def test_a_hook_gets_each_turn_and_result_until_it_returns(monkeypatch, tmp_path):
    monkeypatch.setenv("CONTEST_HOOK_FILE", str(tmp_path / "up" / "hook"))
    hall = TestHall(game)
    room = started(hall, "ann", "bob")
    room.players["bob"].disconnect()
    room.players["ann"].send(Pass())
    room.players["ann"].send(Score({"ann": 1, "bob": 0}, last=True))
    with pytest.raises(FileNotFoundError):
        hall.run_hooks()
    (tmp_path / "up").mkdir()
    first, second, result = hall.run_hooks()
    assert [(each.player, each.online, each.link) for each in (first, second)] == [
        ("ann", True, "/play/contest/room-1"),
        ("bob", False, "/play/contest/room-1"),
    ]
    assert result.rated and len({first.id, second.id, result.id}) == 3
    assert hall.run_hooks() == []


def test_a_fork_of_a_test_room_counts_by_itself():
    hall = TestHall(game)
    fork = started(hall, "ann", "bob").fork()
    fork.players["ann"].send(Score({"ann": 1}))
    assert careers.of(fork, "ann").results == 1 and hall.results == []


class End(Command):
    pass


def ending_with(ending, **options):
    small = playhall.Game("small", seats=1, **options)

    @small.command
    def end(room: Context, command: End):
        yield ending

    return small


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        (Finished(places={"ann": 0}), "count from 1"),
        (Finished(places={"Ann": 1}), "go by players' ids"),
        (Finished(teams=(("ann",), ("ann",))), "two teams"),
        (Finished(details=Career()), "are not a Scores"),
    ],
)
def test_a_wrong_ending_changes_nothing_and_names_the_slip(ending, message):
    small = ending_with(ending)
    small.results(Scores)
    with pytest.raises(GameFault, match=message):
        TestRoom(small).join("ann").send(End())


@pytest.mark.parametrize("score", ["9", float("nan"), 1e13, (), (1, 2, 3, 4)])
def test_a_score_that_cannot_be_ranked_is_a_fault(score):
    small = ending_with(Finished())
    small.results().leaderboard("best", best=lambda result, player: score)
    with pytest.raises(GameFault, match="A score is None, a number"):
        TestRoom(small).join("ann").send(End())


def test_an_impure_profile_reducer_is_a_fault():
    small, calls = ending_with(Finished()), []

    @small.results().profiles(Career).reducer
    def count(career, result, player):
        calls.append(player)
        return Career(len(calls))

    with pytest.raises(GameFault, match="different results for the same input"):
        TestRoom(small).join("ann").send(End())


def test_profiles_and_details_are_brought_forward_from_earlier_versions():
    from playhall.core.results.records import NewerProfile, StoredProfile

    class Wins(State):
        wins: int = 0

    small = ending_with(Finished(), version=2)
    profiles = small.results(Wins).profiles(Wins, version=2)
    profiles.upcast(version=1)(lambda old: {"wins": old["won"]})
    small.upcast("Wins", version=1)(lambda old: {"wins": old["victories"]})
    assert profiles.read(StoredProfile(1, '{"won":3}')) == Wins(3)
    assert with_typed_details(small, Result("small", "a", {}, {"victories": 2}, 0, "")).details == Wins(2)
    with pytest.raises(NewerProfile):
        profiles.read(StoredProfile(3, "{}"))


def test_wrong_declarations_name_the_remedy():
    small = playhall.Game("small", seats=1)

    def plain(event: YourTurn): ...
    async def untyped(event): ...

    for declare, message in (
        (lambda: small.hook(plain), "async def"),
        (lambda: small.hook(untyped), "Annotate"),
        (lambda: small.results().leaderboard("top"), "one of best="),
        (lambda: small.results().leaderboard("top", rating=True, period="month"), "`period` is"),
        (lambda: small.results().leaderboard("top", rating=True, columns="Moves"), "`columns` is like"),
        (lambda: small.results().leaderboard("top", rating=True, preset="Blitz"), "Declare the preset"),
        (lambda: small.results(dict), "subclass of State"),
    ):
        with pytest.raises(DeclarationError, match=message):
            declare()


async def test_hooks_run_in_an_async_test_too(monkeypatch, tmp_path):
    monkeypatch.setenv("CONTEST_HOOK_FILE", str(tmp_path / "up" / "hook"))
    hall = TestHall(game)
    started(hall, "ann", "bob")
    with pytest.raises(FileNotFoundError):
        hall.run_hooks()
    (tmp_path / "up").mkdir()
    assert [turn.player for turn in hall.run_hooks()] == ["ann"]
