"""Who a request comes from: the person whom the site around Playhall has signed in, or a token's holder."""

import logging
from functools import cache

from starlette.requests import HTTPConnection

from playhall.hall.identity import Visitor
from playhall.server.http.context import context_of
from playhall.server.http.origin import own_hosts

log = logging.getLogger("playhall")

# What such a person's client is given in place of a token. A real one would outlast their signing out.
SIGNED_IN = "signed-in"


def bearer(request: HTTPConnection) -> str | None:
    """Tokens travel in a header, which no access log records."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" and token.isascii() else None


async def visitor_of(
    request: HTTPConnection, token: str | None = None, name: str | None = None, color: str | None = None
) -> Visitor:
    """Without `token`, the bearer's is used. Raises `Refused`."""
    identity, token = context_of(request).hall.identity, token or bearer(request)
    if vouched := await site_token(request):
        return identity.identify(vouched, name, color)._replace(token=token or SIGNED_IN)
    return identity.identify(None if token == SIGNED_IN else token, name, color)


async def site_token(request: HTTPConnection) -> str | None:
    """A token for whoever the site has signed in. It must not leave the server."""
    context = context_of(request)
    if context.find_account is None or not _is_from_own_page(request):
        return None
    account = await context.find_account(request)
    return None if account is None else context.hall.identity.vouch_for(account)


def _is_from_own_page(request: HTTPConnection) -> bool:
    """A browser sends the site's cookies with a socket or a form that any other site's page opens."""
    origin = request.headers.get("Origin")
    if origin is None or origin.partition("://")[2].lower() in own_hosts(request):
        return True
    if "Cookie" in request.headers:
        _warn_of_other_origins()
    return False


@cache
def _warn_of_other_origins() -> None:
    log.warning(
        "A request's Origin was not its Host, so the site's sign-in did not count for it. "
        "If it came from the site's own page, have the proxy pass the Host header on, with its port."
    )
