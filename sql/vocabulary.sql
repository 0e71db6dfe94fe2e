-- Looking words up by their shape. The `candidates_` statements give a word, its number of documents and its
-- keys; the caller tests them against the whole pattern.

-- name: candidates_by_start
SELECT word, documents, spelling || iif(:lemmas, ' ' || lemma, '')
FROM lemma_de(iif(:lemmas, '{spelling lemma}', 'spelling') || ': "' || :start || '"*') AS keys
CROSS JOIN words ON words.id = keys.rowid
UNION ALL
SELECT word, documents, lemma
FROM lemma_en('lemma: "' || :start || '"*') AS keys CROSS JOIN words ON words.id = keys.rowid
WHERE :lemmas;

-- name: candidates_by_end
SELECT word, documents, c0
FROM reversed('"' || :end_reversed || '"*') AS keys
CROSS JOIN words ON words.id = keys.rowid
CROSS JOIN lemma_de_content AS de ON de.id = keys.rowid;

-- name: candidates_by_any_spelling
-- Scans read FTS5's plain `_content` tables, whose columns are c0, c1 and so on. That is several times quicker.
SELECT word, documents, c0 FROM lemma_de_content AS keys CROSS JOIN words USING (id) WHERE c0 GLOB :loose;

-- name: candidates_by_any_lemma
SELECT word, documents, c1 FROM lemma_de_content AS keys CROSS JOIN words USING (id) WHERE c1 GLOB :loose
UNION ALL
SELECT word, documents, c0 FROM lemma_en_content AS keys CROSS JOIN words USING (id) WHERE c0 GLOB :loose;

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
FROM lemma_de('spelling: "' || :spelling || '"') AS keys CROSS JOIN words ON words.id = keys.rowid;

-- name: same_start_or_end
SELECT word, documents FROM words
WHERE word >= :start AND word < :start || char(0x10FFFF) AND length(word) BETWEEN :shortest AND :longest
UNION ALL
SELECT word, documents FROM reversed('"' || :end_reversed || '"*') AS keys CROSS JOIN words ON words.id = keys.rowid
WHERE length(word) BETWEEN :shortest AND :longest;

-- name: commonest
SELECT word, documents FROM words
WHERE length(word) > 1 AND word GLOB '*[^0-9]*' AND word NOT IN (SELECT value FROM json_each(?))
ORDER BY documents DESC, word;

-- name: in_text
SELECT count(DISTINCT rowid >> 16) FROM content('text: "' || ? || '"');

-- name: in_column
-- {table} has a row for each document.
CREATE VIRTUAL TABLE IF NOT EXISTS temp.{table}_terms USING fts5vocab (main, {table}, col);
SELECT term, doc FROM {table}_terms WHERE term >= :start AND term < :start || char(0x10FFFF) AND col = :field;

-- name: headings
SELECT group_concat(DISTINCT heading) FROM chunks WHERE heading != '' GROUP BY id >> 16;

-- name: matching_headings
SELECT group_concat(DISTINCT heading) FROM content(:query) GROUP BY rowid >> 16;
