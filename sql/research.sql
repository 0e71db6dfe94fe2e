-- Explaining a search, and finding similar and duplicate documents.

-- name: metadata
SELECT file_name, title, subject, keywords FROM metadata WHERE rowid = ?;

-- name: file_state
SELECT path, size, modified_ns, files.content_hash
FROM documents JOIN files ON files.id = file_id WHERE documents.id = ?;

-- name: sample
-- About ?2 of a document's chunks, evenly spread.
SELECT substr(text, 1, chunks.length)
FROM documents CROSS JOIN chunks ON chunks.id BETWEEN ?1 << 16 AND ?1 << 16 | 65535
WHERE documents.id = ?1 AND (chunks.id & 65535) % (1 + chunk_count / ?2) = 0;

-- name: lemmas
-- For each word of a JSON array.
SELECT word, documents, de.lemma, en.lemma
FROM json_each(?) AS wanted
CROSS JOIN words ON word = wanted.value
LEFT JOIN lemma_de AS de ON de.rowid = words.id
LEFT JOIN lemma_en AS en ON en.rowid = words.id;

-- name: chunks_with
-- For each document, how many of its chunks match.
SELECT rowid >> 16, count(*) FROM content(?) GROUP BY 1;

-- name: word_counts
SELECT id, word_count FROM documents WHERE id IN carray(?);

-- name: mean_word_count
SELECT count(*), avg(word_count) FROM documents WHERE chunk_count;

-- name: copies
SELECT d.id, f.path, d.member, d.title, d.file_size, d.modified_date, d.content_hash,
       d.word_count, d.id IN (SELECT document_id FROM gaps), f.content_hash, f.size, f.modified_ns / 1000000000,
       d.date, d.date_source
FROM documents AS d JOIN files AS f ON f.id = d.file_id
WHERE d.id IN carray(?);

-- name: stale
SELECT group_concat(documents.id) FROM files CROSS JOIN documents ON file_id = files.id WHERE stale IS NOT NULL;

-- name: not_unique
-- A member without a hash may still be in one of two identical archives.
SELECT group_concat(id) FROM documents
WHERE content_hash IS NULL
   OR content_hash IN (SELECT content_hash FROM documents GROUP BY content_hash HAVING count(*) > 1);

-- name: text
SELECT substr(text, 1, length) FROM chunks WHERE id BETWEEN ?1 << 16 AND ?1 << 16 | 65535 ORDER BY id;
