"""Text to words to terms, in Python and as token filters."""
