-- A mail's conversation.

-- name: linked
-- These documents, and all that Message-IDs lead to from them.
WITH RECURSIVE thread (document_id, message_id) AS (
    SELECT value, NULL FROM carray(?)
    UNION
    SELECT NULL, own.message_id FROM thread JOIN message_ids AS own USING (document_id)
    UNION
    SELECT other.document_id, NULL FROM thread JOIN message_ids AS other USING (message_id)
)
SELECT document_id FROM thread WHERE document_id NOTNULL;

-- name: message_ids
SELECT document_id, message_id, kind FROM message_ids WHERE document_id IN carray(?);

-- name: with_subject
-- Oldest first, each with whether it names an earlier mail.
SELECT id, subject, "from", "to", created_date,
       EXISTS (SELECT 1 FROM message_ids WHERE document_id = id AND kind = 'earlier')
FROM metadata('subject: "' || ? || '"')
CROSS JOIN correspondents ON correspondents.rowid = metadata.rowid
CROSS JOIN documents ON id = metadata.rowid
WHERE created_date NOTNULL ORDER BY created_date;

-- name: text
SELECT substr(text, 1, length) FROM chunks
WHERE id BETWEEN ? AND ? AND attachment IS NULL ORDER BY id;
