import shutil
from pathlib import Path
from types import SimpleNamespace

Path("my_game").mkdir()
shutil.copy(ROOT / "tests/docs/games/noughts.py", "my_game/game.py")
example("FastAPI(")
async with games.lifespan():
    await example("create_room")
    await example("games.results")
assert link.startswith("/games/play/tictactoe/") and not top.entries

import django.conf

django.conf.settings.configure(
    SECRET_KEY="only for this test",
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes"],
    SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
    LOGGING_CONFIG=None,
    TIME_ZONE=None,
)
example("get_asgi_application()")
assert signed_in(SimpleNamespace(cookies={})) is None
