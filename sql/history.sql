-- The history file beside an index. It is disposable, so it has no migrations.

-- name: create
CREATE TABLE IF NOT EXISTS history (
    id      INTEGER PRIMARY KEY,
    time    INTEGER NOT NULL,
    query   TEXT,  -- NULL for a document that was opened
    filters TEXT,
    total   INTEGER,
    seconds REAL,
    path    TEXT,
    member  TEXT
);

-- name: add
-- Reading on in a document is not opening it again.
INSERT INTO history (time, query, filters, total, seconds, path, member)
SELECT unixepoch(), :query, :filters, :total, :seconds, :path, :member
WHERE NOT EXISTS (
    SELECT 1 FROM history
    WHERE id = (SELECT max(id) FROM history) AND path = :path AND member IS :member AND time > unixepoch() - 600
);
DELETE FROM history WHERE id <= (SELECT max(id) FROM history) - :most;

-- name: entries
SELECT time, query, filters, total, seconds, path, member FROM history WHERE time >= ? ORDER BY id DESC;

-- name: erase
DELETE FROM history;
VACUUM;
