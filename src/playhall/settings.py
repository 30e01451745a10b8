"""Everything that a host can set. Each field is a flag of `playhall serve` and a PLAYHALL_* variable."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import InitVar, dataclass, field, fields
from difflib import get_close_matches
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec

from playhall.core.declare.declarations import Refused
from playhall.core.declare.game import Game
from playhall.languages.folders import PSEUDO, catalogues_in, language_tag

T = TypeVar("T")

SECRET_BYTES_MIN = 32
TOKEN_LENGTH_MIN = 16
LOGO_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif")
_DATABASE_SCHEMES = ("postgresql", "postgres")
_BUS_SCHEMES = ("redis", "rediss", "unix")


class BadSetting(ValueError):
    """The message is fit for the host."""


class LogFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


class Durability(StrEnum):
    POWER = "power"
    PROCESS = "process"


def setting(default: T, help: str, panel: str = "Server", **option: Any) -> T:
    """A field with its help text, and any further arguments for `typer.Option`."""
    metadata = {"help": help, "rich_help_panel": panel, **option}
    return field(default_factory=lambda: default, metadata=metadata)


def limit(default: T, help: str, least: float = 1) -> T:
    return setting(default, help, "Limits", min=least)


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = setting("127.0.0.1", "The address to listen on; 0.0.0.0 lets other devices in.")
    port: int = setting(8000, "The port to listen on; 0 picks a free one.", min=0, max=65535)
    prefix: str = setting("", "The path that a proxy serves Playhall under, such as /games.")
    proxy: list[str] | None = setting(None, "The address or network of a proxy whose X-Forwarded-For counts.")
    set: list[str] | None = setting(None, "A default for new rooms, such as tictactoe.turn_seconds=30.")
    compression: bool = setting(True, "Compress the ticks of games that have transient state.")
    translators: bool = setting(
        True, "Serve the foreign protocols of games, such as classic Robots, under /ws/."
    )

    site_name: str = setting("Playhall", "The name in the header, in tabs and in invitations.", "Your site")
    tagline: str = setting("", "A line under that name on the front page.", "Your site")
    logo: Path | None = setting(None, "A picture for the header and for tabs.", "Your site")
    accent_color: str = setting("", "The colour of main buttons and links, such as '#0a66c2'.", "Your site")
    banner_color: str = setting("", "The colour of the front page's banner.", "Your site")
    style_sheet: Path | None = setting(None, "A CSS file that every page loads after our own.", "Your site")
    language: list[str] | None = setting(
        None, "A language to offer, such as es. The first is the default. Without it, all are.", "Your site"
    )
    locales: Path | None = setting(None, "A folder of PO files that override all others.", "Your site")
    frame_origin: list[str] | None = setting(
        None, "A site whose pages may frame ours, such as https://example.com.", "Your site"
    )
    allow_origin: list[str] | None = setting(
        None, "A site whose pages may call the HTTP routes and import the client.", "Your site"
    )
    view_origin: list[str] | None = setting(
        None, "A host that views may load from and connect to, such as https://cdn.example.com.", "Your site"
    )
    wasm: bool = setting(False, "Let views run WebAssembly.", "Your site")

    data: Path = setting(Path("data"), "The folder that holds the rooms.", "Storage")
    durability: Durability = setting(
        Durability.POWER,
        "What an acknowledged move survives: a power cut, or only the death of the process.",
        "Storage",
        case_sensitive=False,
    )
    idle_room_seconds: float = setting(60.0, "How long an empty room stays in memory.", "Storage", min=0)
    visited_room_seconds: float = setting(
        600.0, "How long an empty room in which nobody sent a command stays on disk.", "Storage", min=0
    )
    invited_room_days: float = setting(
        7.0, "The same, in days, for a room that was made from the lobby or the API.", "Storage", min=0
    )
    log_entries_max: int = setting(50_000, "The length at which a log rolls over.", "Storage", min=10)
    keep_days: float | None = setting(
        None, "Delete a room this long after its last use. Default: keep it.", "Storage", min=0
    )

    database: str | None = setting(None, "A cluster's PostgreSQL, such as postgresql://host/name.", "Cluster")
    bus: str | None = setting(None, "A cluster's Redis or Valkey, such as redis://host.", "Cluster")
    workers: int = setting(1, "Nodes to start on this port.", "Cluster", min=1, max=256)
    lease_seconds: float = setting(
        5.0, "Silence after which a node loses its rooms.", "Cluster", min=1, max=600
    )

    commands_per_second: float = limit(
        40.0, "Messages that one connection, or a player's tabs in a room, may send."
    )
    message_bytes_max: int = limit(16 * 1024, "The size of one message from a client.")
    message_depth_max: int = limit(32, "How deep the lists and objects of one message may nest.")
    outbox_bytes_max: int = limit(1024 * 1024, "Unsent bytes at which a connection is closed.")
    state_bytes_max: int = limit(24 * 1024 * 1024, "The size of the state that one viewer gets on joining.")
    hello_seconds: float = limit(10.0, "Time that a new connection has to say hello.", 0.1)
    heartbeat_seconds: float = limit(20.0, "Silence before a ping, and the time to answer it.", 0.1)
    connections_per_address_max: int = limit(1000, "Open WebSockets from one address.")
    connects_per_address_per_minute: int = limit(3000, "New WebSockets from one address.")
    requests_per_address_per_minute: int = limit(12_000, "Plain HTTP requests from one address.")
    http_connections_per_address_max: int = limit(2000, "Open HTTP connections from one address.")
    rooms_per_address_per_minute: int = limit(600, "New rooms from one address.")
    rooms_per_address_per_day: int = limit(20_000, "New rooms from one address, over a day.")
    members_max: int = limit(250, "Players and spectators in one room.")
    tabs_per_player_max: int = limit(16, "One player's connections to one room.")
    displays_max: int = limit(8, "Shared displays of one room.")
    code_minutes: float = limit(30.0, "How long a room's short code outlasts the last page that shows it.")
    wrong_codes_per_address_per_minute: int = limit(20, "Short codes from one address that name no room.")
    loaded_rooms_max: int = limit(50_000, "Rooms in memory.")
    rooms_max: int = limit(1_000_000, "Rooms in all, in memory or stored.")
    job_workers: int = limit(2, "Processes that run jobs and bots.")
    async_jobs_max: int = limit(1000, "Async jobs of one game that run at once.")
    step_seconds_max: float = limit(3.0, "Time after which a game's code is stopped. 0: never.", 0)
    room_share_max: float = limit(0.5, "One room's part of the server's time. 1: all of it.", 0.01)
    timer_bytes_per_second: int = limit(10_000, "What one room's timers and jobs may add to its log.")

    account_secret: str | None = setting(
        None, "The key with which your own site signs its accounts' tokens.", "Accounts", show_default=False
    )
    account_jwks_url: str = setting("", "Where a sign-in service publishes its tokens' keys.", "Accounts")
    account_issuer: str = setting("", "The `iss` of that service's tokens.", "Accounts")
    account_audience: str = setting("playhall", "The `aud` of that service's tokens.", "Accounts")
    guests: bool = setting(True, "Let people play without an account.", "Accounts")
    sign_in_url: str = setting(
        "", "Where your site signs people in. {page} stands for the page that they wanted.", "Accounts"
    )

    inspector_token: str = setting(
        "", "Serve the inspector at /inspect to whoever has this secret.", "Monitoring", show_default=False
    )
    metrics_port: int | None = setting(
        None, "Serve Prometheus /metrics on this port. Default: nowhere.", "Monitoring", min=0, max=65535
    )
    metrics_host: str = setting("127.0.0.1", "The address to serve /metrics on.", "Monitoring")
    log_format: LogFormat = setting(
        LogFormat.TEXT, "Readable lines, or one JSON object a line.", "Monitoring", case_sensitive=False
    )

    site_signs_in: InitVar[bool] = False  # Whether a site around Playhall says who its visitors are.

    def __post_init__(self, site_signs_in: bool) -> None:
        """Bring what was typed to its clean form. Raises `BadSetting`."""
        for name in ("host", "metrics_host"):
            object.__setattr__(self, name, tidy(getattr(self, name)))
        if not tidy(str(self.data)):
            raise BadSetting("--data takes a folder, and this name is blank.")
        object.__setattr__(self, "data", Path(os.path.expanduser(tidy(str(self.data)))))
        prefix = "".join(f"/{part}" for part in self.prefix.strip().split("/") if part)
        if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII):
            raise BadSetting(f"--prefix takes a path such as /games, not {self.prefix!r}.")
        proxies = [proxy for listed in self.proxy or () for proxy in listed.replace(",", " ").split()]
        for proxy in proxies:
            try:
                ip_network(proxy, strict=False)
            except ValueError:
                raise BadSetting(f"--proxy takes an IP address or a network, not {proxy!r}.") from None
        secret = (self.account_secret or "").strip() or None
        if secret is not None and len(secret.encode()) < SECRET_BYTES_MIN:
            raise BadSetting(f"--account-secret needs at least {SECRET_BYTES_MIN} random characters.")
        if secret is not None and re.search(r'-----BEGIN |^(ssh|ecdsa)-|"kty"', secret):
            raise BadSetting(
                "--account-secret takes a shared secret, and this is half of a key pair. "
                "For RS256 or ES256 tokens, name the public keys' address with --account-jwks-url."
            )
        for name in ("account_jwks_url", "account_issuer", "account_audience"):
            object.__setattr__(self, name, tidy(getattr(self, name)))
        if self.account_jwks_url or self.account_issuer:
            _check_sign_in_service(self)
        object.__setattr__(self, "sign_in_url", self.sign_in_url.strip())
        if self.sign_in_url and not re.match("https?://|/", self.sign_in_url, re.IGNORECASE):
            raise BadSetting(
                f"--sign-in-url takes an address that starts with https://, not {self.sign_in_url!r}."
            )
        if secret is None and not (self.guests or site_signs_in or self.account_jwks_url):
            raise BadSetting("With --no-guests and no --account-secret, nobody could play.")
        object.__setattr__(self, "inspector_token", token := self.inspector_token.strip())
        if token and not re.fullmatch(f"[!-~]{{{TOKEN_LENGTH_MIN},}}", token):
            raise BadSetting(
                f"--inspector-token needs at least {TOKEN_LENGTH_MIN} random letters and digits."
            )
        for name, value in (("prefix", prefix), ("proxy", proxies or None), ("account_secret", secret)):
            object.__setattr__(self, name, value)
        object.__setattr__(
            self, "database", _address("database", self.database, "asyncpg", _DATABASE_SCHEMES)
        )
        object.__setattr__(self, "bus", _address("bus", self.bus, "redis", _BUS_SCHEMES))
        for name, clean in _CLEANERS.items():
            object.__setattr__(self, name, clean(name.replace("_", "-"), getattr(self, name)))

    def room_defaults(self, games: Iterable[Game]) -> dict[str, dict[str, Any]]:
        """The host's `--set GAME.SETTING=VALUE` flags, checked against each game's declaration."""
        by_name = {game.name: game for game in games}
        defaults: dict[str, dict[str, Any]] = {}
        for assignment in self.set or ():
            target, equals, text = assignment.partition("=")
            name, _, option = target.strip().lower().partition(".")
            if not (equals and option and name in by_name):
                raise BadSetting(
                    f"--set takes GAME.SETTING=VALUE for one of {', '.join(by_name)}, not {assignment!r}."
                )
            try:
                value = msgspec.json.decode(text)
            except msgspec.DecodeError:
                value = text.strip()
            try:
                by_name[name].complete_settings({option: value})
            except Refused as refusal:
                raise BadSetting(refusal.message) from None
            defaults.setdefault(name, {})[option] = value
        return defaults


def settings_from(values: Mapping[str, Any], *, signs_in: bool) -> Settings:
    """From Python, with the checks that the command line makes of its flags. Raises `BadSetting`."""
    known, checked = {each.name: each for each in fields(Settings)}, {}
    for name, value in values.items():
        if name not in known:
            hint = "".join(f" Did you mean `{close}`?" for close in get_close_matches(name, known, n=1))
            raise BadSetting(f"There is no setting `{name}`.{hint}")
        kind, least, most = known[name].type, known[name].metadata.get("min"), known[name].metadata.get("max")
        if isinstance(value, str) and kind == list[str] | None:
            value = [value]
        elif isinstance(value, str) and isinstance(kind, type) and issubclass(kind, StrEnum):
            value = tidy(value).lower()
        try:
            value = checked[name] = msgspec.convert(
                value, kind, strict=False, dec_hook=lambda kind, text: kind(text)
            )
        except msgspec.ValidationError as error:
            raise BadSetting(f"The setting `{name}` is not valid: {error}") from None
        if least is not None and value is not None and not least <= value <= (most or value):
            raise BadSetting(
                f"The setting `{name}` goes from {least} {f'to {most}' if most else 'up'}, not {value}."
            )
    settings = Settings(**checked, site_signs_in=signs_in)
    if (settings.database is None) != (settings.bus is None):
        raise BadSetting("A cluster needs both `database` and `bus`.")
    return settings


def tidy(typed: str) -> str:
    """Without the spaces, carriage return or byte-order mark that an editor leaves around a value."""
    return typed.strip().removeprefix("\ufeff").strip()


def _check_sign_in_service(settings: Settings) -> None:
    if not (settings.account_jwks_url and settings.account_issuer and settings.account_audience):
        raise BadSetting("A sign-in service needs --account-jwks-url, --account-issuer and an audience.")
    # Whoever could alter the keys on their way could sign in as anyone.
    if not re.match(
        r"(?i)https://\w|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?/", settings.account_jwks_url
    ):
        raise BadSetting("--account-jwks-url takes an address that starts with https://.")
    if find_spec("cryptography") is None:
        raise BadSetting("--account-jwks-url needs an extra. In the clone: pip install '.[jwks]'")


def _with_quoted_password(rest: str) -> str:
    """Generated passwords hold / ? # and @. A driver would read a part as the port, and print it."""
    if re.match(r"([^/?#@]*@)?([\w.%-]*|\[[\w:]+\])(:\d+)?(,[^/?#@]*)?(/[^?#@]*)?\?\w+=", rest):
        return rest  # It is well formed, and any later @ is in a parameter.
    found = re.fullmatch(r"(?s)([^:/?#]*):(.*)@([^@]*)", rest)
    return f"{quote(found[1], safe='%')}:{quote(found[2], safe='%')}@{found[3]}" if found else rest


