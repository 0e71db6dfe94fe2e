-- Erasing deleted text from the file's bytes. What is left to do is in `state`:
--   erase_by       when the file is to be rewritten
--   erase_wal      the file has been rewritten, but its old pages stay until the WAL is emptied
--   erase_history  the search history is to go too
--   erasure_error  why the last try failed

-- name: request
INSERT INTO state VALUES ('erase_by', ?) ON CONFLICT DO UPDATE SET value = excluded.value WHERE excluded.value < value;

-- name: request_step
INSERT OR REPLACE INTO state VALUES (?, 1);

-- name: due
SELECT name FROM state WHERE name IN ('erase_wal', 'erase_history') OR name = 'erase_by' AND value <= unixepoch();

-- name: done
DELETE FROM state WHERE name IN (?, 'erasure_error');

-- name: error
SELECT value FROM state WHERE name = 'erasure_error';

-- name: set_error
INSERT OR REPLACE INTO state VALUES ('erasure_error', ?);
