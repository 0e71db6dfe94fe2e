-- What the index remembers: earlier texts, saved searches, and its own growth.

-- A file's earlier texts. Written only while the tool `document_versions` is enabled.
CREATE TABLE versions (
    id            INTEGER PRIMARY KEY,
    file_id       INTEGER NOT NULL REFERENCES files,
    number        INTEGER NOT NULL,  -- counts a file's versions from 1
    modified_date INTEGER NOT NULL,  -- the file's, when it had this text
    length        INTEGER NOT NULL,  -- characters of all of it; `text` may be only its start
    kept          INTEGER NOT NULL,  -- characters of `text`
    text          TEXT NOT NULL,
    UNIQUE (file_id, number)
);
CREATE INDEX versions_by_age ON versions (id, kept);

CREATE TABLE saved_searches (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL UNIQUE COLLATE NOCASE,
    request  TEXT NOT NULL,  -- JSON
    last_run INTEGER NOT NULL
);

-- What each found when it last ran. By file, since a document gets a new id whenever it is read again.
CREATE TABLE saved_hits (
    search_id    INTEGER NOT NULL REFERENCES saved_searches,
    file_id      INTEGER NOT NULL REFERENCES files,
    member       TEXT,
    content_hash TEXT
);
CREATE INDEX saved_hits_by_search ON saved_hits (search_id);
CREATE INDEX saved_hits_by_file ON saved_hits (file_id);

-- However a file leaves the index, nothing of it is remembered.
CREATE TRIGGER forget_file AFTER DELETE ON files BEGIN
    DELETE FROM versions WHERE file_id = old.id;
    DELETE FROM saved_hits WHERE file_id = old.id;
END;

-- How large the index was after each job that changed that. Of earlier days, only the last row stays.
CREATE TABLE growth (
    id          INTEGER PRIMARY KEY,
    time        INTEGER NOT NULL,
    documents   INTEGER NOT NULL,  -- those that were read, wholly or in part
    source_size INTEGER NOT NULL,  -- bytes of the files
    size        INTEGER NOT NULL   -- bytes of the index
);

CREATE TRIGGER note_growth AFTER UPDATE OF report ON jobs WHEN old.report IS NULL BEGIN
    INSERT INTO growth (time, documents, source_size, size)
    SELECT unixepoch(), read, bytes, page_count * page_size
    FROM (SELECT count(*) AS read FROM documents WHERE chunk_count OR id NOT IN (SELECT document_id FROM gaps)),
         (SELECT coalesce(sum(size), 0) AS bytes FROM files),
         pragma_page_count, pragma_page_size
    WHERE (read, bytes) NOT IN (SELECT documents, source_size FROM growth ORDER BY id DESC LIMIT 1);
    DELETE FROM growth
    WHERE time < unixepoch() - 86400
      AND id NOT IN (SELECT max(id) FROM growth GROUP BY date(time, 'unixepoch', 'localtime'));
END;
