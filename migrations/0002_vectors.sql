-- The model that made every vector in this file. No row, until semantic search is first turned on.
CREATE TABLE embedding_model (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    name      TEXT NOT NULL,
    source    TEXT NOT NULL,  -- a hash of its files' sizes and times; when that changes, it is tested again
    landmarks BLOB NOT NULL,  -- four vectors of little-endian float32: see semantic/gauge.py
    spread    REAL NOT NULL   -- the standard deviation of nearness among unrelated texts
);

CREATE TABLE vectors (
    chunk_id INTEGER PRIMARY KEY,
    digest   BLOB NOT NULL,  -- of the text that was embedded; equal text is embedded once
    vector   BLOB NOT NULL   -- a signed byte for each dimension; only the direction counts
);
CREATE INDEX vectors_by_digest ON vectors (digest);

-- While a changed file is being written anew: its old vectors, for the chunks that turn out unchanged.
CREATE TABLE spare_vectors (
    file_id INTEGER NOT NULL,
    digest  BLOB NOT NULL,
    vector  BLOB NOT NULL,
    UNIQUE (file_id, digest)
);

CREATE TRIGGER vectors_follow_documents AFTER DELETE ON documents BEGIN
    INSERT OR IGNORE INTO spare_vectors
    SELECT old.file_id, digest, vector FROM vectors WHERE chunk_id BETWEEN old.id << 16 AND old.id << 16 | 65535;
    DELETE FROM vectors WHERE chunk_id BETWEEN old.id << 16 AND old.id << 16 | 65535;
END;

CREATE TRIGGER spare_vectors_follow_files AFTER DELETE ON files BEGIN
    DELETE FROM spare_vectors WHERE file_id = old.id;
END;

-- Searches keep the vectors in memory for as long as this stamp stays. A counter would repeat after a restore.
CREATE TRIGGER stamp_added_vector AFTER INSERT ON vectors BEGIN
    INSERT INTO state VALUES ('vectors_stamp', random()) ON CONFLICT DO UPDATE SET value = excluded.value;
END;

CREATE TRIGGER stamp_deleted_vector AFTER DELETE ON vectors BEGIN
    INSERT INTO state VALUES ('vectors_stamp', random()) ON CONFLICT DO UPDATE SET value = excluded.value;
END;
