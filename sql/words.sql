-- The vocabulary: `words`, and each word's keys in `lemma_de`, `lemma_en` and `reversed`.

-- name: count
-- ?1 is a JSON object of words, each with the change in its number of documents.
INSERT INTO words (word, documents) SELECT key, value FROM json_each(?1) WHERE true
ON CONFLICT (word) DO UPDATE SET documents = documents + excluded.documents;

-- name: set_humps
UPDATE words SET humps = new.value, keyed = 0
FROM json_each(?1) AS new
WHERE word = new.key AND (humps IS NULL OR new.value < humps);  -- the same choice in any order of files

-- name: retire
DELETE FROM words WHERE word IN (SELECT value FROM json_each(?1)) AND documents <= 0 RETURNING id;

-- name: unkeyed
SELECT id, word, humps FROM words WHERE NOT keyed ORDER BY id LIMIT ?;

-- name: by_id
SELECT id, word, humps FROM words WHERE id IN carray(?1);

-- name: mark_keyed
UPDATE words SET keyed = 1 WHERE id IN carray(?1);

-- name: rekey
UPDATE words SET keyed = 0;

-- name: having_keys
SELECT rowid FROM reversed WHERE rowid IN carray(?1);

-- name: delete_de
DELETE FROM lemma_de WHERE rowid = ?;

-- name: delete_en
DELETE FROM lemma_en WHERE rowid = ?;

-- name: delete_reversed
DELETE FROM reversed WHERE rowid = ?;

-- name: insert_de
INSERT INTO lemma_de (rowid, spelling, lemma, stem, parts) VALUES (?, ?, ?, ?, ?);

-- name: insert_en
INSERT INTO lemma_en (rowid, lemma, stem, parts) VALUES (?, ?, ?, ?);

-- name: insert_reversed
INSERT INTO reversed (rowid, spelling) VALUES (?, ?);
