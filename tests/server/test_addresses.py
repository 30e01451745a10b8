"""Which address a request counts under."""

import pytest
from starlette.requests import Request

from playhall.hall.admission import LOOPBACK
from playhall.server.http.addresses import UNKNOWN, Addresses


@pytest.mark.parametrize(
    ("peer", "forwarded", "expected"),
    [
        ("192.0.2.1", [], "192.0.2.1"),
        ("192.0.2.1", ["198.51.100.7"], "192.0.2.1"),
        ("192.0.2.1", ["127.0.0.1"], "192.0.2.1"),
        ("10.0.0.1", ["198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["127.0.0.1, 198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["192.0.2.9", " 198.51.100.7 ,10.0.0.2"], "198.51.100.7"),
        ("10.0.0.1", ["198.51.100.7:5000"], "198.51.100.7"),
        ("10.0.0.1", ["[2001:DB8::1]:5000"], "2001:db8::/64"),
        ("10.0.0.1", ["192.0.2.9, nonsense"], UNKNOWN),
        ("10.0.0.1", [], "10.0.0.1"),
        ("::ffff:10.0.0.1", ["::ffff:198.51.100.7"], "198.51.100.7"),
        ("2001:db8:0:1:aaaa::1", [], "2001:db8:0:1::/64"),
        ("::1", ["198.51.100.7"], LOOPBACK),
    ],
)
def test_only_named_proxies_are_believed(peer, forwarded, expected):
    headers = [(b"x-forwarded-for", value.encode()) for value in forwarded]
    request = Request({"type": "http", "headers": headers, "client": (peer, 5000)})
    assert Addresses(["10.0.0.0/24"]).of(request) == expected
