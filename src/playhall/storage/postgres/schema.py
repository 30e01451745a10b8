"""The tables and functions in PostgreSQL.

Whatever a node writes is one statement. A node that is paused between two statements of a transaction
would keep its locks, and no other node could take its rooms.
"""

SCHEMA = "playhall"

# Each script brings the format from its index to the next. Add to the end; never edit one.
MIGRATIONS = (
    """
    CREATE TABLE hall (signing_key bytea NOT NULL, clock float8 NOT NULL);
    CREATE TABLE rooms (
        id bigint PRIMARY KEY, game text COLLATE "C" NOT NULL, name text COLLATE "C" NOT NULL,
        origin float8 NOT NULL, played boolean NOT NULL, hosted boolean NOT NULL, wake float8,
        updated_unix float8 NOT NULL,
        stopped float8,  -- When its host was last known to run. Its clock stands still until it is opened.
        UNIQUE (game, name) DEFERRABLE  -- One statement hands a name from an old log to a fresh one.
    );
    CREATE INDEX ON rooms (wake) WHERE wake IS NOT NULL;
    CREATE TABLE log (
        room bigint NOT NULL, seq bigint NOT NULL, entry bytea NOT NULL, PRIMARY KEY (room, seq)
    );
    CREATE TABLE snapshots (
        room bigint PRIMARY KEY, seq bigint NOT NULL, checksum bigint NOT NULL, snapshot bytea NOT NULL
    );
    CREATE TABLE bans (subject text PRIMARY KEY, until_unix float8 NOT NULL);

    -- A node renews all its leases at once, by its own row.
    CREATE TABLE nodes (
        id bigint PRIMARY KEY, expires timestamptz NOT NULL, clock float8 NOT NULL, listing bytea
    );
    CREATE TABLE leases (
        game text COLLATE "C" NOT NULL, name text COLLATE "C" NOT NULL, node bigint NOT NULL REFERENCES nodes,
        epoch bigint GENERATED ALWAYS AS IDENTITY UNIQUE, PRIMARY KEY (game, name)
    );
    CREATE INDEX ON leases (node);
    CREATE TABLE queue (
        game text NOT NULL, player text NOT NULL, profile bytea NOT NULL,
        place bigint GENERATED ALWAYS AS IDENTITY,
        node bigint NOT NULL REFERENCES nodes ON DELETE CASCADE,
        ticket bigint NOT NULL,  -- Which of that node's connections is waiting.
        matcher bigint REFERENCES nodes ON DELETE SET NULL,  -- The node that is storing a room for it.
        room text, PRIMARY KEY (game, player)
    );

    CREATE FUNCTION retire(_node bigint) RETURNS void LANGUAGE plpgsql AS $$
    DECLARE
        _clock float8;
    BEGIN
        SELECT clock INTO _clock FROM nodes WHERE id = _node FOR UPDATE;
        WITH freed AS (DELETE FROM leases WHERE node = _node RETURNING game, name)
        UPDATE rooms SET hosted = false, wake = '-infinity', stopped = coalesce(stopped, _clock)
        FROM freed WHERE (rooms.game, rooms.name) = (freed.game, freed.name);
        DELETE FROM nodes WHERE id = _node;
    END $$;

    -- No row comes back if the node's time had already run out.
    CREATE FUNCTION renew(_node bigint, _seconds float8, _clock float8, _listing bytea)
    RETURNS TABLE (shared_clock float8, live bigint[]) LANGUAGE plpgsql AS $$
    BEGIN
        UPDATE nodes SET expires = clock_timestamp() + make_interval(secs => _seconds), clock = _clock,
            listing = coalesce(_listing, listing)
        WHERE id = _node AND expires > clock_timestamp();
        IF FOUND THEN
            PERFORM retire(id) FROM (
                SELECT id FROM nodes WHERE expires < clock_timestamp() FOR UPDATE SKIP LOCKED
            ) AS expired;
            RETURN QUERY UPDATE hall SET clock = greatest(clock, _clock)
                RETURNING clock, array(SELECT id FROM nodes);
        END IF;
    END $$;

    -- One node's turn at a game's queue: it reports who waits and which rooms it has stored, takes whole
    -- groups from the head to store rooms for, and gets back those groups and its own players.
    CREATE FUNCTION queue_turn(
        _game text, _node bigint, _size int, _groups_max int, _tickets bigint[],
        _new_tickets bigint[], _new_players text[], _new_profiles bytea[],
        _matched_players text[], _matched_rooms text[]
    ) RETURNS TABLE (own_ticket bigint, ahead bigint, matched_room text, taken_profile bytea)
    LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM pg_advisory_xact_lock(hashtext('playhall queue ' || _game));
        PERFORM FROM nodes WHERE id = _node FOR KEY SHARE;
        IF NOT FOUND THEN
            RAISE EXCEPTION 'the leases of this node have run out';
        END IF;
        INSERT INTO queue (game, node, ticket, player, profile)
        SELECT _game, _node, * FROM unnest(_new_tickets, _new_players, _new_profiles)
        ON CONFLICT (game, player) DO UPDATE
        SET node = excluded.node, ticket = excluded.ticket, profile = excluded.profile;
        DELETE FROM queue WHERE game = _game AND node = _node AND ticket <> ALL(_tickets);

        -- If one left while the room was being stored, the others keep their places and it goes unused.
        UPDATE queue SET room = stored.room FROM (
            SELECT player, matched.room, count(*) OVER (PARTITION BY matched.room) AS present
            FROM unnest(_matched_players, _matched_rooms) AS matched(player, room) JOIN queue USING (player)
            WHERE game = _game AND matcher = _node
        ) AS stored WHERE game = _game AND queue.player = stored.player AND present = _size;
        UPDATE queue SET matcher = NULL WHERE game = _game AND matcher = _node;

        WITH free AS (
            SELECT player, place FROM queue WHERE game = _game AND matcher IS NULL AND room IS NULL
            ORDER BY place LIMIT _size * _groups_max
        )
        UPDATE queue SET matcher = _node WHERE game = _game AND player IN (
            SELECT player FROM free ORDER BY place LIMIT (SELECT count(*) / _size * _size FROM free)
        );

        RETURN QUERY SELECT CASE WHEN node = _node THEN ticket END, waiting, room,
            CASE WHEN matcher = _node THEN profile END
        FROM (
            SELECT *, count(*) FILTER (WHERE room IS NULL) OVER (ORDER BY place) - 1 AS waiting
            FROM queue WHERE game = _game
        ) AS line WHERE _node IN (node, matcher) ORDER BY place;
        DELETE FROM queue WHERE game = _game AND node = _node AND room IS NOT NULL;
    END $$;
    """,
    # It has a default, for the nodes that still run `queue_turn` during an upgrade.
    "ALTER TABLE queue ADD COLUMN terms bytea NOT NULL DEFAULT '{}'",
    """
    CREATE TABLE discarded (room bigint PRIMARY KEY);  -- Deleted rooms whose logs are still to be swept.
    CREATE TABLE clock_readings (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, uptime float8 NOT NULL, unix float8 NOT NULL
    );
    INSERT INTO clock_readings (uptime, unix)
    SELECT clock, updated_unix FROM hall, rooms ORDER BY updated_unix DESC LIMIT 1;
    """,
    """
    CREATE TABLE result_inbox (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, game text NOT NULL, event bytea NOT NULL
    );
    CREATE TABLE result_rows (key text COLLATE "C" PRIMARY KEY, value bytea NOT NULL);
    CREATE TABLE result_version (id bigint PRIMARY KEY, version bigint NOT NULL);
    INSERT INTO result_version VALUES (0, 0);
    """,
)
FORMAT_VERSION = len(MIGRATIONS)
RESULTS_FROM_VERSION = 4  # An earlier database that is only read has no tables for them.
