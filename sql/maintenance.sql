-- Merging and checking. {table} stands for the name of an FTS5 table.

-- name: fts_tables
SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%' ORDER BY name;

-- name: optimize
INSERT INTO "{table}" ("{table}") VALUES ('optimize');

-- name: rebuild
INSERT INTO "{table}" ("{table}") VALUES ('rebuild');

-- name: highest_level_is_empty
-- The structure record (see "Structure Record Format" in fts5.html) ends with the highest level. An empty
-- one is two zeros; any other ends with a page number.
SELECT substr(block, -2) = x'0000' FROM "{table}_data" WHERE id = 10;

-- name: against_content
INSERT INTO "{table}" ("{table}", rank) VALUES ('integrity-check', 1);

-- name: strays
-- Each row is a fault, with how often it occurs.
SELECT 'Rows that refer to a missing row', count(*) FROM pragma_foreign_key_check
UNION ALL
SELECT 'Chunks of no document', count(*) FROM chunks WHERE id >> 16 NOT IN (SELECT id FROM documents)
UNION ALL
SELECT 'Documents with a wrong number of chunks', count(*) FROM documents AS d
WHERE chunk_count != (SELECT count(*) FROM chunks WHERE id BETWEEN d.id << 16 AND d.id << 16 | 65535)
UNION ALL
SELECT 'Documents that `metadata` lacks', count(*) FROM documents WHERE id NOT IN (SELECT rowid FROM metadata)
UNION ALL
SELECT 'Rows in `metadata` of no document', count(*) FROM metadata WHERE rowid NOT IN (SELECT id FROM documents)
UNION ALL
SELECT 'Correspondents of no document', count(*) FROM correspondents WHERE rowid NOT IN (SELECT id FROM documents)
UNION ALL
SELECT 'Texts of no picture', count(*) FROM pictures WHERE digest NOT IN (SELECT digest FROM document_pictures)
UNION ALL
SELECT 'Keys of no word', count(*) FROM keys WHERE id NOT IN (SELECT id FROM words);

-- name: metadata
SELECT rowid, * FROM metadata;

-- name: texts
SELECT text, heading FROM chunks WHERE id BETWEEN ?1 << 16 AND ?1 << 16 | 65535;

-- name: words
SELECT word, documents FROM words;

-- name: keys
SELECT word, iif(keys.id, ifnull(spelling, word), NULL), (stem_de, stem_en) IS NOT ('', '')
FROM words LEFT JOIN keys USING (id) WHERE keyed;
