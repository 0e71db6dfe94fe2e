-- What a PDF's page shows besides a chunk's text.

-- 1 if its page is mostly charts or pictures.
ALTER TABLE chunks ADD COLUMN chart INTEGER NOT NULL DEFAULT 0;

-- The offset from which its text is part of a list or table that goes on overleaf; NULL if none of it is.
ALTER TABLE chunks ADD COLUMN overleaf INTEGER;
