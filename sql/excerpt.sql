-- Documents and their text, by id or by path.

-- name: documents
-- The columns of `DocumentInfo` in its order, without `unread`.
SELECT d.id, f.path, d.member, d.title, d.author, d.language, d.file_type, d.collection, d.version,
       d.file_size, d.content_hash, d.created_date, d.modified_date, d.indexed_date, d.pages, d.length,
       o.offline IS NOT NULL, f.stale, d.file_extension, d.date, d.date_source, d.ocr, d.currency, d.doubt,
       d.standing, EXISTS (SELECT 1 FROM occurrences WHERE document_id = d.id)
FROM carray(?) AS wanted
CROSS JOIN documents AS d ON d.id = wanted.value
JOIN files AS f ON f.id = d.file_id
JOIN folders AS o ON o.id = f.folder_id;

-- name: gaps
SELECT document_id, reason, detail, part FROM gaps WHERE document_id IN carray(?) ORDER BY document_id, rowid;

-- name: skipped_parts
-- A document's attachments or, without one, a file's members.
SELECT rule, count FROM files JOIN skipped_parts ON file_id = files.id
WHERE path = ? AND document_id IS ? ORDER BY rule;

-- name: file
SELECT id FROM files WHERE path = ?;

-- name: paths
SELECT path FROM files ORDER BY path;

-- name: named
SELECT path FROM files
WHERE id IN (SELECT file_id FROM metadata(?) CROSS JOIN documents ON documents.id = metadata.rowid) ORDER BY path;

-- name: aliases
SELECT path, value FROM custom_facets CROSS JOIN documents ON documents.id = document_id
CROSS JOIN files ON files.id = file_id WHERE field = ? AND member IS NULL;

-- name: members
SELECT d.id, d.member
FROM files AS f JOIN documents AS d ON d.file_id = f.id
WHERE f.path = ?
ORDER BY d.id;

-- name: outline
-- A document's chunks, without their text.
SELECT id, length, heading, page, page_label, line, attachment, ocr, quoted, role, role_detail, day, chart, overleaf,
       attachment_type
FROM chunks WHERE id BETWEEN ? AND ? ORDER BY id;

-- name: run
-- The same, with their text and its structure.
SELECT id, length, heading, page, page_label, line, attachment, ocr, quoted, role, role_detail, day, chart, overleaf,
       attachment_type, text, header, spans
FROM chunks WHERE id BETWEEN ? AND ? ORDER BY id;

-- name: chunk
SELECT text, heading, line FROM chunks WHERE id = ?;
