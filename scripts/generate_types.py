"""Write the TypeScript types and schemas that the web code takes from the Python declarations."""

import json
from pathlib import Path

from playhall import Game
from playhall.loading import load_game
from playhall.protocol.schema import game_schema, protocol_schema
from playhall.protocol.typescript import typescript
from playhall.social import Chat, Polls, Scores

ROOT = Path(__file__).parent.parent


def generated_files() -> dict[Path, str]:
    protocol = protocol_schema()
    social = Game("social", seats=1)
    Polls(Chat(social, team=lambda room, player: None), Scores(social))
    files = {
        ROOT / "web/client/generated/protocol.schema.json": json.dumps(protocol, indent=2) + "\n",
        ROOT / "web/client/generated/protocol.ts": typescript(protocol),
        ROOT / "web/social/generated/types.ts": typescript(game_schema(social)),
    }
    for view in sorted(ROOT.glob("src/playhall/games/*/view")):
        game = load_game(f"playhall.games.{view.parent.name}")
        files[view / "types.ts"] = typescript(game_schema(game))
    return files


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
