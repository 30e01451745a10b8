import secrets
from types import SimpleNamespace

from playhall.client import Client

example("jwt.encode")
secret = secrets.token_hex(32)
server = fixture("start_server")("tictactoe", "--account-secret", secret)
token = link_to_games(SimpleNamespace(id=1001, name="Red Fox"), secret).partition("#token=")[2]
async with Client(server.url, token=token) as client:
    room = await client.join("tictactoe", "den")
    assert room.state["members"]["people"][room.you]["name"] == "Red Fox"
