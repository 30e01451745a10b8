from playhall import Game, Room, State

game = Game("forgetful", seats=1)


class Dot(State):
    x: int = 0


dot = game.common(Dot, transient=True)


@game.tick
def tick(room: Room) -> None:
    dot.set(Dot(1))
