-- Making and restoring backups. These statements must work on every format.

-- name: mark
-- A backup holds no work to do: a waiting purge must not come back with it.
DELETE FROM jobs;
DELETE FROM state WHERE name IN ('paused', 'progress', 'error');
INSERT OR REPLACE INTO state (name, value) VALUES ('backed_up', :now);

-- name: unmark
DELETE FROM state WHERE name = 'backed_up';

-- name: documents
SELECT count(*) FROM documents WHERE chunk_count OR id NOT IN (SELECT document_id FROM gaps);

-- name: folders
SELECT path FROM folders ORDER BY path;

-- name: holds
-- ?1 is a path, and ?2 what every path below it starts with.
SELECT EXISTS (SELECT 1 FROM files WHERE path = ?1 OR path BETWEEN ?2 AND ?2 || char(0x10FFFF));

-- name: holds_content
SELECT EXISTS (SELECT 1 FROM files WHERE content_hash IN (SELECT value FROM json_each(?)));

-- name: last_ids
SELECT name, seq FROM sqlite_sequence;

-- name: keep_last_id
INSERT INTO sqlite_sequence (name, seq) SELECT :name, 0 WHERE :name NOT IN (SELECT name FROM sqlite_sequence);
UPDATE sqlite_sequence SET seq = max(seq, :id) WHERE name = :name;
