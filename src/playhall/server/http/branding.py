"""The site's own logo, colours and style sheet, as files under addresses that change with their content."""

import hashlib
from typing import NamedTuple

from playhall.settings import Settings

Color = tuple[float, ...]  # Red, green and blue, from 0 to 255.

_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)
# From web/ui/tokens.css and web/shell/lobby.css: what these colours must be legible on, or under.
_LIGHT_PAGE, _DARK_SURFACE, _BANNER_TEXT = (250, 241, 224), (42, 33, 52), (220, 214, 224)
_CONTRAST_MIN = 4.6  # WCAG's AA, and a little for rounding.


class SiteFile(NamedTuple):
    content: bytes
    version: str


class Branding:
    """Its addresses are relative to the pages' base."""

    def __init__(self, settings: Settings) -> None:
        self.files: dict[str, SiteFile] = {}
        logo, sheet = settings.logo, settings.style_sheet
        self.logo = self._add(f"logo{logo.suffix.lower()}", logo.read_bytes()) if logo else None
        sheets = {"colors.css": _colors(settings).encode(), "site.css": sheet.read_bytes() if sheet else b""}
        self.styles = [self._add(name, content) for name, content in sheets.items() if content]

    def _add(self, name: str, content: bytes) -> str:
        self.files[name] = added = SiteFile(content, hashlib.sha256(content).hexdigest()[:12])
        return f"site/{added.version}/{name}"


def _colors(settings: Settings) -> str:
    css = ""
    if settings.accent_color:
        accent = _read(settings.accent_color)
        light = _accent_tokens(accent, _legible(accent, _LIGHT_PAGE))
        lighter = _legible(accent, _DARK_SURFACE)
        dark = _accent_tokens(lighter, lighter)
        css += f":root{{{light}}}@media (prefers-color-scheme:dark){{:root{{{dark}}}}}"
    if settings.banner_color:
        banner = _legible(_read(settings.banner_color), _BANNER_TEXT)
        line, surface = _write(_mix(banner, _WHITE, 0.5)), _write(_mix(banner, _BLACK, 0.35))
        css += (
            f":root{{--ph-plum:{_write(banner)}}}.ph-hero{{--ph-muted:{_write(_BANNER_TEXT)};"
            f"--ph-surface:{surface};--ph-line:{line};--ph-line-strong:{line}}}"
        )
    return css


def _accent_tokens(accent: Color, link: Color) -> str:
    tokens = {
        "accent": accent,
        "accent-edge": _mix(accent, _BLACK, 0.3),
        "on-accent": _opposite(accent),
        "link": link,
    }
    return ";".join(f"--ph-{name}:{_write(color)}" for name, color in tokens.items())


def _legible(color: Color, beside: Color) -> Color:
    """Made as much darker or lighter as it must be."""
    shades = (_mix(color, _opposite(beside), step / 50) for step in range(51))
    return next(shade for shade in shades if _contrast(shade, beside) >= _CONTRAST_MIN)


def _opposite(color: Color) -> Color:
    return max(_BLACK, _WHITE, key=lambda each: _contrast(each, color))


def _contrast(one: Color, other: Color) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(color: Color) -> float:
    linear = (part / 3294.6 if part <= 10.31 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in color)
    return float(sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True)))


def _mix(color: Color, other: Color, share: float) -> Color:
    return tuple(part + (towards - part) * share for part, towards in zip(color, other, strict=True))


def _read(text: str) -> Color:
    return tuple(bytes.fromhex(text.removeprefix("#")))


def _write(color: Color) -> str:
    return "#" + bytes(map(round, color)).hex()
