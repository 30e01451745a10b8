from game import Dealt, Drew, Played, Stocked, game

from playhall import Room, replace
from playhall.testing import Checks

checks = Checks(game)


def shuffled(room: Room, action: Stocked) -> Stocked:
    return replace(action, cards=tuple(room.random.sample(action.cards, len(action.cards))))


checks.secret(Dealt, "cards", until=Played)
checks.secret(Drew, "card", until=Played)
checks.secret(Stocked, "cards", until=Drew, vary=shuffled)
