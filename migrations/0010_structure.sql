-- Structure as data: what stands beside a chunk's plain text.

-- Its headings, code, rows and entries, as JSON: see document/spans.py. NULL is plain prose. '' is a chunk of an
-- older format, whose structure is guessed from its text until its file has been read again.
ALTER TABLE chunks ADD COLUMN spans TEXT DEFAULT '';

-- 'comment', 'speaker note', 'hidden sheet', 'hidden row', 'hidden slide' or 'covered text'; and a
-- comment's author and cell.
ALTER TABLE chunks ADD COLUMN role TEXT;
ALTER TABLE chunks ADD COLUMN role_detail TEXT;

-- What the OCR of 0.1.0 has read is kept, until the user asks for it to be read again.
UPDATE files SET ocr = '0.1.0' WHERE ocr != '' AND ocr NOT LIKE '%(version %';
