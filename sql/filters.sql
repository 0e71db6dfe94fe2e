-- The documents that a filter admits. {field} is a column of `documents`, and {among} is `among_some` or
-- `among_all`. Ids come back as one JSON array, which is several times quicker than a row for each.

-- name: among_some
documents.id IN carray(:ids)

-- name: among_all
TRUE

-- name: all
SELECT json_group_array(id) FROM documents WHERE {among};

-- name: values
SELECT DISTINCT {field} FROM documents WHERE {among} AND {field} IS NOT NULL;

-- name: with_value
SELECT json_group_array(id) FROM documents
WHERE {among} AND {field} IN (SELECT value FROM json_each(:values));

-- name: editions
SELECT DISTINCT collection, version FROM documents WHERE {among} AND version IS NOT NULL;

-- name: of_edition
SELECT json_group_array(id) FROM documents WHERE {among} AND collection = :collection AND version = :version;

-- name: custom_values
SELECT DISTINCT value FROM documents JOIN custom_facets ON document_id = documents.id
WHERE {among} AND field = :field;

-- name: with_custom_value
SELECT json_group_array(document_id) FROM documents JOIN custom_facets ON document_id = documents.id
WHERE {among} AND field = :field AND value IN (SELECT value FROM json_each(:values));

-- name: between
SELECT json_group_array(id) FROM documents WHERE {among} AND {field} BETWEEN :least AND :most;

-- name: below
-- Paths are compared with a mark (char 1) before them and a slash after them, so that a part
-- can be tied to the start, and only whole names match.
WITH parts AS MATERIALIZED (SELECT iif(:any_case, lower(value), value) AS part FROM json_each(:parts))
SELECT json_group_array(documents.id) FROM documents JOIN files ON files.id = file_id
WHERE {among} AND EXISTS (
    SELECT 1 FROM parts
    WHERE instr(char(1) || replace(iif(:any_case, lower(path), path), '\', '/') || '/', part)
);

-- name: extent
SELECT min({field}), max({field}) FROM documents WHERE {among};

-- name: folders
SELECT folders.path FROM documents JOIN files ON files.id = file_id JOIN folders ON folders.id = folder_id
WHERE {among} GROUP BY folders.id ORDER BY count(*) DESC, folders.path LIMIT :limit;
