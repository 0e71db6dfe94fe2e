-- The chunks' vectors, and the model that made them.

-- name: model
SELECT name, source, landmarks, spread FROM embedding_model;

-- name: set_model
INSERT OR REPLACE INTO embedding_model (id, name, source, landmarks, spread) VALUES (1, ?, ?, ?, ?);

-- name: clear
DELETE FROM vectors;
DELETE FROM spare_vectors;

-- name: stamp
SELECT value FROM state WHERE name = 'vectors_stamp' AND EXISTS (SELECT 1 FROM vectors);

-- name: coverage
SELECT (SELECT count(*) FROM vectors), (SELECT ifnull(sum(chunk_count), 0) FROM documents);

-- name: all
SELECT chunk_id, vector FROM vectors ORDER BY chunk_id;

-- name: incomplete
-- The documents with a chunk that has no vector, the newest last.
SELECT id FROM documents AS d
WHERE chunk_count > (SELECT count(*) FROM vectors WHERE chunk_id BETWEEN d.id << 16 AND d.id << 16 | 65535)
ORDER BY modified_date, id;

-- name: missing
SELECT id, heading, substr(text, 1, length) FROM chunks
WHERE id BETWEEN ?1 AND ?1 | 65535 AND NOT EXISTS (SELECT 1 FROM vectors WHERE chunk_id = id)
ORDER BY id LIMIT ?2;

-- name: known
SELECT vector FROM vectors WHERE digest = ? LIMIT 1;

-- name: add
-- A chunk may have gone while it was being embedded.
INSERT OR IGNORE INTO vectors (chunk_id, digest, vector) SELECT id, ?2, ?3 FROM chunks WHERE id = ?1;

-- name: with_spares
SELECT id, path FROM files WHERE id IN (SELECT file_id FROM spare_vectors);

-- name: documents
SELECT id FROM documents WHERE file_id = ?;

-- name: take_spare
INSERT INTO vectors (chunk_id, digest, vector)
SELECT ?1, digest, vector FROM spare_vectors WHERE file_id = ?2 AND digest = ?3;

-- name: drop_spares
DELETE FROM spare_vectors WHERE file_id = ?;

-- name: strays
-- Each row is a fault, with how often it occurs. The landmarks take 16 bytes for each dimension.
SELECT 'Vectors of no chunk', count(*) FROM vectors WHERE chunk_id NOT IN (SELECT id FROM chunks)
UNION ALL
SELECT 'Spare vectors of no file', count(*) FROM spare_vectors WHERE file_id NOT IN (SELECT id FROM files)
UNION ALL
SELECT 'Vectors that do not fit the model', count(*) FROM vectors
WHERE typeof(vector) != 'blob' OR 16 * length(vector) IS NOT (SELECT length(landmarks) FROM embedding_model);

-- name: texts
SELECT digest, heading, substr(text, 1, length) FROM vectors CROSS JOIN chunks ON chunks.id = chunk_id;
