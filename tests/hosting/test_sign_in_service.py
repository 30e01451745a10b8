"""Tokens as hosted sign-in services issue them, from a JWKS address on loopback."""

import asyncio
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from playhall import Refused
from playhall.client import Client
from playhall.hall import account_keys
from playhall.hall.identity import Identity, account_player
from playhall.settings import BadSetting, Settings
from tests.server.test_identity import KEY, account, identity
from tests.support import ledger

ISSUER = "https://sign-in.example/"
KEYS = {
    "rsa": ("RS256", rsa.generate_private_key(65537, 2048)),
    **{name: ("ES256", ec.generate_private_key(ec.SECP256R1())) for name in ("ec", "later")},
}


def token(signer="rsa", kid=None, **changes):
    claims = {
        "iss": ISSUER,
        "aud": ["api", "games"],
        "sub": "auth|7",
        "name": "Ada",
        "exp": time.time() + 600,
    }
    claims = {name: value for name, value in (claims | changes).items() if value is not None}
    return jwt.encode(claims, KEYS[signer][1], KEYS[signer][0], {"kid": kid or signer})


class Service(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Keys)
        self.published = ["rsa", "ec"]
        self.url = f"http://127.0.0.1:{self.server_port}/.well-known/jwks.json"


class Keys(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.published is None:
            return self.send_error(503)
        keys = [
            jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | {"kid": name}
            for name, (algorithm, key) in KEYS.items()
            if name in self.server.published
        ]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"keys": keys}).encode())


@pytest.fixture
def service():
    with Service() as service:
        threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
        yield service
        service.shutdown()


@pytest.fixture
async def identify(service, monkeypatch):
    """Gives the profile or the refusal's code, trying again as a client does."""
    monkeypatch.setattr(account_keys, "REST_SECONDS", 0.01)
    settings = Settings(account_jwks_url=service.url, account_issuer=ISSUER, account_audience="games")
    ours = Identity(KEY, Random(0), settings)
    fetching = asyncio.create_task(ours.keep_keys())

    async def identify(token, tries=3000):
        for _ in range(tries):
            try:
                return ours.identify(token, "Typed").profile
            except Refused as refusal:
                if refusal.code != "restarting":
                    return refusal.code
            await asyncio.sleep(0.01)
        return "restarting"

    yield identify
    fetching.cancel()


async def test_both_kinds_of_key_sign_people_in_on_a_real_server(service, start_server):
    flags = f"--account-jwks-url={service.url}", f"--account-issuer={ISSUER}", "--account-audience=games"
    server = start_server(ledger.__file__, "--no-guests", *flags)
    for signer in ("rsa", "ec"):
        async with Client(server.url, token=token(signer, nbf=time.time() + 3)) as client:
            room = await client.join("ledger", "den")
            member = room.state["members"]["people"][account_player("auth|7")]
            assert (member["name"], member["account"]) == ("Ada", True)


async def test_a_token_needs_the_right_key_issuer_audience_and_time(identify):
    for bad in (
        token(iss="https://other.example/"),
        token(iss=None),
        token(aud="api"),
        token(aud=None),
        token(exp=None),
        token(nbf=time.time() + 3600),
        token("later", kid="ec"),
        token("ec", kid="rsa"),
        token("later"),
        jwt.encode({"sub": "auth|7"}, "s" * 32, "HS256", {"kid": "rsa"}),
        "not a token",
    ):
        assert await identify(bad) == "bad_token"
    assert await identify(token(exp=time.time() - 1)) == "expired_token"
    assert not (await identify(jwt.encode({"sub": "guest"}, KEY))).account


async def test_a_token_without_a_name_gets_the_next_best(identify):
    assert (await identify(token(name=None, preferred_username="ada7"))).name == "ada7"
    assert (await identify(token(name=None, email="ada@example.com"))).name == "Typed"


async def test_keys_rotate_and_outlast_an_outage_of_the_service(identify, service):
    assert (await identify(token())).account
    service.published = None
    assert await identify(token("later"), tries=20) == "restarting"
    assert (await identify(token())).account
    service.published = ["later"]
    assert (await identify(token("later"))).account
    assert await identify(token()) == "bad_token"


def test_a_sites_token_may_begin_a_few_seconds_from_now():
    assert identity().identify(account(nbf=time.time() + 3)).profile.account


def test_settings_that_could_not_work_are_refused_at_the_start():
    pem = KEYS["rsa"][1].public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()
    for given, remedy in (
        ({"account_secret": pem}, "--account-jwks-url"),
        ({"account_jwks_url": "https://sign-in.example/keys"}, "--account-issuer"),
        ({"account_jwks_url": "http://sign-in.example/keys", "account_issuer": ISSUER}, "https://"),
    ):
        with pytest.raises(BadSetting, match=remedy):
            Settings(**given)
