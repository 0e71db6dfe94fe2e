-- How many of the documents :ids have each value of a facet of the user's. Built-in ones are counted in memory.

-- name: custom
SELECT min(value), count(DISTINCT document_id) FROM custom_facets
WHERE document_id IN carray(:ids) AND field = :field
GROUP BY value COLLATE NOCASE ORDER BY 2 DESC, 1 LIMIT :limit;
