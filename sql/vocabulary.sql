-- Looking words up by their shape. The `candidates_` statements give a word, its number of documents and its
-- keys; the caller tests them against the whole pattern.

-- name: candidates_by_start
SELECT word, documents, spelling || iif(:lemmas, ' ' || lemma, '')
FROM lemma_de(iif(:lemmas, '{spelling lemma}', 'spelling') || ': "' || :start || '"*') AS found
CROSS JOIN words ON words.id = found.rowid
UNION ALL
SELECT word, documents, lemma
FROM lemma_en('lemma: "' || :start || '"*') AS found CROSS JOIN words ON words.id = found.rowid
WHERE :lemmas;

-- name: candidates_by_end
SELECT word, documents, ifnull(keys.spelling, word)
FROM reversed('"' || :end_reversed || '"*') CROSS JOIN words ON words.id = reversed.rowid CROSS JOIN keys USING (id);

-- name: candidates_by_any_spelling
-- Scans read the two tables by themselves. That is several times quicker than through a view.
SELECT word, documents, word FROM words CROSS JOIN keys USING (id) WHERE word GLOB :loose AND spelling IS NULL
UNION ALL
SELECT word, documents, spelling FROM keys CROSS JOIN words USING (id) WHERE spelling GLOB :loose;

-- name: candidates_by_any_lemma
-- A lemma that is the word itself has been found as its spelling.
SELECT word, documents, ifnull(lemma_de, '') || ' ' || ifnull(lemma_en, '')
FROM keys CROSS JOIN words USING (id) WHERE lemma_de GLOB :loose OR lemma_en GLOB :loose;

-- name: candidates_without_keys
SELECT word, documents, '' FROM words INDEXED BY words_to_key WHERE NOT keyed AND word GLOB :written;

-- name: of_length
SELECT group_concat(word, ' ') FROM words WHERE length(word) BETWEEN :shortest AND :longest;

-- name: all
SELECT group_concat(word, ' ') FROM words;

-- name: counted
SELECT word, documents FROM json_each(:words) CROSS JOIN words ON word = value;

-- name: spelt_alike
SELECT word, documents
FROM lemma_de('spelling: "' || :spelling || '"') AS found CROSS JOIN words ON words.id = found.rowid;

-- name: same_start_or_end
SELECT word, documents FROM words
WHERE word >= :start AND word < :start || char(0x10FFFF) AND length(word) BETWEEN :shortest AND :longest
UNION ALL
SELECT word, documents FROM reversed('"' || :end_reversed || '"*') AS found CROSS JOIN words ON words.id = found.rowid
WHERE length(word) BETWEEN :shortest AND :longest;

-- name: commonest
SELECT word, documents FROM words
WHERE length(word) > 1 AND word GLOB '*[^0-9]*' AND word NOT IN (SELECT value FROM json_each(?))
ORDER BY documents DESC, word;

-- name: in_content
SELECT count(DISTINCT rowid >> 16) FROM content(?1 || ': "' || ?2 || '"');

-- name: in_table
-- Each term that starts so, with the number of rows of {table} that have it in one column.
CREATE VIRTUAL TABLE IF NOT EXISTS temp.{table}_terms USING fts5vocab (main, {table}, col);
SELECT term, doc FROM {table}_terms WHERE term >= :start AND term < :start || char(0x10FFFF) AND col = :field;

-- name: headings
SELECT group_concat(DISTINCT heading) FROM chunks WHERE heading != '' GROUP BY id >> 16;
