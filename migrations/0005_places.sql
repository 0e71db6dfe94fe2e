-- What a passage needs to know of the text around its chunk. Files are read again to fill these in.

-- The header row of the table that the chunk starts in, if that row is in an earlier chunk.
ALTER TABLE chunks ADD COLUMN header TEXT;

-- 1 for a table of contents, an index or a list of links, which ranks below what it points to.
ALTER TABLE chunks ADD COLUMN navigation INTEGER NOT NULL DEFAULT 0;
CREATE INDEX chunks_of_navigation ON chunks (id) WHERE navigation;

-- A word of a query may name a collection.
CREATE INDEX documents_by_collection ON documents (collection);
