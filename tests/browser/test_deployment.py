"""The files in deploy/ and a site that signs tokens, together: nginx with TLS, a prefix and no guests."""

import json
import os
import re
import socket
import ssl
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import CONNECTION_ERRORS, ROOT, UNHURRIED, assert_accessible, heading, screenshot
from tests.browser.test_tictactoe import expect_board, play
from tests.server.test_identity import account
from tests.support.programs import find_program
from tests.support.server import Server, eventually
from tests.support.services import free_port

SECRET = {"PLAYHALL_ACCOUNT_SECRET": "a secret that only these tests use"}


@contextmanager
def running(command, port, **options):
    def is_listening():
        assert process.poll() is None, f"{command[0]} exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, **options) as process:
        try:
            eventually(is_listening, 60)
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def site_port():
    return free_port()


@pytest.fixture(scope="module")
def server(tmp_path_factory, site_port):
    unit = (ROOT / "deploy/playhall.service").read_text()
    variables = dict(re.findall(r"^Environment=(\w+)=(.*)$", unit, re.MULTILINE)) | SECRET
    variables["PLAYHALL_SIGN_IN_URL"] = f"http://127.0.0.1:{site_port}/go/{{page}}"
    with Server(
        tmp_path_factory.mktemp("deployed"), "tictactoe", *UNHURRIED, "--no-guests", env=variables
    ) as deployed:
        yield deployed


@pytest.fixture(scope="module")
def nginx(server):
    """Its port. Only the ports and the certificate's folder differ from deploy/nginx.conf."""
    folder, port = server.data.parent, free_port()
    request = """req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test
        -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"""
    subprocess.run([find_program("openssl"), *request.split()], cwd=folder, check=True, capture_output=True)
    site = re.sub(r"listen \[::\].*", "", (ROOT / "deploy/nginx.conf").read_text())
    for shipped, here in (
        ("127.0.0.1:8000", f"127.0.0.1:{server.port}"),
        ("listen 80", f"listen 127.0.0.1:{free_port()}"),
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("/etc/letsencrypt/live/example.com", str(folder)),
    ):
        assert shipped in site
        site = site.replace(shipped, here)
    paths = "".join(
        f"{kind}_temp_path temp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log access.log; {paths}\n{site} }}")
    with running([find_program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port):
        yield port


@pytest.fixture(scope="module")
def site(nginx, site_port):
    port = site_port
    variables = {"SITE_PASSWORD": "open sesame", "SITE_PLAYHALL_URL": f"https://127.0.0.1:{nginx}/games/"}
    command = [sys.executable, "-m", "uvicorn", "tests.browser.token_site:app", f"--port={port}"]
    with running(command, port, cwd=ROOT, env=os.environ | SECRET | variables):
        yield f"http://127.0.0.1:{port}"


def logging_in_as(name):
    return {"ignore_https_errors": True, "http_credentials": {"username": name, "password": "open sesame"}}


def test_accounts_play_under_their_names_through_nginx_and_a_deploy(server, nginx, site, player):
    player.allow_errors(f"{CONNECTION_ERRORS}|status of 404")  # The site has no icon.
    player.allow_errors("status of 502")  # nginx answers for the server while that is down.
    red, blue = (player(site, **logging_in_as(name)) for name in ("red", "blue"))
    red.get_by_role("link", name="the club's table").click()
    expect(heading(red, "Waiting for one more player")).to_be_visible()
    blue.get_by_role("link", name="the club's table").click()
    play(red, blue, [4, 0])
    expect_board(red, "o.. .x. ...")
    assert red.url == f"https://127.0.0.1:{nginx}/games/play/tictactoe/club"
    expect(red.get_by_role("main").get_by_text("Blue Jay").first).to_be_visible()
    screenshot(red, "accounts")

    assert server.stop() == 0
    server.start()
    play(red, blue, [8])
    expect_board(blue, "o.. .x. ..x")
    assert "eyJ" not in server.output + (server.data.parent / "access.log").read_text()


def test_an_invited_visitor_signs_in_and_comes_back_to_the_room(nginx, site, player):
    lobby = f"https://127.0.0.1:{nginx}/games/"
    visitor = player(lobby, phone=True, **logging_in_as("blue"))
    expect(visitor.get_by_role("link", name="Sign in")).to_have_attribute("href", f"{site}/go/")
    screenshot(visitor, "guests-off-lobby")
    visitor.goto(f"{lobby}play/tictactoe/invited")
    expect(visitor.get_by_role("link", name="Sign in")).to_be_visible()
    assert_accessible(visitor)
    screenshot(visitor, "guests-off")
    visitor.get_by_role("link", name="Sign in").click()
    expect(heading(visitor, "Waiting for one more player")).to_be_visible()
    assert visitor.url == f"{lobby}play/tictactoe/invited"


def status_through(nginx, server, *request):
    trust = ssl.create_default_context(cafile=server.data.parent / "fullchain.pem")
    return status(HTTPSConnection("127.0.0.1", nginx, context=trust), *request)


def status(connection, *request):
    with closing(connection):
        connection.request(*request)
        return connection.getresponse().status


def test_nginx_adds_the_final_slash_and_nothing_private_is_behind_it(server, nginx):
    paths = ("/games", "/games/", "/games/healthz", "/games/metrics", "/games/admin.json")
    assert [status_through(nginx, server, "GET", path) for path in paths] == [301, 200, 200, 404, 404]


def test_a_client_cannot_choose_the_address_that_nginx_forwards(server, nginx):
    server.run("rooms", "ban", "192.0.2.9")
    request = json.dumps({"token": account(*SECRET.values())}), {"X-Forwarded-For": "192.0.2.9"}
    assert status(HTTPConnection("127.0.0.1", server.port), "POST", "/v1/rooms/tictactoe", *request) == 403
    assert status_through(nginx, server, "POST", "/games/v1/rooms/tictactoe", *request) == 201
