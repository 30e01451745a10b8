"""A game with a translator, as in the docs."""

from playhall import Action, Command, Context, Game, State, Translator

game = Game("tally", seats=(1, 4), late_join=True)


class Tally(State):
    total: int = 0


class Secret(State):
    last: int = 0


class Add(Command):
    amount: int


class Added(Action):
    amount: int


tally = game.common(Tally)
secret = game.server(Secret)


@tally.reducer
def add_up(state, action: Added):
    return Tally(state.total + action.amount)


@game.command
def add(room: Context, command: Add):
    yield Added(command.amount)


@game.translator("/ws/tally/{room}")
class Plain(Translator):
    def opened(self):
        self.link.join()

    def received(self, text):
        self.link.command(Add(self.link[secret].last if text == "peek" else len(text)))

    def updated(self, actions):
        self.link.send({"total": self.link[tally].total, "heard": [repr(action) for action in actions]})


@game.translator("/ws/silent/{room}")
class Silent(Translator):
    def ended(self, reason):
        self.link.send(reason.code)
