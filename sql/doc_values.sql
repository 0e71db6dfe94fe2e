-- What store/doc_values.py keeps in memory, and how it learns of changes.

-- name: revision
SELECT id, stamp FROM revisions ORDER BY id DESC LIMIT 1;

-- name: revised_since
-- No row, unless the index has been in revision ?1 with the stamp ?2, and remembers all since.
SELECT later.document_id, documents.id IS NOT NULL
FROM revisions AS known
CROSS JOIN revisions AS later ON later.id > known.id
LEFT JOIN documents ON documents.id = later.document_id
WHERE known.id = ?1 AND known.stamp = ?2;

-- name: all
SELECT group_concat(id) FROM documents INDEXED BY documents_by_file;

-- name: values
-- {arrays} has a JSON array for each field, which is several times quicker than a row for each document.
-- A field is a column of `documents`, or one of the two below.
SELECT group_concat(id), {arrays} FROM carray(?) CROSS JOIN documents ON id = value;

-- name: folder_id
(SELECT folder_id FROM files WHERE files.id = file_id)

-- name: recency
-- The document's own day and, to order those of one day, its time.
CAST(julianday(date) AS INTEGER) << 38 | max(0, min(coalesce(created_date, modified_date) + (1 << 37), (1 << 38) - 1))
