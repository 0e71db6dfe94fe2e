-- A word's keys are stored once, and the three FTS5 tables over them read their content through views.

-- A column holds keys separated by spaces. NULL stands for the word itself, which most keys are.
CREATE TABLE keys (
    id       INTEGER PRIMARY KEY,  -- the word's
    spelling TEXT,
    lemma_de TEXT, stem_de TEXT, parts_de TEXT NOT NULL,
    lemma_en TEXT, stem_en TEXT, parts_en TEXT NOT NULL
);

INSERT INTO keys
SELECT id, nullif(de.c0, word), nullif(de.c1, word), nullif(de.c2, word), de.c3,
       nullif(ifnull(en.c0, ''), word), nullif(ifnull(en.c1, ''), word), ifnull(en.c2, '')
FROM lemma_de_content AS de CROSS JOIN words USING (id) LEFT JOIN lemma_en_content AS en USING (id);

CREATE VIEW keys_de (id, spelling, lemma, stem, parts) AS
SELECT id, ifnull(spelling, word), ifnull(lemma_de, word), ifnull(stem_de, word), parts_de
FROM keys CROSS JOIN words USING (id);

CREATE VIEW keys_en (id, lemma, stem, parts) AS
SELECT id, ifnull(lemma_en, word), ifnull(stem_en, word), parts_en
FROM keys CROSS JOIN words USING (id) WHERE (lemma_en, stem_en, parts_en) IS NOT ('', '', '');

-- The spelling backwards, so that a suffix is a prefix. SQLite has no function for that.
CREATE VIEW keys_reversed (id, spelling) AS
SELECT id, (
    WITH RECURSIVE turned (rest, done) AS (
        SELECT spelling, '' UNION ALL SELECT substr(rest, 2), substr(rest, 1, 1) || done FROM turned WHERE rest != ''
    )
    SELECT done FROM turned WHERE rest = ''
) FROM keys_de;

DROP TABLE lemma_de;
CREATE VIRTUAL TABLE lemma_de USING fts5 (
    spelling, lemma, stem, parts,
    content=keys_de, content_rowid=id, detail=column, columnsize=0, tokenize="ascii"
);
INSERT INTO lemma_de (lemma_de) VALUES ('rebuild');

DROP TABLE lemma_en;
CREATE VIRTUAL TABLE lemma_en USING fts5 (
    lemma, stem, parts,
    content=keys_en, content_rowid=id, detail=column, columnsize=0, tokenize="ascii"
);
INSERT INTO lemma_en (lemma_en) VALUES ('rebuild');

DROP TABLE reversed;
CREATE VIRTUAL TABLE reversed USING fts5 (
    spelling,
    content=keys_reversed, content_rowid=id, detail=none, columnsize=0, tokenize="ascii"
);
INSERT INTO reversed (reversed) VALUES ('rebuild');
