-- The best passages that hold any form of a German or English word: gehen finds ging, pay finds paid.
-- Give the dictionary form, or any form that occurs in the index.
--
--   sqlite3 -readonly index.db ".parameter set :word gehen" ".read lemma.sql"

WITH
-- Keys are lower case, with umlauts written out.
given (key) AS (
    SELECT '"' || replace(replace(replace(replace(replace(replace(replace(replace(lower(:word),
        'ä', 'ae'), 'ö', 'oe'), 'ü', 'ue'), 'Ä', 'ae'), 'Ö', 'oe'), 'Ü', 'ue'), 'ß', 'ss'), '"', '""') || '"'
),
spelt (id) AS (
    SELECT lemma_de.rowid FROM given, lemma_de WHERE lemma_de MATCH 'spelling: ' || key
),
-- A word can have several lemmas, separated by spaces.
german (query) AS (
    SELECT key FROM given
    UNION SELECT '"' || replace(lemma, ' ', '" OR "') || '"' FROM lemma_de WHERE rowid IN spelt AND lemma != ''
),
english (query) AS (
    SELECT key FROM given
    UNION SELECT '"' || replace(lemma, ' ', '" OR "') || '"' FROM lemma_en WHERE rowid IN spelt AND lemma != ''
),
forms (id) AS (
    SELECT id FROM spelt
    UNION SELECT lemma_de.rowid FROM german, lemma_de WHERE lemma_de MATCH 'lemma: (' || query || ')'
    UNION SELECT lemma_en.rowid FROM english, lemma_en WHERE lemma_en MATCH 'lemma: (' || query || ')'
)
SELECT f.path, d.member, c.page, c.line, hit.score, hit.passage
FROM (
    SELECT rowid AS id, -rank AS score,
           replace(snippet(content, 0, '[', ']', ' ... ', 24), char(10), ' ') AS passage
    FROM content
    WHERE content MATCH (SELECT coalesce(group_concat('"' || word || '"', ' OR '), '""') FROM words WHERE id IN forms)
    ORDER BY rank
    LIMIT 10
) AS hit
JOIN chunks AS c ON c.id = hit.id
JOIN documents AS d ON d.id = hit.id >> 16
JOIN files AS f ON f.id = d.file_id
ORDER BY hit.score DESC;
