-- Writing files, documents and chunks.

-- name: save_file
INSERT INTO files (
    folder_id, path, size, modified_ns, signature, content_hash, stale, blocked, recipe, ocr, labelled
) VALUES (
    :folder_id, :path, :size, :modified_ns, :signature, :content_hash, :stale, :blocked, :recipe, :ocr, :labelled
)
ON CONFLICT (path) DO UPDATE SET
    folder_id = :folder_id, size = :size, modified_ns = :modified_ns, signature = :signature,
    content_hash = :content_hash, stale = :stale, blocked = :blocked, recipe = :recipe, ocr = :ocr, labelled = :labelled;
SELECT id FROM files WHERE path = :path;  -- RETURNING would make a temporary table each time

-- name: touch_file
-- The same content under a new time.
UPDATE files SET modified_ns = :modified_ns, signature = :signature, stale = NULL, blocked = NULL WHERE id = :id;
UPDATE documents SET modified_date = :seconds, file_date = :day WHERE file_id = :id AND member IS NULL;

-- name: block_file
UPDATE files SET stale = :why, blocked = :why WHERE id = :id;

-- name: outdate_file
UPDATE files SET recipe = NULL WHERE id = ?;

-- name: place_file
UPDATE files SET path = ?, folder_id = ?, labelled = ? WHERE id = ?;

-- name: delete_file
DELETE FROM files WHERE id = ?;

-- name: documents
SELECT member, id, chunk_count FROM documents WHERE file_id = ? ORDER BY id;

-- name: member_keys
-- The members that need not be read again while their bytes stay the same. One that ran into a limit is tried
-- again. OCR is for those that wait for it, and for all if another engine has read the file.
SELECT substr(member_key, length(:recipe) + 1), member FROM files JOIN documents ON file_id = files.id
WHERE path = :path AND instr(member_key, :recipe) = 1
  AND (:engine IS NULL OR coalesce(files.ocr, '') IN ('', :engine))
  AND NOT EXISTS (
      SELECT 1 FROM gaps
      WHERE document_id = documents.id AND (reason = 'too large' OR reason = 'needs OCR' AND :engine IS NOT NULL)
  );

-- name: waiting_for_ocr
SELECT member FROM documents JOIN gaps ON document_id = documents.id WHERE file_id = ? AND reason = 'needs OCR';

-- name: attachments
SELECT DISTINCT attachment FROM chunks WHERE id BETWEEN :first AND :last;

-- name: add_skipped_parts
INSERT INTO skipped_parts (file_id, document_id, rule, count) VALUES (?, ?, ?, ?);

-- name: delete_skipped_members
DELETE FROM skipped_parts WHERE file_id = ? AND document_id IS NULL;

-- name: add_document
INSERT INTO documents (
    file_id, language, file_extension, file_type, author, collection, version, component, topic, file_size,
    created_date, modified_date, indexed_date, pages, length, word_count, chunk_count, member, title, content_hash,
    member_key, header_date, text_date, name_date, metadata_date, file_date, ocr, first_day, last_day, currency, doubt,
    standing
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: label_document
UPDATE documents SET collection = ?, version = ?, component = ?, name_date = ?, title = coalesce(?, title) WHERE id = ?;

-- name: linked_conversations
-- Mails that share an id are of one conversation already, so one mail is enough for each id.
SELECT DISTINCT conversation FROM carray(?) AS ids
CROSS JOIN documents ON id = (SELECT max(document_id) FROM message_ids WHERE message_id = ids.value)
WHERE conversation NOTNULL ORDER BY conversation;

-- name: merge_conversation
UPDATE documents SET conversation = ? WHERE conversation = ?;

-- name: set_mail
UPDATE documents SET own_standing = ?, delivered = ?, standing = ?, conversation = ? WHERE id = ?;

-- name: own_standing
SELECT own_standing, delivered FROM documents WHERE id = ? AND delivered NOTNULL;

-- name: set_standing
UPDATE documents SET standing = ?1 WHERE id = ?2 AND standing IS NOT ?1;

-- name: delete_document
DELETE FROM chunks WHERE id BETWEEN :first AND :last;
DELETE FROM gaps WHERE document_id = :id;
DELETE FROM custom_facets WHERE document_id = :id;
DELETE FROM documents WHERE id = :id;

-- name: add_chunk
-- After the id, the fields of `Chunk` in its order.
INSERT INTO chunks (
    id, text, length, start, heading, page, page_label, line, attachment, header, navigation, ocr, quoted,
    role, role_detail, spans, day, chart, overleaf, attachment_type
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: chunks
SELECT id, text, heading, length FROM chunks WHERE id BETWEEN :first AND :last;

-- name: add_gap
INSERT INTO gaps (document_id, reason, detail, part) VALUES (?, ?, ?, ?);

-- name: add_picture
INSERT INTO document_pictures (document_id, digest) VALUES (?, ?);

-- name: add_facet
INSERT OR IGNORE INTO custom_facets (document_id, field, value) VALUES (?, ?, ?);

-- name: delete_facets
-- Those of the user's, which depend on where the file lies.
DELETE FROM custom_facets WHERE document_id = ? AND field NOT GLOB 'property.*';

-- name: add_occurrence
INSERT INTO occurrences (document_id, day) VALUES (?, ?);

-- name: index_chunk
INSERT INTO content (rowid, text, heading) VALUES (?, ?, ?);

-- name: unindex_chunk
INSERT INTO content (content, rowid, text, heading) VALUES ('delete', ?, ?, ?);

-- name: metadata
SELECT file_name, title, author, subject, keywords, path FROM metadata WHERE rowid = ?;

-- name: add_metadata
INSERT INTO metadata (rowid, file_name, title, author, subject, keywords, path) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: delete_metadata
DELETE FROM metadata WHERE rowid = ?;

-- name: add_correspondents
INSERT INTO correspondents (rowid, "from", "to") VALUES (?, ?, ?);

-- name: delete_correspondents
DELETE FROM correspondents WHERE rowid = ?;

-- name: add_message_id
INSERT OR IGNORE INTO message_ids (document_id, message_id, kind) VALUES (?, ?, ?);

-- name: unkeyed_range
-- The ids of the first and the last word that wait for their keys.
SELECT (SELECT min(id) FROM words WHERE NOT keyed), (SELECT max(id) FROM words WHERE NOT keyed);

-- name: recognised
-- 0.1.0 did not mark the attachments that it read by OCR, so there all of them are candidates.
SELECT member, attachment, page, page_label, substr(text, 1, chunks.length)
FROM files CROSS JOIN documents ON file_id = files.id
CROSS JOIN chunks ON chunks.id BETWEEN documents.id << 16 AND documents.id << 16 | 65535
WHERE path = ? AND (chunks.ocr OR files.ocr = '0.1.0' AND (attachment NOTNULL OR file_type IN ('pdf', 'image')))
ORDER BY chunks.id;

-- name: illegible
-- A row for each document of the file, or for each of its gaps where OCR was in doubt.
SELECT member, detail, part FROM files CROSS JOIN documents ON file_id = files.id
LEFT JOIN gaps ON document_id = documents.id AND reason = 'hard to read'
WHERE path = ?;
