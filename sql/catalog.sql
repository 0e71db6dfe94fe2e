-- What the index holds. A document counts as read unless it has gaps and no text at all.

-- name: kinds
-- One pass over the documents gives all their counts and date ranges.
SELECT language, file_type, count(*), sum(chunk_count),
       min(created_date), max(created_date),
       min(modified_date), max(modified_date),
       min(indexed_date), max(indexed_date)
FROM documents
WHERE chunk_count OR id NOT IN (SELECT document_id FROM gaps)
GROUP BY language, file_type;

-- name: totals
SELECT count(*), coalesce(sum(size), 0), count(stale),
       (SELECT count(*) FROM words),
       (SELECT page_count * page_size FROM pragma_page_count, pragma_page_size)
FROM files;

-- name: folders
SELECT o.path, coalesce(n.documents, 0), coalesce(n.unread, 0), o.collection, o.offline
FROM folders AS o
LEFT JOIN (
    SELECT f.folder_id,
           sum(d.chunk_count OR d.id NOT IN (SELECT document_id FROM gaps)) AS documents,
           sum(d.id IN (SELECT document_id FROM gaps)) AS unread
    FROM documents AS d CROSS JOIN files AS f ON f.id = d.file_id
    GROUP BY f.folder_id
) AS n ON n.folder_id = o.id
ORDER BY o.path;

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

-- name: collections
SELECT collection, version, sum(chunk_count OR id NOT IN (SELECT document_id FROM gaps))
FROM documents
GROUP BY collection, version;

-- name: collection_files
SELECT o.path, f.path, sum(d.chunk_count OR d.id NOT IN (SELECT document_id FROM gaps)), d.version
FROM documents AS d
CROSS JOIN files AS f ON f.id = d.file_id
CROSS JOIN folders AS o ON o.id = f.folder_id
WHERE d.collection = :collection AND (:version IS NULL OR d.version = :version)
GROUP BY d.file_id;
