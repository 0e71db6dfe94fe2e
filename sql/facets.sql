-- The user's facets, and properties. Built-in facets are counted in memory.

-- name: fields
-- Steps from one field to the next in the index, where DISTINCT would pass every value.
WITH RECURSIVE fields (name) AS (
    SELECT min(field) FROM custom_facets
    UNION ALL
    SELECT (SELECT min(field) FROM custom_facets WHERE field > name) FROM fields WHERE name IS NOT NULL
)
SELECT name FROM fields WHERE name IS NOT NULL;

-- name: has_field
SELECT EXISTS (SELECT 1 FROM custom_facets WHERE field = ?);

-- name: values
SELECT value FROM custom_facets WHERE document_id = ? AND field = ? LIMIT 20;

-- name: custom
-- How many of the documents :ids have each value.
SELECT min(value), count(DISTINCT document_id) FROM custom_facets
WHERE document_id IN carray(:ids) AND field = :field
GROUP BY value COLLATE NOCASE ORDER BY 2 DESC, 1 LIMIT :limit;
