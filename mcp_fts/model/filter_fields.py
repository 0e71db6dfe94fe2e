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
    "year",
    "month",
)
EXACT_FIELDS = ("file_path", "content_hash")
DATE_FIELDS = ("created_date", "modified_date", "indexed_date")
DAY_FIELDS = ("date", "year", "month")  # these speak of the day that a document or a line bears
RANGE_FIELDS = ("date", "file_size", *DATE_FIELDS)
MAIL_FIELDS = ("from", "to")
TEXT_FIELDS = ("content", "title", "heading", "file_name", "author", "subject", "keywords", *MAIL_FIELDS)

PROPERTY = "property."  # before the name of one that a document states; needed only where the name is taken
TAG = "tag"  # the property that has a note's tags and a mail's labels
ALIASES = "aliases"

AMOUNT = "amount"  # a line has one, and a document has none

FIELDS = tuple(dict.fromkeys(FACET_FIELDS + EXACT_FIELDS + RANGE_FIELDS + TEXT_FIELDS))
UNORDERED_FIELDS = frozenset(FIELDS) - {*RANGE_FIELDS, "year", "month", "version", "collection", "component"}

# A facet of the user's may have one of these names, and then takes the place of the built-in field.
REPLACEABLE = (*DAY_FIELDS, *MAIL_FIELDS)
