-- Lines have days and amounts of their own. Those of rows and bookings are in `chunks.spans`.

-- The day of the dated heading, as in a diary, under which the chunk starts.
ALTER TABLE chunks ADD COLUMN day TEXT;

-- The earliest and the latest day of the document's lines, as YYYY-MM-DD.
ALTER TABLE documents ADD COLUMN first_day TEXT;
ALTER TABLE documents ADD COLUMN last_day TEXT;
CREATE INDEX documents_by_line_days ON documents (last_day, first_day) WHERE last_day NOTNULL;

-- The ISO code of the currency that nearly all its amounts name.
ALTER TABLE documents ADD COLUMN currency TEXT;

-- Why a sum of its bookings may be wrong, such as that they do not lead from one of its balances to the other.
ALTER TABLE documents ADD COLUMN doubt TEXT;
