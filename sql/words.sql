-- The vocabulary: `words`, and each word's `keys`, which `lemma_de`, `lemma_en` and `reversed` index.

-- name: count
-- ?1 is a JSON object of words, each with the change in its number of documents.
INSERT INTO words (word, documents) SELECT key, value FROM json_each(?1) WHERE value ORDER BY key
ON CONFLICT (word) DO UPDATE SET documents = documents + excluded.documents;

-- name: set_humps
UPDATE words SET humps = new.value, keyed = 0
FROM json_each(?1) AS new
WHERE word = new.key AND (humps IS NULL OR new.value < humps);  -- the same choice in any order of files

-- name: unused
SELECT id FROM words WHERE word IN (SELECT value FROM json_each(?1)) AND documents <= 0;

-- name: retire
DELETE FROM words WHERE id IN carray(?1);

-- name: unkeyed
SELECT id, word, humps FROM words WHERE NOT keyed ORDER BY id LIMIT ?;

-- name: by_id
SELECT id, word, humps FROM words WHERE id IN carray(?1);

-- name: mark_keyed
UPDATE words SET keyed = 1 WHERE id IN carray(?1);

-- name: rekey
UPDATE words SET keyed = 0;

-- name: having_keys
SELECT id FROM keys WHERE id IN carray(?1);

-- name: delete_keys
-- FTS5 reads the keys that it takes out, so their rows go last.
DELETE FROM lemma_de WHERE rowid IN carray(:ids);
DELETE FROM lemma_en WHERE rowid IN carray(:ids);
DELETE FROM reversed WHERE rowid IN carray(:ids);
DELETE FROM keys WHERE id IN carray(:ids);

-- name: add_keys
-- Takes a row of `text.morphology.keys.key_rows`.
INSERT INTO keys VALUES (?1, nullif(?4, ?2), nullif(?5, ?2), nullif(?6, ?2), ?7, nullif(?8, ?2), nullif(?9, ?2), ?10);

-- name: index_de
INSERT INTO lemma_de (rowid, spelling, lemma, stem, parts) SELECT * FROM keys_de WHERE id IN carray(?1);

-- name: index_en
INSERT INTO lemma_en (rowid, lemma, stem, parts) SELECT * FROM keys_en WHERE id IN carray(?1);

-- name: index_reversed
-- Not from its view, which is slow to turn a word round.
INSERT INTO reversed (rowid, spelling) VALUES (?, ?);
