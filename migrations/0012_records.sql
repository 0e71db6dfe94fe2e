-- Records and notes.

-- Why a document may not count as it reads: draft, spam, trash or cancelled.
ALTER TABLE documents ADD COLUMN standing TEXT;
CREATE INDEX documents_by_standing ON documents (standing) WHERE standing NOTNULL;

-- A mail's standing also depends on its folder. These say what its own bytes state, for when its file is moved.
ALTER TABLE documents ADD COLUMN own_standing TEXT;
ALTER TABLE documents ADD COLUMN delivered INTEGER;  -- 1 if a server has passed it on; NULL if it is no mail

-- The same for all mails that `message_ids` tie together, or once did: the id of the first that was indexed.
ALTER TABLE documents ADD COLUMN conversation INTEGER;
CREATE INDEX documents_by_conversation ON documents (conversation) WHERE conversation NOTNULL;

ALTER TABLE documents ADD COLUMN month TEXT AS (substr(date, 1, 7));

-- The further days, as YYYY-MM-DD, of an event that recurs or lasts for several.
CREATE TABLE occurrences (
    document_id INTEGER NOT NULL,
    day         TEXT NOT NULL,
    PRIMARY KEY (document_id, day)
) WITHOUT ROWID;

CREATE TRIGGER occurrences_follow_documents AFTER DELETE ON documents BEGIN
    DELETE FROM occurrences WHERE document_id = old.id;
END;

-- `custom_facets` also has the properties and tags that a document states, as fields that start with `property.`.
CREATE INDEX custom_facets_by_field ON custom_facets (field, value);
