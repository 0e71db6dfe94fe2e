-- The file type of a chunk's attachment, which says whether its `page` is a page, a slide or a sheet.
ALTER TABLE chunks ADD COLUMN attachment_type TEXT;
