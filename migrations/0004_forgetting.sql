-- Who asked for what, and what it takes to know a file, a member or a removed path again.

-- 'user', or 'tool' for a model's call, which may not undo what the user keeps out. A job can also come from
-- the 'list' of folders that a server starts with.
ALTER TABLE folders ADD COLUMN requester TEXT NOT NULL DEFAULT 'user';
ALTER TABLE jobs ADD COLUMN requester TEXT NOT NULL DEFAULT 'user';
ALTER TABLE removed ADD COLUMN requester TEXT NOT NULL DEFAULT 'user';

-- 1 if a restore has brought files of this path back. They are kept as they are, and nothing joins them.
ALTER TABLE removed ADD COLUMN restored INTEGER NOT NULL DEFAULT 0;
-- The start of each removed file's SHA-256, between spaces: a backup may hold the file under another name.
ALTER TABLE removed ADD COLUMN hashes TEXT NOT NULL DEFAULT '';
-- `identity` becomes a JSON list of identities, each `inode:time` or `parent's inode:time/name`.
UPDATE removed SET identity = json_array(
    substr(identity, 1, instr(identity, ':') + instr(substr(identity, instr(identity, ':') + 1), ':') - 1)
) WHERE identity IS NOT NULL;

-- Inode and time of the last change of status. They tell apart two files of equal size and time.
ALTER TABLE files ADD COLUMN signature TEXT;
ALTER TABLE skipped ADD COLUMN signature TEXT;

-- Since when the path has had this identity. An empty folder made later is a new one, not a bare mount point.
ALTER TABLE mounts ADD COLUMN since_ns INTEGER NOT NULL DEFAULT 0;
UPDATE mounts SET since_ns = unixepoch() * 1000000000;

-- Of a message or a member of an archive: a digest of how it was read, and one of its bytes. While both stay
-- the same, it keeps its rows when its file changes.
ALTER TABLE documents ADD COLUMN member_key TEXT;

-- How many parts of a file a rule keeps out. Their names are not stored.
CREATE TABLE skipped_parts (
    file_id     INTEGER NOT NULL REFERENCES files,
    document_id INTEGER REFERENCES documents,  -- for attachments; NULL for the members of an archive
    rule        TEXT NOT NULL,
    count       INTEGER NOT NULL
);
CREATE INDEX skipped_parts_by_file ON skipped_parts (file_id, document_id);
CREATE INDEX skipped_parts_by_document ON skipped_parts (document_id);

CREATE TRIGGER skipped_parts_follow_documents AFTER DELETE ON documents BEGIN
    DELETE FROM skipped_parts WHERE document_id = old.id;
END;

CREATE TRIGGER skipped_parts_follow_files AFTER DELETE ON files BEGIN
    DELETE FROM skipped_parts WHERE file_id = old.id;
END;

-- Read again: files that were locked or overwritten and still have their old text,
UPDATE files SET recipe = NULL WHERE stale IS NOT NULL AND blocked IS NULL;

-- and those that may hold a private key or a table of passwords, or have a part that is named like one.
UPDATE files SET recipe = NULL WHERE id IN (
    SELECT file_id FROM documents WHERE id IN (
        SELECT rowid >> 16 FROM content(
            'NEAR(begin "private key", 5) OR NEAR(begin "secret key", 5) OR "private lines" OR "age secret key" '
            || 'OR "20private 20key" OR "begin rsa" OR "begin dsa" OR "begin ec" OR "begin openssh" '
            || 'OR "begin encrypted" OR "begin ssh2"'
        )
        UNION
        SELECT id >> 16 FROM chunks
        WHERE (start < 2000 OR text LIKE '% | %')
          AND (text LIKE '%passw%' OR text LIKE '%kennw%' OR text LIKE '%passphrase%' OR text LIKE '%secret_key%'
               OR text LIKE '%secret_access_key%' OR text LIKE '%pw |%' OR text LIKE '%| pw%')
        UNION
        SELECT rowid FROM metadata
        WHERE file_name LIKE '%passw%' OR file_name LIKE '%kennw%' OR file_name LIKE '%zugangsdaten%'
           OR title || subject || keywords LIKE '%private key%'
    )
);

-- What was deleted so far has left traces, which go within a day.
INSERT INTO state SELECT 'erase_by', unixepoch() + 3600 WHERE EXISTS (SELECT 1 FROM folders);
