-- A document's own date, a mail's people and conversation, and where a chunk's text comes from.

-- Days, as YYYY-MM-DD, so that they are the same in every time zone. `date` is the first that there is.
ALTER TABLE documents ADD COLUMN header_date TEXT;    -- a mail's header, an e-invoice, front matter
ALTER TABLE documents ADD COLUMN text_date TEXT;
ALTER TABLE documents ADD COLUMN name_date TEXT;
ALTER TABLE documents ADD COLUMN metadata_date TEXT;  -- when it says that it was last saved, or EXIF
ALTER TABLE documents ADD COLUMN file_date TEXT;      -- `modified_date`, where it was indexed
ALTER TABLE documents ADD COLUMN date TEXT AS (coalesce(header_date, text_date, name_date, metadata_date, file_date));
ALTER TABLE documents ADD COLUMN date_source TEXT AS (CASE
    WHEN header_date NOTNULL THEN 'header' WHEN text_date NOTNULL THEN 'text' WHEN name_date NOTNULL THEN 'name'
    WHEN metadata_date NOTNULL THEN 'metadata' ELSE 'file'
END);
ALTER TABLE documents ADD COLUMN year TEXT AS (substr(date, 1, 4));

-- 1 if some of its text was read from a picture.
ALTER TABLE documents ADD COLUMN ocr INTEGER NOT NULL DEFAULT 0;
ALTER TABLE chunks ADD COLUMN ocr INTEGER NOT NULL DEFAULT 0;

-- 1 for the words of an earlier mail. Like navigation, they rank below what they repeat.
ALTER TABLE chunks ADD COLUMN quoted INTEGER NOT NULL DEFAULT 0;
DROP INDEX chunks_of_navigation;
CREATE INDEX secondary_chunks ON chunks (id) WHERE navigation OR quoted;

-- A row for each mail, under its id. Its words are those of the mail's first lines, and are counted there.
CREATE VIRTUAL TABLE correspondents USING fts5 (
    "from", "to",
    columnsize=0, tokenize="unicode61 remove_diacritics 0 categories 'L* N* M*'"
);

-- A mail's own Message-ID, and those that it refers to. Mails that share one are of one conversation.
CREATE TABLE message_ids (
    document_id INTEGER NOT NULL,
    message_id  INTEGER NOT NULL,  -- a hash
    kind        TEXT NOT NULL,     -- own, earlier, or Outlook's id of the whole conversation
    PRIMARY KEY (document_id, message_id)
) WITHOUT ROWID;
CREATE INDEX messages_by_id ON message_ids (message_id);

CREATE TRIGGER message_ids_follow_documents AFTER DELETE ON documents BEGIN
    DELETE FROM message_ids WHERE document_id = old.id;
END;

-- What the old columns tell. For most formats they have only the day of making, not that of the last saving.
UPDATE documents SET
    file_date = date(modified_date, 'unixepoch', 'localtime'),
    header_date = iif(file_type IN ('email', 'markdown'), date(created_date, 'unixepoch', 'localtime'), NULL),
    metadata_date = date(created_date, 'unixepoch', 'localtime'),
    ocr = file_type IN ('image', 'pdf') AND file_id IN (SELECT id FROM files WHERE ocr != '');
UPDATE chunks SET ocr = 1 WHERE id IN (
    SELECT chunks.id FROM documents CROSS JOIN chunks ON chunks.id BETWEEN documents.id << 16 AND documents.id << 16 | 65535
    WHERE documents.ocr
);
CREATE INDEX documents_by_date ON documents (date, created_date);

-- A word of letters and digits now has both as its parts.
UPDATE words SET keyed = 0 WHERE word GLOB '*[0-9]*' AND word GLOB '*[a-z]*';

-- The rest takes a look at the stored text of the documents up to this one: see store/backfill.py.
INSERT INTO state SELECT 'backfill', id FROM documents ORDER BY id DESC LIMIT 1;
