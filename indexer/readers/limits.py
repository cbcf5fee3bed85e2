"""Limits on input, well above real news. docs/input.md lists them."""

MEGABYTE = 1 << 20

# The cluster highlights no further than this into a field.
ARTICLE_CHARACTERS = 1_000_000
# Room for the longest article with every letter escaped, and its other fields.
RECORD_SIZE = 8 * MEGABYTE
PAGE_SIZE = 32 * MEGABYTE
PAGE_TAGS = 100_000
# The cluster's own limit.
ID_BYTES = 512
URL_CHARACTERS = 8_000
CATEGORY_CHARACTERS = 200
CATEGORIES = 100
COLUMNS = 2_000
NESTING = 20
PACKING_DEPTH = 3
# News unpacks to 3 to 20 times its size. Small files may unpack to the allowance regardless.
UNPACKED_RATIO = 250
UNPACKED_ALLOWANCE = 16 * MEGABYTE
# A workbook is loaded whole, with a slot for every cell between its outermost ones.
WORKBOOK_SIZE = 1024 * MEGABYTE
SHEET_CELLS = 10_000_000
EXPORT_SIZE = 512 * MEGABYTE
# In characters: how far two copies of a story may lie apart and still pool their labels.
COPIES_APART = 100_000_000
