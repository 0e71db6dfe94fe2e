-- Which documents have changed, so that a server can keep their values in memory: see store/doc_values.py.

-- The last 20,000 changes. A stamp tells a revision from one with the same id after a restore.
CREATE TABLE revisions (
    id          INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL,
    stamp       INTEGER NOT NULL DEFAULT (random())
);
INSERT INTO revisions (document_id) VALUES (0);

CREATE TRIGGER drop_old_revision AFTER INSERT ON revisions BEGIN
    DELETE FROM revisions WHERE id = new.id - 20000;
END;

CREATE TRIGGER revise_added_document AFTER INSERT ON documents BEGIN
    INSERT INTO revisions (document_id) VALUES (new.id);
END;

CREATE TRIGGER revise_changed_document AFTER UPDATE ON documents BEGIN
    INSERT INTO revisions (document_id) VALUES (new.id);
END;

CREATE TRIGGER revise_deleted_document AFTER DELETE ON documents BEGIN
    INSERT INTO revisions (document_id) VALUES (old.id);
END;

CREATE TRIGGER revise_moved_documents AFTER UPDATE OF folder_id ON files WHEN new.folder_id != old.folder_id BEGIN
    INSERT INTO revisions (document_id) SELECT id FROM documents WHERE file_id = new.id;
END;

-- For the statistics.
CREATE INDEX files_by_size ON files (size);
CREATE INDEX stale_files ON files (path) WHERE stale IS NOT NULL;
