"""Write the TypeScript types and schemas that the web code takes from the Python declarations."""

import json
from os.path import relpath
from pathlib import Path

from playhall import Game
from playhall.loading import load_game
from playhall.protocol.schema import game_schema, protocol_schema
from playhall.protocol.typescript import Shared, typescript
from playhall.social import Chat, Polls, Scores, TurnClock

ROOT = Path(__file__).parent.parent


def generated_files() -> dict[Path, str]:
    protocol = protocol_schema()
    social = Game("social", seats=1)
    Polls(Chat(social, team=lambda room, player: None), Scores(social))
    TurnClock(social, turn=lambda room: None, deadline=lambda room: None, timeout=lambda room: iter(()))
    common = {
        "EveryGame": (ROOT / "web/client/generated/protocol.ts", protocol),
        "SocialGame": (ROOT / "web/social/generated/types.ts", game_schema(social)),
    }
    views = sorted(ROOT.glob("src/playhall/games/*/view"))
    games = [
        (view / "types.ts", game_schema(load_game(f"playhall.games.{view.parent.name}"))) for view in views
    ]
    files = {ROOT / "web/client/generated/protocol.schema.json": json.dumps(protocol, indent=2) + "\n"}
    for path, schema in [*common.values(), *games]:
        shared = [
            Shared(alias, Path(relpath(home.with_suffix(""), path.parent)).as_posix(), theirs)
            for alias, (home, theirs) in common.items()
            if home in files
        ]
        files[path] = typescript(schema, shared)
    return files


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
