"""A FastAPI site with accounts of its own, and Playhall inside it at /games.

docs/hosts/mounting.md says how to run it.
"""

import hmac
import os
from html import escape
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.requests import HTTPConnection
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.security import HTTPBasic, HTTPBasicCredentials
from starlette.middleware.sessions import SessionMiddleware

from playhall.asgi import Account, Playhall

PASSWORD = os.environ["SITE_PASSWORD"]
ACCOUNTS = {"red": Account(1001, "Red Fox"), "blue": Account(1002, "Blue Jay")}


async def signed_in(request: HTTPConnection) -> Account | None:
    return ACCOUNTS.get(request.session.get("login"))


games = Playhall(
    ["tictactoe"],
    data="data",
    user=signed_in,
    guests=False,
    sign_in_url="/sign-in/{page}",
    site_name="The club",
    accent_color="#0a66c2",
    banner_color="#12355b",
)
app = FastAPI(lifespan=games.lifespan, openapi_url=None)
app.add_middleware(SessionMiddleware, secret_key=os.environ["SITE_SECRET"])
app.mount("/games", games)


@app.get("/sign-in/{page:path}")
def sign_in(page: str, request: Request, given: Annotated[HTTPBasicCredentials, Depends(HTTPBasic())]):
    """Your site's own sign-in goes here."""
    login = given.username.strip().lower()
    if login not in ACCOUNTS or not hmac.compare_digest(given.password.encode(), PASSWORD.encode()):
        raise HTTPException(401, "Wrong name or password.", {"WWW-Authenticate": "Basic"})
    request.session["login"] = login
    return RedirectResponse(f"/games/{quote(page)}", 303)


@app.post("/sign-out")
def sign_out(request: Request):
    request.session.clear()
    return RedirectResponse("/", 303)


@app.post("/match")
async def match(account: Annotated[Account | None, Depends(signed_in)]):
    if account is None:
        raise HTTPException(403, "Sign in first.")
    room = await games.create_room("tictactoe", ACCOUNTS.values(), settings={"turn_seconds": 120})
    return RedirectResponse(f"/games/play/tictactoe/{room}", 303)


@app.get("/", response_class=HTMLResponse)
def home(account: Annotated[Account | None, Depends(signed_in)]):
    page = '<!doctype html><html lang="en"><title>The club</title>'
    if account is None:
        return f'{page}<h1>The club</h1><a href="/sign-in/">Sign in</a>'
    return f"""{page}<h1>Hello, {escape(account.name)}</h1>
        <p><a href="/games/">Play</a></p>
        <form method="post" action="/match"><button>Start the club's match</button></form>
        <form method="post" action="/sign-out"><button>Sign out</button></form>"""
