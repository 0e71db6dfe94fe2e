-- What the index holds. A document counts as read unless it has gaps and no text at all.

-- name: with_gaps
SELECT document_id FROM gaps CROSS JOIN documents ON id = document_id WHERE NOT (? AND chunk_count);

-- name: totals
SELECT (SELECT count(*) FROM files),
       (SELECT coalesce(sum(size), 0) FROM files),
       (SELECT count(*) FROM files WHERE stale IS NOT NULL),
       (SELECT count(*) FROM words),
       (SELECT count(*) FROM vectors),
       (SELECT page_count * page_size FROM pragma_page_count, pragma_page_size);

-- name: unread
SELECT f.path, g.reason, g.detail, d.member, g.part
FROM gaps AS g
CROSS JOIN documents AS d ON d.id = g.document_id
CROSS JOIN files AS f ON f.id = d.file_id
WHERE (:collection IS NULL OR d.collection = :collection) AND (:version IS NULL OR d.version = :version)
ORDER BY g.reason = 'needs OCR', f.path, g.rowid  -- photographs by the thousand must not hide the rest
LIMIT coalesce(:limit, -1) OFFSET :offset;

-- name: unread_reasons
SELECT reason, count(*) FROM gaps GROUP BY reason ORDER BY count(*) DESC, reason;

-- name: stale
SELECT path, stale FROM files WHERE stale IS NOT NULL ORDER BY path LIMIT coalesce(?, -1);

-- name: collection_files
SELECT o.path, f.path, sum(d.chunk_count OR d.id NOT IN (SELECT document_id FROM gaps)), d.version
FROM documents AS d
CROSS JOIN files AS f ON f.id = d.file_id
CROSS JOIN folders AS o ON o.id = f.folder_id
WHERE d.collection = :collection AND (:version IS NULL OR d.version = :version)
GROUP BY d.file_id;
