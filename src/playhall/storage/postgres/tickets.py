"""The `TicketStore` of a cluster. In its table, `game` names the queue, and `matcher` is the claimant.

The function `queue_turn` in the schema is for nodes of version 0.1. They take the same lock and keep the
same rules, so both kinds of node can serve one queue during an upgrade.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from playhall.storage.interface import StorageError
from playhall.storage.postgres.database import Connections
from playhall.storage.postgres.leases import Leases
from playhall.storage.tickets import NewTicket, StoredTicket

# Each statement reads `turn` before it locks a ticket, so no two can deadlock, nor one with a node's removal.
# `turn` is empty for a node that has been removed. A statement's snapshot dates from before its turn, so
# what it relies on it must lock, which reads the row again.
_TURN = """turn AS MATERIALIZED (
    SELECT pg_advisory_xact_lock(hashtext('playhall queue ' || $1)) FROM nodes WHERE id = $2 FOR KEY SHARE)"""
_IN_QUEUE = "EXISTS (TABLE turn) AND game = $1"
_REPORT = f"""WITH {_TURN},
    added AS (
        INSERT INTO queue (game, node, ticket, player, profile, terms)
        SELECT $1, $2, * FROM unnest($3::bigint[], $4::text[], $5::bytea[], $6::bytea[])
        WHERE EXISTS (TABLE turn)
        ON CONFLICT (game, player) DO UPDATE
        SET (node, ticket, profile, terms) = ($2, excluded.ticket, excluded.profile, excluded.terms)),
    dropped AS (
        DELETE FROM queue WHERE {_IN_QUEUE} AND node = $2 AND ticket <> ALL($7) AND player <> ALL($4))
    SELECT true FROM turn"""
_READ = f"""WITH {_TURN},
    dropped AS (DELETE FROM queue WHERE {_IN_QUEUE} AND node = $2 AND room IS NOT NULL)
    SELECT array(
        SELECT (place, CASE WHEN node = $2 THEN ticket END, profile, terms, matcher IS NOT NULL, room)
        FROM queue WHERE game = $1 ORDER BY place
    ) FROM turn"""
_CLAIM = f"""WITH {_TURN},
    free AS MATERIALIZED (
        SELECT place FROM queue
        WHERE {_IN_QUEUE} AND place = ANY($3) AND matcher IS NULL AND room IS NULL FOR UPDATE),
    won AS (
        SELECT index, array_agg(place) AS places FROM unnest($3::bigint[], $4::int[]) AS wanted(place, index)
        GROUP BY index HAVING bool_and(place IN (TABLE free))),
    claimed AS (
        UPDATE queue SET matcher = $2
        WHERE {_IN_QUEUE} AND place = ANY(array(SELECT unnest(places) FROM won)))
    SELECT array(SELECT index FROM won ORDER BY index) FROM turn"""
_SETTLE = f"""WITH {_TURN},
    claimed AS MATERIALIZED (SELECT place FROM queue WHERE {_IN_QUEUE} AND matcher = $2 FOR UPDATE),
    whole AS MATERIALIZED (
        SELECT room, array_agg(place) AS places FROM unnest($3::bigint[], $4::text[]) AS stored(place, room)
        GROUP BY room HAVING bool_and(place IN (TABLE claimed))),
    settled AS (
        UPDATE queue SET matcher = NULL, room = (SELECT room FROM whole WHERE place = ANY(places))
        WHERE {_IN_QUEUE} AND matcher = $2)
    SELECT true FROM turn"""


class PostgresTickets:
    def __init__(self, connections: Connections, leases: Leases) -> None:
        self._connections = connections
        self._leases = leases

    def now(self) -> float:
        return self._leases.shared_clock()

    async def report(self, queue: str, new: Sequence[NewTicket], waiting: Collection[int]) -> None:
        columns = zip(*new, strict=True) if new else [()] * len(NewTicket._fields)
        await self._run(_REPORT, queue, *columns, list(waiting))

    async def read(self, queue: str) -> list[StoredTicket]:
        return [StoredTicket(*row) for row in await self._run(_READ, queue)]

    async def claim(self, queue: str, groups: Sequence[Sequence[int]]) -> list[int]:
        places = {place: index for index, group in enumerate(groups) for place in group}
        return list(await self._run(_CLAIM, queue, list(places), list(places.values())))

    async def settle(self, queue: str, rooms: Mapping[str, Sequence[int]]) -> None:
        places = {place: room for room, group in rooms.items() for place in group}
        await self._run(_SETTLE, queue, list(places), list(places.values()))

    async def _run(self, statement: str, queue: str, *arguments: object) -> Any:
        self._leases.check_joined()
        rows = await self._connections.fetch(statement, queue, self._leases.node, *arguments)
        if not rows:
            raise StorageError("The leases of this node have run out.")
        return rows[0][0]
