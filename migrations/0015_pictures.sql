-- What OCR has read in a picture: a scanned page, an image file, or a picture amid text.
CREATE TABLE pictures (
    id     INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,  -- SHA-256 of the picture as its file stores it, which needs no decoding
    pixels BLOB,                  -- SHA-256 of its pixels; NULL if it showed no print
    engine TEXT NOT NULL,         -- as in `files.ocr`
    text   TEXT NOT NULL          -- JSON: its lines and tables, and whether print was left unread
);
CREATE INDEX pictures_by_pixels ON pictures (pixels);

-- The pictures that a document shows. One that `pictures` lacks waits for OCR.
CREATE TABLE document_pictures (
    document_id INTEGER REFERENCES documents,  -- NULL marks a picture that may be in no document any more
    digest      BLOB NOT NULL
);
CREATE INDEX document_pictures_by_document ON document_pictures (document_id, digest);
CREATE INDEX document_pictures_by_digest ON document_pictures (digest, document_id);

CREATE TRIGGER pictures_follow_documents AFTER DELETE ON documents BEGIN
    UPDATE document_pictures SET document_id = NULL WHERE document_id = old.id;
END;
