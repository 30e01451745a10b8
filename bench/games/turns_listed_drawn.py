"""`turns`, with its legal moves listed and a view in Python."""

import turns_drawn  # noqa: F401
from turns_listed import game  # noqa: F401
