-- The best passages that hold a word as it is written, letter case aside. Several words are a phrase.
--
--   sqlite3 -readonly index.db ".parameter set :word Mietvertrag" ".read word.sql"

SELECT f.path, d.member, c.page, c.line, hit.score, hit.passage
FROM (
    SELECT rowid AS id, -rank AS score,
           replace(snippet(content, 0, '[', ']', ' ... ', 24), char(10), ' ') AS passage
    FROM content
    WHERE content MATCH '"' || replace(:word, '"', '""') || '"'
    ORDER BY rank
    LIMIT 10
) AS hit
JOIN chunks AS c ON c.id = hit.id
JOIN documents AS d ON d.id = hit.id >> 16
JOIN files AS f ON f.id = d.file_id
ORDER BY hit.score DESC;
