-- The added folders, and what is known of the paths below them.
-- A path and all below it is `path = :path OR path >= :from AND path < :to`, which an index answers.

-- name: all
SELECT id, path, collection, offline, requester FROM folders ORDER BY path;

-- name: register
INSERT INTO folders (path, collection, requester) VALUES (?, ?, ?)
ON CONFLICT (path) DO UPDATE SET
    collection = coalesce(excluded.collection, collection),
    requester = iif(excluded.requester = 'tool', requester, excluded.requester);

-- name: unregister
DELETE FROM folders WHERE id = ?;

-- name: adopt
-- Files whose folder is gone belong to the innermost one around them.
UPDATE files SET labelled = NULL, folder_id = (
    SELECT id FROM folders WHERE instr(files.path, folders.path) = 1
    ORDER BY length(folders.path) DESC LIMIT 1
)
WHERE folder_id NOT IN (SELECT id FROM folders);

-- name: set_offline
UPDATE folders SET offline = ?1, offline_since = iif(?1 IS NULL, NULL, coalesce(offline_since, unixepoch()))
WHERE id = ?2;

-- name: unreachable
SELECT path, offline, coalesce(offline_since, unixepoch()), collection FROM folders WHERE offline NOTNULL
UNION ALL
SELECT path, reason, since, collection FROM unreachable
ORDER BY path;

-- name: unreachable_below
SELECT path, reason, collection FROM unreachable WHERE path = :path OR path >= :from AND path < :to;

-- name: set_unreachable
INSERT INTO unreachable (path, reason, collection, since) VALUES (?, ?, ?, unixepoch())
ON CONFLICT DO UPDATE SET reason = excluded.reason, collection = excluded.collection;

-- name: drop_unreachable
DELETE FROM unreachable WHERE path = ?;

-- name: removed
SELECT path, identity, requester, restored, vacant FROM removed;

-- name: removed_hashes
SELECT hashes FROM removed WHERE path = ?;

-- name: keep_out
INSERT INTO removed (path, identity, requester, restored, vacant) VALUES (?1, ?2, ?3, ?4, ?5)
ON CONFLICT DO UPDATE SET identity = ?2, requester = ?3, restored = ?4, vacant = ?5;

-- name: set_removed_hashes
UPDATE removed SET hashes = ? WHERE path = ?;

-- name: let_in
DELETE FROM removed WHERE path = ?;

-- name: mounts
SELECT path, identity, since_ns FROM mounts;

-- name: set_mount
INSERT OR REPLACE INTO mounts (path, identity, since_ns) VALUES (?, ?, ?);

-- name: drop_mount
DELETE FROM mounts WHERE path = ?;

-- name: skip_rules
SELECT path, rule FROM skipped WHERE path = :path OR path >= :from AND path < :to;

-- name: skips_at
SELECT path, rule, size, modified_ns, recipe, signature FROM skipped WHERE path IN (SELECT value FROM json_each(?));

-- name: set_skip
INSERT OR REPLACE INTO skipped (path, rule, size, modified_ns, recipe, signature) VALUES (?, ?, ?, ?, ?, ?);

-- name: drop_skip
DELETE FROM skipped WHERE path = ?;

-- name: skip_counts
SELECT rule, total, json_group_array(path)
FROM (
    SELECT rule, path,
           count(*) OVER (PARTITION BY rule) AS total,
           row_number() OVER (PARTITION BY rule ORDER BY path) AS number
    FROM skipped
)
WHERE number <= ?
GROUP BY rule
ORDER BY total DESC, rule;

-- name: skipped_parts
SELECT rule, sum(count) FROM skipped_parts GROUP BY rule ORDER BY 2 DESC, rule;

-- name: files
SELECT id, path, size, modified_ns, content_hash, blocked, recipe, ocr, signature FROM files
WHERE path = :path OR path >= :from AND path < :to;

-- name: files_at
SELECT id, path, size, modified_ns, content_hash, blocked, recipe, ocr, signature FROM files
WHERE path IN (SELECT value FROM json_each(?));

