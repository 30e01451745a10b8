"""The text that pages take from a game's declarations, which no author has to mark."""

from collections.abc import Iterator

from playhall.core.declare.game import Game


def declared_text(game: Game) -> Iterator[str]:
    yield from (game.title, game.summary, *game.presets)
    for board in game.result_rules.boards.values():
        yield from (board.title, *board.columns)
    yield from (f"{level[:1].upper()}{level[1:]} bot" for level in game.rules.bots)
    listed = game.rules.slices.get("poll_options")
    for option in listed.kind().options if listed else ():
        if option.slice:
            yield option.name.replace("_", " ")
        if not option.phrase:
            yield option.help
        for parameter in option.parameters:
            yield from (choice for choice in parameter.choices if not choice.isdigit())
            if len(option.parameters) > 1:
                yield parameter.name
