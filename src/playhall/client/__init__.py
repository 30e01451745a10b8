"""An async client for Playhall servers: for tests, load and programs that play."""

from playhall.client.client import Client
from playhall.client.room import ClientSlice, Disconnected, RoomClient

__all__ = ["Client", "ClientSlice", "Disconnected", "RoomClient"]
