"""The built-in fields that queries and filters can name."""

FACET_FIELDS = (
    "language",
    "file_extension",
    "file_type",
    "author",
    "collection",
    "version",
    "component",
    "topic",
)
EXACT_FIELDS = ("file_path", "content_hash")
DATE_FIELDS = ("created_date", "modified_date", "indexed_date")
RANGE_FIELDS = ("file_size", *DATE_FIELDS)
TEXT_FIELDS = ("content", "title", "heading", "file_name", "author", "subject", "keywords")

FIELDS = tuple(dict.fromkeys(FACET_FIELDS + EXACT_FIELDS + RANGE_FIELDS + TEXT_FIELDS))
