"""A site in a process of its own, which sends its signed-in people to Playhall with a token."""

import hmac
import os
import time
from dataclasses import dataclass
from html import escape
from typing import Annotated
from urllib.parse import quote

import jwt
from fastapi import Depends, FastAPI, HTTPException
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.security import HTTPBasic, HTTPBasicCredentials

SECRET = os.environ["PLAYHALL_ACCOUNT_SECRET"].strip()
PASSWORD = os.environ["SITE_PASSWORD"]
PLAYHALL = os.environ.get("SITE_PLAYHALL_URL", "http://127.0.0.1:8000").rstrip("/")
SIGN_IN_SECONDS = 12 * 3600


@dataclass(frozen=True)
class Account:
    id: str
    name: str


ACCOUNTS = {"red": Account("1001", "Red Fox"), "blue": Account("1002", "Blue Jay")}

app = FastAPI(openapi_url=None)


def signed_in(login: Annotated[HTTPBasicCredentials, Depends(HTTPBasic())]) -> Account:
    account = ACCOUNTS.get(login.username.strip().lower())
    if account is None or not hmac.compare_digest(login.password.encode(), PASSWORD.encode()):
        raise HTTPException(401, "Wrong name or password.", {"WWW-Authenticate": "Basic"})
    return account


def playhall_token(account: Account) -> str:
    expires = int(time.time()) + SIGN_IN_SECONDS
    claims = {"sub": account.id, "name": account.name, "aud": "playhall", "exp": expires}
    return jwt.encode(claims, SECRET, "HS256")


@app.get("/", response_class=HTMLResponse)
def home(account: Annotated[Account, Depends(signed_in)]) -> str:
    return f"""<!doctype html><html lang="en"><title>The club</title>
        <h1>Hello, {escape(account.name)}</h1>
        <p><a href="/go/">All games</a> or <a href="/go/play/tictactoe/club">the club's table</a></p>"""


@app.get("/go/{page:path}")
def go(page: str, account: Annotated[Account, Depends(signed_in)]) -> RedirectResponse:
    # A browser never sends the fragment to a server, so the token is in no access log.
    address = f"{PLAYHALL}/{quote(page)}#token={playhall_token(account)}"
    return RedirectResponse(address, 303, {"Cache-Control": "no-store"})
