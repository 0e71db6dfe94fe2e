-- The best passages that hold a word with a given ending: vertrag finds Mietvertrag and Arbeitsvertrag.
--
--   sqlite3 -readonly index.db ".parameter set :suffix vertrag" ".read suffix.sql"

WITH RECURSIVE
-- `reversed` holds each word backwards, in lower case and with umlauts written out.
turned (rest, key) AS (
    SELECT replace(replace(replace(replace(replace(replace(replace(lower(:suffix),
        'ä', 'ae'), 'ö', 'oe'), 'ü', 'ue'), 'Ä', 'ae'), 'Ö', 'oe'), 'Ü', 'ue'), 'ß', 'ss'), ''
    UNION ALL
    SELECT substr(rest, 2), substr(rest, 1, 1) || key FROM turned WHERE rest != ''
),
forms (id) AS (
    SELECT rowid FROM reversed
    WHERE reversed MATCH (SELECT '"' || replace(key, '"', '""') || '" *' FROM turned WHERE rest = '')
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
