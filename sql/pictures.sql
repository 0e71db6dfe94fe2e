-- What OCR has read, by picture.

-- name: find
-- By either hash. The text of the present engine goes before an earlier one's.
SELECT digest, pixels, engine, text FROM pictures WHERE digest = :hash OR pixels = :hash
ORDER BY engine IS NOT :engine LIMIT 1;

-- name: keep
-- It is marked too, as the document that shows it may be gone, or may never be written.
INSERT OR REPLACE INTO pictures (digest, pixels, engine, text) VALUES (:digest, :pixels, :engine, :text);
INSERT INTO document_pictures (document_id, digest) VALUES (NULL, :digest);

-- name: waiting
SELECT DISTINCT shown.digest FROM files CROSS JOIN documents ON file_id = files.id
CROSS JOIN document_pictures AS shown ON document_id = documents.id
WHERE path = :path AND NOT EXISTS (SELECT 1 FROM pictures WHERE digest = shown.digest AND engine = :engine);

-- name: any_kept
SELECT EXISTS (
    SELECT 1 FROM files CROSS JOIN documents ON file_id = files.id
    CROSS JOIN document_pictures ON document_id = documents.id CROSS JOIN pictures USING (digest)
    WHERE path = ?
);

-- name: kept_of_file
SELECT document_id, digest FROM documents
CROSS JOIN document_pictures ON document_id = documents.id CROSS JOIN pictures USING (digest)
WHERE file_id = ?;

-- name: standing
-- A file's `ocr`, and the characters that its documents with pictures have without OCR.
SELECT ocr, (
    SELECT coalesce(sum(chunks.length), 0) FROM documents
    CROSS JOIN chunks ON chunks.id BETWEEN documents.id << 16 AND documents.id << 16 | 65535
    WHERE file_id = files.id AND NOT chunks.ocr
      AND EXISTS (SELECT 1 FROM document_pictures WHERE document_id = documents.id)
) FROM files WHERE path = ?;

-- name: any_marked
SELECT EXISTS (SELECT 1 FROM document_pictures WHERE document_id IS NULL);

-- name: drop_unused
DELETE FROM pictures
WHERE digest IN (SELECT digest FROM document_pictures WHERE document_id IS NULL)
  AND NOT EXISTS (SELECT 1 FROM document_pictures WHERE digest = pictures.digest AND document_id NOTNULL);
DELETE FROM document_pictures WHERE document_id IS NULL;