-- name: file
SELECT id, path, size, modified_ns, content_hash, blocked, recipe, ocr, signature FROM files WHERE id = ?;

-- name: file_ids
-- Not with OR, for which SQLite would keep every id in memory.
SELECT id FROM files WHERE path = :path UNION ALL SELECT id FROM files WHERE path >= :from AND path < :to;

-- name: sizes
SELECT path, size FROM files WHERE path >= :from AND path < :to;

-- name: own_files
SELECT count(*) FROM files WHERE folder_id = ?;

-- name: mislabelled
SELECT id, path FROM files WHERE path >= :from AND path < :to AND labelled IS NOT :labelled;

-- name: outdate
UPDATE files SET recipe = NULL WHERE path = :path OR path >= :from AND path < :to;
UPDATE documents SET member_key = NULL
WHERE member_key IS NOT NULL AND file_id IN (SELECT id FROM files WHERE path = :path OR path >= :from AND path < :to);
UPDATE skipped SET recipe = '' WHERE size IS NOT NULL AND (path = :path OR path >= :from AND path < :to);

-- name: counts
-- Files; those of them with missing text; skipped paths and parts of files; and removed paths.
SELECT (SELECT count(*) FROM files WHERE path = :path) + (SELECT count(*) FROM files WHERE path >= :from AND path < :to),
       (SELECT count(DISTINCT files.id)
        FROM gaps CROSS JOIN documents ON documents.id = document_id CROSS JOIN files ON files.id = file_id
        WHERE path = :path OR path >= :from AND path < :to),
       (SELECT count(*) FROM skipped WHERE path = :path OR path >= :from AND path < :to)
       + (SELECT coalesce(sum(count), 0) FROM skipped_parts CROSS JOIN files ON files.id = file_id
          WHERE path = :path OR path >= :from AND path < :to),
       (SELECT count(*) FROM skipped WHERE rule = 'removed' AND (path = :path OR path >= :from AND path < :to));

-- name: repoint
-- The start of each path, :path, becomes :new, and separators become this system's.
UPDATE OR REPLACE folders SET path = :new || replace(substr(path, length(:path) + 1), :old_sep, :new_sep)
WHERE path = :path OR path >= :from AND path < :to;
UPDATE files SET path = :new || replace(substr(path, length(:path) + 1), :old_sep, :new_sep), labelled = NULL
WHERE path = :path OR path >= :from AND path < :to;
UPDATE OR REPLACE removed SET path = :new || replace(substr(path, length(:path) + 1), :old_sep, :new_sep)
WHERE path = :path OR path >= :from AND path < :to;
UPDATE OR REPLACE skipped SET path = :new || replace(substr(path, length(:path) + 1), :old_sep, :new_sep)
WHERE path = :path OR path >= :from AND path < :to;
DELETE FROM mounts WHERE path = :path OR path >= :from AND path < :to;
DELETE FROM unreachable WHERE path = :path OR path >= :from AND path < :to;

-- name: forget_all
INSERT INTO content (content) VALUES ('delete-all');
DELETE FROM metadata;
DELETE FROM correspondents;
INSERT INTO lemma_de (lemma_de) VALUES ('delete-all');
INSERT INTO lemma_en (lemma_en) VALUES ('delete-all');
INSERT INTO reversed (reversed) VALUES ('delete-all');
DELETE FROM keys;
DELETE FROM words;
DELETE FROM chunks;
DELETE FROM gaps;
DELETE FROM custom_facets;
DELETE FROM pictures;
DELETE FROM document_pictures;
DELETE FROM documents;
DELETE FROM files;
UPDATE jobs SET report = '{}' WHERE report IS NOT NULL;
DELETE FROM skipped;
DELETE FROM unreachable;
DELETE FROM removed WHERE requester != 'user';
UPDATE removed SET restored = 0;
DELETE FROM mounts;
DELETE FROM folders;
