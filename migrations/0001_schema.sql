-- The index file. Everything here can be read by a stock sqlite3 3.40. Dates are seconds since 1970.

PRAGMA application_id = 0x6D667473;  -- "mfts"

-- Single values that all processes share.
CREATE TABLE state (
    name  TEXT PRIMARY KEY,
    value
) WITHOUT ROWID;

CREATE TABLE folders (
    id         INTEGER PRIMARY KEY,
    path       TEXT NOT NULL UNIQUE,
    collection TEXT,  -- the user's name for all of it, instead of the derived ones
    offline    TEXT   -- why it cannot be reached; its documents stay
);

CREATE TABLE files (
    id           INTEGER PRIMARY KEY,
    folder_id    INTEGER NOT NULL REFERENCES folders,
    path         TEXT NOT NULL UNIQUE,
    size         INTEGER NOT NULL,
    modified_ns  INTEGER NOT NULL,
    content_hash TEXT,  -- SHA-256
    stale        TEXT,  -- why it cannot be read now; its last text stays
    blocked      TEXT,  -- why it could not even be opened; each scan looks again
    recipe       TEXT,  -- what decided how it was read; NULL has it read again
    ocr          TEXT,  -- NULL if it needs none, '' while it waits, else the engine that read it
    labelled     TEXT   -- what decided its documents' collection and the user's facets
);

-- Files and folders that a rule keeps out. Where it took the content to tell, the file's state is kept too.
CREATE TABLE skipped (
    path        TEXT PRIMARY KEY,
    rule        TEXT NOT NULL,
    size        INTEGER,
    modified_ns INTEGER,
    recipe      TEXT
) WITHOUT ROWID;

-- Files and folders below an added folder that the user has taken out.
CREATE TABLE removed (
    path     TEXT PRIMARY KEY,
    identity TEXT  -- inode, time and name as last seen, so that it stays out when a folder above is renamed
) WITHOUT ROWID;

-- Added folders and the mount points below them, as last seen with something in them. One that is found
-- empty under another identity has been unmounted, not emptied.
CREATE TABLE mounts (
    path     TEXT PRIMARY KEY,
    identity TEXT NOT NULL  -- device and inode
) WITHOUT ROWID;

-- Work that any process may ask for, and that the holder of the writer's lock does.
CREATE TABLE jobs (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    kind      TEXT NOT NULL,  -- add, sync, force, remove, purge or move
    arguments TEXT,           -- JSON; dropped when the job is done
    queued    REAL NOT NULL,
    started   INTEGER NOT NULL DEFAULT 0,
    report    TEXT            -- JSON; NULL until the job is done
);
CREATE INDEX jobs_to_do ON jobs (id) WHERE report IS NULL;

-- A file, a message of a mailbox or a member of an archive. A file that cannot be read has one too, with
-- no chunks, so that its name is found. Ids are never reused: a stale chunk id is an error, never other text.
CREATE TABLE documents (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id        INTEGER NOT NULL REFERENCES files,
    language       TEXT,
    file_extension TEXT,  -- lower case, no dot
    file_type      TEXT NOT NULL,
    author         TEXT,
    collection     TEXT NOT NULL,
    version        TEXT,
    component      TEXT,
    topic          TEXT,
    file_size      INTEGER NOT NULL,
    created_date   INTEGER,
    modified_date  INTEGER NOT NULL,
    indexed_date   INTEGER NOT NULL,
    pages          INTEGER,
    length         INTEGER NOT NULL,  -- characters of text
    word_count     INTEGER NOT NULL,
    chunk_count    INTEGER NOT NULL,
    member         TEXT,
    title          TEXT NOT NULL,
    content_hash   TEXT
);
CREATE INDEX documents_by_file ON documents (file_id);
CREATE INDEX documents_by_hash ON documents (content_hash);

-- The values of the facets that the user defines.
CREATE TABLE custom_facets (
    document_id INTEGER NOT NULL REFERENCES documents,
    field       TEXT NOT NULL,
    value       TEXT NOT NULL,
    PRIMARY KEY (document_id, field, value)
) WITHOUT ROWID;

-- Text that could not be read.
CREATE TABLE gaps (
    document_id INTEGER NOT NULL REFERENCES documents,
    reason      TEXT NOT NULL,
    detail      TEXT NOT NULL,
    part        TEXT  -- NULL is the whole document
);
CREATE INDEX gaps_by_document ON gaps (document_id);

CREATE TABLE chunks (
    id         INTEGER PRIMARY KEY,  -- document id << 16 | number in the document, from 0
    length     INTEGER NOT NULL,     -- of its own text; what follows repeats the start of the next chunk
    start      INTEGER NOT NULL,     -- characters of the document before it
    page       INTEGER,
    page_label TEXT,
    line       INTEGER,
    attachment TEXT,
    heading    TEXT NOT NULL,
    text       TEXT NOT NULL
);

CREATE VIRTUAL TABLE content USING fts5 (
    text, heading,
    content="chunks", content_rowid="id",
    tokenize="unicode61 remove_diacritics 0 categories 'L* N* M*'"
);

-- Room for a whole batch's terms in memory: fewer, larger segments leave less to merge.
INSERT INTO content (content, rank) VALUES ('hashsize', 16777216);

-- A row for each document, under its id. `path` is the folders between the added one and the file.
CREATE VIRTUAL TABLE metadata USING fts5 (
    file_name, title, author, subject, keywords, path,
    tokenize="unicode61 remove_diacritics 0 categories 'L* N* M*'"
);

-- Each distinct word of `content` and `metadata`.
CREATE TABLE words (
    id        INTEGER PRIMARY KEY,
    word      TEXT NOT NULL UNIQUE,
    documents INTEGER NOT NULL,           -- how many hold it
    humps     TEXT,                       -- its parts, if it was written in camel case
    keyed     INTEGER NOT NULL DEFAULT 0  -- whether the three tables below have its current keys
);
CREATE INDEX words_to_key ON words (id) WHERE NOT keyed;

-- The keys of each word, under its id. A query word's keys find all its forms in this index.
CREATE VIRTUAL TABLE lemma_de USING fts5 (
    spelling, lemma, stem, parts,
    detail=column, columnsize=0, tokenize="ascii"
);
CREATE VIRTUAL TABLE lemma_en USING fts5 (
    lemma, stem, parts,
    detail=column, columnsize=0, tokenize="ascii"
);
CREATE VIRTUAL TABLE reversed USING fts5 (
    spelling,  -- backwards, so that a suffix is a prefix
    detail=none, columnsize=0, tokenize="ascii"
);
