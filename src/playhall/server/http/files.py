"""Answering with a file: whole or in part, compressed beforehand, or not at all if the browser has it."""

import os
import re
import stat
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from playhall.server.http.assets import content_type

IMMUTABLE = "public, max-age=31536000, immutable"
_ENCODINGS = {"br": ".br", "gzip": ".gz"}


def file_headers(name: str, *, immutable: bool) -> dict[str, str]:
    headers = {
        "Content-Type": content_type(name) or "application/octet-stream",
        "Cache-Control": IMMUTABLE if immutable else "no-store",
        "X-Content-Type-Options": "nosniff",
        "Vary": "Accept-Encoding",
    }
    if name.lower().endswith(".svg"):  # Opened by itself, a picture could run scripts as this site.
        headers["Content-Security-Policy"] = "sandbox"
    return headers


def file_response(path: Path, asked: Headers, *, immutable: bool) -> Response:
    """It reads the disk, so call it in a thread."""
    headers = file_headers(path.name, immutable=immutable)
    sent, status, encoding = _smallest_form(path, asked.get("Accept-Encoding", "").lower())
    headers["ETag"] = f'"{status.st_mtime_ns:x}-{status.st_size:x}"'
    if unmet := _unmet_condition(asked, headers["ETag"], int(status.st_mtime)):
        return Response(status_code=unmet, headers=headers)
    if not _is_one_range(asked.get("Range", "bytes=0-")):
        return Response(status_code=416, headers={"Content-Range": f"bytes */{status.st_size}"})
    if encoding is not None:
        headers["Content-Encoding"] = encoding
    return FileResponse(sent, headers=headers, media_type=headers["Content-Type"], stat_result=status)


def _smallest_form(path: Path, accepted: str) -> tuple[Path, os.stat_result, str | None]:
    forms = [(encoding, suffix) for encoding, suffix in _ENCODINGS.items() if encoding in accepted]
    for encoding, suffix in [*forms, (None, "")]:
        form = path.with_name(path.name + suffix)
        with suppress(OSError):
            if stat.S_ISREG((status := form.lstat()).st_mode):  # A link could lead anywhere.
                if not os.access(form, os.R_OK):
                    raise HTTPException(403)
                return form, status, encoding
    raise HTTPException(404)


def _unmet_condition(asked: Headers, tag: str, changed: int) -> int | None:
    """The status that a conditional request gets in place of the file (RFC 9110, section 13.2.2)."""

    def names_it(header: str, *forms: str) -> bool:
        return any(each.strip() in ("*", *forms) for each in asked[header].split(","))

    def changed_since(header: str) -> bool | None:
        with suppress(KeyError, ValueError, OverflowError):
            return changed > parsedate_to_datetime(asked[header]).timestamp()
        return None

    if not names_it("If-Match", tag) if "If-Match" in asked else changed_since("If-Unmodified-Since"):
        return 412
    if "If-None-Match" in asked:
        return 304 if names_it("If-None-Match", tag, f"W/{tag}") else None
    return 304 if changed_since("If-Modified-Since") is False else None


def _is_one_range(header: str) -> bool:
    found = re.fullmatch(r"bytes=(?:-\d{1,20}|(\d{1,20})-(\d{0,20}))", header, re.ASCII)
    return found is not None and not (found[2] and int(found[1]) > int(found[2]))