def _address(flag: str, typed: str | None, library: str, schemes: tuple[str, ...]) -> str | None:
    """No message repeats the address, which may hold a password."""
    if not (typed and typed.strip()):
        return None
    scheme, separator, rest = typed.strip().partition("://")
    scheme = scheme.lower().replace("valkey", "redis")
    if not separator or scheme not in schemes:
        raise BadSetting(f"--{flag} takes an address such as {schemes[0]}://host.")
    if find_spec(library) is None:
        raise BadSetting(f"--{flag} needs an extra. In the clone: pip install '.[cluster]'")
    return f"{scheme}://{_with_quoted_password(rest)}"


def _words(flag: str, typed: str) -> str:
    words = " ".join(tidy(typed).split())
    if not words and flag == "site-name":
        raise BadSetting("--site-name takes a name, and this one is blank.")
    return words


def _color(flag: str, typed: str) -> str:
    digits = tidy(typed).removeprefix("#").lower()
    if not re.fullmatch("([0-9a-f]{3}){0,2}", digits):
        raise BadSetting(f"--{flag} takes a colour such as '#0a66c2', not {typed!r}.")
    return digits and "#" + "".join(digit * (6 // len(digits)) for digit in digits)


def _file(suffixes: tuple[str, ...], flag: str, typed: Path | None) -> Path | None:
    if typed is None:
        return None
    path = Path(os.path.expanduser(tidy(str(typed)))).absolute()
    if path.suffix.lower() not in suffixes:
        raise BadSetting(f"--{flag} takes a file that ends in {' or '.join(suffixes)}, not {str(typed)!r}.")
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        raise BadSetting(f"--{flag} takes a file, and {str(path)!r} cannot be read.")
    return path


def _origins(flag: str, typed: list[str] | None) -> list[str] | None:
    """As a browser writes them. Each goes into a header, so nothing else may pass."""
    origins = []
    for each in " ".join(map(tidy, typed or ())).replace(",", " ").split():
        origin = re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", each.lower().rstrip("/"))
        schemes = "https?|wss?" if flag == "view-origin" else "https?"
        host = r"(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*"
        if not (re.fullmatch(rf"({schemes})://{host}(:[0-9]{{1,5}})?", origin) or origin == "*"):
            raise BadSetting(
                f"--{flag} takes an origin such as https://example.com, with no path, not {each!r}."
            )
        origins.append(origin)
    return origins or None


def _languages(flag: str, typed: list[str] | None) -> list[str] | None:
    tags = []
    for each in " ".join(map(tidy, typed or ())).replace(",", " ").split():
        if (tag := language_tag(each)) is None:
            raise BadSetting(f"--{flag} takes a tag such as es or pt-BR, not {each!r}.")
        tags.append(tag)
    return list(dict.fromkeys(tags)) or None


def _locales(flag: str, typed: Path | None) -> Path | None:
    if typed is None:
        return None
    from playhall.languages.catalogues import BadCatalogue, translations  # Only this needs Babel.

    folder = Path(os.path.expanduser(tidy(str(typed)))).absolute()
    found = {tag: path for tag, path in catalogues_in(folder).items() if tag != PSEUDO}
    if not found:
        raise BadSetting(f"--{flag} takes a folder of files such as es.po, and {str(folder)!r} has none.")
    try:
        for tag, path in found.items():
            translations(path, tag)
    except BadCatalogue as error:
        raise BadSetting(str(error)) from None
    return folder


_CLEANERS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(("site_name", "tagline"), _words),
    **dict.fromkeys(("accent_color", "banner_color"), _color),
    **dict.fromkeys(("frame_origin", "allow_origin", "view_origin"), _origins),
    "language": _languages,
    "locales": _locales,
    "logo": partial(_file, LOGO_SUFFIXES),
    "style_sheet": partial(_file, (".css",)),
}
