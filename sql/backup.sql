-- Making and restoring backups. These statements must work on every format.

-- name: mark
-- A backup holds no work to do: a waiting purge must not come back with it.
DELETE FROM jobs;
DELETE FROM state WHERE name IN ('paused', 'progress', 'error', 'watch_fault') OR name GLOB 'eras*';
INSERT OR REPLACE INTO state (name, value) VALUES ('backed_up', :now);

-- name: unmark
DELETE FROM state WHERE name = 'backed_up';

-- name: documents
SELECT count(*) FROM documents WHERE chunk_count OR id NOT IN (SELECT document_id FROM gaps);

-- name: folders
SELECT path FROM folders ORDER BY path;

-- name: files
SELECT id, path, iif(size, content_hash, NULL) FROM files;

-- name: tables
SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'shadow') AND name NOT GLOB '*_data';

-- name: last_ids
SELECT name, seq FROM sqlite_sequence;

-- name: keep_last_id
INSERT INTO sqlite_sequence (name, seq) SELECT :name, 0 WHERE :name NOT IN (SELECT name FROM sqlite_sequence);
UPDATE sqlite_sequence SET seq = max(seq, :id) WHERE name = :name;
