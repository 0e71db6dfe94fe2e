-- How many of the documents :ids have each value. {field} and {fields} are columns of `documents`.
-- Joining the array is quicker than IN, which first copies it into an index.

-- name: combinations
-- One pass for all fields with few values: thousands of documents have only hundreds of combinations.
-- It ends in a `tally` for each field, joined by UNION ALL.
WITH combinations AS MATERIALIZED (
    SELECT {fields}, count(*) AS documents
    FROM carray(:ids) CROSS JOIN documents ON id = value GROUP BY {fields}
)
{tallies};

-- name: tally
SELECT * FROM (
    SELECT '{field}', min({field}), sum(documents) FROM combinations WHERE {field} <> ''
    GROUP BY {field} COLLATE NOCASE ORDER BY 3 DESC, 2 LIMIT :limit
)

-- name: single
SELECT min({field}), count(*) FROM carray(:ids) CROSS JOIN documents ON id = value WHERE {field} <> ''
GROUP BY {field} COLLATE NOCASE ORDER BY 2 DESC, 1 LIMIT :limit;

-- name: custom
SELECT min(value), count(DISTINCT document_id) FROM custom_facets
WHERE document_id IN carray(:ids) AND field = :field
GROUP BY value COLLATE NOCASE ORDER BY 2 DESC, 1 LIMIT :limit;
