-- Folders that are out of reach, removals that follow their file, and the repair of what 0.1.0 wrote into a
-- later format.

ALTER TABLE folders ADD COLUMN offline_since INTEGER;
UPDATE folders SET offline_since = unixepoch() WHERE offline NOTNULL;

-- Places below an added folder that the last scan could not look into: denied, or a drive that is not mounted.
CREATE TABLE unreachable (
    path       TEXT PRIMARY KEY,
    reason     TEXT NOT NULL,
    since      INTEGER NOT NULL,
    collection TEXT NOT NULL  -- that its files would have
) WITHOUT ROWID;

-- 1 once a scan has found nothing at the path. It is then free, while what was removed is still known elsewhere.
ALTER TABLE removed ADD COLUMN vacant INTEGER NOT NULL DEFAULT 0;

-- A server of 0.1.0 went on writing after 0.2.0 had upgraded the file. Its documents have no day,
UPDATE documents SET file_date = date(modified_date, 'unixepoch', 'localtime') WHERE file_date IS NULL;

-- its deletions left correspondents behind,
DELETE FROM correspondents WHERE rowid NOT IN (SELECT id FROM documents);

-- its removals have one identity, `inode:time:name`, in place of a list,
UPDATE removed SET identity = json_array(
    substr(identity, 1, instr(identity, ':') + instr(substr(identity, instr(identity, ':') + 1), ':') - 1)
) WHERE NOT json_valid(identity) AND identity NOTNULL;

-- and it kept no `keys`. A new word may have taken over the id and the keys of an old one, so all are made again.
CREATE TEMP TABLE damaged AS SELECT 1
WHERE EXISTS (SELECT 1 FROM words WHERE keyed AND id NOT IN (SELECT id FROM keys))
   OR EXISTS (SELECT 1 FROM keys WHERE id NOT IN (SELECT id FROM words))
   OR EXISTS (SELECT 1 FROM keys CROSS JOIN words USING (id)
              WHERE word NOT GLOB '*[^a-z]*' AND instr(' ' || spelling || ' ', ' ' || word || ' ') = 0);
DELETE FROM keys WHERE EXISTS (SELECT 1 FROM damaged) AND id NOT IN (SELECT id FROM words);
UPDATE words SET keyed = 0 WHERE EXISTS (SELECT 1 FROM damaged);
INSERT INTO lemma_de (lemma_de) SELECT 'rebuild' FROM damaged;
INSERT INTO lemma_en (lemma_en) SELECT 'rebuild' FROM damaged;
INSERT INTO reversed (reversed) SELECT 'rebuild' FROM damaged;
DROP TABLE damaged;
