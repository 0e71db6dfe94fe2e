-- Jobs, and the single values in `state`.

-- name: get
SELECT value FROM state WHERE name = ?;

-- name: set
INSERT OR REPLACE INTO state (name, value) VALUES (?, ?);

-- name: unset
DELETE FROM state WHERE name = ?;

-- name: count_change
-- By the clock too, so that it still rises after an older backup is restored.
INSERT INTO state VALUES ('changes', ?) ON CONFLICT DO UPDATE SET value = max(value + 1, excluded.value);

-- name: twin
-- The newest job, if it is the same and has not begun: asking twice then costs nothing.
SELECT id FROM jobs
WHERE id = (SELECT max(id) FROM jobs) AND (kind, arguments, requester) = (?, ?, ?)
  AND NOT started AND report IS NULL;

-- name: queue
INSERT INTO jobs (kind, arguments, requester, queued) VALUES (?, ?, ?, ?) RETURNING id;

-- name: to_do
SELECT id, kind, arguments, started, requester FROM jobs WHERE report IS NULL ORDER BY id;

-- name: start
UPDATE jobs SET started = 1 WHERE id = ?;

-- name: finish
-- Only the latest reports are kept, for those who wait for them.
UPDATE jobs SET report = :report, arguments = NULL WHERE id = :id;
DELETE FROM jobs WHERE report IS NOT NULL AND id < :id - 200;

-- name: report
SELECT report FROM jobs WHERE id = ?;

-- name: progress
SELECT (SELECT value FROM state WHERE name = 'paused'),
       (SELECT value FROM state WHERE name = 'progress'),
       (SELECT value FROM state WHERE name = 'error'),
       (SELECT value FROM state WHERE name = 'watch_fault'),
       coalesce((SELECT value FROM state WHERE name = 'changes'), 0),
       count(*),
       max(queued) FILTER (WHERE NOT started)
FROM jobs WHERE report IS NULL;
