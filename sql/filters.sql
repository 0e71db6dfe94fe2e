-- The filters that doc values cannot answer. {field} is a column of `documents`, and {among} is `among_some` or
-- `among_all`.

-- name: among_some
documents.id IN carray(:ids)

-- name: among_all
TRUE

-- name: hashes
SELECT DISTINCT content_hash FROM documents WHERE {among} AND content_hash IS NOT NULL;

-- name: with_hash
SELECT group_concat(id) FROM documents WHERE {among} AND content_hash IN (SELECT value FROM json_each(:values));

-- name: custom_values
SELECT DISTINCT value FROM documents JOIN custom_facets ON document_id = documents.id
WHERE {among} AND field = :field;

-- name: with_custom_value
SELECT group_concat(document_id) FROM documents JOIN custom_facets ON document_id = documents.id
WHERE {among} AND field = :field AND value IN (SELECT value FROM json_each(:values));

-- name: below
-- Paths are compared with a mark (char 1) before them and a slash after them, so that a part
-- can be tied to the start, and only whole names match.
WITH parts AS MATERIALIZED (SELECT iif(:any_case, lower(value), value) AS part FROM json_each(:parts))
SELECT group_concat(documents.id) FROM documents JOIN files ON files.id = file_id
WHERE {among} AND EXISTS (
    SELECT 1 FROM parts
    WHERE instr(char(1) || replace(iif(:any_case, lower(path), path), '\', '/') || '/', part)
);

-- name: extent
SELECT min({field}), max({field}) FROM documents WHERE {among};

-- name: folders
SELECT folders.path FROM documents JOIN files ON files.id = file_id JOIN folders ON folders.id = folder_id
WHERE {among} GROUP BY folders.id ORDER BY count(*) DESC, folders.path LIMIT :limit;

-- name: occurring
-- Steps from each event to the next, and seeks the period in its days: a series has thousands of them.
WITH RECURSIVE events(id) AS (
    SELECT min(document_id) FROM occurrences
    UNION ALL
    SELECT (SELECT min(document_id) FROM occurrences WHERE document_id > id) FROM events WHERE id NOTNULL
)
SELECT group_concat(id) FROM events
WHERE EXISTS (SELECT 1 FROM occurrences WHERE document_id = id AND day BETWEEN ? AND ?);

-- name: occurrences
SELECT day FROM occurrences WHERE document_id = ? ORDER BY day;

-- name: references_on_a_first
SELECT id, header_date FROM documents WHERE file_type = 'bibliography' AND header_date LIKE '%-01';
