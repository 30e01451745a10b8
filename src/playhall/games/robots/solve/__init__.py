"""The `playhall solve` command."""

from .command import solve

__all__ = ["solve"]
