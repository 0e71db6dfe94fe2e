-- Giving the documents of an older format what their stored text allows.

-- name: documents
-- The next ones, from the highest id down.
SELECT documents.id, file_type, language, member, file_name
FROM documents CROSS JOIN metadata ON metadata.rowid = documents.id
WHERE documents.id <= (SELECT value FROM state WHERE name = 'backfill') ORDER BY documents.id DESC LIMIT ?;

-- name: chunks
-- The fields of `Chunk` in its order.
SELECT text, length, start, heading, page, page_label, line, attachment
FROM chunks WHERE id >= ?1 << 16 AND id < (?1 << 16) + ?2 ORDER BY id;

-- name: set_dates
UPDATE documents SET header_date = coalesce(?, header_date), text_date = ?, name_date = ? WHERE id = ?;

-- name: set_subject
UPDATE metadata SET subject = ? WHERE rowid = ?;

-- name: add_correspondents
INSERT INTO correspondents (rowid, "from", "to") VALUES (?, ?, ?);

-- name: is_due
SELECT 1 FROM state WHERE name = 'backfill';

-- name: go_on_below
UPDATE state SET value = ? - 1 WHERE name = 'backfill';

-- name: done
DELETE FROM state WHERE name = 'backfill';
