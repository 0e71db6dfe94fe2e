-- Earlier texts, saved searches and the index's growth.

-- name: replaced
-- A document that is about to give way to other content.
SELECT file_id, modified_date, length FROM documents WHERE id = ? AND chunk_count AND content_hash IS NOT ?;

-- name: text
-- As much of a document's text as starts within its first ?2 characters.
SELECT substr(text, 1, length) FROM chunks WHERE id BETWEEN ?1 << 16 AND ?1 << 16 | 65535 AND start < ?2
ORDER BY id;

-- name: add_version
INSERT INTO versions (file_id, number, modified_date, length, kept, text)
SELECT :file, coalesce(max(number), 0) + 1, :modified, :length, length(:text), :text
FROM versions WHERE file_id = :file;
DELETE FROM versions
WHERE file_id = :file AND number <= (SELECT max(number) FROM versions WHERE file_id = :file) - :per_file;

-- name: versions_size
SELECT count(*), coalesce(sum(kept), 0) FROM versions INDEXED BY versions_by_age;

-- name: drop_oldest_version
DELETE FROM versions WHERE id = (SELECT min(id) FROM versions) RETURNING kept;

-- name: drop_versions
DELETE FROM versions WHERE file_id = ?;

-- name: versions
SELECT number, versions.modified_date, versions.length, text
FROM documents JOIN versions USING (file_id)
WHERE documents.id = ? AND member IS NULL ORDER BY number;

-- name: searches
SELECT id, name, request, last_run, (SELECT count(*) FROM saved_hits WHERE search_id = id)
FROM saved_searches WHERE ?1 IS NULL OR name = ?1 ORDER BY name;

-- name: save_search
INSERT INTO saved_searches (name, request, last_run) VALUES (?, ?, unixepoch())
ON CONFLICT (name) DO UPDATE SET request = excluded.request
RETURNING id;

-- name: delete_search
DELETE FROM saved_hits WHERE search_id = :id;
DELETE FROM saved_searches WHERE id = :id;

-- name: seen
SELECT file_id, member, content_hash FROM saved_hits WHERE search_id = ?;

-- name: identities
SELECT id, file_id, member, content_hash FROM documents WHERE id IN carray(?);

-- name: mark_seen
DELETE FROM saved_hits WHERE search_id = :id;
INSERT INTO saved_hits (search_id, file_id, member, content_hash)
SELECT saved_searches.id, file_id, member, content_hash FROM saved_searches, documents
WHERE saved_searches.id = :id AND documents.id IN carray(:documents);
UPDATE saved_searches SET last_run = unixepoch() WHERE id = :id;

-- name: growth
-- With the last row before that time, which says how things stood then.
SELECT time, documents, source_size, size FROM growth
WHERE id >= (SELECT coalesce(max(id), 0) FROM growth WHERE time < ?) ORDER BY id;

-- name: forget_all
DELETE FROM versions;
DELETE FROM saved_hits;
DELETE FROM saved_searches;
DELETE FROM growth;
