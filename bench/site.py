"""A FastAPI site with Playhall mounted in it, on uvicorn: `python -m bench.site PORT DATA GAME...`."""

import sys

import uvicorn
from fastapi import FastAPI

from playhall.asgi import Playhall

if __name__ == "__main__":
    port, data, *sources = sys.argv[1:]
    games = Playhall(sources, data=data, commands_per_second=1_000_000)
    site = FastAPI(lifespan=games.lifespan)
    site.mount("/", games)
    uvicorn.run(site, port=int(port), log_level="warning", ws_per_message_deflate=False)
