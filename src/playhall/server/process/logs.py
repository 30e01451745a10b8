"""Log lines, readable or JSON. Whatever players typed, it cannot forge a line or drive a terminal."""

import json
import logging
import re
from datetime import UTC, datetime

from playhall.core.members.names import printable
from playhall.settings import LogFormat

MESSAGE_LENGTH_MAX = 4000
_TOKEN = re.compile(r"eyJ[\w-]{8,}(?:\.[\w-]*){0,2}", re.ASCII)  # A JWT, or the start of one.


class Formatter(logging.Formatter):
    def __init__(self, log_format: LogFormat) -> None:
        super().__init__()
        self._as_json = log_format is LogFormat.JSON

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = _TOKEN.sub("[token]", record.getMessage())[:MESSAGE_LENGTH_MAX]
        error = _TOKEN.sub("[token]", self.formatException(record.exc_info)) if record.exc_info else ""
        if self._as_json:
            fields = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            return json.dumps(fields | {"message": message} | ({"error": error} if error else {}))
        # Only a record's own first line starts at the margin.
        lines = (f"\n  | {printable(line)}" for line in error.split("\n") if line)
        return f"{time} {record.levelname} {printable(message)}{''.join(lines)}"


def configure_logs(log_format: LogFormat) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(log_format))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    logging.captureWarnings(True)
