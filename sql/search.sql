-- The statements of a search, in the order of its stages.

-- name: word
SELECT documents, keys.id,
       ifnull(spelling, word), ifnull(lemma_de, word), ifnull(stem_de, word), parts_de,
       ifnull(lemma_en, word), ifnull(stem_en, word), parts_en
FROM words LEFT JOIN keys USING (id) WHERE word = ?;

-- name: has_keys
SELECT EXISTS (SELECT 1 FROM keys);

-- name: has_documents
SELECT EXISTS (SELECT 1 FROM documents);

-- name: forms_de
SELECT word, documents FROM lemma_de(?) AS found CROSS JOIN words ON words.id = found.rowid;

-- name: forms_en
SELECT word, documents FROM lemma_en(?) AS found CROSS JOIN words ON words.id = found.rowid;

-- name: own_compounds
-- Words that start or end with ?1 and whose rest, less a linking s, is a word of this index too.
WITH compounds (word, documents, rest) AS (
    SELECT word, documents, substr(word, length(?1) + 1)
    FROM words WHERE word > ?1 AND word < ?1 || char(0x10FFFF)
    UNION ALL
    SELECT word, documents, substr(word, 1, length(word) - length(?1))
    FROM reversed(?2) AS found CROSS JOIN words ON words.id = found.rowid WHERE substr(word, -length(?1)) = ?1
)
SELECT word, documents FROM compounds
WHERE length(rest) >= ?3
  AND EXISTS (SELECT 1 FROM words WHERE word IN (rest, ltrim(rest, 's'), rtrim(rest, 's')));

-- name: ending_in
-- Words that end with ?1, which ?2 has backwards, and are at most ?3 characters longer.
SELECT word, documents FROM reversed('"' || ?2 || '"*') AS found CROSS JOIN words ON words.id = found.rowid
WHERE length(word) - length(?1) BETWEEN 1 AND ?3;

-- name: occurs
SELECT EXISTS (SELECT 1 FROM content(?1)) OR EXISTS (SELECT 1 FROM metadata(?1));

-- name: collections
-- Steps from one name to the next in the index, where DISTINCT would pass every document.
WITH RECURSIVE names (name) AS (
    SELECT min(collection) FROM documents
    UNION ALL
    SELECT (SELECT min(collection) FROM documents WHERE collection > name) FROM names WHERE name IS NOT NULL
)
SELECT name FROM names WHERE name IS NOT NULL;

-- name: collection_members
SELECT group_concat(id) FROM documents WHERE collection = ?;

-- name: content_matches
SELECT group_concat(rowid) FROM content(?);

-- name: metadata_matches
SELECT group_concat(rowid) FROM metadata(?);

-- name: correspondents_matches
SELECT group_concat(rowid) FROM correspondents(?);

-- name: correspondents_texts
SELECT rowid, * FROM correspondents(?);

-- name: content_texts
SELECT rowid, text, heading FROM content(?);

-- name: metadata_texts
SELECT rowid, * FROM metadata(?);

-- name: scan
SELECT id, text, length FROM carray(?1) CROSS JOIN chunks ON id BETWEEN value << 16 AND value << 16 | 65535
WHERE instr(CAST(text AS BLOB), CAST(?2 AS BLOB));

-- name: content_size
SELECT row_count(content), token_count(content) FROM content LIMIT 1;

-- name: metadata_size
SELECT row_count(metadata) FROM metadata LIMIT 1;

-- name: bm25
-- The plus makes this one scan. Without it, each row is a query of its own that works out the IDF again.
-- The second score is that of the heading alone.
SELECT rowid, -bm25(content, 1.0, ?3), -bm25(content, 0.0, 1.0) FROM content(?1)
WHERE rowid BETWEEN ?4 AND ?5 AND +rowid IN carray(?2);

-- name: chunks
SELECT id, text, length, heading, navigation, quoted FROM chunks WHERE id IN carray(?);

-- name: headings
SELECT id, heading FROM chunks WHERE id IN carray(?);

-- name: spans
SELECT id, spans FROM chunks WHERE id IN carray(?);

-- name: pages
SELECT id, page FROM chunks
WHERE id IN carray(?) AND page IS NOT NULL AND attachment IS NULL AND NOT navigation;

-- name: secondary
SELECT id FROM chunks INDEXED BY secondary_chunks WHERE (navigation OR quoted) AND id IN carray(?);

-- name: documents
SELECT id, language, word_count, julianday(date), metadata.*
FROM documents CROSS JOIN metadata ON metadata.rowid = documents.id
WHERE id IN carray(?);

-- name: copies
-- The documents with the same bytes as these. One that could not be read has no text to be the same.
SELECT original.id, copy.id
FROM documents AS original
JOIN documents AS copy ON copy.content_hash = original.content_hash AND copy.id != original.id
WHERE original.id IN carray(?) AND original.chunk_count;

-- name: conversation
SELECT group_concat(id) FROM documents WHERE conversation = (SELECT conversation FROM documents WHERE id = ?);

-- name: distinct_documents
SELECT count(DISTINCT ifnull(content_hash, id)) FROM carray(?) CROSS JOIN documents ON id = value;

-- name: with_standing
SELECT group_concat(id) FROM documents WHERE standing IN (SELECT value FROM json_each(?));

-- name: section_start
-- The first of the chunks up to ?2 that stand under the heading ?3. ?1 is the document's first.
SELECT ifnull((SELECT id + 1 FROM chunks WHERE id BETWEEN ?1 AND ?2 AND heading != ?3 ORDER BY id DESC LIMIT 1), ?1);

-- name: passage
SELECT passage(content, ?2, length, header, spans), chunks.heading, start, page, page_label, line, attachment,
       ocr, quoted, role, role_detail, chart, overleaf, attachment_type
FROM content CROSS JOIN chunks ON chunks.id = content.rowid
WHERE content.rowid = ?1;

-- name: paths
SELECT path FROM documents CROSS JOIN files ON files.id = file_id WHERE documents.id IN carray(?);

-- name: unread
SELECT document_id, files.path, member, part, reason
FROM gaps
CROSS JOIN documents ON documents.id = document_id
CROSS JOIN files ON files.id = file_id
ORDER BY date DESC, modified_date DESC;

-- name: with_lines_in
SELECT group_concat(id) FROM documents WHERE last_day >= ? AND first_day <= ?;
