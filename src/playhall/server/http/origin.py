"""The origin under which browsers reach Playhall, which a proxy may know by another name."""

from starlette.requests import HTTPConnection


def own_hosts(request: HTTPConnection) -> list[str]:
    """The host that the browser asked for comes first."""
    return [host for name in ("X-Forwarded-Host", "Host") if (host := _outermost(request, name))]


def own_origin(request: HTTPConnection) -> str:
    secure = "https" in (request.scope["scheme"], _outermost(request, "X-Forwarded-Proto"))
    return f"{'https' if secure else 'http'}://{next(iter(own_hosts(request)), '')}"


def _outermost(request: HTTPConnection, header: str) -> str:
    """In a chain of proxies, each adds its value after a comma."""
    return request.headers.get(header, "").partition(",")[0].strip().lower()
